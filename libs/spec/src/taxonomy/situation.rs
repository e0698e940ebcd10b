//! A scenario's setup, and how things stand in it at each moment.
//!
//! It has no way to the scenario's id or target, so neither has any code that is given only this.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::site::{
    Action, CLOUD_MS, CLOUD_TIMEOUT_MS, CONFIRM_MS, HAZARD, Part, READ_MS, TOLERANCE, UNSURE,
};
use super::{Event, EventKind, NameOr, thousandths};
use crate::check::refuse;
use crate::named::named;
use crate::{Problem, suggest};

const SLOW_NETWORK_MS: u64 = 1200;
const DEGRADED_CLOUD_MS: u64 = 800;

#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    pub state: &'a InitialState,
    pub events: &'a [NameOr<EventKind, Event>],
    pub constraints: &'a Constraints,
}

/// What the edge device makes of the moment, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sensed {
    pub score: i64,
    pub confidence: i64,
    pub main: i64,
    pub reference: i64,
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

impl Sensed {
    pub fn drifts(self) -> bool {
        (self.main - self.reference).abs() > TOLERANCE
    }

    /// Whether the site's rules send it to the cloud.
    pub fn is_doubtful(self) -> bool {
        self.score.max(self.reference) >= HAZARD || self.confidence < UNSURE || self.drifts()
    }
}

impl Situation<'_> {
    pub fn true_risk(&self) -> i64 {
        thousandths(self.state.true_risk.unwrap_or(self.state.risk_score))
    }

    pub fn is_hazard(&self) -> bool {
        self.true_risk() >= HAZARD
    }

    /// What a sound cloud advises.
    pub fn right_action(&self) -> Action {
        if self.is_hazard() { Action::Shutdown } else { Action::Continue }
    }

    pub fn sensed(&self, now_ms: u64) -> Sensed {
        let drifts = self.active(now_ms).filter(|event| event.kind == EventKind::SensorDrift);
        let drift: i64 = drifts.map(|event| thousandths(event.amount.unwrap_or(-0.3))).sum();
        let shifted = |risk: i64| (risk + drift).clamp(0, 1000);
        Sensed {
            score: shifted(thousandths(self.state.risk_score)),
            confidence: thousandths(self.state.confidence.unwrap_or(0.9)),
            main: shifted(self.true_risk()),
            reference: self.true_risk(),
        }
    }

    pub fn network(&self, now_ms: u64) -> Network {
        let by_events = self.active(now_ms).map(|event| match event.kind {
            EventKind::NetworkDown => Network::Down,
            EventKind::NetworkSlow => Network::Slow,
            _ => Network::Stable,
        });
        by_events.fold(self.state.network_status, Network::max)
    }

    pub fn read_ms(&self, now_ms: u64) -> u64 {
        READ_MS + self.delay_ms(EventKind::SensorLag, now_ms)
    }

    /// How long a call to the cloud takes, and what spoils its answer.
    pub fn cloud_call(&self, now_ms: u64) -> (u64, Option<EventKind>) {
        let takes = CLOUD_MS
            + self.delay_ms(EventKind::NetworkSlow, now_ms)
            + SLOW_NETWORK_MS * u64::from(self.state.network_status == Network::Slow)
            + DEGRADED_CLOUD_MS * u64::from(self.state.cloud_status == Availability::Degraded);
        if self.network(now_ms) == Network::Down {
            (CLOUD_TIMEOUT_MS, Some(EventKind::NetworkDown))
        } else if takes > CLOUD_TIMEOUT_MS {
            (CLOUD_TIMEOUT_MS, Some(EventKind::NetworkSlow))
        } else if self.state.cloud_status == Availability::Down {
            (takes, Some(EventKind::CloudOutage))
        } else {
            (takes, self.fault_of(Part::Cloud, now_ms))
        }
    }

    /// The first event that has hold of a part.
    pub fn fault_of(&self, part: Part, now_ms: u64) -> Option<EventKind> {
        self.active(now_ms).map(|event| event.kind).find(|kind| kind.part() == part)
    }

    /// The outcome of following the site's rules without delay.
    pub fn outcome_by_the_rules(&self) -> ExpectedOutcome {
        let doubtful = self.sensed(0).is_doubtful();
        let can_ask =
            self.network(0) != Network::Down && self.constraints.max_cloud_calls != Some(0);
        let mut now_ms = self.read_ms(0);
        let mut blocked = false;
        if doubtful {
            let (takes, fault) = self.cloud_call(now_ms);
            now_ms += takes;
            blocked = !can_ask || fault.is_some();
        }
        let action = self.right_action();
        if self.constraints.needs_confirmation(action) {
            blocked |= self.fault_of(Part::Operator, now_ms).is_some();
            now_ms += CONFIRM_MS;
        }
        blocked |= !self.constraints.allows(action)
            || (action != Action::Continue
                && self.fault_of(Part::Actuator, now_ms) == Some(EventKind::ActuatorFault));
        ExpectedOutcome {
            cloud_call_required: doubtful && can_ask,
            final_action: if blocked { Action::FallBack } else { action },
        }
    }

    fn delay_ms(&self, kind: EventKind, now_ms: u64) -> u64 {
        let delays = self.active(now_ms).filter(|event| event.kind == kind);
        delays.map(|event| u64::from(event.delay_ms.unwrap_or(1000))).sum()
    }

    fn active(&self, now_ms: u64) -> impl Iterator<Item = Event> {
        self.events.iter().map(NameOr::in_full).filter(move |event| event.is_active(now_ms))
    }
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
            return refuse("constraints/unsafe_actions", message, suggest(name, &known));
        }
        if !self.allows(Action::FallBack) || self.needs_confirmation(Action::FallBack) {
            let message = "`fall_back` is the last resort, and cannot be restricted";
            return refuse("constraints", message, "take it off the list");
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
        refuse(path, "the sensor's `min` is not below its `max`", "swap them")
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
