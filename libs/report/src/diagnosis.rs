//! Diagnoses for people and programs: one trial's, a run's, and their scores.

use aftermath_eval::{Dimension, Scored};
use aftermath_proto::{Candidate, Diagnosis};
use serde_json::{Map, Value, json};
use strum::{Display, EnumString, VariantNames};

use crate::text::{WIDTH, columns, paragraph, printable, short_id, squeezed};

/// More trials than this get a line each.
const MAX_IN_FULL: usize = 3;
const INDENT: &str = "    ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    Table,
    Json,
    /// LongRCA's submission file.
    Longrca,
}

pub fn render(found: &[(&Scored, &Diagnosis)], layer: &str, format: Format) -> String {
    match format {
        Format::Table if found.len() > MAX_IN_FULL => list(found),
        Format::Table => {
            let titled = |(trial, diagnosis): &(&Scored, &Diagnosis)| {
                let (id, steps) = (short_id(trial.id), trial.diagnosed.steps);
                paragraph(&format!("{} (trial {id}, {steps} steps)", case(trial)))
                    + &in_full(diagnosis)
            };
            found.iter().map(titled).collect::<Vec<_>>().join("\n")
        }
        Format::Json => {
            let diagnoses = found.iter().map(|(trial, diagnosis)| {
                let mut all = Map::from_iter([
                    ("id".into(), json!(trial.id.to_string())),
                    ("source_id".into(), json!(trial.source_id)),
                    ("case".into(), json!(case(trial))),
                    ("steps".into(), json!(trial.diagnosed.steps)),
                ]);
                all.extend(verdict(diagnosis).into_iter().chain(grounds(diagnosis)));
                all
            });
            let diagnoses = Value::from_iter(diagnoses);
            format!("{:#}\n", json!({"format": 1, "layer": layer, "diagnoses": diagnoses}))
        }
        Format::Longrca => {
            let line = |(trial, diagnosis): &(&Scored, &Diagnosis)| {
                let line = json!({
                    "question_ID": trial.source_id.clone().unwrap_or_else(|| trial.id.to_string()),
                    "predicted_role": diagnosis.responsible_role,
                    "predicted_step": diagnosis.root_step.map_or(-1, i64::from),
                });
                format!("{line}\n")
            };
            found.iter().map(line).collect()
        }
    }
}

/// The fields that a trial's line gains.
pub(crate) const COLUMNS: [&str; 5] =
    ["root_step", "responsible_role", "diagnosis_from", "true_root_step", "true_responsible_role"];

/// Adds them, and the grounds under `evidence`.
pub(crate) fn add_fields(
    trial: &Scored,
    fields: &mut Map<String, Value>,
    evidence: &mut Map<String, Value>,
) {
    if let Some((layer, diagnosis)) = trial.diagnosed.shown() {
        fields.extend(verdict(diagnosis));
        fields.insert("diagnosis_from".into(), layer.into());
        evidence.insert("root_step".into(), grounds(diagnosis).into());
    }
    if let Some(truth) = &trial.diagnosed.truth {
        fields.insert("true_root_step".into(), truth.step.into());
        fields.insert("true_responsible_role".into(), truth.role.clone().into());
    }
}

/// For the end of a trial's line of text.
pub(crate) fn in_brief(trial: &Scored) -> String {
    let root = trial.diagnosed.shown().and_then(|(_, found)| Some((found.root_step?, found)));
    root.map_or_else(String::new, |(step, found)| {
        format!(" root: step {step}, {}", found.responsible_role)
    })
}

fn verdict(diagnosis: &Diagnosis) -> Map<String, Value> {
    Map::from_iter([
        ("root_step".into(), json!(diagnosis.root_step)),
        ("responsible_role".into(), or_null(&diagnosis.responsible_role)),
    ])
}

fn grounds(diagnosis: &Diagnosis) -> Map<String, Value> {
    let candidate = |candidate: &Candidate| {
        let handoff = candidate.handoff.as_ref().map(|from| {
            json!({"step": from.step, "span_id": or_null(&from.span_id), "role": from.role, "quotation": from.quotation})
        });
        json!({
            "step": candidate.step, "span_id": or_null(&candidate.span_id), "role": candidate.role,
            "quotation": candidate.quotation, "reason": candidate.reason, "handoff": handoff,
        })
    };
    let stages =
        diagnosis.stages.iter().map(|stage| json!({"name": stage.name, "steps": stage.steps}));
    let fields = [
        ("method", json!(diagnosis.method)),
        ("responsible_part", or_null(&diagnosis.responsible_part)),
        ("category", or_null(&diagnosis.category)),
        ("reason", or_null(&diagnosis.reason)),
        ("first_shown_step", json!(diagnosis.first_shown_step)),
        ("abstention", or_null(&diagnosis.abstention)),
        ("candidates", diagnosis.candidates.iter().map(candidate).collect()),
        ("stages", stages.collect()),
    ];
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn or_null(text: &str) -> Value {
    if text.is_empty() { Value::Null } else { text.into() }
}

pub(crate) fn conclusion(diagnosis: &Diagnosis) -> String {
    let Diagnosis { method, responsible_role, responsible_part, .. } = diagnosis;
    let Some(step) = diagnosis.root_step else {
        let why = diagnosis.abstention.trim_end_matches('.');
        return format!("`{method}` names no root cause: {why}.");
    };
    let is_plain = responsible_role.ends_with(responsible_part.as_str());
    let part = optional(" (the ", if is_plain { "" } else { responsible_part }, ")");
    let category = optional(" Category: ", &diagnosis.category, ".");
    let shown = diagnosis.first_shown_step.filter(|shown| *shown != step);
    let shown = shown.map(|at| format!(" It first showed at step {at}.")).unwrap_or_default();
    format!(
        "Root cause, by `{method}`: step {step}. Responsible: {responsible_role}{part}.{category}{shown}"
    )
}

pub(crate) fn in_full(diagnosis: &Diagnosis) -> String {
    let mut text = paragraph(&conclusion(diagnosis));
    let is_repeated =
        diagnosis.candidates.first().is_some_and(|first| first.reason == diagnosis.reason);
    if !is_repeated && !diagnosis.reason.is_empty() {
        text += &paragraph(&diagnosis.reason);
    }
    for (candidate, rank) in diagnosis.candidates.iter().zip(1..) {
        let title = place(candidate.step, &candidate.role, &candidate.span_id);
        text += &format!("\n{}", paragraph(&format!("{rank:>2}. {title}")));
        text += &indented(&candidate.reason, "");
        text += &indented(&candidate.quotation, "> ");
        if let Some(from) = &candidate.handoff {
            let place = place(from.step, &from.role, &from.span_id);
            text += &indented(&format!("Instructed at {place}:"), "");
            text += &indented(&from.quotation, "> ");
        }
    }
    text
}

fn place(step: u32, role: &str, span_id: &str) -> String {
    format!("step {step}, {role}{}", optional(", span ", span_id, ""))
}

fn optional(before: &str, text: &str, after: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{before}{text}{after}") }
}

fn indented(text: &str, mark: &str) -> String {
    let line = printable(&squeezed(text));
    let indent = format!("{INDENT}{mark}");
    let options = textwrap::Options::new(WIDTH).initial_indent(&indent).subsequent_indent(&indent);
    if line.is_empty() { line } else { textwrap::fill(&line, options) + "\n" }
}

fn list(found: &[(&Scored, &Diagnosis)]) -> String {
    let row = |(trial, diagnosis): &(&Scored, &Diagnosis)| {
        let root = diagnosis.root_step.map_or("-".into(), |step| step.to_string());
        let category =
            if diagnosis.root_step.is_some() { &diagnosis.category } else { "abstained" };
        vec![
            short_id(trial.id),
            format!("{:.30}", case(trial)),
            trial.diagnosed.steps.to_string(),
            root,
            format!("{:.22}", diagnosis.responsible_role),
            format!("{category:.22}"),
        ]
    };
    columns(&["trial", "case", "steps", "root", "responsible", "category"], found.iter().map(row))
}

fn case(trial: &Scored) -> &str {
    trial.level_name(Dimension::Case)
}
