//! The one writer of the archive. It commits together whatever is queued, and only then acknowledges.

use std::sync::Arc;
use std::time::Duration;

use aftermath_archive::segment::Encoded;
use aftermath_archive::{Error, Writer};
use aftermath_proto::{Attempt, Group};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tracing::{Instrument, Span};

use crate::shared::Shared;

/// Spending is saved this often even when no group finishes.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) struct Committer {
    shared: Arc<Shared>,
    writer: Writer,
    jobs: mpsc::UnboundedReceiver<Job>,
}

/// A segment to commit or, without one, a request to save the accounts.
pub(crate) struct Job {
    segment: Option<Encoded>,
    /// Each group, and whether it errored.
    groups: Vec<(Group, bool)>,
    committed: oneshot::Sender<()>,
    cause: Span,
}

impl Job {
    /// The receiver hears once the job is durable, and fails if it never will be.
    pub fn new(upload: Option<(Encoded, &[Attempt])>) -> (Self, oneshot::Receiver<()>) {
        let (segment, attempts) = upload.unzip();
        let outcome = |attempt: &Attempt| Some((attempt.group.clone()?, attempt.errored()));
        let groups = attempts.unwrap_or_default().iter().filter_map(outcome).collect();
        let (committed, receiver) = oneshot::channel();
        (Self { segment, groups, committed, cause: Span::current() }, receiver)
    }
}

impl Committer {
    pub fn new(shared: Arc<Shared>, writer: Writer, jobs: mpsc::UnboundedReceiver<Job>) -> Self {
        Self { shared, writer, jobs }
    }

    pub async fn run(mut self, stop: &CancellationToken) -> Result<(), Error> {
        loop {
            let stopping = stop.is_cancelled();
            let next = stop
                .run_until_cancelled(tokio::time::timeout(SAVE_INTERVAL, self.jobs.recv()))
                .await;
            let first = next.and_then(Result::ok).flatten();
            let batch: Vec<Job> =
                first.into_iter().chain(std::iter::from_fn(|| self.jobs.try_recv().ok())).collect();
            self = self.commit(batch).await?;
            if stopping {
                return Ok(());
            }
        }
    }

    async fn commit(mut self, mut batch: Vec<Job>) -> Result<Self, Error> {
        let segments: Vec<Encoded> =
            batch.iter_mut().filter_map(|job| job.segment.take()).collect();
        let accounts = self.shared.lock().take_unsaved();
        if !segments.is_empty() || !accounts.is_empty() {
            let cause = batch.first().and_then(|job| job.cause.id());
            let span =
                tracing::info_span!(parent: cause, "commit", segments = segments.len() as i64);
            let writing = tokio::task::spawn_blocking(move || {
                self.writer.commit(None, segments, accounts).map(|()| self)
            });
            self = writing
                .instrument(span)
                .await
                .unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
        }
        let mut state = self.shared.lock();
        for job in batch {
            job.groups.iter().for_each(|(group, errored)| state.board.settle(group, *errored));
            // A worker that has stopped listening learns the outcome when it joins again.
            let _ = job.committed.send(());
        }
        drop(state);
        Ok(self)
    }
}
