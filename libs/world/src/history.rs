//! How a world's observed values changed during a trial.

use std::collections::BTreeMap;

use aftermath_proto::{Observation, ValueChange};

#[derive(Default)]
pub(crate) struct StateHistory {
    pub calls: u32,
    values: BTreeMap<String, Vec<ValueChange>>,
    /// A reading failed, so a value may have come and gone unseen.
    has_gap: bool,
}

impl StateHistory {
    /// Takes the values as they stand now; `None` if they could not be read.
    pub fn note(&mut self, state: Option<&[Observation]>) {
        self.has_gap |= state.is_none();
        for Observation { name, value_json, .. } in state.unwrap_or_default() {
            let changes = self.values.entry(name.clone()).or_default();
            if changes.last().is_none_or(|last| last.value_json != *value_json) {
                changes.push(ValueChange { calls: self.calls, value_json: value_json.clone() });
            }
        }
    }

    pub fn take(&mut self, name: &str) -> Vec<ValueChange> {
        self.values.remove(name).filter(|_| !self.has_gap).unwrap_or_default()
    }
}
