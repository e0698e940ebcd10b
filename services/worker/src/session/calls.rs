//! A session's calls to the coordinator: joining, leasing, heartbeats and leaving.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use aftermath_proto::{Attempt, HeartbeatRequest, Id, JoinRequest, LeaseRequest, LeaveRequest};
use futures::future::try_join_all;
use tonic::Code;
use tracing::Instrument;

use super::{GRACE, Held, Session};
use crate::Error;
use crate::link::in_time;
use crate::scheduler::{Accepted, Outbox};
use crate::uploader::Uploader;

impl Session<'_> {
    /// False if the session must start again. `cut_short` are an earlier process's attempts, to upload once joined.
    pub(super) async fn join_if_needed(&mut self, cut_short: Vec<Attempt>) -> Result<bool, Error> {
        let Some(request) = self.scheduler.join_request(self.runtime.meter.read()) else {
            return Ok(true);
        };
        let (worker_id, digest) = (self.journals.worker_id.clone(), self.digest.clone());
        let request = JoinRequest { worker_id, digest, ..request };
        let Some(response) = self.link.join(request).await? else { return Ok(false) };
        self.joined.send_replace(response.clone());
        self.upload_interrupted(cut_short).await;
        let joined = self.scheduler.joined(&response, Instant::now());
        try_join_all(self.hold(joined.adopted)?).await?;
        self.archive_unfinished(&joined.lost, "its worker lost the lease during this attempt")
            .await;
        self.drop_groups(&joined.lost);
        Ok(!joined.must_restart)
    }

    /// Returns whether any work came. An idle worker's polls are not worth a span.
    pub(super) async fn lease(&mut self, idle: bool) -> Result<bool, Error> {
        let Some(request) = self.scheduler.lease_request() else { return Ok(false) };
        let request =
            LeaseRequest { session: self.id(), sequence: self.link.next_sequence(), ..request };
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
                self.scheduler.call_failed();
                return Ok(false);
            }
        };
        if shard.closing {
            self.close();
        }
        shard.probes.into_iter().for_each(|model| self.start_probe(model));
        let accepted = self.scheduler.leased(shard.assignments, shard.workers, Instant::now());
        // Not awaited: whatever a group journals next is durable only after this.
        Ok(!self.hold(accepted)?.is_empty())
    }

    /// For a task of its own, so that a slow disk or collector cannot cost the worker its leases.
    pub(super) fn heartbeats(&self) -> impl Future<Output = ()> + use<> {
        let (mut client, joined) = (self.link.client(), self.joined.subscribe());
        let (meter, failed) = (self.runtime.meter.clone(), self.heartbeat_failed.clone());
        async move {
            loop {
                let (session, millis) =
                    (joined.borrow().session.clone(), joined.borrow().heartbeat_millis);
                let request = HeartbeatRequest { session, account: Some(meter.read()) };
                failed.store(in_time(client.heartbeat(request)).await.is_err(), Ordering::Relaxed);
                tokio::time::sleep(Duration::from_millis(millis.into())).await;
            }
        }
    }

    /// If this fails, the leases simply run out.
    pub(super) async fn leave(&self) {
        // A lease that is given back runs again at once, which would repeat the call. One that runs out does not.
        if self.runtime.programs.calls_in_doubt.load(Ordering::Relaxed) == 0 {
            let request =
                LeaveRequest { session: self.id(), account: Some(self.runtime.meter.read()) };
            let mut client = self.link.client();
            drop(tokio::time::timeout(Duration::from_secs(2), client.leave(request)).await);
        }
    }

    /// Ends these groups, and uploads what the unfinished outside ones have done.
    pub(super) async fn archive_unfinished(&self, ids: &[Id], reason: &str) {
        let unfinished =
            || ids.iter().map(|id| (*id, &self.held[id])).filter(|(_, held)| !held.is_finished);
        unfinished().flat_map(|(_, held)| &held.task).for_each(|task| task.abort());
        let take =
            |(_, held): (Id, &Held)| held.evidence.as_ref()?.take(&self.runtime.cases, reason);
        if self.upload_interrupted(unfinished().filter_map(take).collect()).await {
            unfinished().for_each(|(id, held)| held.release_evidence(id));
        }
    }

    pub(super) fn id(&self) -> String {
        self.joined.borrow().session.clone()
    }

    /// Returns whether they are archived.
    async fn upload_interrupted(&self, attempts: Vec<Attempt>) -> bool {
        let mut outbox = Outbox::default();
        attempts.into_iter().for_each(|attempt| outbox.push(attempt, Instant::now()));
        while let Some(batch) = outbox.take() {
            let uploader = Uploader { interrupted: true, exporter: None, ..self.uploader.clone() };
            let sent = tokio::time::timeout(GRACE[1], uploader.send(&batch, self.id())).await;
            if sent.ok().flatten().is_none() {
                tracing::warn!("the events of interrupted attempts could not be uploaded");
                return false;
            }
        }
        true
    }

    /// Queues the groups' records. Each future ends when one is durable.
    fn hold(
        &mut self,
        accepted: Vec<Accepted>,
    ) -> Result<Vec<impl Future<Output = Result<(), aftermath_journal::Error>> + use<>>, Error>
    {
        let mut writes = Vec::new();
        for (id, records) in accepted {
            let journal = self.journals.current()?;
            writes.extend(records.into_iter().map(|record| journal.append(record)));
            self.held.insert(id, Held { journal, task: None, evidence: None, is_finished: false });
        }
        Ok(writes)
    }
}
