//! What is queued for the committer.

use aftermath_archive::segment::Encoded;
use aftermath_proto::{Attempt, Group};
use tokio::sync::oneshot;
use tracing::Span;

/// A segment to commit or, without one, a request to save the accounts.
pub(crate) struct Job {
    pub segment: Option<Encoded>,
    /// Each group, with its first error.
    pub groups: Vec<(Group, Option<String>)>,
    pub committed: oneshot::Sender<()>,
    pub cause: Span,
}

/// Hears once a job is durable, and fails if it never will be.
pub(crate) type Committed = oneshot::Receiver<()>;

impl Job {
    pub fn new(upload: Option<(Encoded, &[Attempt])>) -> (Self, Committed) {
        let (segment, attempts) = upload.unzip();
        let outcome = |attempt: &Attempt| {
            let error = attempt.trials.iter().find_map(|trial| trial.error());
            Some((attempt.group.clone()?, error.map(String::from)))
        };
        let groups = attempts.unwrap_or_default().iter().filter_map(outcome).collect();
        let (committed, receiver) = oneshot::channel();
        (Self { segment, groups, committed, cause: Span::current() }, receiver)
    }
}
