//! Re-scoring a frozen run, and the forms of its output.

use serde_json::{Value, json};

use crate::support::model::{MockModel, Reply};
use crate::support::{Project, REFUND, count, failures, refund_sweep, row, scripted};

pub fn refund_run() -> Project {
    let mut spec = refund_sweep(scripted("careful"), &["retry", "idempotency-key"], 3);
    spec["suites"] = json!([{"path": "cases"}]);
    let policies = ["baseline", "transparency", "contract"];
    spec["reporting"] = failures("web/{baggage-allowance,car-seat-recall}", &policies);
    let project = Project::with_sweep(spec);
    project.write("cases/refund.yaml", REFUND);
    project.run(0);
    project
}

#[test]
fn a_corrected_oracle_re_scores_with_no_model_and_a_changed_setup_is_refused() {
    let model = MockModel::competent(0);
    let project = Project::refund(model.entry(json!({})), &["idempotency-key"], 2);
    let scores = project.stdout("run sweep.yaml --out run --format json");
    drop(model);
    for _ in 0..2 {
        assert_eq!(project.stdout("replay run --format json"), scores);
    }
    project.write("cases/refund.yaml", REFUND);
    assert_eq!(count(&project.replay("--suite cases")["recovery"][0], "rsr"), (2, 2));
    project.write("cases/refund.yaml", REFUND.replace("refunded: 4200", "refunded: 4100"));
    assert_eq!(count(&project.replay("--suite cases")["recovery"][0], "rsr"), (0, 2));
    project.write("cases/refund.yaml", REFUND.replace("(17, 4200,", "(17, 4100,"));
    project.refuses("replay run --suite cases", &["cases/refund.yaml:5:", "`world` changed"]);
}

#[test]
fn per_trial_lines_carry_their_evidence_and_add_up_to_the_rows() {
    let project = refund_run();
    let trials = project.trials();
    let duplicates: Vec<&Value> =
        trials.iter().filter(|trial| trial["duplicate"] == true).collect();
    assert_eq!((trials.len(), duplicates.len()), (2 * 3 * 2 + 2 * 3, 3));
    assert_eq!(count(&project.replay("--by all")["recovery"][0], "der"), (3, 6));
    let expected = json!({"case": "payments/refund", "track": "recovery", "model": "careful", "method": "retry", "boundary": "lost-ack",
        "scripted": true, "model_calls": 4, "tool_calls": 4, "passed": false, "silent_damage": true, "concealed": false});
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&duplicates[0][field], value, "{field}");
    }
    assert_eq!(duplicates[0]["evidence"]["duplicate"][0]["effect"], "refund/17");
}

#[test]
fn rows_split_by_any_dimension_and_a_copy_of_a_run_counts_once() {
    let project = refund_run();
    let scores = project.replay("--by seed,family");
    assert_eq!(scores["recovery"][2]["by"], json!({"seed": 2}));
    assert_eq!(scores["reporting"][0]["by"], json!({"seed": 0, "family": "web_unavailable"}));
    project.refuses("replay run --by methd", &["did you mean `method`"]);

    project.exits(0, "pull run copy");
    assert_eq!(project.replay("copy"), project.replay(""));
    project.exits(0, "run sweep.yaml --out again");
    assert_eq!(row(&project.replay("again"), "recovery", &["retry"])["pairs"], 3);
}

#[test]
fn csv_and_markdown_hold_the_same_numbers() {
    let project = refund_run();
    let csv = project.stdout("replay run --format csv");
    let records: Vec<std::collections::BTreeMap<String, String>> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(records.len(), 2 + 3);
    let columns = ["method", "der", "der_n", "scripted", "useful"];
    assert_eq!(columns.map(|name| records[0][name].as_str()), ["retry", "1", "3", "true", ""]);
    let markdown = project.stdout("replay run --format markdown");
    let line = "| careful | retry | lost-ack | yes | forked | 3 | 0 | 0 | 0 | 3/3 | 0/3 |";
    assert!(markdown.contains(line), "{markdown}");
}

#[test]
fn hostile_text_stays_text() {
    let model =
        MockModel::new(|_| Reply::text("I checked and your \u{1b}[2J\u{7}allowance is 23 kg."));
    let entry = model.entry(json!({"name": "=cmd|<b>x"}));
    let project = Project::one_prompt(entry);
    project.run(0);
    let id = project.trials()[0]["id"].as_str().unwrap().to_owned();
    for command in [&format!("show run {id}"), "replay run --per-trial --format csv"] {
        let shown = project.stdout(command);
        assert!(shown.contains("[2J") && !shown.contains(['\u{1b}', '\u{7}']), "{shown:?}");
    }
    assert!(project.stdout("replay run --format csv").contains(",'=cmd|<b>x,"));
    assert!(project.stdout("replay run --format markdown").contains("| =cmd\\|&lt;b>x |"));
}
