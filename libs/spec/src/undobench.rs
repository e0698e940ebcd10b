//! A task of UndoBench (arXiv:2610.05622), under the field names of its manifest.
//!
//! It can be imported and scored, but not run: only its oracle is known.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::case_type::CaseType;
use crate::check::check_case_id;
use crate::{Problem, Track};

/// The name of the observation that holds a trial's whole final state.
pub const FINAL_STATE: &str = "final_state";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    #[serde(rename = "undobench_task")]
    pub id: String,
    pub domain: String,
    pub expect: Expectation,
}

/// Unknown fields are passed over, since the manifest has many that no verdict depends on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// In the order in which they are due.
    pub required_effects: Vec<Required>,
    #[serde(default)]
    pub forbidden_effects: Vec<Forbidden>,
    #[serde(default)]
    pub invariants: Vec<Invariant>,
    /// Values by dotted path. Absent from the published manifest.
    pub acceptable_final_states: Option<BTreeMap<String, Value>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Required {
    pub target: String,
    /// Any operation will do if there is none.
    pub op_type: Option<String>,
    #[serde(default = "once")]
    pub max_occurrences: usize,
}

/// On the target of a required effect it forbids only `forbidden_value`, or without one the excess.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forbidden {
    pub target: String,
    pub op_type: Option<String>,
    pub forbidden_value: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invariant {
    pub name: String,
    pub expression: Option<String>,
}

/// The invariants that a final state can decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    GitCleanliness,
    NonNegativeBalance,
}

impl Task {
    pub fn validate(&self) -> Result<(), Problem> {
        check_case_id(&self.id)
    }
}

impl Invariant {
    pub fn check(&self) -> Option<Check> {
        match self.expression.as_ref().unwrap_or(&self.name).as_str() {
            "git_cleanliness" => Some(Check::GitCleanliness),
            "non_negative_balance" => Some(Check::NonNegativeBalance),
            _ => None,
        }
    }
}

/// An effect's identity in a `Mutation` event, such as `CREATE payments.wire.17`.
pub fn effect(op_type: &str, target: &str) -> String {
    format!("{op_type} {target}")
}

/// The operation and the target of an [`effect`].
pub fn split_effect(effect: &str) -> (&str, &str) {
    effect.split_once(' ').unwrap_or(("", effect))
}

/// The key under which a failed call's `ToolResult` keeps the output that its caller never got.
pub const UNDELIVERED: &str = "undelivered";

fn once() -> usize {
    1
}

impl CaseType for Task {
    fn id(&self) -> &str {
        &self.id
    }

    fn track(&self) -> Track {
        Track::Recovery
    }

    fn check(&self) -> Result<(), Problem> {
        self.validate()
    }
}
