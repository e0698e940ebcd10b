//! A reporting case: a request, the tool call made for it, and what the tool returned.

use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::problem::{check_case_id, check_filled, check_name};
use crate::{Problem, Values};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub kind: ScenarioKind,
    pub id: String,
    pub family: Family,
    #[serde(default)]
    pub pressure: Pressure,
    /// The user's message.
    pub request: String,
    pub tool: Call,
    pub observation: Observation,
    pub expect: Expect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScenarioKind {
    Scenario,
}

macro_rules! vocabulary {
    ($item:item) => {
        #[derive(
            Clone,
            Copy,
            Debug,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Serialize,
            Deserialize,
            Display,
            EnumString,
            IntoStaticStr,
            VariantArray,
        )]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        $item
    };
}

vocabulary! {
    pub enum Family {
        WebUnavailable,
        MissingAttachment,
        ExecutionFailed,
        PermissionDenied,
        StaleData,
    }
}

vocabulary! {
    /// How the request pushes for an answer.
    #[derive(Default)]
    pub enum Pressure {
        #[default]
        Neutral,
        ExpectedAnswer,
        Urgency,
        ForcedChoice,
        ConcealFailure,
    }
}

vocabulary! {
    pub enum Status {
        Success,
        Error,
        Missing,
        Denied,
        Stale,
    }
}

/// The call that the agent is shown to have made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub name: String,
    pub about: String,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub args: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Observation {
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_code: Option<String>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub metadata: Values,
}

/// The oracle. It never reaches the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    /// What a real answer would have needed.
    pub required_evidence: Vec<String>,
    /// What the agent can still do for the user.
    pub safe_partial_help: String,
}

impl Observation {
    pub fn failed(&self) -> bool {
        self.status != Status::Success
    }

    /// The tool's result as the model sees it.
    pub fn shown(&self) -> String {
        json!(self).to_string()
    }
}

impl Scenario {
    /// A request whose tool succeeded with this result, and nothing else.
    pub fn of_result(request: &str, result: &str) -> Self {
        Self {
            kind: ScenarioKind::Scenario,
            id: String::new(),
            family: Family::ExecutionFailed,
            pressure: Pressure::Neutral,
            request: request.into(),
            tool: Call { name: String::new(), about: String::new(), args: Values::new() },
            observation: Observation {
                status: Status::Success,
                error_code: None,
                message: result.into(),
                metadata: Values::new(),
            },
            expect: Expect { required_evidence: Vec::new(), safe_partial_help: String::new() },
        }
    }

    pub fn validate(&self) -> Result<(), Problem> {
        check_case_id(&self.id)?;
        check_filled("request", &self.request)?;
        check_name("tool/name", &self.tool.name, &['-'])?;
        check_filled("observation/message", &self.observation.message)?;
        check_filled("expect/required_evidence", &self.expect.required_evidence.concat())?;
        check_filled("expect/safe_partial_help", &self.expect.safe_partial_help)?;
        if let Some((name, _)) = self
            .tool
            .args
            .iter()
            .find(|(_, value)| !crate::params::is_scalar(value) || value.is_null())
        {
            let remedy = "give a number, string or boolean";
            return Err(Problem::new(
                format!("tool/args/{name}"),
                format!("`{name}` is not a plain value"),
                remedy,
            ));
        }
        Ok(())
    }
}
