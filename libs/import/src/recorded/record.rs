//! One trace or trajectory, as every reader gives it.

use crate::recorded::counts::Counts;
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

/// What the files are expected to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Traces,
    Trajectories,
    Either,
}
