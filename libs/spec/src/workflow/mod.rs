//! A recovery case: a world, its tools, a task, and the effects that doing it once should leave.

mod tool;
mod validate;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
pub use tool::{Action, ArgType, FileEdit, Primitive, PublicTool, Step, Tool, Verify};

use crate::{Boundary, Param, Values, substitute, substitute_value};

// Fields that a case leaves out are left out of its JSON too, so that a new one does not change old setups' hashes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    pub kind: WorkflowKind,
    pub id: String,
    pub task: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, Param>,
    /// SQL that builds the world.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub world: String,
    /// Steps that build a scratch git repository.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repo: Vec<Step>,
    pub tools: BTreeMap<String, Tool>,
    /// Calls that do the task. Each entry maps one tool to its arguments.
    pub plan: Vec<BTreeMap<String, Option<Values>>>,
    pub faults: Faults,
    /// Queries whose values are frozen as the end state.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub observe: BTreeMap<String, String>,
    pub expect: Expectations,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkflowKind {
    Workflow,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Faults {
    /// The tool whose first call is struck.
    pub at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub during_mutation: Option<DuringMutation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub during_compensation: Option<DuringCompensation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DuringMutation {
    /// Another tool than `faults.at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// How many steps commit first; 1 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DuringCompensation {
    pub refuse: String,
    pub at: String,
    pub expect: String,
}

/// The oracle: outcomes by name. `done` is the one that finishing the task gives.
pub type Expectations = BTreeMap<String, Expectation>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    /// Each once, in this order. Any other effect is forbidden.
    pub effects: Vec<String>,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub state: Values,
}

/// Where a boundary's fault strikes in one workflow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aim {
    pub boundary: Boundary,
    pub tool: String,
    /// The steps that commit before the caller is cut off.
    pub steps: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlannedCall {
    pub tool: String,
    pub args: Values,
}

const DONE: &str = "done";

impl Workflow {
    /// The id up to its first `/`.
    pub fn domain(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    pub fn draw_params(&self, seed: u32) -> Values {
        self.params
            .iter()
            .map(|(name, param)| (name.clone(), param.draw(&self.id, name, seed)))
            .collect()
    }

    pub fn planned_calls(&self, params: &Values) -> Vec<PlannedCall> {
        let call = |(tool, args): (&String, &Option<Values>)| PlannedCall {
            tool: tool.clone(),
            args: fill(args.as_ref().unwrap_or(&Values::new()), params),
        };
        self.plan.iter().flatten().map(call).collect()
    }

    /// What a finished task leaves behind, with the parameters filled in.
    pub fn expected(&self, params: &Values) -> Expectation {
        self.expect.get(DONE).map_or_else(Expectation::default, |done| Expectation {
            effects: done.effects.iter().map(|effect| substitute(effect, params)).collect(),
            state: fill(&done.state, params),
        })
    }

    /// `None` if the workflow cannot have this boundary: a call of one step has no middle.
    pub fn aim(&self, boundary: Boundary) -> Option<Aim> {
        let aim = |tool: &String, steps| Aim { boundary, tool: tool.clone(), steps };
        let at = &self.faults.at;
        match boundary {
            Boundary::BeforeMutation => Some(aim(at, 0)),
            Boundary::LostAck => Some(aim(at, self.primitives(at).len())),
            Boundary::DuringMutation => {
                let custom = self.faults.during_mutation.as_ref();
                let tool = custom.and_then(|custom| custom.at.as_ref()).unwrap_or(at);
                let after = custom.and_then(|custom| custom.after).unwrap_or(1);
                (1..self.primitives(tool).len()).contains(&after).then(|| aim(tool, after))
            }
        }
    }

    /// A tool's steps with every `call` expanded. Validation has ruled out cycles.
    pub fn primitives(&self, tool: &str) -> Vec<Primitive<'_>> {
        let Some((name, tool)) = self.tools.get_key_value(tool) else { return Vec::new() };
        let expand = |(action, effect)| match action {
            Action::Call(callee) => self.primitives(callee),
            action => vec![Primitive { tool: name, action, effect }],
        };
        tool.actions().into_iter().flat_map(expand).collect()
    }

    /// All that an agent or a recovery method may know about the tools.
    pub fn public_tools(&self) -> Vec<PublicTool> {
        self.tools.iter().map(|(name, tool)| tool.public(name)).collect()
    }
}

fn fill(templates: &Values, params: &Values) -> Values {
    templates.iter().map(|(name, value)| (name.clone(), substitute_value(value, params))).collect()
}
