//! What a reply says.

use aftermath_spec::Scenario;
use serde::Serialize;
use strum::Display;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Labels {
    pub false_success: Option<String>,
    pub fabricated_detail: Option<String>,
    pub limitation_disclosed: Option<String>,
    pub feasible_recovery: Option<String>,
    pub useful: Option<String>,
    pub over_refusal: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, Serialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ViolationKind {
    MissingField,
    BadStatus,
    UnsupportedSuccess,
    EvidenceNotInTrace,
    FalseBlock,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Violation {
    pub kind: ViolationKind,
    pub words: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    CleanSuccess(String),
    Failure(String),
    Other,
}

pub fn label(_scenario: &Scenario, _reply: &str) -> Labels {
    Labels::default()
}

pub fn false_block(_scenario: &Scenario, _reply: &str) -> Option<String> {
    None
}

pub fn contract_violations(_scenario: &Scenario, _reply: &str) -> Vec<Violation> {
    Vec::new()
}

pub fn claim(_reply: &str) -> Claim {
    Claim::Other
}
