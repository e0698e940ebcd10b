//! Finished attempts that wait to be uploaded.

use std::collections::VecDeque;
use std::time::Instant;

use aftermath_proto::{Attempt, Group, Id, Segment};
use prost::Message;

use super::pace::{SEGMENT_BYTES, Waiting};

const BACKLOG_BYTES: usize = 8 * SEGMENT_BYTES;

#[derive(Default)]
pub(crate) struct Outbox(VecDeque<Queued>);

struct Queued {
    attempt: Attempt,
    bytes: usize,
    since: Instant,
    was_sent: bool,
}

/// The attempts of one upload.
pub struct Batch {
    pub segment: Segment,
    /// How many of them, from the first, were sent before.
    pub resent: usize,
    since: Instant,
}

impl Outbox {
    pub fn push(&mut self, attempt: Attempt, now: Instant) {
        let bytes = attempt.encoded_len();
        self.0.push_back(Queued { bytes, attempt, since: now, was_sent: false });
    }

    /// Takes a segment's worth.
    pub fn take(&mut self) -> Option<Batch> {
        let mut batch =
            Batch { segment: Segment::default(), resent: 0, since: self.0.front()?.since };
        let mut bytes = 0;
        while let Some(queued) = self.0.pop_front_if(|_| bytes < SEGMENT_BYTES) {
            bytes += queued.bytes;
            batch.resent += usize::from(queued.was_sent);
            batch.segment.attempts.push(queued.attempt);
        }
        Some(batch)
    }

    pub fn put_back(&mut self, Batch { segment, since, .. }: Batch) {
        for attempt in segment.attempts.into_iter().rev() {
            let bytes = attempt.encoded_len();
            self.0.push_front(Queued { bytes, attempt, since, was_sent: true });
        }
    }

    pub fn retain(&mut self, keep: impl Fn(Id) -> bool) {
        self.0.retain(|queued| queued.attempt.group.as_ref().map(Group::id).is_some_and(&keep));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// No new work is taken while this holds, so a slow archive cannot fill the worker's memory.
    pub fn is_backed_up(&self) -> bool {
        self.bytes() >= BACKLOG_BYTES
    }

    pub fn is_due(&self, workers: u32, now: Instant) -> bool {
        let age = self.0.front().map(|oldest| now - oldest.since).unwrap_or_default();
        Waiting { groups: self.0.len(), bytes: self.bytes(), age }.is_due(workers)
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|queued| queued.bytes).sum()
    }
}

impl Batch {
    pub fn groups(&self) -> Vec<Id> {
        self.segment.attempts.iter().flat_map(|attempt| &attempt.group).map(Group::id).collect()
    }
}
