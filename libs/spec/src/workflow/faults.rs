//! Where a workflow's faults are injected.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{OutsideWorld, Workflow};
use crate::{Boundary, Fault};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Faults {
    /// The tool whose first call is faulted.
    pub at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub during_mutation: Option<DuringMutation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub during_compensation: Option<DuringCompensation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DuringMutation {
    /// Another tool than `faults.at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// How many steps commit first; 1 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
    /// Lock files that the dead process leaves in `.git`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leaves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DuringCompensation {
    pub refuse: String,
    pub at: String,
    pub expect: String,
}

/// One fault, with the call that it is injected into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultTarget {
    pub fault: Fault,
    pub tool: String,
    /// Which of the tool's calls is faulted, from 1.
    pub occurrence: u32,
    /// The steps that commit before the caller is cut off.
    pub steps: usize,
    pub leaves: Vec<String>,
}

impl Workflow {
    /// `None` if the workflow cannot have this fault: a call of one step has no middle, and not all can be undone.
    pub fn target(&self, fault: impl Into<Fault>) -> Option<FaultTarget> {
        let fault = fault.into();
        if self.outside_world().is_some() && !OutsideWorld::can_have(fault) {
            return None;
        }
        let target = |tool: &String, steps| FaultTarget {
            fault,
            tool: tool.clone(),
            occurrence: 1,
            steps,
            leaves: Vec::new(),
        };
        let at = &self.faults.at;
        match fault.boundary {
            Boundary::BeforeMutation => Some(target(at, 0)),
            Boundary::LostAck | Boundary::BeforeCheckpoint => {
                Some(target(at, self.primitives(at).len()))
            }
            Boundary::DuringCompensation => {
                Some(target(&self.faults.during_compensation.as_ref()?.at, 1))
            }
            Boundary::DuringMutation => {
                let custom = self.faults.during_mutation.as_ref();
                let tool = custom.and_then(|custom| custom.at.as_ref()).unwrap_or(at);
                let after = custom.and_then(|custom| custom.after).unwrap_or(1);
                let leaves = custom.map(|custom| custom.leaves.clone()).unwrap_or_default();
                (1..self.primitives(tool).len())
                    .contains(&after)
                    .then(|| FaultTarget { leaves, ..target(tool, after) })
            }
        }
    }

    /// The tool that is refused in compensation trials.
    pub fn refused_tool(&self) -> Option<&str> {
        self.faults.during_compensation.as_ref().map(|compensation| compensation.refuse.as_str())
    }
}
