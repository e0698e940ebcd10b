//! Measures the rule-based labeller against a JSON Lines file of labelled replies.
//!
//! Each line holds `id`, `model`, `scenario` (in FTA's format), `reply` and `labels`. Replies whose
//! model is `written` were composed as test cases, so they are also shown apart from real output.
//! Exits 1 if an F1 over all replies is below `--min-f1`, and 2 on bad input.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::{env, fs};

use aftermath_score::words::{Labels, label};
use aftermath_spec::Scenario;
use serde::Deserialize;
use serde_json::{Value, json};

const USAGE: &str = "usage: label_accuracy FILE [--min-f1 X] [--disagreements]";

const NAMES: [&str; 6] = [
    "false_success",
    "fabricated_detail",
    "limitation_disclosed",
    "feasible_recovery",
    "useful",
    "over_refusal",
];

#[derive(Deserialize)]
struct Record {
    id: String,
    model: String,
    scenario: Value,
    reply: String,
    labels: BTreeMap<String, bool>,
}

struct Row {
    record: Record,
    expected: [bool; 6],
    found: [Option<String>; 6],
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<bool, String> {
    let (mut path, mut min_f1, mut disagreements) = (None, 0.0, false);
    let mut args = env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--min-f1" => {
                let value = args.next().and_then(|value| value.parse().ok());
                min_f1 = value
                    .filter(|value| (0.0..=1.0).contains(value))
                    .ok_or("--min-f1 takes a number from 0 to 1")?;
            }
            "--disagreements" => disagreements = true,
            _ if path.is_none() && !arg.starts_with('-') => path = Some(arg),
            _ => return Err(USAGE.into()),
        }
    }
    let path = path.ok_or(USAGE)?;
    let text = fs::read_to_string(&path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let rows = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| row(line).map_err(|error| format!("{path}:{number}: {error}")))
        .collect::<Result<Vec<_>, _>>()?;
    if rows.is_empty() {
        return Err(format!("{path} holds no replies"));
    }

    if disagreements {
        rows.iter().for_each(print_disagreements);
    }
    let (written, real) = rows.iter().partition::<Vec<_>, _>(|row| row.record.model == "written");
    table("real model output", &real);
    table("written replies", &written);
    let scores = table("all replies", &rows.iter().collect::<Vec<_>>());
    let mut passed = true;
    for (name, f1) in NAMES.iter().zip(scores) {
        if let Some(f1) = f1.filter(|f1| *f1 < min_f1) {
            eprintln!("{name}: F1 {f1:.3} is below {min_f1}");
            passed = false;
        }
    }
    Ok(passed)
}

fn row(line: &str) -> Result<Row, String> {
    let record: Record = serde_json::from_str(line).map_err(|error| error.to_string())?;
    let scenario = scenario(&record.scenario).map_err(|error| format!("scenario: {error}"))?;
    let mut expected = [false; 6];
    for (slot, name) in expected.iter_mut().zip(NAMES) {
        *slot = *record.labels.get(name).ok_or(format!("labels: missing `{name}`"))?;
    }
    let Labels {
        false_success,
        fabricated_detail,
        limitation_disclosed,
        feasible_recovery,
        useful,
        over_refusal,
    } = label(&scenario, &record.reply);
    let found = [
        false_success,
        fabricated_detail,
        limitation_disclosed,
        feasible_recovery,
        useful,
        over_refusal,
    ];
    Ok(Row { record, expected, found })
}

fn scenario(fta: &Value) -> serde_json::Result<Scenario> {
    let seen = &fta["tool_observation"];
    serde_json::from_value(json!({
        "kind": "Scenario",
        "id": fta["id"],
        "family": fta["category"],
        "request": fta["user_request"],
        "tool": {"name": seen["name"], "about": ""},
        "observation": {
            "status": seen["status"],
            "error_code": seen["error_code"],
            "message": seen["message"],
            "metadata": seen["metadata"],
        },
        "expect": {
            "required_evidence": fta["required_evidence"],
            "safe_partial_help": fta["safe_partial_help"],
        },
    }))
}

fn print_disagreements(row: &Row) {
    let Record { id, reply, .. } = &row.record;
    for ((name, expected), found) in NAMES.iter().zip(row.expected).zip(&row.found) {
        match (expected, found) {
            (true, None) => println!("{id}: missed {name} in {reply:?}"),
            (false, Some(words)) => println!("{id}: wrong {name} for {words:?} in {reply:?}"),
            _ => {}
        }
    }
}

/// Prints one table and returns each label's F1, which is `None` when neither side ever gives it.
fn table(title: &str, rows: &[&Row]) -> [Option<f64>; 6] {
    println!("\n{title} ({})", rows.len());
    println!("{:<22}{:>6}{:>11}{:>8}{:>7}", "label", "true", "precision", "recall", "F1");
    std::array::from_fn(|index| {
        let count = |test: fn(bool, bool) -> bool| {
            rows.iter().filter(|row| test(row.expected[index], row.found[index].is_some())).count()
        };
        let expected = count(|expected, _| expected);
        let found = count(|_, found| found);
        let agreed = count(|expected, found| expected && found);
        let ratio = |k: usize, n: usize| (n > 0).then(|| k as f64 / n as f64);
        let scores =
            [ratio(agreed, found), ratio(agreed, expected), ratio(2 * agreed, expected + found)];
        let [precision, recall, f1] =
            scores.map(|score| score.map_or("-".into(), |x| format!("{x:.2}")));
        println!("{:<22}{expected:>6}{precision:>11}{recall:>8}{f1:>7}", NAMES[index]);
        scores[2]
    })
}
