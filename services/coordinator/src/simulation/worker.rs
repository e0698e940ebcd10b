//! A real worker's scheduler, on a simulated journal and network. This stands in only for its I/O and its process.

use std::collections::BTreeMap;
use std::ops::Range;

use aftermath_archive::segment::Encoded;
use aftermath_proto::journal_record::Kind;
use aftermath_proto::{
    Account, Assignment, HeartbeatRequest, Id, JoinRequest, JournalRecord, LeaseRequest,
    LeaveRequest, Parked, UploadRequest,
};
use aftermath_worker::scheduler::{Accepted, Batch, Recovered, Scheduler};

use super::bugs::{Bug, is_planted};
use super::network::{Call, Caller, Pipe, Response};
use super::node::LEASE;
use super::world::{Event, Millis, World};

#[derive(Default)]
pub struct Worker {
    pub disk: Disk,
    pub process: Option<Process>,
    pub frozen_until: Millis,
    pub cut_until: Millis,
    /// It was told that the sweep is over, and starts again only for a coordinator with work.
    retired: bool,
}

#[derive(Default)]
pub struct Disk {
    pub id: u64,
    /// Each record with its group.
    pub journal: Vec<(Option<Id>, Kind)>,
}

#[derive(Default)]
pub struct Process {
    pub scheduler: Scheduler,
    pub node: usize,
    /// Empty until it has first joined.
    pub session: String,
    pub account: Account,
    /// Each running group's assignment, and how many answers it has.
    pub running: BTreeMap<Id, (Assignment, u32)>,
    pub is_closing: bool,
    pub pipe: Option<Pipe>,
    /// Each request's group, which a first check lacks, and whether it has its permit.
    pub tickets: BTreeMap<u64, (Option<Id>, bool)>,
    /// The numbers of the calls that it waits for.
    pub reporting: Option<u64>,
    asking: Option<u64>,
    beating: Option<u64>,
    uploading: Option<(u64, Batch)>,
    next_heartbeat: Millis,
}

impl Worker {
    pub fn new(id: u64) -> Self {
        Self { disk: Disk { id, ..Disk::default() }, ..Self::default() }
    }
}

impl Disk {
    pub fn groups(&self) -> impl Iterator<Item = Id> {
        self.journal.iter().filter_map(|(group, _)| *group)
    }

    fn append(&mut self, accepted: Vec<Accepted>) {
        for (id, records) in accepted {
            self.journal.extend(records.into_iter().map(|record| (Some(id), record)));
        }
    }
}

impl World {
    /// Of a worker that is running.
    pub fn process(&mut self, worker: usize) -> &mut Process {
        self.workers[worker].process.as_mut().unwrap()
    }

    pub fn boot(&mut self, worker: usize, restarted: bool) {
        let account = Account { id: self.number().to_string(), ..Account::default() };
        let Worker { disk, process: process @ None, retired, .. } = &mut self.workers[worker]
        else {
            return;
        };
        let mut recovered = Recovered::default();
        disk.journal
            .iter()
            .for_each(|(_, kind)| recovered.add(JournalRecord { kind: Some(kind.clone()) }));
        recovered.count_death();
        let scheduler = Scheduler::new(recovered, restarted);
        (*process, *retired) = (Some(Process { scheduler, account, ..Process::default() }), false);
    }

    pub fn kill_worker(&mut self, worker: usize, down: Range<Millis>) {
        if self.end_process(worker) {
            self.after(down, Event::Boot(worker));
        }
    }

    pub fn replace_disk(&mut self, worker: usize) {
        let empty = Disk { id: self.number(), ..Disk::default() };
        let lost = std::mem::replace(&mut self.workers[worker].disk, empty);
        self.audit.forfeit(lost.groups());
    }

    pub fn leave(&mut self, worker: usize) {
        let Some(process) = &self.workers[worker].process else { return };
        let (session, account) = (process.session.clone(), Some(process.account.clone()));
        self.call(worker, Call::Leave(LeaveRequest { session, account }));
        self.park(worker);
    }

    /// One turn of a session's loop.
    pub fn wake(&mut self, worker: usize) {
        self.after(150..450, Event::Wake(worker));
        let has_work = || self.nodes.values().any(|node| node.shared.lock().finished_at.is_none());
        if self.workers[worker].retired && has_work() {
            self.boot(worker, true);
        }
        let Some(process) = &self.workers[worker].process else { return };
        if process.asking.is_none() {
            self.upload(worker);
            self.process(worker).asking = self.join(worker).or_else(|| self.lease(worker));
        }
        self.connect(worker);
        let now = self.now;
        let process = self.process(worker);
        if process.scheduler.is_finished() {
            self.leave(worker);
            self.workers[worker].retired = true;
        } else if now >= process.next_heartbeat {
            process.next_heartbeat = now + LEASE / 5;
            let (session, account) = (process.session.clone(), Some(process.account.clone()));
            self.process(worker).beating =
                Some(self.call(worker, Call::Heartbeat(HeartbeatRequest { session, account })));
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
        let now = self.instant();
        let Worker { disk, process: Some(process), .. } = &mut self.workers[worker] else { return };
        let [asked, reported, beat] =
            [&mut process.asking, &mut process.reporting, &mut process.beating]
                .map(|awaited| awaited.take_if(|own| *own == call).is_some());
        let scheduler = &mut process.scheduler;
        match (response, process.uploading.take_if(|(own, _)| *own == call)) {
            (response, Some((_, batch))) => {
                let stale =
                    if let Response::Uploaded(stale) = response { Some(stale) } else { None };
                let settled = scheduler.uploaded(batch, stale);
                self.drop_groups(worker, &settled);
            }
            (Response::Failed, _) if beat => scheduler.heartbeat_failed(),
            (Response::Failed, _) if asked || reported => scheduler.call_failed(),
            (Response::Joined(response), _) if asked => {
                let joined = scheduler.joined(&response, now);
                if std::mem::replace(&mut process.session, response.session).is_empty() {
                    disk.journal.clear();
                }
                disk.append(joined.adopted);
                self.drop_groups(worker, &joined.lost);
                if joined.must_restart {
                    self.park(worker);
                    self.boot(worker, false);
                }
            }
            (Response::Leased(shard), _) if asked => {
                disk.append(scheduler.leased(shard.assignments, shard.workers, now));
                if shard.closing {
                    self.close(worker);
                } else if !shard.probes.is_empty() {
                    self.probe(worker);
                }
            }
            _ => {}
        }
        self.start_groups(worker);
    }

    /// A connection that has failed may next reach any coordinator.
    fn join(&mut self, worker: usize) -> Option<u64> {
        let process = self.process(worker);
        let (request, node) =
            (process.scheduler.join_request(process.account.clone())?, self.any_node()?);
        if node != self.process(worker).node {
            self.hang_up(worker, 0..50);
        }
        self.process(worker).node = node;
        let (worker_id, digest) = (
            self.workers[worker].disk.id.to_string(),
            self.node(node).shared.description.digest.clone(),
        );
        let request = JoinRequest { worker_id, digest, sequence: self.sequence(), ..request };
        Some(self.call(worker, Call::Join(request)))
    }

    fn lease(&mut self, worker: usize) -> Option<u64> {
        let request = self.process(worker).scheduler.lease_request()?;
        let request = LeaseRequest {
            session: self.process(worker).session.clone(),
            sequence: self.sequence(),
            ..request
        };
        Some(self.call(worker, Call::Lease(request)))
    }

    fn upload(&mut self, worker: usize) {
        let now = self.instant();
        let process = self.process(worker);
        let Some(batch) = process.scheduler.next_upload(now) else { return };
        let encoded = Encoded::new(&batch.segment);
        let (session, account) = (process.session.clone(), Some(process.account.clone()));
        let head = UploadRequest {
            session,
            account,
            hash: encoded.entry.hash.clone(),
            ..UploadRequest::default()
        };
        let call = self.call(worker, Call::Upload(head, encoded, batch.segment.attempts.clone()));
        self.process(worker).uploading = Some((call, batch));
    }

    /// Their records stay until their journal is removed.
    fn drop_groups(&mut self, worker: usize, ids: &[Id]) {
        let is_dropped = |group: Option<Id>| group.is_some_and(|id| ids.contains(&id));
        self.withdraw(worker, |group, _| is_dropped(group));
        self.process(worker).running.retain(|id, _| !ids.contains(id));
        if self.rng.bool() {
            self.workers[worker].disk.journal.retain(|(group, _)| !is_dropped(*group));
        }
        self.workers[worker]
            .disk
            .journal
            .extend(ids.iter().map(|id| (None, Kind::Released(id.to_vec()))));
    }

    /// An orderly end, which is no death.
    fn park(&mut self, worker: usize) {
        self.workers[worker].disk.journal.push((None, Kind::Parked(Parked {})));
        self.end_process(worker);
    }

    /// False if it was not running.
    fn end_process(&mut self, worker: usize) -> bool {
        self.hang_up(worker, 0..50);
        let Some(process) = self.workers[worker].process.take() else { return false };
        self.note(format_args!("worker {worker} ends with {:?}", process.tickets));
        for (group, _) in process.tickets.values().filter(|(_, in_flight)| *in_flight) {
            match group {
                Some(id) => *self.audit.lost_in_flight.entry(*id).or_default() += 1,
                None => self.audit.lost_probes += 1,
            }
        }
        self.workers[worker].frozen_until = 0;
        true
    }

    fn sequence(&mut self) -> u64 {
        if is_planted(Bug::RepeatedCallsAreServed) { 0 } else { self.number() }
    }
}
