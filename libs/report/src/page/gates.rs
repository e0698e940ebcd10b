//! What `--fail-if` made of the run, for the top of the page.

use aftermath_eval::{Judgement, Outcome, RowVerdict};
use serde_json::{Value, json};

use super::figure::{name, sentence};
use crate::gates::{headline, listed, row_name};

pub(super) fn gates(gates: &[Judgement]) -> Vec<Value> {
    let row = |finding: &RowVerdict| {
        json!({
            "outcome": finding.outcome.to_string(),
            "name": name(&row_name(finding)),
            "reason": sentence(&finding.reason),
            "link": finding.witness.as_ref().map(|witness| format!("#trials?open={}", witness.trial)),
        })
    };
    let gate = |gate: &Judgement| {
        let (findings, omitted) = listed(gate);
        json!({
            "tone": match gate.outcome() {
                Outcome::Tripped => "bad",
                Outcome::Unjudged => "aside",
                Outcome::Passed => "good",
            },
            "headline": sentence(&headline(gate)),
            "rows": Vec::from_iter(findings.into_iter().map(row)),
            "omitted": omitted,
        })
    };
    gates.iter().map(gate).collect()
}
