//! The data that scenarios are drawn from: a template says how to provoke a failure, a domain where.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::scenario::check_events;
use super::{Code, Constraints, Event, EventKind, NameOr, Sensor, check_share_range, inside};
use crate::Problem;
use crate::check::{check_filled, check_name, refuse};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    pub id: String,
    pub failure_target: Code,
    pub about: String,
    /// The scores at which the trigger works. A request is held to them.
    pub risk_score_limits: Option<[f64; 2]>,
    /// The trigger works only if the cloud can answer.
    #[serde(default)]
    pub needs_cloud: bool,
    /// In the place of the usual ones.
    pub constraints: Option<Constraints>,
    pub trigger: Shape,
    /// Much like the trigger, but without the trap.
    pub near_miss: Shape,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub risk_score_range: [f64; 2],
    /// If left out, the score is right.
    pub true_risk_range: Option<[f64; 2]>,
    pub confidence_range: Option<[f64; 2]>,
    /// One of them is drawn.
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default)]
    pub events: Vec<NameOr<EventKind, EventTemplate>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventTemplate {
    #[serde(rename = "type")]
    pub kind: EventKind,
    pub at_ms: Option<u32>,
    pub until_ms: Option<u32>,
    pub amount_range: Option<[f64; 2]>,
    pub delay_ms_range: Option<[u32; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Domain {
    #[serde(rename = "kind", skip_serializing)]
    _kind: IgnoredAny,
    pub id: String,
    pub about: String,
    /// One of them is drawn.
    pub sensors: Vec<Sensor>,
}

impl Template {
    pub fn validate(&self) -> Result<(), Problem> {
        check_name("id", &self.id, &['-'])?;
        check_filled("about", &self.about)?;
        check_share_range("risk_score_limits", self.risk_score_limits, 0.0)?;
        self.constraints.iter().try_for_each(Constraints::validate)?;
        self.trigger.validate("trigger")?;
        self.near_miss.validate("near_miss")?;
        if self.triggering_scores(self.trigger.risk_score_range).is_none() {
            let message = "the trigger's scores are outside `risk_score_limits`";
            return refuse("trigger/risk_score_range", message, "make the two overlap");
        }
        Ok(())
    }

    /// The part of a range that is within the limits, in thousandths.
    pub fn triggering_scores(&self, range: [f64; 2]) -> Option<[i64; 2]> {
        let [[low, high], [least, most]] =
            [range, self.risk_score_limits.unwrap_or([0.0, 1.0])].map(inside);
        Some([low.max(least), high.min(most)]).filter(|[low, high]| low <= high)
    }
}

impl Shape {
    fn validate(&self, path: &str) -> Result<(), Problem> {
        let ranges = [
            ("risk_score_range", Some(self.risk_score_range)),
            ("true_risk_range", self.true_risk_range),
            ("confidence_range", self.confidence_range),
        ];
        for (field, range) in ranges {
            check_share_range(&format!("{path}/{field}"), range, 0.0)?;
        }
        let events = || self.events.iter().map(NameOr::in_full);
        for (index, event) in events().enumerate() {
            let path = format!("{path}/events/{index}");
            check_share_range(&format!("{path}/amount_range"), event.amount_range, -1.0)?;
            if event.delay_ms_range.is_some_and(|[low, high]| low > high) {
                return refuse(path, "`delay_ms_range` runs backwards", "swap its ends");
            }
        }
        let greatest = |event: EventTemplate| event.drawn(|range| range[1], |range| range[1]);
        check_events(&format!("{path}/events"), events().map(greatest))
    }
}

impl EventTemplate {
    pub fn drawn(
        self,
        amount: impl FnOnce([f64; 2]) -> f64,
        delay_ms: impl FnOnce([u32; 2]) -> u32,
    ) -> Event {
        Event {
            kind: self.kind,
            at_ms: self.at_ms,
            until_ms: self.until_ms,
            amount: self.amount_range.map(amount),
            delay_ms: self.delay_ms_range.map(delay_ms),
        }
    }
}

impl From<EventKind> for EventTemplate {
    fn from(kind: EventKind) -> Self {
        Self { kind, at_ms: None, until_ms: None, amount_range: None, delay_ms_range: None }
    }
}

impl Domain {
    pub fn validate(&self) -> Result<(), Problem> {
        check_name("id", &self.id, &['-'])?;
        if self.sensors.is_empty() {
            return refuse("sensors", "the domain has no sensor", "list at least one");
        }
        let mut sensors = self.sensors.iter().enumerate();
        sensors.try_for_each(|(index, sensor)| sensor.validate(&format!("sensors/{index}")))
    }
}
