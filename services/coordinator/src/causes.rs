//! Counts errored pairs and prompts by their reason.

use std::collections::BTreeMap;

use aftermath_proto::Cause;

/// Later reasons are not counted, so that a server cannot fill the memory with them.
const MAX_REASONS: usize = 200;
const REPORTED: usize = 3;

/// By the reason without its ids.
#[derive(Default)]
pub(crate) struct Causes(BTreeMap<String, Cause>);

impl Causes {
    pub fn add(&mut self, reason: &str, units: u64) {
        // A status or an exit code is short enough to stay.
        let is_id = |word: &str| word.len() > 4 && word.contains(|c: char| c.is_ascii_digit());
        let key: String = reason.split_whitespace().filter(|word| !is_id(word)).collect();
        if self.0.len() < MAX_REASONS || self.0.contains_key(&key) {
            let first = || Cause { reason: reason.into(), units: 0 };
            self.0.entry(key).or_insert_with(first).units += units;
        }
    }

    pub fn commonest(&self) -> Vec<Cause> {
        let mut causes = Vec::from_iter(self.0.values());
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.units));
        causes.into_iter().take(REPORTED).cloned().collect()
    }
}
