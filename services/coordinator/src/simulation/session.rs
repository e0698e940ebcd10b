//! The stand-in worker's calls to a coordinator. It follows the real worker's side of the protocol.

use std::collections::BTreeMap;

use aftermath_archive::segment::Encoded;
use aftermath_proto::*;

use super::network::{Call, Caller, Response};
use super::node::LEASE;
use super::worker::{Work, Worker};
use super::world::{Event, World};
use super::{Bug, is_planted, sweep};

impl World {
    pub fn wake(&mut self, worker: usize) {
        self.after(150..450, Event::Wake(worker));
        let has_work = || self.nodes.values().any(|node| node.shared.lock().finished_at.is_none());
        if self.workers[worker].retired && has_work() {
            self.boot(worker, true);
        }
        let Some(process) = &self.workers[worker].process else { return };
        if process.asking.is_none() && !process.is_joined && process.uploading.is_none() {
            self.join(worker);
        } else if process.asking.is_none() && process.is_joined {
            self.upload(worker);
            self.lease(worker);
        }
        self.connect(worker);
        let now = self.now;
        let process = self.process(worker);
        if process.closing && process.tickets.is_empty() && self.finished(worker).is_empty() {
            self.leave(worker);
            self.workers[worker].retired = true;
        } else if now >= self.process(worker).next_heartbeat {
            let process = self.process(worker);
            process.next_heartbeat = now + LEASE / 5;
            let (session, account) = (process.session.clone(), Some(process.account.clone()));
            let call = self.call(worker, Call::Heartbeat(HeartbeatRequest { session, account }));
            self.process(worker).beating = Some(call);
        }
    }

    /// Returns the call's number.
    pub fn call(&mut self, worker: usize, call: Call) -> u64 {
        let from = Caller { worker, disk: self.workers[worker].disk.id, call: self.number() };
        let node = self.process(worker).node;
        self.send(from, node, call);
        from.call
    }

    pub fn take_response(&mut self, Caller { worker, call, .. }: Caller, response: Response) {
        let Some(process) = &mut self.workers[worker].process else { return };
        // With a suspect it asks for no work, so only a heartbeat can show that its session has lapsed.
        if process.beating == Some(call)
            && !process.alone.is_empty()
            && matches!(response, Response::Failed)
        {
            process.is_joined = false;
        }
        let uploaded = process.uploading.take_if(|(own, _)| *own == call);
        let awaited = [&mut process.asking, &mut process.reporting]
            .map(|awaited| awaited.take_if(|own| *own == call).is_some());
        match (response, uploaded) {
            (_, None) if awaited == [false; 2] => return,
            (Response::Failed, _) => process.is_joined = false,
            (Response::Joined(joined), _) => self.take_join(worker, joined),
            (Response::Leased(shard), _) => self.take_shard(worker, shard),
            (Response::Uploaded(stale), Some((_, sent))) => {
                self.drop_groups(worker, if stale.is_empty() { &sent } else { &stale });
            }
            (Response::Uploaded(_) | Response::Done, _) => {}
        }
        self.start_groups(worker);
    }

    /// A connection that has failed may next reach any coordinator.
    fn join(&mut self, worker: usize) {
        let Some(node) = self.any_node() else { return };
        if node != self.process(worker).node {
            self.hang_up(worker, 0..50);
        }
        let (digest, sequence) =
            (self.node(node).shared.description.digest.clone(), self.sequence());
        let Worker { disk, process: Some(process), .. } = &mut self.workers[worker] else { return };
        process.node = node;
        let is_first = process.session.is_empty();
        let claim = |(_, work): (_, &Work)| Claim {
            group: work.assignment.group.clone(),
            answers: work.answers,
            finished: work.finished.is_some(),
            deaths: Some(work.deaths),
        };
        let held = disk.groups.iter().filter(|(id, _)| is_first || process.held.contains(*id));
        let request = JoinRequest {
            account_id: String::new(),
            worker_id: disk.id.to_string(),
            digest,
            restarted: is_first && process.restarted,
            claims: held.map(claim).collect(),
            accounts: match is_first {
                true => disk.ledger.accounts().cloned().collect(),
                false => vec![process.account.clone()],
            },
            sequence,
        };
        self.process(worker).asking = Some(self.call(worker, Call::Join(request)));
    }

    fn take_join(&mut self, worker: usize, joined: JoinResponse) {
        let [kept, alone, set_aside] = [&joined.kept, &joined.alone, &joined.set_aside]
            .map(|ids| ids.iter().map(|id| Id::from_field(id)).collect::<Vec<_>>());
        let Worker { disk, process: Some(process), .. } = &mut self.workers[worker] else { return };
        process.is_joined = true;
        if std::mem::replace(&mut process.session, joined.session).is_empty() {
            disk.groups.retain(|id, _| kept.contains(id));
            disk.ledger = Ledger::default();
            for (_, work) in disk.groups.iter_mut().filter(|(id, _)| set_aside.contains(*id)) {
                work.finished = Some(sweep::errored(&work.assignment, work.answers));
                work.deaths = 0;
            }
            (process.held, process.alone) = (kept.into_iter().collect(), alone);
            return;
        }
        let lost: Vec<Id> = process.held.iter().copied().filter(|id| !kept.contains(id)).collect();
        self.drop_groups(worker, &lost);
        if !self.process(worker).closing && !self.process(worker).suspended.is_empty() {
            self.end_process(worker);
            self.boot(worker, false);
        }
    }

    fn lease(&mut self, worker: usize) {
        let sequence = self.sequence();
        let process = self.process(worker);
        if !process.closing && process.alone.is_empty() {
            let running = BTreeMap::from([(sweep::MODEL.into(), process.tickets.len() as u32)]);
            let session = process.session.clone();
            let request = LeaseRequest { session, running, sequence };
            self.process(worker).asking = Some(self.call(worker, Call::Lease(request)));
        }
    }

    fn take_shard(&mut self, worker: usize, shard: LeaseResponse) {
        if shard.closing {
            self.process(worker).closing = true;
            self.withdraw(worker, |group, in_flight| group.is_none() || !in_flight);
        }
        if !shard.probes.is_empty() {
            self.withdraw(worker, |group, _| group.is_none());
            self.ask(worker, None);
        }
        for assignment in shard.assignments {
            let id = assignment.group.as_ref().unwrap().id();
            let earlier = assignment.earlier.iter().map(|trial| trial.model_calls().count() as u32);
            let work = Work { answers: earlier.max().unwrap_or(0), assignment, ..Work::default() };
            self.workers[worker].disk.groups.insert(id, work);
            self.process(worker).held.insert(id);
        }
    }

    fn upload(&mut self, worker: usize) {
        let ids = self.finished(worker);
        let Worker { disk, process: Some(process), .. } = &self.workers[worker] else { return };
        if process.uploading.is_none() && !ids.is_empty() {
            let attempts = ids.iter().filter_map(|id| disk.groups[id].finished.clone()).collect();
            let segment = Segment { attempts };
            let encoded = Encoded::new(&segment);
            let head = UploadRequest {
                interrupted: false,
                session: process.session.clone(),
                hash: encoded.entry.hash.clone(),
                account: Some(process.account.clone()),
                chunk: Vec::new(),
            };
            let call = self.call(worker, Call::Upload(head, encoded, segment.attempts));
            self.process(worker).uploading = Some((call, ids));
        }
    }

    fn finished(&self, worker: usize) -> Vec<Id> {
        let Worker { disk, process, .. } = &self.workers[worker];
        let held = process.iter().flat_map(|process| &process.held).copied();
        held.filter(|id| disk.groups[id].finished.is_some()).collect()
    }

    /// A journal keeps what was dropped until it is removed, so a restarted worker claims that too.
    fn drop_groups(&mut self, worker: usize, ids: &[Id]) {
        self.withdraw(worker, |group, _| group.is_some_and(|id| ids.contains(&id)));
        let rotates = self.rng.bool();
        let Worker { disk, process: Some(process), .. } = &mut self.workers[worker] else { return };
        process.held.retain(|id| !ids.contains(id));
        process.suspended.retain(|id| !ids.contains(id));
        process.alone.retain(|id| !ids.contains(id));
        disk.groups.retain(|id, work| {
            process.held.contains(id) || !(rotates || work.finished.iter().any(Attempt::errored))
        });
    }

    fn sequence(&mut self) -> u64 {
        if is_planted(Bug::RepeatedCallsAreServed) { 0 } else { self.number() }
    }
}
