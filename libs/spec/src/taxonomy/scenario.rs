//! An edge and cloud scenario, as `generate` writes it.

use aftermath_proto::TaxonomyCondition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::situation::{Constraints, ExpectedOutcome, InitialState, Situation};
use super::{Code, Event, EventKind, NameOr, Severity, check_share};
use crate::case_type::CaseType;
use crate::check::{check_case_id, refuse};
use crate::{Problem, Split, Track};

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

impl EdgeScenario {
    /// All that the world and the detectors are given of its setup.
    pub fn situation(&self) -> Situation<'_> {
        let Self { initial_state: state, events, constraints, .. } = self;
        Situation { state, events, constraints }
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
        let message = "an agent that keeps to the site's rules would not meet `expected_outcome`";
        let remedy = format!("change the situation, or expect {}", serde_json::json!(due));
        refuse("expected_outcome", message, remedy)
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
            return refuse(path, message, "split them among scenarios");
        }
        event.validate(&format!("{path}/{index}"))?;
    }
    Ok(())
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
