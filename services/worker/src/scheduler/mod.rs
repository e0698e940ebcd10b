//! A worker's decisions: when to join, lease, start and upload, and what each answer means for the groups that it holds.
//!
//! It takes the time as an argument and does no I/O, so the coordinator's simulation drives it as a real session does.

mod outbox;
mod pace;
mod recovered;

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use aftermath_proto::journal_record::Kind;
use aftermath_proto::{
    Account, Assignment, Attempt, Claim, Group, Id, JoinRequest, JoinResponse, LeaseRequest,
};

pub use outbox::Batch;
pub(crate) use outbox::Outbox;
pub use pace::Waiting;
pub use recovered::{Recovered, Work};

const KILLER: &str = "three workers ended while running this group";

#[derive(Default)]
pub struct Scheduler {
    /// What an earlier process left, until the first join has settled which of it stands.
    recovered: Option<Recovered>,
    restarted: bool,
    /// The groups that are leased to this worker and not yet acknowledged.
    held: BTreeMap<Id, (Claim, State)>,
    /// Groups not yet started, each with whether it must run alone.
    backlog: VecDeque<(Work, bool)>,
    /// The group that is suspected of killing workers, from its start until its upload.
    alone: Option<Id>,
    outbox: Outbox,
    is_uploading: bool,
    /// How many the farm had at the last lease.
    workers: u32,
    /// No call has failed since the last join, so the coordinator knows what is held here.
    is_joined: bool,
    is_closing: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Running,
    /// It was refused a permit, and can go on only from its journal.
    Suspended,
}

/// A group that is now held, with the records that must be journalled before anything else of it.
pub type Accepted = (Id, Vec<Kind>);

#[derive(Default)]
pub struct Joined {
    /// Recovered groups that stand. Once their records are durable, the old journals can go.
    pub adopted: Vec<Accepted>,
    /// Groups that are no longer this worker's.
    pub lost: Vec<Id>,
    /// Suspended groups are held. This coordinator may know of less spending, and would wait for them for ever.
    pub must_restart: bool,
}

impl Scheduler {
    /// `restarted` says that the last process may have died.
    pub fn new(recovered: Recovered, restarted: bool) -> Self {
        Self { recovered: Some(recovered), restarted, ..Self::default() }
    }

    /// `Some` if it must join, and can. The caller adds who it is.
    pub fn join_request(&self, account: Account) -> Option<JoinRequest> {
        (!self.is_joined && !self.is_uploading).then(|| {
            let request = JoinRequest { account_id: account.id.clone(), ..JoinRequest::default() };
            match &self.recovered {
                Some(old) => JoinRequest {
                    claims: old.groups.values().map(Work::claim).collect(),
                    accounts: old.ledger.accounts().cloned().collect(),
                    restarted: self.restarted,
                    ..request
                },
                None => JoinRequest {
                    claims: self.held.values().map(|(claim, _)| claim.clone()).collect(),
                    accounts: vec![account],
                    ..request
                },
            }
        })
    }

    pub fn joined(&mut self, response: &JoinResponse, now: Instant) -> Joined {
        self.is_joined = true;
        if let Some(recovered) = self.recovered.take() {
            return Joined { adopted: self.adopt(recovered, response, now), ..Joined::default() };
        }
        let lost = Vec::from_iter(
            self.held.keys().copied().filter(|id| !response.kept.contains(&id.to_vec())),
        );
        self.forget(&lost);
        let must_restart =
            !self.is_closing && self.held.values().any(|(_, state)| *state == State::Suspended);
        Joined { lost, must_restart, ..Joined::default() }
    }

    pub fn call_failed(&mut self) {
        self.is_joined = false;
    }

    /// The next lease notices a lapsed session, but a worker with a suspect asks for none.
    pub fn heartbeat_failed(&mut self) {
        self.is_joined &= self.alone.is_none();
    }

    /// `Some` if it may take more work. The caller adds its session.
    pub fn lease_request(&self) -> Option<LeaseRequest> {
        (self.is_joined && !self.is_closing && self.alone.is_none() && !self.outbox.is_backed_up())
            .then(|| {
                let mut request = LeaseRequest::default();
                for group in self.running() {
                    *request.running.entry(group.model_name().into()).or_default() += 1;
                }
                request
            })
    }

    pub fn leased(
        &mut self,
        assignments: Vec<Assignment>,
        workers: u32,
        now: Instant,
    ) -> Vec<Accepted> {
        self.workers = workers;
        assignments.into_iter().filter_map(|own| self.accept(Work::new(own), false, now)).collect()
    }

    /// The next group to start, and whether it must run alone. Suspects go first, one at a time.
    pub fn next_group(&mut self) -> Option<(Id, Work, bool)> {
        let (work, alone) = self.backlog.pop_front_if(|_| self.alone.is_none())?;
        let id = work.id()?;
        self.held.get_mut(&id)?.1 = State::Running;
        self.alone = alone.then_some(id);
        Some((id, work, alone))
    }

    /// No attempt means that the group was suspended.
    pub fn group_ended(&mut self, id: Id, attempt: Option<Attempt>, now: Instant) {
        let Some((claim, state)) = self.held.get_mut(&id) else { return };
        claim.finished = attempt.is_some();
        *state = if claim.finished { State::Idle } else { State::Suspended };
        match attempt {
            Some(attempt) => self.outbox.push(attempt, now),
            None => _ = self.alone.take_if(|alone| *alone == id),
        }
    }

    pub fn next_upload(&mut self, now: Instant) -> Option<Batch> {
        let is_due =
            || self.is_closing || !self.has_running() || self.outbox.is_due(self.workers, now);
        if !self.is_joined || self.is_uploading || !is_due() {
            return None;
        }
        self.outbox.take().inspect(|_| self.is_uploading = true)
    }

    /// `stale` is the coordinator's answer, or `None` if the call failed. Returns the groups that are no longer held.
    pub fn uploaded(&mut self, batch: Batch, stale: Option<Vec<Id>>) -> Vec<Id> {
        self.is_uploading = false;
        self.is_joined &= stale.is_some();
        let settled = match stale {
            Some(stale) if stale.is_empty() => batch.groups(),
            // Nothing was stored.
            stale => {
                self.outbox.put_back(batch);
                stale.unwrap_or_default()
            }
        };
        self.forget(&settled);
        settled
    }

    /// Nothing is started or leased after this.
    pub fn close(&mut self) {
        self.is_closing = true;
        self.backlog.clear();
    }

    pub fn has_running(&self) -> bool {
        self.running().next().is_some()
    }

    /// Whether an upload is under way, or could start without joining again.
    pub fn has_uploads(&self) -> bool {
        self.is_uploading || (self.is_joined && !self.outbox.is_empty())
    }

    pub fn is_finished(&self) -> bool {
        self.is_closing && !self.has_running() && !self.is_uploading && self.outbox.is_empty()
    }

    fn running(&self) -> impl Iterator<Item = &Group> {
        self.held
            .values()
            .filter(|(_, state)| *state == State::Running)
            .flat_map(|(claim, _)| &claim.group)
    }

    fn adopt(
        &mut self,
        mut recovered: Recovered,
        response: &JoinResponse,
        now: Instant,
    ) -> Vec<Accepted> {
        let mut adopted = Vec::new();
        for id in response.alone.iter().chain(&response.kept) {
            let Some(mut work) = recovered.groups.remove(&Id::from_field(id)) else { continue };
            if response.set_aside.contains(id) {
                let name = work.assignment.group.as_ref().map_or("", Group::model_name);
                tracing::warn!("trials of `{name}` are recorded as errored: {KILLER}");
                work.finished = Some(work.given_up(KILLER));
            }
            adopted.extend(self.accept(work, response.alone.contains(id), now));
        }
        for call in recovered.groups.values().filter_map(|work| work.call_in_doubt.as_ref()) {
            tracing::warn!(
                "a worker ended during a call of `{}`, which may or may not have happened; its trial is dropped",
                call.tool
            );
        }
        adopted
    }

    fn accept(&mut self, work: Work, alone: bool, now: Instant) -> Option<Accepted> {
        let (id, records) = (work.id()?, work.records().collect());
        self.held.insert(id, (work.claim(), State::Idle));
        match work.finished {
            Some(attempt) => self.outbox.push(attempt, now),
            None => self.backlog.push_back((work, alone)),
        }
        Some((id, records))
    }

    fn forget(&mut self, ids: &[Id]) {
        ids.iter().for_each(|id| _ = self.held.remove(id));
        let held = &self.held;
        self.outbox.retain(|id| held.contains_key(&id));
        self.backlog.retain(|(work, _)| work.id().is_some_and(|id| held.contains_key(&id)));
        self.alone.take_if(|id| !held.contains_key(id));
    }
}

#[cfg(test)]
mod tests;
