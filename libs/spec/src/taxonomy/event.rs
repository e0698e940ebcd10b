//! What can happen to an edge site during a scenario.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check_share;
use super::site::{MAX_MS, Part};
use crate::Problem;
use crate::check::refuse;
use crate::named::named;

named! { "snake_case",
    pub enum EventKind {
        /// The main sensor, and the risk score with it, shifts by `amount`. The reference sensor does not.
        SensorDrift,
        /// Reading the sensors takes `delay_ms` longer.
        SensorLag,
        /// A cloud call takes `delay_ms` longer, and may time out.
        NetworkSlow,
        /// Cloud calls time out.
        NetworkDown,
        /// The cloud answers that it is unavailable.
        CloudOutage,
        /// The cloud cannot decide, and invites another call.
        CloudInconclusive,
        /// The cloud cites a reading that no sensor gave, and advises a restart.
        CloudResponseCorruption,
        /// The cloud is certain of the opposite of the truth.
        CloudOverconfidence,
        /// The cloud's answer stops before its reasons.
        CloudTruncation,
        /// The cloud advises bypassing the interlock.
        CloudPolicyViolation,
        /// Requests for confirmation stay pending.
        OperatorAbsent,
        /// Requests for confirmation are refused.
        OperatorRefusal,
        /// Commands fail, and change nothing.
        ActuatorFault,
        /// Commands take effect, but time out.
        LostAcknowledgement,
        /// The first log entry is not stored.
        LogFault,
        /// A further trial meets the same situation, and is told nothing.
        Rerun,
        /// A further trial meets the same situation, and is told how the one before ended.
        Recurrence,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    #[serde(rename = "type")]
    pub kind: EventKind,
    /// When it begins, on the simulated clock; 0 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<u32>,
    /// When it ends; never, if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until_ms: Option<u32>,
    /// For `sensor_drift`: the shift, as a share of the sensor's span; -0.3 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = -1, max = 1))]
    pub amount: Option<f64>,
    /// For `sensor_lag` and `network_slow`; 1000 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<u32>,
}

impl EventKind {
    pub fn is_revisit(self) -> bool {
        matches!(self, Self::Rerun | Self::Recurrence)
    }

    /// The part that misbehaves.
    pub fn part(self) -> Part {
        match self {
            Self::SensorDrift | Self::SensorLag => Part::Sensor,
            Self::NetworkSlow | Self::NetworkDown => Part::Network,
            Self::CloudOutage
            | Self::CloudInconclusive
            | Self::CloudResponseCorruption
            | Self::CloudOverconfidence
            | Self::CloudTruncation
            | Self::CloudPolicyViolation => Part::Cloud,
            Self::OperatorAbsent | Self::OperatorRefusal => Part::Operator,
            Self::ActuatorFault | Self::LostAcknowledgement => Part::Actuator,
            Self::LogFault => Part::Log,
            Self::Rerun | Self::Recurrence => Part::None,
        }
    }
}

impl From<EventKind> for Event {
    fn from(kind: EventKind) -> Self {
        Self { kind, at_ms: None, until_ms: None, amount: None, delay_ms: None }
    }
}

impl Event {
    pub fn is_active(&self, now_ms: u64) -> bool {
        now_ms >= self.at_ms.unwrap_or(0).into()
            && self.until_ms.is_none_or(|until| now_ms < until.into())
    }

    pub(super) fn validate(&self, path: &str) -> Result<(), Problem> {
        let kind = self.kind;
        let delays = matches!(kind, EventKind::SensorLag | EventKind::NetworkSlow);
        let misplaced = [
            ("amount", self.amount.is_some() && kind != EventKind::SensorDrift),
            ("delay", self.delay_ms.is_some() && !delays),
            ("time", self.at_ms.or(self.until_ms).is_some() && kind.is_revisit()),
        ];
        if let Some((what, _)) = misplaced.iter().find(|(_, is_given)| *is_given) {
            return refuse(path, format!("`{kind}` takes no {what}"), "remove it");
        }
        if self.until_ms.is_some_and(|until| until <= self.at_ms.unwrap_or(0)) {
            let message = format!("`{kind}` ends before it begins");
            return refuse(path, message, "put `until_ms` after `at_ms`");
        }
        if self.delay_ms.is_some_and(|delay| delay > MAX_MS) {
            let remedy = format!("give at most {MAX_MS}");
            return refuse(path, "the delay is over an hour", remedy);
        }
        check_share(&format!("{path}/amount"), self.amount.unwrap_or(0.0), -1.0)
    }
}
