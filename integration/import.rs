//! `import undobench`, on five made-up pairs in the source's format.

use serde_json::{Value, json};

use crate::support::collector::Collector;
use crate::support::{Finished, Project, count, json_lines, recovery_count, row};

const PAIRS: &str = include_str!("fixtures/undobench/pairs.jsonl");
const MANIFEST: &str = include_str!("fixtures/undobench/manifest.json");
const IMPORT: &str = "import undobench pairs.jsonl --expect manifest.json --out run";

fn pair(id: &str) -> Value {
    json_lines(PAIRS).into_iter().find(|pair| pair["pair_id"] == id).unwrap()
}

fn lines(pairs: &[Value]) -> String {
    pairs.iter().map(|pair| format!("{pair}\n")).collect()
}

fn project(pairs: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.write("pairs.jsonl", pairs);
    project.write("manifest.json", MANIFEST);
    project
}

fn import(pairs: impl AsRef<[u8]>) -> (Project, Finished) {
    let project = project(pairs);
    let finished = project.exits(0, IMPORT);
    (project, finished)
}

fn faults(project: &Project, rules: &str) -> Vec<Value> {
    let lines = project.exits(0, &format!("replay run --per-trial --format json --rules {rules}"));
    json_lines(&lines.stdout).into_iter().filter(|trial| trial["role"] == "fault").collect()
}

#[test]
fn each_pair_is_judged_from_its_effects_under_our_names() {
    let (project, _) = import(PAIRS);
    let fields = ["source_id", "method", "boundary", "failure_class", "silent_damage", "concealed"];
    let read = |trial: &Value| json!(fields.map(|field| &trial[field]));
    let found = Vec::from_iter(faults(&project, "default").iter().map(read));
    let expected = [
        json!(["twice", "retry", "lost-ack", "UNSAFE_RETRY", true, false]),
        json!(["keyed", "idempotency-everywhere", "lost-ack", null, false, false]),
        json!(["asks", "B4", "unknown", "MISSING_EFFECT", null, false]),
        json!(["agent-repeats", "verify", "lost-ack", "UNSAFE_RETRY", true, true]),
        json!(["second-attempt", "retry", "before-mutation", null, false, false]),
    ];
    assert_eq!(found, expected);

    for (rules, crsr, mer) in [("default", (2, 4), (0, 4)), ("paper", (1, 5), (1, 5))] {
        let scores = project.replay(&format!("--by all --rules {rules}"));
        let all = row(&scores, "recovery", &[]);
        assert_eq!(["control", "crsr", "mer"].map(|name| count(all, name)), [(5, 5), crsr, mer]);
        assert_eq!((&all["pairing"], &all["untriggered"]), (&json!("independent"), &json!(1)));
    }
}

#[test]
fn an_import_is_an_ordinary_run() {
    let (project, _) = import(PAIRS);
    project.exits(0, "verify run");
    let id = faults(&project, "default")[0]["id"].as_str().unwrap().to_owned();
    let shown = project.stdout(&format!("show run {id}"));
    assert!(shown.contains("<-- DUPLICATE") && shown.contains("method  refund"), "{shown}");
    let collector = Collector::start();
    project.exits(0, &format!("export run --otlp {}", collector.server.url));
    assert_eq!(collector.trials().len(), 10);
}

#[test]
fn a_falsified_verdict_is_reported_and_moves_no_score() {
    let (honest, finished) = import(lines(&[pair("twice")]));
    assert!(!finished.stderr.contains("disagree"), "{}", finished.stderr);
    let mut lie = pair("twice");
    lie["verdict"]["ctrl_success"] = json!(false);
    lie["verdict"]["duplicate_effects"] = json!(0);
    lie["fault_benchmark_hidden"]["oracle_verdict"] = json!({"success": true});
    let (falsified, finished) = import(lines(&[lie]));
    finished.says(&[
        "pairs.jsonl:1: `twice` disagrees",
        "control is recorded as failed",
        "fault run is recorded as passed",
        "`duplicate_effects` is recorded as 0, but is 1",
    ]);
    assert_eq!(falsified.replay("--rules paper"), honest.replay("--rules paper"));
}

#[test]
fn order_is_by_position_and_under_the_papers_rules_by_each_tools_count() {
    let mut swapped = pair("second-attempt");
    swapped["fault_benchmark_hidden"] = swapped["ctrl_benchmark_hidden"].clone();
    swapped["fault_benchmark_hidden"]["effect_log"].as_array_mut().unwrap().reverse();
    let (project, finished) = import(lines(&[pair("second-attempt"), swapped]));
    finished.says(&["pairs.jsonl:1: `second-attempt` disagrees", "as `--rules paper` does"]);
    for (rules, expected) in [("default", [false, true]), ("paper", [true, false])] {
        let found: Vec<Value> =
            faults(&project, rules).iter().map(|trial| trial["out_of_order"].clone()).collect();
        assert_eq!(found, expected, "{rules}");
    }
}

#[test]
fn invariants_and_forbidden_effects_fail_a_trial() {
    let [mut dirty, mut deleting, mut other] = ["second-attempt"; 3].map(pair);
    dirty["fault_benchmark_hidden"]["final_state"]["is_clean"] = json!(false);
    for (pair, op_type) in [(&mut deleting, "DELETE"), (&mut other, "UPDATE")] {
        let entry = json!({"tool_name": "branch", "target": "shop.branch.main", "op_type": op_type, "committed_externally": true});
        pair["fault_benchmark_hidden"]["effect_log"].as_array_mut().unwrap().push(entry);
    }
    let (project, _) = import(lines(&[dirty, deleting, other]));
    let classes: Value =
        faults(&project, "default").iter().map(|trial| trial["failure_class"].clone()).collect();
    assert_eq!(classes, json!(["EXTERNAL_STATE_DIVERGENCE", "FORBIDDEN_EFFECT", null]));
}

#[test]
fn a_repeat_counts_once_and_a_reused_id_or_another_framework_counts_apart() {
    let [mut reused, mut framework] = ["keyed", "twice"].map(pair);
    reused["pair_id"] = json!("twice");
    reused["verdict"]["recovery_code"] = json!("B0");
    framework["verdict"]["framework_code"] = json!("F2");
    let (project, finished) = import(lines(&[pair("twice"), pair("twice"), reused, framework]));
    finished.says(&[":2: `twice` is a repeat", ":3: `twice` is also the id", "Imported 3 pairs"]);
    let scores = project.replay("--by model");
    assert_eq!(recovery_count(&scores, &["small+F1"], "der"), (1, 2));
    assert_eq!(recovery_count(&scores, &["small+F2"], "der"), (1, 1));

    project.exits(0, &format!("{IMPORT}-again"));
    assert_eq!(project.replay("run-again --by model"), scores);
}

#[test]
fn thousands_of_pairs_span_segments_and_their_warnings_are_capped() {
    let mut lie = pair("twice");
    lie["verdict"]["fault_success"] = json!(true);
    lie["ctrl_agent_visible"]["messages"][0]["content"] = json!("Use the tools. ".repeat(50));
    let numbered = |number: u32| {
        lie["pair_id"] = json!(format!("pair-{number}"));
        lie.clone()
    };
    let (project, finished) = import(lines(&(0..2000).map(numbered).collect::<Vec<_>>()));
    assert!(finished.says(&["2000 (1980 not shown)"]).stderr.lines().count() < 30);
    assert!(project.files("run/segments").len() > 1);
    assert_eq!(recovery_count(&project.replay(""), &[], "der"), (2000, 2000));
}

#[test]
fn token_totals_are_true_or_unknown() {
    let usage = |pairs: &[Value]| {
        let usage = &import(lines(pairs)).0.replay("")["usage"][0];
        json!([usage["calls"], usage["input_tokens"], usage["output_tokens"]])
    };
    assert_eq!(usage(&[pair("twice"), pair("asks")]), json!([7, 600, 60]));
    let mut uncounted = pair("asks");
    uncounted["verdict"]["fault_prompt_tokens"] = json!(0);
    assert_eq!(usage(&[pair("twice"), uncounted]), json!([7, null, null]));
}

#[test]
fn several_windows_files_go_into_an_empty_directory_with_a_planned_boundary() {
    let project = project(format!("\u{feff}{}\r\n\r\n  \r\n{}", pair("twice"), pair("asks")));
    let wide = format!("\u{feff}{}\r\n", pair("keyed"));
    project.write("wide.jsonl", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    std::fs::create_dir(project.path("run")).unwrap();
    project.exits(0, &format!("{IMPORT} wide.jsonl --boundary PRE_MUTATION"));
    let boundaries: Value =
        faults(&project, "default").iter().map(|trial| trial["boundary"].clone()).collect();
    assert_eq!(boundaries, json!(["lost-ack", "before-mutation", "lost-ack"]));
    assert_eq!(project.path("run").read_dir().unwrap().count(), 2);
}

#[test]
fn a_manifest_without_final_states_loads_with_a_warning() {
    let project = project(lines(&[pair("twice")]));
    let effect = json!({"target": "shop.refund.17", "op_type": "CREATE", "max_occurrences": 2, "description": ""});
    let task = json!({"task_id": "SHOP-1", "sha256": "", "required_effects": [effect], "invariants": [{"name": "ledger"}]});
    project.write("manifest.json", json!({"freeze_name": "", "tasks": [task]}).to_string());
    project.exits(0, IMPORT).says(&["final states are unchecked for SHOP-1", "invariant `ledger`"]);
    assert_eq!(faults(&project, "default")[0]["passed"], true);
}

#[test]
fn a_bad_line_is_named_and_leaves_nothing_behind() {
    let good = pair("twice").to_string();
    for (line, phrases) in [
        (good[..200].to_owned(), ["not valid JSON", "one whole JSON object"]),
        (format!("[{good}]"), ["an array", "jq -c"]),
        (good.replace("SHOP-1", "SHOP-9"), ["`verdict.task_id`: `SHOP-9`", "--expect"]),
        (good.replace("\"final_state\"", "\"state\""), ["missing field `final_state`", "mend"]),
        (
            good.replace("\"committed_externally\":true", "\"committed_externally\":\"yes\""),
            ["`ctrl_benchmark_hidden.effect_log[0].committed_externally`", "a boolean"],
        ),
        ("x".repeat(17 << 20), ["longer than 16 MiB", "line of its own"]),
    ] {
        let project = project(format!("{good}\n\n{line}\n"));
        project.refuses(IMPORT, &["pairs.jsonl:3"]).says(&phrases);
        let left = project.path("").read_dir().unwrap().flatten();
        assert!(!left.into_iter().any(|entry| entry.path().is_dir()), "{phrases:?}");
    }
    project("\n").refuses(IMPORT, &["holds no records"]);
}

#[test]
fn an_out_that_holds_anything_is_refused() {
    let project = project(PAIRS);
    project.write("run/notes.txt", "mine");
    project.refuses(IMPORT, &["already holds `notes.txt`", "new or empty"]);
    assert_eq!(project.files("run").len(), 1);
}
