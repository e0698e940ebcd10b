//! What an import found, for its user to check against the source.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use aftermath_proto::StepKind;

use super::files::Input;
use crate::recorded::record::Record;

/// Of one trace, or of all the trajectories from one source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub name: String,
    pub files: usize,
    pub records: usize,
    pub steps: usize,
    pub model_calls: usize,
    pub tool_calls: usize,
    pub failed_calls: usize,
    pub passed: usize,
    /// Mistakes that the source labels, decisive or not.
    pub failures: usize,
    pub root_causes: usize,
    /// Only a trace has them.
    pub spans: Option<SpanCounts>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpanCounts {
    pub all: usize,
    pub errors: usize,
    /// They name a parent that is missing.
    pub orphans: usize,
}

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
