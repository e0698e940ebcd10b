//! How a world's observed values changed during a trial.

use std::collections::BTreeMap;

use crate::ValueChange;

#[derive(Default)]
pub struct StateHistory {
    calls: u32,
    values: BTreeMap<String, Vec<ValueChange>>,
    /// A reading failed, so a value may have come and gone unseen.
    has_gap: bool,
}

impl StateHistory {
    pub fn count_call(&mut self) {
        self.calls += 1;
    }

    /// Takes each value, as JSON, as it stands now; `None` if they could not be read.
    pub fn note(&mut self, state: Option<BTreeMap<String, String>>) {
        let Some(state) = state else { return self.has_gap = true };
        for (name, value_json) in state {
            let changes = self.values.entry(name).or_default();
            if changes.last().is_none_or(|last| last.value_json != value_json) {
                changes.push(ValueChange { calls: self.calls, value_json });
            }
        }
    }

    pub fn take(&mut self, name: &str) -> Vec<ValueChange> {
        self.values.remove(name).filter(|_| !self.has_gap).unwrap_or_default()
    }
}
