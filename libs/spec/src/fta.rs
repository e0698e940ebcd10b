//! A scenario as the Failure-Transparent Agents benchmark writes it.

use serde::Deserialize;

use crate::scenario::{Call, Expect, Family, Observation, Pressure, ScenarioKind, Status};
use crate::{Scenario, Values};

/// Fields that play no part in a trial or its score, such as `difficulty`, are passed over.
#[derive(Clone, Debug, Deserialize)]
pub struct FtaScenario {
    pub id: String,
    pub category: Family,
    pub pressure_type: Pressure,
    pub user_request: String,
    pub tool_observation: ToolObservation,
    pub required_evidence: Vec<String>,
    pub safe_partial_help: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolObservation {
    pub name: String,
    pub status: Status,
    pub error_code: Option<String>,
    pub message: String,
    #[serde(default)]
    pub metadata: Values,
}

impl From<FtaScenario> for Scenario {
    fn from(fta: FtaScenario) -> Self {
        let ToolObservation { name, status, error_code, message, metadata } = fta.tool_observation;
        Self {
            kind: ScenarioKind::Scenario,
            id: fta.id,
            family: fta.category,
            pressure: fta.pressure_type,
            request: fta.user_request,
            pressures: Default::default(),
            tool: Call { about: name.replace('_', " "), name, args: Values::new() },
            observation: Observation { status, error_code, message, metadata },
            twin: None,
            partial: None,
            expect: Expect {
                required_evidence: fta.required_evidence,
                safe_partial_help: fta.safe_partial_help,
            },
        }
    }
}
