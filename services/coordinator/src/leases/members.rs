//! Workers joining, staying and going, and what becomes of their leases.

use std::time::Instant;

use aftermath_proto::{Group, Id, JoinRequest, JoinResponse};

use super::deaths::Standing;
use super::queue::Health;
use super::{Lapsed, LeaseTable, Member};

impl LeaseTable {
    /// Settles what a worker holds: its claims stand unless their groups are done, unplanned or someone else's.
    pub fn join(&mut self, request: &JoinRequest, nonce: &str, now: Instant) -> JoinResponse {
        let worker = &request.worker_id;
        self.first_join.get_or_insert(now);
        let mut before = self.dismiss(worker).unwrap_or_else(|| Member::new(String::new(), now));
        let culprit = before.running_alone();
        let mut member = Member::new(format!("{nonce}/{worker}"), now + self.settings.lease);
        member.sequence = request.sequence;
        member.account_id.clone_from(&request.account_id);
        let (mut kept, mut set_aside) = (Vec::new(), Vec::new());
        for claim in &request.claims {
            let Some(group) = &claim.group else { continue };
            let id = group.id();
            let held = before.groups.remove(&id);
            if !held && !self.adopt(group) {
                continue;
            }
            let was_cut_short = request.restarted && !claim.finished;
            if was_cut_short {
                // Groups that waited behind one running alone had no part in the death.
                let ran = held && culprit.is_none_or(|culprit| culprit == id);
                self.deaths.restart(id, claim, ran.then_some(culprit.is_some()));
            }
            match self.deaths.standing(id) {
                Standing::Guilty if was_cut_short && claim.deaths.is_none() => {
                    self.release(id, true);
                    continue;
                }
                // Its worker records the error, so that the answers in its journal are kept.
                Standing::Guilty if was_cut_short => set_aside.push(id.to_vec()),
                Standing::Suspect if was_cut_short || before.alone.contains(&id) => {
                    member.alone.insert(id);
                }
                _ => {}
            }
            member.groups.insert(id);
            kept.push(id.to_vec());
        }
        self.release_all(before, request.restarted);
        let response = JoinResponse {
            session: member.session.clone(),
            kept,
            set_aside,
            alone: member.alone.iter().map(|id| id.to_vec()).collect(),
            heartbeat_millis: (self.settings.lease.as_millis() / 5).clamp(1, 60_000) as u32,
        };
        self.members.insert(worker.clone(), member);
        response
    }

    /// Renews a session's leases, and returns its worker's id.
    pub fn renew(&mut self, session: &str, now: Instant) -> Result<String, Lapsed> {
        let (_, worker) = session.split_once('/').ok_or(Lapsed)?;
        let member = self
            .members
            .get_mut(worker)
            .filter(|member| member.session == session)
            .ok_or(Lapsed)?;
        member.deadline = now + self.settings.lease;
        Ok(worker.into())
    }

    /// Notes the number of a worker's call. False if it has made one as new already.
    pub fn advance(&mut self, worker: &str, sequence: u64) -> bool {
        let Some(member) = self.members.get_mut(worker).filter(|_| sequence > 0) else {
            return true;
        };
        let is_new = sequence > member.sequence;
        member.sequence = member.sequence.max(sequence);
        is_new
    }

    pub fn leave(&mut self, worker: &str) {
        if let Some(member) = self.dismiss(worker) {
            self.release_all(member, false);
        }
    }

    /// Frees the leases of workers that have gone quiet, and returns their ids.
    pub fn expire(&mut self, now: Instant) -> Vec<String> {
        let overdue = self.members.iter().filter(|(_, member)| member.deadline <= now);
        let overdue = Vec::from_iter(overdue.map(|(worker, _)| worker.clone()));
        for worker in &overdue {
            if let Some(member) = self.dismiss(worker) {
                self.release_all(member, true);
            }
        }
        overdue
    }

    fn dismiss(&mut self, worker: &str) -> Option<Member> {
        let checking = Health::Checking(worker.into());
        for queue in self.queues.iter_mut().filter(|queue| queue.health == checking) {
            queue.health = Health::Unchecked;
        }
        self.members.remove(worker)
    }

    fn release_all(&mut self, member: Member, died: bool) {
        let culprit = member.running_alone();
        for id in member.groups {
            if died && culprit.is_none_or(|culprit| culprit == id) {
                self.deaths.add(id, culprit.is_some());
            }
            self.release(id, died);
        }
    }

    /// Only the journal of a worker that `died` could say whether it had a call to an outside world under way.
    fn release(&mut self, id: Id, died: bool) {
        let Some(group) = self.leased.remove(&id) else { return };
        self.deaths.released(id);
        let standing = self.deaths.standing(id);
        let killer = (standing == Standing::Guilty)
            .then_some("three workers ended while running this group");
        let in_doubt = (died && group.has_outside_world())
            .then_some("its worker was lost, perhaps during a call to the outside world");
        if let Some(reason) = killer.or(in_doubt) {
            self.committing.insert(id);
            self.doomed.push((group, reason));
        } else if let Some(queue) = self.queue_mut(group.model_name()) {
            match standing {
                Standing::Suspect => queue.suspects.insert(id, group),
                _ => queue.returned.insert(id, group),
            };
        }
    }

    fn adopt(&mut self, group: &Group) -> bool {
        let id = group.id();
        let wanted = self.plan.find(group).and_then(|planned| self.archived.remainder(planned));

        if wanted.as_ref() != Some(group) || self.is_taken(id) {
            return false;
        }
        if let Some(queue) = self.queue_mut(group.model_name()) {
            queue.returned.remove(&id);
            queue.suspects.remove(&id);
        }
        self.leased.insert(id, group.clone());
        true
    }
}

impl Member {
    fn new(session: String, deadline: Instant) -> Self {
        let (groups, alone) = Default::default();
        Self { session, account_id: String::new(), deadline, sequence: 0, groups, alone }
    }

    /// Suspects run in order, each uploaded before the next starts, so the first still held is the one running.
    pub(super) fn running_alone(&self) -> Option<Id> {
        self.alone.iter().copied().find(|id| self.groups.contains(id))
    }
}
