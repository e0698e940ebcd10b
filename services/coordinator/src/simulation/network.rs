//! Calls are lost, delayed, repeated and so reordered. A stream of permits keeps its order, but may break.

use aftermath_archive::segment::Encoded;
use aftermath_proto::*;

use super::world::{Event, Millis, World};

#[derive(Clone)]
pub enum Call {
    Join(JoinRequest),
    Heartbeat(HeartbeatRequest),
    Lease(LeaseRequest),
    Probe(ReportProbeRequest),
    Upload(UploadRequest, Encoded, Vec<Attempt>),
    Leave(LeaveRequest),
}

pub enum Response {
    Joined(JoinResponse),
    Leased(LeaseResponse),
    /// With the stale groups.
    Uploaded(Vec<Id>),
    Done,
    Failed,
}

/// A worker, its disk then, and its number for the call.
#[derive(Clone, Copy)]
pub struct Caller {
    pub worker: usize,
    pub disk: u64,
    pub call: u64,
}

/// One end of a stream of permits.
pub struct Pipe {
    pub stream: u64,
    last_arrival: Millis,
}

impl Pipe {
    pub fn new(stream: u64) -> Self {
        Self { stream, last_arrival: 0 }
    }

    /// When a message arrives that could be there at `earliest`.
    pub fn in_order(&mut self, earliest: Millis) -> Millis {
        self.last_arrival = self.last_arrival.max(earliest);
        self.last_arrival
    }
}

impl World {
    pub fn send(&mut self, from: Caller, to: usize, call: Call) {
        if self.is_lost(from) {
            return self.fail(from);
        }
        if self.happens(self.schedule.repeats) {
            self.after(0..4_000, Event::Request(from, to, Box::new(call.clone())));
        }
        let arrival = self.arrival();
        if arrival > self.now + 1_000 && self.rng.bool() {
            // The caller gives up, and its next call may overtake this one.
            self.fail(from);
        }
        self.at(arrival, Event::Request(from, to, Box::new(call)));
    }

    pub fn respond(&mut self, to: Caller, response: Response) {
        if self.is_lost(to) {
            return self.fail(to);
        }
        let arrival = self.arrival();
        self.at(arrival, Event::Response(to, response));
    }

    pub fn arrival(&mut self) -> Millis {
        let longest = if self.happens(self.schedule.delays) { 5_000 } else { 10 };
        self.now + self.rng.u64(1..longest)
    }

    fn is_lost(&mut self, caller: Caller) -> bool {
        self.workers[caller.worker].cut_until > self.now || self.happens(self.schedule.losses)
    }

    fn fail(&mut self, caller: Caller) {
        self.after(10..1_000, Event::Response(caller, Response::Failed));
    }
}
