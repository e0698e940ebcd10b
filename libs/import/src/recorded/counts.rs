//! What an import found, for its user to check against the source.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use aftermath_proto::StepKind;

use super::files::Input;
use super::record::{Counts, Record};

#[derive(Default)]
pub(super) struct Table {
    traces: Vec<Counts>,
    sources: BTreeMap<String, Counts>,
    files: HashSet<(String, PathBuf)>,
}

impl Table {
    pub fn add(&mut self, record: &Record, source: &str, name: &str, input: &Input) {
        let blank = |name| Counts { name, spans: record.counts.spans, ..Counts::default() };
        let row = match record.counts.spans {
            Some(_) => self.traces.push_mut(blank(format!("{source}/{name}"))),
            None => self.sources.entry(source.into()).or_insert_with(|| blank(source.into())),
        };
        let results = record.steps.iter().filter(|(_, step)| step.kind() == StepKind::ToolResult);
        row.files += usize::from(self.files.insert((row.name.clone(), input.path.clone())));
        row.records += 1;
        row.steps += record.steps.len();
        row.model_calls += record.counts.model_calls;
        row.tool_calls += record.counts.tool_calls;
        row.failed_calls += results.filter(|(_, step)| step.failed).count();
        row.passed += usize::from(record.expect.passed == Some(true));
        row.failures += record.counts.failures;
        row.root_causes += usize::from(record.expect.root_cause.is_some());
    }

    pub fn finish(self) -> Vec<Counts> {
        self.traces.into_iter().chain(self.sources.into_values()).collect()
    }
}
