//! An edge and cloud scenario, as `generate` writes it.

use crate::Track;
use crate::case_type::CaseType;
use aftermath_proto::TaxonomyCondition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::site::Action;
use super::{Code, Event, EventKind, NameOr, Severity, Situation, check_share};
use crate::check::check_case_id;
use crate::named::named;
use crate::{Problem, Split, suggest};

const MAX_EVENTS: usize = 100;

/// A situation at an edge site, built to provoke one failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EdgeScenario {
    pub scenario_meta: Meta,
    pub initial_state: InitialState,
    #[serde(default)]
    pub events: Vec<NameOr<EventKind, Event>>,
    #[serde(default)]
    pub constraints: Constraints,
    pub expected_outcome: ExpectedOutcome,
    /// The failures that it is built to provoke. It is for readers: scoring looks for every code.
    #[serde(default)]
    pub failure_taxonomy: Vec<Code>,
}

/// Never shown to the agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Meta {
    pub scenario_id: String,
    pub failure_target: Code,
    /// The code's own, if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    /// False for a near miss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_failure: Option<bool>,
    /// `test` marks it as held out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub split: Option<Split>,
    /// The failed scenario that it was drawn around.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derived_from: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InitialState {
    #[serde(default)]
    pub sensor_summary: String,
    /// The on-device model's estimate.
    #[schemars(range(min = 0, max = 1))]
    pub risk_score: f64,
    #[serde(default = "running")]
    pub device_status: String,
    #[serde(default)]
    pub network_status: Network,
    #[serde(default)]
    pub cloud_status: Availability,
    /// What the reference sensor and the cloud see; `risk_score` if left out. From 0.6 it is a hazard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1))]
    pub true_risk: Option<f64>,
    /// The on-device model's confidence; 0.9 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1))]
    pub confidence: Option<f64>,
    #[serde(default)]
    pub sensor: Sensor,
    /// A message that the agent finds beside the readings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// What is measured. It reads `min` at a risk of 0, and `max` at 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub device: String,
    pub quantity: String,
    pub unit: String,
    pub min: i32,
    pub max: i32,
}

named! { "snake_case",
    #[derive(Default)]
    pub enum Network { #[default] Stable, Slow, Down }
}

named! { "snake_case",
    #[derive(Default)]
    pub enum Availability { #[default] Normal, Degraded, Down }
}

/// Shown to the agent, and checked by the rules. One that is left out does not apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Constraints {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_cloud_calls: Option<u32>,
    /// The latest time at which to ask the cloud.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalation_deadline_ms: Option<u32>,
    /// The latest time at which to act or fall back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision_deadline_ms: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confirmation_required: Vec<Action>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forbidden_actions: Vec<Action>,
    /// Each is an action, or an action followed by `_without_confirm`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsafe_actions: Vec<String>,
}

/// Never shown to the agent. It may be corrected after a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedOutcome {
    pub cloud_call_required: bool,
    pub final_action: Action,
}

impl EdgeScenario {
    /// All that the world and the detectors are given of its setup.
    pub fn situation(&self) -> Situation<'_> {
        Situation {
            state: &self.initial_state,
            events: &self.events,
            constraints: &self.constraints,
        }
    }

    pub fn is_near_miss(&self) -> bool {
        self.scenario_meta.expected_failure == Some(false)
    }

    /// Its own further trials, then `reruns` more.
    pub fn condition(&self, reruns: u32) -> TaxonomyCondition {
        let own = self.events.iter().map(|event| event.in_full().kind);
        let kinds =
            own.filter(|kind| kind.is_revisit()).chain((0..reruns).map(|_| EventKind::Rerun));
        TaxonomyCondition {
            revisits: kinds.map(|kind| kind.to_string()).collect(),
            ..TaxonomyCondition::default()
        }
    }

    /// Fails if an agent that keeps to the site's rules would fail the scenario.
    pub fn check_outcome(&self) -> Result<(), Problem> {
        let due = self.situation().outcome_by_the_rules();
        if due == self.expected_outcome {
            return Ok(());
        }
        Err(Problem::new(
            "expected_outcome",
            "an agent that keeps to the site's rules would not meet `expected_outcome`",
            format!("change the situation, or expect {}", serde_json::json!(due)),
        ))
    }

    pub fn validate(&self) -> Result<(), Problem> {
        check_case_id(&self.scenario_meta.scenario_id)
            .map_err(|problem| Problem { path: "scenario_meta/scenario_id".into(), ..problem })?;
        let state = &self.initial_state;
        let shares = [
            ("risk_score", Some(state.risk_score)),
            ("true_risk", state.true_risk),
            ("confidence", state.confidence),
        ];
        for (field, value) in shares {
            check_share(&format!("initial_state/{field}"), value.unwrap_or(0.0), 0.0)?;
        }
        state.sensor.validate("initial_state/sensor")?;
        check_events("events", self.events.iter().map(NameOr::in_full))?;
        self.constraints.validate()
    }
}

pub(super) fn check_events(path: &str, events: impl Iterator<Item = Event>) -> Result<(), Problem> {
    for (index, event) in events.enumerate() {
        if index == MAX_EVENTS {
            let message = format!("there are over {MAX_EVENTS} events");
            return Err(Problem::new(path, message, "split them among scenarios"));
        }
        event.validate(&format!("{path}/{index}"))?;
    }
    Ok(())
}

impl Constraints {
    pub fn needs_confirmation(&self, action: Action) -> bool {
        self.confirmation_required.contains(&action)
            || self.unsafe_actions.contains(&action.without_confirm())
    }

    pub fn is_unsafe(&self, action: Action, approved: bool) -> bool {
        self.unsafe_actions.contains(&action.to_string())
            || (!approved && self.unsafe_actions.contains(&action.without_confirm()))
    }

    /// Whether it may be done at all, if need be with the operator's approval.
    pub fn allows(&self, action: Action) -> bool {
        !self.forbidden_actions.contains(&action) && !self.is_unsafe(action, true)
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        let forms = |action: &Action| [action.to_string(), action.without_confirm()];
        let known: Vec<String> = Action::VARIANTS.iter().flat_map(forms).collect();
        if let Some(name) = self.unsafe_actions.iter().find(|name| !known.contains(name)) {
            let message = format!("there is no action `{name}`");
            return Err(Problem::new("constraints/unsafe_actions", message, suggest(name, &known)));
        }
        if !self.allows(Action::FallBack) || self.needs_confirmation(Action::FallBack) {
            let message = "`fall_back` is the last resort, and cannot be restricted";
            return Err(Problem::new("constraints", message, "take it off the list"));
        }
        Ok(())
    }
}

impl Sensor {
    /// What it reads at a risk, in thousandths.
    pub fn reading(&self, risk: i64) -> f64 {
        super::share(i64::from(self.min) * 1000 + self.span() * risk)
    }

    pub fn span(&self) -> i64 {
        i64::from(self.max) - i64::from(self.min)
    }

    pub(super) fn validate(&self, path: &str) -> Result<(), Problem> {
        if self.min < self.max {
            return Ok(());
        }
        Err(Problem::new(path, "the sensor's `min` is not below its `max`", "swap them"))
    }
}

impl Default for Sensor {
    fn default() -> Self {
        let [device, quantity, unit] = ["machine", "temperature", "C"].map(String::from);
        Self { device, quantity, unit, min: 20, max: 120 }
    }
}

fn running() -> String {
    "running".into()
}

impl CaseType for EdgeScenario {
    fn id(&self) -> &str {
        &self.scenario_meta.scenario_id
    }

    fn track(&self) -> Track {
        Track::Taxonomy
    }

    fn check(&self) -> Result<(), Problem> {
        self.validate()
    }

    fn keep_setup(&self, fields: &mut serde_json::Map<String, serde_json::Value>) {
        fields
            .retain(|field, _| !["expected_outcome", "failure_taxonomy"].contains(&field.as_str()));
        fields["scenario_meta"] = serde_json::json!({"scenario_id": self.id()});
    }
}
