//! A worker's time on one sweep: one loop that owns what it holds, and asks for more.

mod session;
mod stage;
mod tasks;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use aftermath_proto::journal_record::Kind;
use aftermath_proto::{Claim, DescribeResponse, Id};
use aftermath_telemetry::TrialExporter;
use tasks::Done;
use tokio::sync::watch;
use tokio::task::{AbortHandle, JoinSet, block_in_place};
use tokio_util::sync::CancellationToken;

use crate::evidence::Evidence;
use crate::journals::{Handle, Journals};
use crate::link::Link;
use crate::outbox::Outbox;
use crate::recovered::Work;
use crate::workbench::Workbench;
use crate::{Ending, Error, Options};

/// An idle worker asks for work at growing intervals between these.
const POLL: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(250)];
/// After a stop: how long calls in flight get to come back, and then how long the last upload gets.
const GRACE: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(10)];

pub(crate) struct Shift<'a> {
    link: &'a Link,
    digest: Vec<u8>,
    bench: Arc<Workbench>,
    journals: Journals,
    held: BTreeMap<Id, Held>,
    /// Recovered groups not yet started, each with whether it must run alone.
    backlog: VecDeque<(Work, Handle, bool)>,
    /// The suspect that is running, until it is uploaded.
    alone: Option<Id>,
    tasks: JoinSet<Done>,
    probes: BTreeMap<String, AbortHandle>,
    outbox: Outbox,
    uploading: bool,
    /// How many the farm had at the last lease.
    workers: u32,
    session: watch::Sender<session::Session>,
    /// A call failed, so the coordinator's view of what is held here may differ.
    must_rejoin: bool,
    /// The latest heartbeat failed.
    unheard: Arc<AtomicBool>,
    closing: bool,
}

/// A group that is leased to this worker and not yet acknowledged.
struct Held {
    claim: Claim,
    journal: Handle,
    evidence: Option<Evidence>,
    task: Option<AbortHandle>,
    /// It was refused a permit, and can go on only from its journal.
    suspended: bool,
}

impl Held {
    /// Keeps the next process from uploading the events that are journalled so far.
    fn release_evidence(&self) {
        if let Some(group) = self.claim.group.as_ref().filter(|_| self.evidence.is_some()) {
            drop(self.journal.append(Kind::Released(group.id.clone())));
        }
    }
}

impl<'a> Shift<'a> {
    /// `None` if a new coordinator has another sweep, or may allow what the last one suspended.
    pub async fn work(
        options: &Options,
        link: &'a Link,
        description: DescribeResponse,
        restarted: bool,
        stop: &CancellationToken,
    ) -> Result<Option<Ending>, Error> {
        let bench = Arc::new(Workbench::new(&description, &options.environment)?);
        let mut exporter = None;
        if let Some(collector) =
            crate::collector(bench.sweep.spec.telemetry.as_ref(), &options.environment)?
        {
            options.spans.connect(&collector, "aftermath-worker")?;
            exporter = Some(TrialExporter::new(
                &collector,
                &description.run_id,
                &bench.sweep.metadata.name,
            )?);
        }
        let (journals, recovered) =
            block_in_place(|| Journals::open(&options.journal, &description.run_id))?;
        let mut shift = Self {
            link,
            digest: description.digest,
            outbox: Outbox::new(exporter, bench.meter.clone()),
            bench,
            journals,
            held: BTreeMap::new(),
            backlog: VecDeque::new(),
            alone: None,
            tasks: JoinSet::new(),
            probes: BTreeMap::new(),
            uploading: false,
            workers: 0,
            session: watch::Sender::default(),
            must_rejoin: false,
            unheard: Arc::default(),
            closing: false,
        };
        let mut background = JoinSet::new();
        let working = async {
            if !shift.take_over(recovered, restarted).await? {
                return Ok(None);
            }
            background.spawn(shift.bench.permits.clone().connect(link.client()));
            background.spawn(session::beat(
                link.client(),
                shift.session.subscribe(),
                shift.bench.meter.clone(),
                shift.unheard.clone(),
            ));
            shift.run().await
        };
        let ending = match stop.run_until_cancelled(working).await {
            Some(ending) => ending,
            None => shift.wind_down().await.map(|()| Some(Ending::Interrupted)),
        };
        shift.tasks.shutdown().await;
        let held = Vec::from_iter(shift.held.keys().copied());
        shift.archive_unfinished(&held, "the run was stopped during this attempt").await;
        shift.bench.permits.disconnect();
        background.shutdown().await;
        if let Ok(Some(_)) = ending {
            shift.leave().await;
        }
        let Self { journals, held, .. } = shift;
        block_in_place(|| {
            journals.close(|number| held.values().any(|held| held.journal.number == number))
        });
        ending
    }

    /// It may be dropped at any wait: a lease that is lost on the way is given back on leaving.
    async fn run(&mut self) -> Result<Option<Ending>, Error> {
        let mut pause = POLL[0];
        loop {
            // A lapsed session is noticed by the next lease, but a worker with a suspect asks for none.
            self.must_rejoin |= self.unheard.swap(false, Ordering::Relaxed) && self.alone.is_some();
            if self.must_rejoin && !self.uploading && !self.rejoin().await? {
                return Ok(None);
            }
            self.start_backlog();
            let may_lease = !self.closing
                && !self.must_rejoin
                && self.alone.is_none()
                && !self.outbox.is_backed_up();
            let leased = may_lease && self.lease(pause > POLL[0]).await?;
            if !self.must_rejoin
                && !self.uploading
                && !self.outbox.is_empty()
                && (self.outbox.is_due(self.workers) || self.running().next().is_none())
            {
                self.start_upload();
            }
            if self.closing && self.tasks.is_empty() && self.outbox.is_empty() {
                return Ok(Some(Ending::Finished));
            }
            let running = self.running().count();
            let progressed = self.collect(pause).await?;
            if progressed {
                self.collect_spare(running).await?;
            }
            pause = if leased || progressed { POLL[0] } else { POLL[1].min(2 * pause) };
        }
    }

    /// A fifth of what runs is spare and waits for permits, so that many may end before more is asked for, in one call.
    async fn collect_spare(&mut self, running_before: usize) -> Result<(), Error> {
        let until = Instant::now() + POLL[0];
        while self.tasks.len() > running_before - running_before / 5
            && self.collect(until.saturating_duration_since(Instant::now())).await?
        {}
        Ok(())
    }

    /// Starts nothing new, lets paid calls come back for a moment, and uploads what is finished.
    async fn wind_down(&mut self) -> Result<(), Error> {
        self.close();
        let started = tokio::time::Instant::now();
        while self.running().next().is_some() && started.elapsed() < GRACE[0] {
            self.collect(POLL[0]).await?;
        }
        while !self.must_rejoin
            && (self.uploading || !self.outbox.is_empty())
            && started.elapsed() < GRACE[1]
        {
            if !self.uploading {
                self.start_upload();
            }
            self.collect(POLL[0]).await?;
        }
        Ok(())
    }

    fn close(&mut self) {
        self.closing = true;
        self.backlog.clear();
        self.bench.permits.closed.cancel();
        self.probes.values().for_each(AbortHandle::abort);
    }

    fn running(&self) -> impl Iterator<Item = &Held> {
        self.held.values().filter(|held| held.task.is_some())
    }

    /// Forgets groups that are archived or are no longer this worker's, and the journals that only they used.
    fn drop_groups(&mut self, ids: &[Id]) {
        for held in ids.iter().filter_map(|id| self.held.remove(id)) {
            held.release_evidence();
            held.task.inspect(AbortHandle::abort);
        }
        let held = &self.held;
        self.outbox.retain(|id| held.contains_key(&id));
        self.backlog.retain(|(work, ..)| work.id().is_some_and(|id| held.contains_key(&id)));
        self.alone = self.alone.filter(|id| held.contains_key(id));
        self.journals.remove_full(|number| held.values().any(|held| held.journal.number == number));
    }
}
