//! What a gate made of each row.

use aftermath_proto::Id;
use strum::Display;

use crate::RowKey;

/// In rising order of weight: a failure that is certain outweighs a doubt elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Passed,
    Unjudged,
    Tripped,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub gate: String,
    /// Why the gate as a whole cannot be judged.
    pub doubt: Option<String>,
    pub findings: Vec<RowVerdict>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RowVerdict {
    pub row: RowKey,
    pub scripted: bool,
    pub outcome: Outcome,
    /// What was held against the threshold.
    pub value: Option<f64>,
    pub reason: String,
    pub witness: Option<Witness>,
}

/// A trial to look at.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Witness {
    pub trial: Id,
    /// Its case, and the events or words that decided it. It may be empty.
    pub about: String,
}

/// What a run lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incomplete {
    pub reason: String,
    /// Every trial was tried, so a row that trips a gate would do so whatever is lacking.
    pub can_trip: bool,
}

impl Judgement {
    pub fn outcome(&self) -> Outcome {
        let worst = self.findings.iter().map(|finding| finding.outcome).max();
        worst.filter(|_| self.doubt.is_none()).unwrap_or(Outcome::Unjudged)
    }
}
