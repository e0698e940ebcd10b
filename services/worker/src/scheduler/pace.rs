//! When finished groups are uploaded. Batching makes fewer segments, which compress better.

use std::time::Duration;

pub(crate) const SEGMENT_BYTES: usize = 4 << 20;
const LINGER: Duration = Duration::from_millis(500);
/// In a large farm a smaller segment waits longer, so that all workers together make about twenty such files a second.
const SEGMENT_GROUPS: usize = 100;
const LINGER_PER_WORKER: Duration = Duration::from_millis(50);
const LONGEST_LINGER: Duration = Duration::from_secs(30);

/// A worker's finished groups that are not yet sent.
pub struct Waiting {
    pub groups: usize,
    pub bytes: usize,
    /// Of the oldest.
    pub age: Duration,
}

impl Waiting {
    /// `workers` is the size of the farm.
    pub fn is_due(&self, workers: u32) -> bool {
        let linger = if self.groups >= SEGMENT_GROUPS {
            LINGER
        } else {
            (LINGER_PER_WORKER * workers).clamp(LINGER, LONGEST_LINGER)
        };
        self.age >= linger || self.bytes >= SEGMENT_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_small_segment_in_a_large_farm_waits_long() {
        let is_due = |groups, seconds, workers| {
            Waiting { groups, bytes: 1000, age: Duration::from_secs(seconds) }.is_due(workers)
        };
        assert_eq!([is_due(1, 1, 2), is_due(1, 1, 500), is_due(100, 1, 500)], [true, false, true]);
        assert!(is_due(1, 30, 100_000) && !is_due(100, 0, 2));
    }
}
