//! One trace or trajectory, as every reader gives it.

use aftermath_proto::Step;
use aftermath_spec::recorded::Expect;

/// One execution, in whatever format it came.
#[derive(Debug, Default)]
pub(crate) struct Record {
    /// Its own id, if it has one.
    pub id: Option<String>,
    /// The benchmark that it names, if any.
    pub source: Option<String>,
    pub format: &'static str,
    pub goal: String,
    pub outcome: String,
    /// Each with its time, or 0.
    pub steps: Vec<(u64, Step)>,
    pub expect: Expect,
    pub counts: Counts,
}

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

/// What the files are expected to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Traces,
    Trajectories,
    Either,
}
