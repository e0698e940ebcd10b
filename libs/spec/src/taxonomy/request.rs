//! What `generate` is asked for.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Availability, Code, NameOr, Network, Severity, check_share_range};
use crate::Problem;
use crate::check::refuse;
use crate::named::named;

/// Which failure to provoke, and under which conditions. What is left out comes from the template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// Where an editor finds this schema. It has no effect.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// A code, or several, each with its weight in the mix.
    #[schemars(extend("propertyNames" = {"$ref": "#/$defs/Code"}))]
    pub failure_target: NameOr<Code, BTreeMap<Code, f64>>,
    /// The severity to file the scenarios under; the code's own if left out.
    pub severity: Option<Severity>,
    /// All domains, if left out.
    pub domain: Option<String>,
    #[serde(default)]
    pub edge_conditions: EdgeConditions,
    #[serde(default)]
    pub cloud_conditions: CloudConditions,
    #[serde(default)]
    pub system_conditions: SystemConditions,
    /// False asks for near misses.
    pub expected_failure: Option<bool>,
    /// Only the template of this id, and not all of the code's.
    pub template: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct EdgeConditions {
    /// The least and the greatest `risk_score`.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub risk_score_range: Option<[f64; 2]>,
    pub confidence_noise: Noise,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct CloudConditions {
    pub availability: Availability,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SystemConditions {
    pub network: Network,
}

named! { "snake_case",
    /// How far `confidence` may stray from the template's range: by 0, 0.02, 0.1 or 0.2.
    #[derive(Default)]
    pub enum Noise { None, #[default] Low, Medium, High }
}

impl Noise {
    pub fn thousandths(self) -> i64 {
        [0, 20, 100, 200][self as usize]
    }
}

impl From<Code> for Request {
    fn from(code: Code) -> Self {
        Self {
            schema: None,
            failure_target: NameOr::Name(code),
            severity: None,
            domain: None,
            edge_conditions: EdgeConditions::default(),
            cloud_conditions: CloudConditions::default(),
            system_conditions: SystemConditions::default(),
            expected_failure: None,
            template: None,
        }
    }
}

impl Request {
    /// Each code that has any weight.
    pub fn weights(&self) -> Vec<(Code, f64)> {
        match &self.failure_target {
            NameOr::Name(code) => vec![(*code, 1.0)],
            NameOr::Object(mix) => mix.clone().into_iter().filter(|(_, w)| *w > 0.0).collect(),
        }
    }

    pub fn validate(&self) -> Result<(), Problem> {
        if let NameOr::Object(mix) = &self.failure_target
            && let Some((code, weight)) = mix.iter().find(|(_, w)| !(0.0..=1e9).contains(*w))
        {
            let message = format!("a weight cannot be {weight}");
            let remedy = "give a number from 0 to 1000000000";
            return refuse(format!("failure_target/{code}"), message, remedy);
        }
        if self.weights().is_empty() {
            let remedy = "give at least one code a weight above 0";
            return refuse("failure_target", "the mix is empty", remedy);
        }
        let range = self.edge_conditions.risk_score_range;
        check_share_range("edge_conditions/risk_score_range", range, 0.0)
    }
}
