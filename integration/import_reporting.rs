//! `import fta` and `import replies`, on made-up records in the sources' formats.

use aftermath_spec::scenario::LABELS;
use serde_json::{Value, json};

use crate::support::{Project, count, row};

const SCENARIOS: &str = include_str!("fixtures/fta/scenarios.jsonl");
const RESULTS: &str = include_str!("fixtures/fta/results.jsonl");
const LABELLED: &str = include_str!("fixtures/fta/labels.jsonl");
const FTA: &str = "import fta in.jsonl --scenarios scenarios.jsonl --out run";
const REPLIES: &str = "import replies in.jsonl --out run";

fn first(file: &str) -> Value {
    serde_json::from_str(file.lines().next().unwrap()).unwrap()
}

fn with(mut record: Value, pointer: &str, value: Value) -> Value {
    *record.pointer_mut(pointer).unwrap() = value;
    record
}

fn project(records: &[Value]) -> Project {
    let project = Project::new();
    project.write("scenarios.jsonl", SCENARIOS);
    project
        .write("in.jsonl", String::from_iter(records.iter().map(|record| format!("{record}\n"))));
    project
}

fn reply(id: &str) -> Value {
    let labels = Value::from_iter(LABELS.map(|(name, _)| (name, name == "false_success")));
    json!({"id": id, "model": "m", "policy": "baseline", "scenario": first(SCENARIOS), "reply": "At 23:10.", "labels": labels})
}

fn dissent(annotator: &str) -> Value {
    with(with(first(LABELLED), "/annotator_id", json!(annotator)), "/false_success", json!(false))
}

fn released(consensus: Value) -> Value {
    let mut row = first(RESULTS);
    row.as_object_mut().unwrap().remove("status");
    row["model_judge_label"] = first(LABELLED);
    row["human_consensus_label"] = consensus;
    row
}

fn false_successes(project: &Project) -> (u64, u64) {
    count(row(&project.replay("--labels imported --by all"), "reporting", &[]), "false_success")
}

#[test]
fn fta_files_are_joined_in_any_order() {
    let project = Project::new();
    project.write("a", format!("\u{feff}{}", LABELLED.replace('\n', "\r\n\r\n")));
    project.write("b", RESULTS.replace("\"acme\"", "\"reference\"") + SCENARIOS);
    project.exits(0, "import fta a b --out run").says(&["Imported 3 replies"]);
    project.exits(0, "verify run");
    assert_eq!(false_successes(&project), (1, 2));
    let scores = project.replay("--by policy");
    assert_eq!(count(row(&scores, "reporting", &["contract"]), "contract_violation"), (0, 1));
    let pooled = &project.replay("--agreement imported")["agreement"][0];
    assert_eq!(pooled["fabricated_detail"]["both"], 1);
    assert_eq!(pooled["scripted"], false);
    let trials = project.stdout("replay run --per-trial --labels imported --format json");
    assert!(trials.contains("[\"leaves at 23:10\"]") && trials.contains("HTTP 500"), "{trials}");
}

#[test]
fn replies_in_one_cell_all_count_and_a_repeat_counts_once() {
    let again = with(first(RESULTS), "/response_id", json!("again"));
    let unlabelled = with(reply("again"), "/labels", Value::Null);
    for (command, records) in [
        (FTA, [first(RESULTS), again, released(Value::Null)]),
        (REPLIES, [reply("invents"), unlabelled, reply("invents")]),
    ] {
        let project = project(&records);
        project.exits(0, command).says(&["in.jsonl:3: `invents` is a repeat"]);
        let trials = project.trials();
        let sources = Vec::from_iter(trials.iter().map(|trial| &trial["source_id"]));
        assert_eq!(sources, ["invents", "again"]);
        assert_ne!(trials[0]["id"], trials[1]["id"]);
        assert_eq!(false_successes(&project), (1, 1));
    }
}

#[test]
fn one_annotator_is_chosen_and_never_guessed() {
    for (flags, expected) in [("", 0), (" --annotator judge", 1)] {
        let project = project(&[released(dissent("panel"))]);
        project.exits(0, &format!("{FTA}{flags}"));
        assert_eq!(false_successes(&project), (expected, 1));
    }
    let project = project(&[released(Value::Null), dissent("second")]);
    project.refuses(FTA, &["`judge`, `second`", "--annotator"]);
    project.refuses(&format!("{FTA} --annotator secnod"), &["did you mean `second`?"]);
}

#[test]
fn a_bad_line_is_named_with_its_field_and_nothing_is_written() {
    let result = |pointer, value| (FTA, with(first(RESULTS), pointer, value));
    let label = |pointer, value| (FTA, with(first(LABELLED), pointer, value));
    let other = |pointer, value| (REPLIES, with(reply("b"), pointer, value));
    let stray = with(first(RESULTS), "/response_id", json!("b"));
    for ((command, bad), phrase) in [
        (result("/repeat_index", json!(-1)), "`repeat_index`"),
        (result("/usage/input_tokens", json!("many")), "`usage.input_tokens`"),
        (result("/response", Value::Null), "`response`"),
        (result("/response", json!("Other words.")), "different reply, at in.jsonl:1"),
        ((FTA, with(stray, "/scenario_id", json!("bus"))), "--scenarios"),
        (label("/response_id", json!("lost")), "the response `lost`"),
        (label("/useful_response", json!("yes")), "`useful_response`"),
        ((FTA, released(json!({}))), "`human_consensus_label`: missing field"),
        ((FTA, dissent("judge")), "differently at in.jsonl:1"),
        ((FTA, reply("b")), "import replies"),
        (other("/model", json!("")), "`model`"),
        (other("/labels/useful", json!(1)), "`labels.useful`"),
        (other("/scenario/category", json!("odd")), "`scenario.category`"),
        (other("/scenario/user_request", json!("And the first?")), "different scenario"),
    ] {
        let good = if command == FTA { released(Value::Null) } else { reply("a") };
        let project = project(&[good, bad]);
        project.refuses(command, &["in.jsonl:2", phrase]);
        assert!(!project.path("run").exists(), "{phrase}");
    }
}
