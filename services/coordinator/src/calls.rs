//! What each call from a worker does. The time is an argument and nothing here waits, so a simulation can drive it.

use std::sync::MutexGuard;
use std::time::Instant;

use aftermath_archive::segment::Encoded;
use aftermath_proto::*;
use tonic::Status;

use crate::archived;
use crate::job::{Committed, Job};
use crate::shared::{Shared, State};

/// The answer to a request for work, before earlier attempts' answers are read into it.
#[derive(Default)]
pub(crate) struct Offer {
    pub shard: Vec<(Assignment, Vec<usize>)>,
    probes: Vec<String>,
    closing: bool,
    workers: u32,
}

impl Offer {
    /// Whether [`Shared::fill`] must read the archive.
    pub fn has_earlier_attempts(&self) -> bool {
        self.shard.iter().any(|(_, segments)| !segments.is_empty())
    }
}

pub(crate) enum Upload {
    /// Groups that the worker does not hold. Nothing is stored.
    Stale(Vec<Id>),
    Queued(Committed),
}

impl Shared {
    /// The worker may remove its old journals once it has joined, and with them the only other record of what they
    /// cost. So [`Self::finish_join`] must wait for this commit.
    pub fn begin_join(&self, request: &JoinRequest) -> Result<Committed, Status> {
        if request.digest != self.description.digest {
            return Err(Status::failed_precondition("the sweep has changed"));
        }
        request.accounts.iter().for_each(|account| self.lock().report(Some(account)));
        Ok(self.queue(None))
    }

    pub fn finish_join(&self, request: &JoinRequest, now: Instant) -> Result<JoinResponse, Status> {
        let mut state = self.lock();
        state.refuse_repeat(&request.worker_id, request.sequence)?;
        state.refuse_while_committing(request.claims.iter().flat_map(|claim| &claim.group))?;
        let nonce = uuid::Uuid::new_v4().simple().to_string();
        let joined = state.leases.join(request, &nonce, now);
        if state.leases.is_open(now) {
            state.charge_abandoned_requests();
        }
        Ok(joined)
    }

    pub fn heartbeat(&self, request: &HeartbeatRequest, now: Instant) -> Result<(), Status> {
        self.renew(&request.session, request.account.as_ref(), now).map(drop)
    }

    pub fn lease(&self, request: &LeaseRequest, now: Instant) -> Result<Offer, Status> {
        let (mut state, worker) = self.renew(&request.session, None, now)?;
        state.refuse_repeat(&worker, request.sequence)?;
        if state.finished_at.is_some() {
            return Ok(Offer { closing: true, ..Offer::default() });
        }
        let workers = state.leases.worker_count() as u32;
        let leased = state.leases.lease(&worker, &request.running, now);
        let shard = leased.groups.into_iter().map(|group| state.leases.archived.assignment(group));
        Ok(Offer { shard: shard.collect(), probes: leased.probes, closing: false, workers })
    }

    /// It may block.
    pub fn fill(&self, offer: Offer) -> Result<LeaseResponse, Status> {
        let Offer { shard, probes, closing, workers } = offer;
        let assignments = archived::with_earlier_answers(&self.run, &self.segments, shard)
            .map_err(|error| Status::data_loss(error.to_string()))?;
        Ok(LeaseResponse { assignments, probes, closing, workers })
    }

    pub fn report_probe(&self, request: &ReportProbeRequest, now: Instant) -> Result<(), Status> {
        let (mut state, _) = self.renew(&request.session, None, now)?;
        if request.result() == ProbeResult::Answered {
            state.warn_once(format!(
                "`{}` did not call a tool when asked to; its control trials may fail",
                request.model
            ));
        }
        state.leases.probed(&request.model, request.result(), request.detail.clone());
        Ok(())
    }

    /// The job is queued before anything waits, so a caller that hangs up cannot strand groups half committed.
    pub fn upload(
        &self,
        head: &UploadRequest,
        (encoded, attempts): (Encoded, &[Attempt]),
        now: Instant,
    ) -> Result<Upload, Status> {
        if encoded.entry.hash != head.hash {
            return Err(Status::aborted("the segment does not match its hash"));
        }
        let groups: Vec<&Group> = attempts.iter().flat_map(|attempt| &attempt.group).collect();
        let (mut state, worker) = self.renew(&head.session, head.account.as_ref(), now)?;
        if head.interrupted && attempts.iter().all(Attempt::errored) {
            // They cannot count as results, so they need no lease and settle none.
            return Ok(Upload::Queued(self.queue(Some((encoded, &[])))));
        }
        state.refuse_while_committing(groups.iter().copied())?;
        let begun = state.leases.begin_commit(&worker, &groups);
        drop(state);
        Ok(match begun {
            Ok(()) => Upload::Queued(self.queue(Some((encoded, attempts)))),
            Err(stale) => Upload::Stale(stale),
        })
    }

    pub fn leave(&self, request: &LeaveRequest, now: Instant) -> Result<(), Status> {
        let (mut state, worker) = self.renew(&request.session, request.account.as_ref(), now)?;
        state.leases.leave(&worker);
        Ok(())
    }

    pub fn queue(&self, upload: Option<(Encoded, &[Attempt])>) -> Committed {
        let (job, committed) = Job::new(upload);
        // The committer is gone only when the coordinator is stopping, and then `committed` fails.
        drop(self.commits.send(job));
        committed
    }

    /// Money was spent whether or not the session still stands.
    fn renew(
        &self,
        session: &str,
        account: Option<&Account>,
        now: Instant,
    ) -> Result<(MutexGuard<'_, State>, String), Status> {
        let mut state = self.lock();
        state.report(account);
        let renewed = state.leases.renew(session, now);
        Ok((state, renewed.map_err(|_| Status::not_found("the session has lapsed"))?))
    }
}

impl State {
    /// A repeated lease would go to a worker that never hears of it, and a late join would undo a newer one.
    fn refuse_repeat(&mut self, worker: &str, sequence: u64) -> Result<(), Status> {
        if !self.leases.advance(worker, sequence) {
            return Err(Status::aborted("a call as new as this one has been answered already"));
        }
        Ok(())
    }

    fn refuse_while_committing<'a>(
        &self,
        mut groups: impl Iterator<Item = &'a Group>,
    ) -> Result<(), Status> {
        if groups.any(|group| self.leases.is_committing(group)) {
            return Err(Status::unavailable("a commit of these groups is under way"));
        }
        Ok(())
    }
}
