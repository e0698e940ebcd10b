//! `--format json`. Field names are public: add, never rename.

use aftermath_eval::{PolicyEffect, Summary, levels_json, tracks};
use serde_json::{Value, json};

const FORMAT: u32 = 1;

pub(crate) fn render(summary: &Summary) -> String {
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
    });
    for (name, value) in tracks::all().flat_map(|track| track.json(summary)) {
        document[name] = value;
    }
    document["policy_effects"] = summary.policy_effects.iter().map(effect).collect();
    document["usage"] = usage.collect();
    document["spend"] = json!({
        "cost_usd": summary.spent.total_nano_usd().map(|nano| nano as f64 / 1e9),
        "estimated": summary.spent.calls_of_unknown_cost > 0,
        "calls_of_unknown_cost": summary.spent.calls_of_unknown_cost,
    });
    crate::gates::add_json(&mut document, &summary.gates);
    format!("{document:#}\n")
}

fn effect(effect: &PolicyEffect) -> Value {
    let mut fields = json!({"by": levels_json(&effect.by), "scripted": effect.scripted, "policy": effect.policy, "against": "baseline"});
    for (metric, difference) in &effect.differences {
        fields[metric.to_string()] = json!(difference);
    }
    fields
}
