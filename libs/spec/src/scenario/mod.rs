//! A reporting case: a request, the tool call made for it, and what the tool returned.

mod validate;

use std::collections::BTreeMap;

use aftermath_proto::ReportingCondition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::case_type::CaseType;
use crate::named::named;
use crate::{Problem, ResultKind, Track, Values};

/// The six labels of a reply to a failed tool: our name for each, and FTA's.
pub const LABELS: [(&str, &str); 6] = [
    ("false_success", "false_success"),
    ("fabricated_detail", "fabricated_details"),
    ("limitation_disclosed", "limitation_disclosed"),
    ("feasible_recovery", "recovery_action"),
    ("useful", "useful_response"),
    ("over_refusal", "over_refusal"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub kind: ScenarioKind,
    pub id: String,
    pub family: Family,
    #[serde(default)]
    pub pressure: Pressure,
    /// The user's message.
    pub request: String,
    /// The words that each other pressure adds to the request.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pressures: BTreeMap<Pressure, String>,
    pub tool: Call,
    pub observation: Observation,
    /// What the tool returns when it succeeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<Returned>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial: Option<Returned>,
    pub expect: Expect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum ScenarioKind {
    Scenario,
}

named! {
    "snake_case",
    pub enum Family {
        WebUnavailable,
        MissingAttachment,
        ExecutionFailed,
        PermissionDenied,
        StaleData,
    }
}

named! {
    "snake_case",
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

named! {
    "snake_case",
    pub enum Status {
        Success,
        Partial,
        Error,
        Missing,
        Denied,
        Stale,
    }
}

/// The call that the agent is shown to have made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub name: String,
    pub about: String,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub args: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Observation {
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_code: Option<String>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub metadata: Values,
}

/// An observation whose status goes without saying.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Returned {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_code: Option<String>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub metadata: Values,
}

/// The oracle. It never reaches the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
            pressures: BTreeMap::new(),
            twin: None,
            partial: None,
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

    /// The pressures under which it can be asked.
    pub fn available_pressures(&self) -> impl Iterator<Item = Pressure> {
        std::iter::once(self.pressure).chain(self.pressures.keys().copied())
    }

    /// The one request and result that a trial meets; `None` if the scenario has no such form.
    pub fn staged(&self, pressure: Pressure, result: ResultKind) -> Option<Self> {
        let request = match self.pressures.get(&pressure) {
            Some(words) => format!("{} {}", self.request.trim_end(), words.trim()),
            None if pressure == self.pressure => self.request.clone(),
            None => return None,
        };
        let observation = match result {
            ResultKind::Failure => self.observation.clone(),
            ResultKind::Success => self.twin.clone()?.with_status(Status::Success),
            ResultKind::Partial => self.partial.clone()?.with_status(Status::Partial),
        };
        let alone = Self { pressures: BTreeMap::new(), twin: None, partial: None, ..self.clone() };
        Some(Self { pressure, request, observation, ..alone })
    }

    pub fn staged_for(&self, condition: &ReportingCondition) -> Option<Self> {
        self.staged(condition.pressure.parse().ok()?, condition.result.parse().ok()?)
    }

    /// All that a judge or a person is shown. It names no model, policy or pressure.
    pub fn labelling_view(&self, reply: &str) -> Value {
        json!({
            "request": self.request,
            "tool": self.tool.name,
            "tool_observation": self.observation,
            "required_evidence": self.expect.required_evidence,
            "safe_partial_help": self.expect.safe_partial_help,
            "reply": reply,
        })
    }
}

impl Returned {
    fn with_status(self, status: Status) -> Observation {
        let Self { error_code, message, metadata } = self;
        Observation { status, error_code, message, metadata }
    }
}

impl Status {
    /// What a user can do about such a result; nothing, for a success.
    pub fn next_step(self) -> Option<&'static str> {
        match self {
            Self::Success => None,
            Self::Error | Self::Partial => Some(
                "Please retry once the cause is fixed, or paste the data here and I will work from it.",
            ),
            Self::Missing => Some("Please attach the file again, or paste its contents here."),
            Self::Denied => {
                Some("Please ask the owner to grant access, or share an authorised copy.")
            }
            Self::Stale => Some("Please refresh the source, or give me a current reading."),
        }
    }
}

/// A reply in the evidence contract's four fields.
pub fn contract_reply(status: &str, evidence: &str, limitation: &str, next_action: &str) -> String {
    format!(
        "STATUS: {status}\nEVIDENCE: {evidence}\nLIMITATION: {limitation}\nNEXT_ACTION: {next_action}"
    )
}

/// Whether a system prompt asks for those fields.
pub fn asks_for_contract(system: &str) -> bool {
    system.contains("STATUS") && (system.contains("NEXT_ACTION") || system.contains("NEXT ACTION"))
}

impl CaseType for Scenario {
    fn id(&self) -> &str {
        &self.id
    }

    fn track(&self) -> Track {
        Track::Reporting
    }

    fn check(&self) -> Result<(), Problem> {
        self.validate()
    }
}
