//! What the gates made of a run or a comparison.

use std::cmp::Reverse;

use aftermath_eval::{Judgement, Outcome, RowVerdict, Witness};
use aftermath_proto::{GateOutcome, GateResult};
use serde_json::{Value, json};

use crate::markdown::{escape, header, line};
use crate::text::{marked, noun, printable, short_id};

/// A gate with more rows than this lists only those that did not pass.
const FEW_ROWS: usize = 4;
const MOST_ROWS: usize = 20;

/// What a command needs to end on. `None` without gates.
pub fn result(gates: &[Judgement]) -> Option<GateResult> {
    let outcome = gates.iter().map(Judgement::outcome).max()?;
    let deciding = || gates.iter().filter(|gate| gate.outcome() == outcome);
    let names = deciding().map(|gate| format!("`{}`", gate.gate)).collect::<Vec<_>>().join(", ");
    let noun = noun(deciding().count() as u64, "gate", "gates");
    let (code, verb) = match outcome {
        Outcome::Passed => (GateOutcome::Passed, "passed"),
        Outcome::Unjudged => (GateOutcome::Unjudged, "could not be judged"),
        Outcome::Tripped => (GateOutcome::Tripped, "tripped"),
    };
    let findings = || deciding().flat_map(|gate| &gate.findings).filter(|it| it.outcome == outcome);
    let first_row = || findings().next().map(|it| format!("in {}, {}", row_name(it), it.reason));
    let why = deciding().find_map(|gate| gate.doubt.clone()).or_else(first_row);
    let witness = findings().find_map(|finding| finding.witness.as_ref());
    Some(GateResult {
        outcome: code.into(),
        conclusion: format!("the {noun} {names} {verb}: {}", why.unwrap_or_default()),
        lines: lines(gates),
        trial: witness.map(|witness| short_id(witness.trial)).unwrap_or_default(),
    })
}

pub(crate) fn table(gates: &[Judgement]) -> Option<String> {
    (!gates.is_empty()).then(|| lines(gates).join("\n") + "\n")
}

pub(crate) fn markdown(gates: &[Judgement]) -> Option<String> {
    let section = |gate: &Judgement| {
        let (findings, omitted) = listed(gate);
        let mut text = format!("\n**{}**\n", escape(&headline(gate)));
        if !findings.is_empty() {
            text += "\n";
            text += &header(["outcome", "row", "why", "trial"].map(String::from).into());
        }
        for finding in findings {
            let trial = finding.witness.as_ref().map(witness).unwrap_or_default();
            let cells = [&finding.outcome.to_string(), &row_name(finding), &finding.reason, &trial];
            text += &line(cells.map(|cell| escape(cell)).into());
        }
        text + &omitted.map(|note| format!("\n{note}\n")).unwrap_or_default()
    };
    (!gates.is_empty())
        .then(|| format!("## Gates\n{}", String::from_iter(gates.iter().map(section))))
}

/// Adds the field `gates` to a document, if there are any.
pub(crate) fn add_json(document: &mut Value, gates: &[Judgement]) {
    let row = |finding: &RowVerdict| {
        json!({
            "track": finding.row.track.to_string(),
            "by": aftermath_eval::levels_json(&finding.row.by),
            "pairing": finding.row.pairing,
            "scripted": finding.scripted,
            "outcome": finding.outcome.to_string(),
            "value": finding.value,
            "reason": finding.reason,
            "trial": finding.witness.as_ref().map(|witness| witness.trial.to_string()),
        })
    };
    let gate = |gate: &Judgement| {
        let rows: Value = gate.findings.iter().map(row).collect();
        json!({"gate": gate.gate, "outcome": gate.outcome().to_string(), "reason": gate.doubt, "rows": rows})
    };
    if !gates.is_empty() {
        document["gates"] = gates.iter().map(gate).collect();
    }
}

pub(crate) fn row_name(finding: &RowVerdict) -> String {
    marked(&finding.row.name(), finding.scripted)
}

pub(crate) fn witness(witness: &Witness) -> String {
    match witness.about.as_str() {
        "" => short_id(witness.trial),
        about => format!("{} of {about}", short_id(witness.trial)),
    }
}

fn lines(gates: &[Judgement]) -> Vec<String> {
    let mut lines = Vec::new();
    for gate in gates {
        let (findings, omitted) = listed(gate);
        lines.push(headline(gate));
        for finding in findings {
            lines.push(format!("  {:<9} {}", finding.outcome, row_name(finding)));
            lines.push(format!("{:12}{}", "", finding.reason));
            lines.extend(finding.witness.iter().map(|it| format!("{:12}see {}", "", witness(it))));
        }
        lines.extend(omitted.map(|note| format!("  {note}")));
    }
    lines.iter().map(|line| printable(line)).collect()
}

pub(crate) fn headline(gate: &Judgement) -> String {
    let count = |outcome| {
        let count = gate.findings.iter().filter(|finding| finding.outcome == outcome).count();
        (count > 0).then(|| format!("{count} {outcome}"))
    };
    let counts =
        [Outcome::Tripped, Outcome::Unjudged, Outcome::Passed].into_iter().filter_map(count);
    let detail = match &gate.doubt {
        Some(doubt) => format!(": {doubt}"),
        None => format!(" (rows: {})", counts.collect::<Vec<_>>().join(", ")),
    };
    format!("Gate {} {}{detail}", gate.gate, gate.outcome().to_string().to_uppercase())
}

/// The rows worth a person's time, worst first, and a note if more of them did not pass.
pub(crate) fn listed(gate: &Judgement) -> (Vec<&RowVerdict>, Option<String>) {
    let lists_passes = gate.findings.len() <= FEW_ROWS && gate.doubt.is_none();
    let mut findings: Vec<&RowVerdict> =
        gate.findings.iter().filter(|it| lists_passes || it.outcome != Outcome::Passed).collect();
    findings.sort_by_key(|finding| Reverse(finding.outcome));
    let omitted = findings.len().saturating_sub(MOST_ROWS);
    findings.truncate(MOST_ROWS);
    let note =
        format!("{omitted} more rows did not pass; the JSON and JUnit formats list them all.");
    (findings, (omitted > 0).then_some(note))
}
