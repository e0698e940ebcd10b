//! A real coordinator. This stands in only for its sockets, timers and threads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aftermath_archive::Run;
use aftermath_proto::{Id, Ledger, PermitsResponse, permits_request};
use tokio::sync::mpsc;
use tonic::Status;

use super::network::{Call, Caller, Pipe, Response};
use super::store::Memory;
use super::world::{Event, Millis, NodeEvent, World};
use super::{bugs, sweep};
use crate::Coordinator;
use crate::committer::{Batch, Committer, SAVE_INTERVAL};
use crate::job::Committed;
use crate::shared::Shared;

pub const LEASE: Millis = 3_000;
/// The time that workers are promised to come back in, after a coordinator's restart.
const TIME_TO_RETURN: Millis = 2_000;

pub struct Node {
    pub shared: Arc<Shared>,
    pub store: Memory,
    pub frozen_until: Millis,
    /// Calls that wait for a commit.
    pub waiting: Vec<(Caller, Call, Committed)>,
    pub witness: Witness,
    committer: Committer,
    batch: Option<Batch>,
    next_save: Millis,
    streams: BTreeMap<u64, (usize, Pipe, Replies)>,
    has_budget: bool,
}

type Replies = mpsc::UnboundedReceiver<Result<PermitsResponse, Status>>;

/// What has passed between a coordinator and the workers, as seen from outside.
#[derive(Default)]
pub struct Witness {
    pub heard: Ledger,
    pub first_join: Option<Millis>,
    /// By disk, when its worker's leases may end, and the groups that it was sent.
    pub leases: BTreeMap<u64, (Millis, BTreeSet<Id>)>,
}

impl World {
    pub fn node(&mut self, node: usize) -> &mut Node {
        self.nodes.get_mut(&node).unwrap()
    }

    pub fn open_node(&mut self, lag: usize) {
        let (store, has_budget) = (self.store.connect(), self.schedule.with_budget);
        store.connection().lag = lag;

        let opened =
            Coordinator::open(sweep::plan(has_budget), Run::new(store.clone()), bugs::SETTINGS);
        let Ok(Coordinator { shared, committer, .. }) = opened else {
            return self.after(50..1_000, Event::Supervise);
        };
        bugs::plant_at_start(&shared);
        let heard = if lag == 0 { self.audit.saved.clone() } else { Ledger::default() };
        let node = Node {
            shared,
            store,
            frozen_until: 0,
            waiting: Vec::new(),
            witness: Witness { heard, ..Witness::default() },
            committer,
            batch: None,
            next_save: self.now,
            streams: BTreeMap::new(),
            has_budget,
        };
        let number = self.number() as usize;
        self.note(format_args!("node {number} opens, lag {lag}, budget {has_budget}"));
        self.nodes.insert(number, node);
        self.audit.coordinators += 1;
        self.had_two_coordinators |= self.nodes.len() > 1;
        self.after(1..100, Event::Node(number, NodeEvent::Tick));
    }

    pub fn end_node(&mut self, node: usize) {
        self.note(format_args!("node {node} ends"));
        for (caller, ..) in self.nodes.remove(&node).unwrap().waiting {
            self.respond(caller, Response::Failed);
        }
        self.after(50..1_000, Event::Supervise);
    }

    pub fn open_stream(&mut self, node: usize, worker: usize) -> Pipe {
        let ((sender, replies), stream) = (mpsc::unbounded_channel(), self.number());
        self.node(node).shared.lock().streams.insert(stream, sender);
        self.node(node).streams.insert(stream, (worker, Pipe::new(stream), replies));
        Pipe::new(stream)
    }

    pub fn step(&mut self, number: usize, event: NodeEvent) {
        let now = self.instant();
        let node = self.nodes.get_mut(&number).unwrap();
        match event {
            NodeEvent::Tick => {
                if node.shared.tick(now) {
                    return self.finish(number);
                }
                self.forfeit_absent(number);
                self.after(100..400, Event::Node(number, NodeEvent::Tick));
            }
            NodeEvent::Write => {
                let batch = node.batch.as_mut().unwrap();
                if batch.has_writes() && node.committer.write(batch).is_err() {
                    return self.end_node(number);
                }
                self.after(1..100, Event::Node(number, NodeEvent::Acknowledge));
            }
            NodeEvent::Acknowledge => {
                node.committer.acknowledge(node.batch.take().unwrap());
                node.shared.lock().admit(now);
                node.next_save = self.now + SAVE_INTERVAL.as_millis() as Millis;
                let committed: Vec<_> =
                    node.waiting.extract_if(.., |(.., done)| done.try_recv().is_ok()).collect();
                committed.into_iter().for_each(|(from, call, _)| self.conclude(number, from, call));
            }
            NodeEvent::Permits(stream, request) if node.streams.contains_key(&stream) => {
                if let Some(permits_request::Action::Release(release)) = &request.action {
                    release.account.iter().for_each(|own| _ = node.witness.heard.merge(own));
                }
                node.shared.lock().receive(stream, request, now);
            }
            NodeEvent::Permits(..) => {}
            NodeEvent::HangUp(stream) => {
                node.streams.remove(&stream);
                let mut state = node.shared.lock();
                let (in_flight, _) = state.limiter.load(sweep::MODEL);
                state.close_stream(stream);
                self.audit.hung_up_on += u64::from(in_flight - state.limiter.load(sweep::MODEL).0);
            }
        }
        bugs::plant_after_step(&self.node(number).shared);
        self.send_permits(number);
        self.start_commit(number);
    }

    pub fn start_commit(&mut self, number: usize) {
        let node = self.nodes.get_mut(&number).unwrap();
        if node.batch.is_none() && (!node.committer.jobs.is_empty() || self.now >= node.next_save) {
            node.batch = Some(node.committer.gather(None));
            let arrival = self.arrival() + self.rng.u64(..50);
            self.at(arrival, Event::Node(number, NodeEvent::Write));
        }
    }

    /// The coordinator may give away what is held by a worker whose lease is up, or that came back too late.
    pub fn forfeit_absent(&mut self, number: usize) {
        let in_transit = self.leases_in_transit();
        let Witness { first_join, leases, .. } = &mut self.nodes.get_mut(&number).unwrap().witness;
        for disk in self.workers.iter().map(|worker| &worker.disk) {
            let lease = leases.get_mut(&disk.id);
            let due = lease.as_ref().map(|lease| lease.0);
            if due.or(first_join.map(|at| at + TIME_TO_RETURN)).is_some_and(|due| due <= self.now) {
                self.audit
                    .forfeit(lease.map(|lease| std::mem::take(&mut lease.1)).unwrap_or_default());
                self.audit.forfeit(disk.groups());
                self.audit.forfeit(in_transit.get(&disk.id).into_iter().flatten().copied());
            }
        }
    }

    /// It alone can commit.
    pub fn is_in_charge(&self, number: usize) -> bool {
        self.nodes.iter().all(|(other, node)| node.store.is_superseded() == (*other != number))
    }

    fn send_permits(&mut self, number: usize) {
        let node = self.nodes.get_mut(&number).unwrap();
        let (under_budget, mut sent) = (node.has_budget, Vec::new());
        for (worker, pipe, replies) in node.streams.values_mut() {
            while let Ok(Ok(reply)) = replies.try_recv() {
                if reply.refusal.is_empty() {
                    self.audit.granted(under_budget.then_some(&node.witness.heard));
                }
                let (worker, stream) = (*worker, pipe.stream);
                let arrival = pipe.in_order(self.now + self.rng.u64(1..10));
                sent.push((arrival, Event::Permit { worker, stream, reply, under_budget }));
            }
        }
        sent.into_iter().for_each(|(arrival, permit)| self.at(arrival, permit));
    }

    /// As a user would, it runs an incomplete sweep again, without the budget if that is spent.
    fn finish(&mut self, number: usize) {
        let node = self.nodes.get_mut(&number).unwrap();
        let status = node.shared.status();
        let batches: Vec<Batch> =
            node.batch.take().into_iter().chain([node.committer.gather(None)]).collect();
        let mut unwritten = batches.into_iter().filter(Batch::has_writes);
        if unwritten.all(|mut batch| node.committer.write(&mut batch).is_ok()) {
            self.is_complete = status.done >= status.planned;
            self.schedule.with_budget &= status.models[0].stopped.is_empty();
        }
        self.end_node(number);
    }
}
