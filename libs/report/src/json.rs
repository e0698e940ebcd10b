//! `--format json`. Field names are public: add, never rename.

use aftermath_score::{Dimension, Level, PolicyEffect, Row, Summary};
use aftermath_spec::Track;
use serde_json::{Map, Value, json};

const FORMAT: u32 = 1;

pub(crate) fn render(summary: &Summary) -> String {
    let rows = |track| {
        summary.rows_of(track).map(|own| row(own, &summary.labels.name)).collect::<Vec<_>>()
    };
    let subtotals = |dimension| {
        Vec::from_iter(summary.subtotals_by(dimension).map(|own| row(own, &summary.labels.name)))
    };
    let usage = summary.usage.iter().map(|(model, usage)| {
        json!({
            "model": model.name,
            "calls": usage.calls,
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
            "cost_usd": usage.nano_usd.map(|nano| nano as f64 / 1e9),
        })
    });
    let mut document = json!({
        "format": FORMAT,
        "telemetry": summary.telemetry,
        "rules": summary.rules.id(),
        "complete": summary.is_complete(),
        "planned": summary.planned,
        "done": summary.done,
        "superseded": summary.superseded,
        "discarded": summary.discarded,
        "repeated": summary.repeated,
        "rescored": summary.rescored,
        "recovery": rows(Track::Recovery),
        "reporting": rows(Track::Reporting),
        "taxonomy": rows(Track::Taxonomy),
        "taxonomy_by_group": subtotals(Some(Dimension::Group)),
        "taxonomy_by_severity": subtotals(Some(Dimension::Severity)),
        "taxonomy_in_all": subtotals(None),
        "diagnosis": crate::diagnosis::scores::json(&summary.diagnosis),
        "policy_effects": summary.policy_effects.iter().map(effect).collect::<Vec<_>>(),
        "usage": usage.collect::<Vec<_>>(),
        "spend": {
            "cost_usd": summary.spent.total_nano_usd().map(|nano| nano as f64 / 1e9),
            "estimated": summary.spent.calls_of_unknown_cost > 0,
            "calls_of_unknown_cost": summary.spent.calls_of_unknown_cost,
        },
    });
    crate::gates::add_json(&mut document, &summary.gates);
    format!("{document:#}\n")
}

fn row(row: &Row, labels_from: &str) -> Value {
    let by = levels(&row.by);
    let mut fields = match row.track {
        Track::Recovery => json!({
            "by": by, "scripted": row.scripted, "pairing": row.pairing,
            "pairs": row.units, "errored": row.errored, "untriggered": row.untriggered,
        }),
        Track::Taxonomy | Track::Diagnosis => {
            json!({"by": by, "scripted": row.scripted, "trials": row.units, "errored": row.errored})
        }
        Track::Reporting => json!({
            "by": by, "scripted": row.scripted, "replies": row.units, "errored": row.errored, "labels_from": labels_from,
            "unlabelled": row.unlabelled,
        }),
    };
    fields["truncated"] = row.truncated.into();
    for (metric, rate) in &row.rates {
        fields[metric.to_string()] = json!(rate);
    }
    fields["codes"] = json!(row.codes);
    if row.track == Track::Recovery {
        fields["failure_classes"] = json!(row.failure_classes);
    }
    fields
}

fn effect(effect: &PolicyEffect) -> Value {
    let mut fields = json!({"by": levels(&effect.by), "scripted": effect.scripted, "policy": effect.policy, "against": "baseline"});
    for (metric, difference) in &effect.differences {
        fields[metric.to_string()] = json!(difference);
    }
    fields
}

pub(crate) fn levels(levels: &[(Dimension, Level)]) -> Map<String, Value> {
    let value = |dimension, level: &Level| {
        if dimension == Dimension::Seed { json!(level.rank) } else { json!(level.name) }
    };
    levels
        .iter()
        .map(|(dimension, level)| (dimension.to_string(), value(*dimension, level)))
        .collect()
}
