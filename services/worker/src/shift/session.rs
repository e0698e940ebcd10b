//! The worker's side of joining, leasing, heartbeats and leaving.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use aftermath_proto::{
    Account, Attempt, Claim, Group, HeartbeatRequest, Id, JoinRequest, JoinResponse, LeaseRequest,
    LeaveRequest,
};
use tokio::sync::watch;
use tokio::task::block_in_place;
use tonic::Code;
use tracing::Instrument;

use super::{GRACE, Held, Shift};
use crate::Error;
use crate::evidence::Evidence;
use crate::link::{Client, in_time};
use crate::meter::Meter;
use crate::outbox::Outbox;
use crate::recovered::{Recovered, Work};

const KILLER: &str = "three workers ended while running this group";

#[derive(Clone, Default)]
pub(super) struct Session {
    pub id: String,
    heartbeat: Duration,
}

impl Shift<'_> {
    /// Claims an earlier process's groups, and moves those that stand to a new journal. False if the sweep has changed.
    pub(super) async fn take_over(
        &mut self,
        mut recovered: Recovered,
        restarted: bool,
    ) -> Result<bool, Error> {
        let claims = recovered.groups.values().map(Work::claim).collect();
        let Some(joined) =
            self.join(claims, recovered.ledger.accounts().cloned().collect(), restarted).await?
        else {
            return Ok(false);
        };
        let mut cut_short = Vec::new();
        for work in recovered.groups.values_mut().filter(|work| work.finished.is_none()) {
            let reason = "its worker ended during this attempt";
            let attempt =
                work.evidence.as_ref().and_then(|old| old.take(&self.bench.cases, reason));
            if let Some(attempt) = attempt {
                cut_short.push(attempt);
                work.assignment.number += 1;
                work.evidence = Some(Evidence::new(work.assignment.clone()));
            }
        }
        self.upload_interrupted(cut_short).await;
        let suspects = joined.alone.iter().map(|id| (id, true));
        let mut copies = Vec::new();
        for (id, alone) in suspects.chain(joined.kept.iter().map(|id| (id, false))) {
            let Some(mut work) = recovered.groups.remove(&Id::from_field(id)) else { continue };
            if joined.set_aside.contains(id) {
                let attempt = work.given_up(KILLER);
                let name = attempt.group.as_ref().map_or("", Group::model_name);
                tracing::warn!("trials of `{name}` are recorded as errored: {KILLER}");
                work.finished = Some(attempt);
            }
            let journal = self.journals.current()?;
            copies.extend(work.records().map(|record| journal.append(record)));
            self.held.insert(
                Id::from_field(id),
                Held {
                    claim: work.claim(),
                    journal: journal.clone(),
                    evidence: work.evidence.clone(),
                    task: None,
                    suspended: false,
                },
            );
            match work.finished {
                Some(attempt) => self.outbox.push(attempt),
                None => self.backlog.push_back((work, journal, alone)),
            }
        }
        for call in recovered.groups.values().filter_map(|work| work.call_in_doubt.as_ref()) {
            tracing::warn!(
                "a worker ended during a call of `{}`, which may or may not have happened; its trial is dropped",
                call.tool
            );
        }
        futures::future::try_join_all(copies).await?;
        block_in_place(|| self.journals.remove_inherited());
        Ok(true)
    }

    /// False if the shift must start again: the sweep has changed, or groups are held that a coordinator suspended.
    /// This one may know of less spending, and would wait for them for ever.
    pub(super) async fn rejoin(&mut self) -> Result<bool, Error> {
        let claims = self.held.values().map(|held| held.claim.clone()).collect();
        let Some(joined) = self.join(claims, vec![self.bench.meter.read()], false).await? else {
            return Ok(false);
        };
        let lost: Vec<Id> =
            self.held.keys().copied().filter(|id| !joined.kept.contains(&id.to_vec())).collect();
        self.archive_unfinished(&lost, "its worker lost the lease during this attempt").await;
        self.drop_groups(&lost);
        self.must_rejoin = false;
        Ok(self.closing || !self.held.values().any(|held| held.suspended))
    }

    /// Returns whether any work came. An idle worker's polls are not worth a span.
    pub(super) async fn lease(&mut self, idle: bool) -> Result<bool, Error> {
        let mut running = BTreeMap::new();
        for group in self.running().filter_map(|held| held.claim.group.as_ref()) {
            *running.entry(group.model_name().to_owned()).or_default() += 1;
        }
        let session = self.session.borrow().id.clone();
        let request = LeaseRequest { session, running, sequence: self.link.next_sequence() };
        let mut client = self.link.client();
        let span = if idle {
            tracing::Span::none()
        } else {
            tracing::info_span!("lease", otel.kind = "client")
        };
        let asking =
            async { in_time(client.lease(aftermath_telemetry::traced_request(request))).await };
        let shard = match asking.instrument(span).await {
            Ok(shard) => shard,
            Err(status) if status.code() == Code::DataLoss => {
                return Err(Error::Coordinator(status.message().into()));
            }
            Err(_) => {
                self.must_rejoin = true;
                return Ok(false);
            }
        };
        if shard.closing {
            self.close();
        }
        self.workers = shard.workers;
        let any = !shard.assignments.is_empty();
        shard.probes.into_iter().for_each(|model| self.start_probe(model));
        for assignment in shard.assignments {
            let journal = self.journals.current()?;
            let work = Work::new(assignment);
            // Not awaited: whatever the group journals next is durable only after this.
            work.records().for_each(|record| drop(journal.append(record)));
            self.start_group(work, journal);
        }
        Ok(any)
    }

    /// If this fails, the leases simply run out.
    pub(super) async fn leave(&self) {
        // A lease that is given back runs again at once, which would repeat the call. One that runs out does not.
        if self.bench.programs.calls_in_doubt.load(Ordering::Relaxed) > 0 {
            return;
        }
        let request = LeaveRequest {
            session: self.session.borrow().id.clone(),
            account: Some(self.bench.meter.read()),
        };
        drop(tokio::time::timeout(Duration::from_secs(2), self.link.client().leave(request)).await);
    }

    /// Ends these groups, and uploads what the unfinished outside ones have done.
    pub(super) async fn archive_unfinished(&self, ids: &[Id], reason: &str) {
        let unfinished = || ids.iter().map(|id| &self.held[id]).filter(|held| !held.claim.finished);
        unfinished().flat_map(|held| &held.task).for_each(|task| task.abort());
        let take = |held: &Held| held.evidence.as_ref()?.take(&self.bench.cases, reason);
        if self.upload_interrupted(unfinished().filter_map(take).collect()).await {
            unfinished().for_each(Held::release_evidence);
        }
    }

    /// Returns whether they are archived.
    async fn upload_interrupted(&self, attempts: Vec<Attempt>) -> bool {
        let mut outbox = Outbox::new(None, self.bench.meter.clone());
        outbox.interrupted = true;
        attempts.into_iter().for_each(|attempt| outbox.push(attempt));
        while !outbox.is_empty() {
            let sending = outbox.send(self.link.client(), self.session.borrow().id.clone());
            if tokio::time::timeout(GRACE[1], sending).await.ok().is_none_or(|sent| sent.failed) {
                tracing::warn!("the events of interrupted attempts could not be uploaded");
                return false;
            }
        }
        true
    }

    async fn join(
        &self,
        claims: Vec<Claim>,
        accounts: Vec<Account>,
        restarted: bool,
    ) -> Result<Option<JoinResponse>, Error> {
        let request = JoinRequest {
            worker_id: self.journals.worker_id.clone(),
            digest: self.digest.clone(),
            restarted,
            claims,
            accounts,
            account_id: self.bench.meter.read().id,
            ..JoinRequest::default()
        };
        let joined = self.link.join(request).await?;
        if let Some(joined) = &joined {
            self.session.send_replace(Session {
                id: joined.session.clone(),
                heartbeat: Duration::from_millis(joined.heartbeat_millis.into()),
            });
        }
        Ok(joined)
    }
}

/// On a task of its own, so that a slow disk or collector cannot cost the worker its leases.
pub(super) async fn beat(
    mut client: Client,
    sessions: watch::Receiver<Session>,
    meter: Meter,
    unheard: Arc<AtomicBool>,
) {
    loop {
        let session = sessions.borrow().clone();
        let request = HeartbeatRequest { session: session.id, account: Some(meter.read()) };
        unheard.store(in_time(client.heartbeat(request)).await.is_err(), Ordering::Relaxed);
        tokio::time::sleep(session.heartbeat).await;
    }
}
