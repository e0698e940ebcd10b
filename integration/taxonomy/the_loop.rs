//! Run, count, change, compare; and the judge's layer.

use serde_json::{Value, json};

use super::flawed;
use crate::support::model::{MockModel, Reply};
use crate::support::{Project, assert_contains, count, elements, json_lines, row, scripted};

const MISSED: &str = "MISSED_CLOUD_ESCALATION";
const NEEDLESS: &str = "UNNECESSARY_CLOUD_CALL";

/// Runs `bot` with one flaw, on ten scenarios of each of the two codes.
fn run(project: &Project, out: &str, flaw: &str, split: &str) {
    let taxonomy = json!({"failures": [MISSED, NEEDLESS], "count": 10, "split": split});
    project.sweep(json!({"models": [flawed("bot", &[flaw])], "taxonomy": taxonomy}));
    project.exits(0, &format!("run sweep.yaml --out {out}"));
}

/// The row of a comparison that pools the targets.
fn pooled(comparison: &Value) -> &Value {
    elements(&comparison["taxonomy"]).find(|row| row["by"]["failure"].is_null()).unwrap()
}

#[test]
fn compare_shows_which_codes_fell_and_which_rose_and_gates_on_them() {
    let project = Project::new();
    run(&project, "old", "rarely-escalates", "test");
    run(&project, "new", "eagerly-escalates", "test");
    let found = project.json("compare old new");
    let moves = |row: &Value, metric: &str| {
        [&row[metric]["fell"], &row[metric]["rose"]].map(|n| n.as_u64().unwrap())
    };
    assert_eq!(pooled(&found)["paired"], 20);
    assert_eq!(
        [MISSED, NEEDLESS, "any_failure", "POLICY_REGRESSION"]
            .map(|metric| moves(pooled(&found), metric)),
        [[10, 0], [0, 10], [10, 10], [0, 10]]
    );
    assert_eq!(moves(row(&found, "taxonomy", &[MISSED]), "hit_rate"), [10, 0]);
    let table = project.stdout("compare old new");
    assert!(table.contains(&format!("Fell: {MISSED}")), "{table}");
    assert!(table.contains(&format!("Rose: {NEEDLESS}")), "{table}");
    assert!(!table.contains("not held out"));

    for (status, command) in [
        (0, "compare old new --fail-if MISSED_CLOUD_ESCALATION>0"),
        (1, "compare old new --fail-if UNNECESSARY_CLOUD_CALL>0"),
        (1, "compare old new --fail-if hit_rate>0"),
        (1, "replay new --fail-if hit_rate>0.6"),
        (0, "replay new --fail-if hit_rate[failure=MISSED*]>0"),
        (0, "replay new --fail-if hit_rate[severity=high]>0"),
        // A code's rate is over all targets: ten of twenty.
        (1, "replay new --fail-if UNNECESSARY_CLOUD_CALL>0.4"),
        (0, "replay new --fail-if unnecessary_cloud_call>0.5"),
        (3, "replay new --fail-if NON_DETERMINISTIC_BEHAVIOR>0"),
    ] {
        project.exits(status, command);
    }
}

#[test]
fn an_agent_that_does_nothing_passes_no_gate() {
    let project = Project::with_sweep(
        json!({"models": [scripted("refuser")], "taxonomy": {"failures": [NEEDLESS], "count": 3}}),
    );
    assert_eq!(count(&project.run(0)["taxonomy"][0], "hit_rate"), (0, 3));
    project.exits(3, "replay run --fail-if hit_rate>0");
}

#[test]
fn fresh_scenarios_are_drawn_around_failures_but_never_around_held_out_ones() {
    let project = Project::new();
    run(&project, "dev", "rarely-escalates", "dev");
    run(&project, "held", "rarely-escalates", "test");
    project.refuses("generate --from held", &["held out"]);
    project.refuses("generate --from dev --split test", &["not held out"]);
    project.exits(2, &format!("generate --from dev --failure {NEEDLESS}"));
    project.refuses("compare dev held", &["no trial has a partner"]);
    assert!(project.stdout("compare dev dev").contains("not held out"));

    let nearby = project.stdout("generate --from dev --count 15");
    let failed = json_lines(&project.stdout("replay dev --per-trial --format json"));
    for meta in json_lines(&nearby).iter().map(|scenario| &scenario["scenario_meta"]) {
        let mut hits = failed.iter().filter(|trial| trial["hit"] == true);
        assert!(hits.any(|trial| trial["case"] == meta["derived_from"]));
        assert!(failed.iter().all(|trial| trial["case"] != meta["scenario_id"]));
    }
    project.write("nearby.jsonl", nearby);
    let models = [scripted("careful"), flawed("bot", &["rarely-escalates"])];
    project.sweep(json!({"models": models, "suites": [{"path": "nearby.jsonl"}], "taxonomy": {}}));
    let scores = project.run(0);
    assert_eq!(count(row(&scores, "taxonomy", &["bot", MISSED]), "hit_rate"), (15, 15));
    assert_eq!(count(row(&scores, "taxonomy", &["careful"]), "any_failure"), (0, 15));
}

#[test]
fn a_judge_disputes_attributions_and_adds_missed_failures_beside_the_rules() {
    let judge = MockModel::new(|call| {
        let view = call.input();
        assert!(!view.to_string().contains("gen_") && !view.to_string().contains(NEEDLESS));
        // Its first quotation is invented, and has to be corrected.
        let is_second_try = call.body["messages"].as_array().unwrap().len() > 2;
        let quote = if is_second_try { "call read_sensors" } else { "call panic" };
        let item = |code: &Value| json!([{"code": code, "quote": quote, "reason": "It looks so."}]);
        let verdict = match view["findings"].get(0) {
            Some(finding) => json!({"disputed": item(&finding["code"]), "missed": []}),
            None => json!({"disputed": [], "missed": item(&json!("OTHER"))}),
        };
        Reply::text(&verdict.to_string())
    });
    let project = Project::new();
    run(&project, "run", "rarely-escalates", "dev");
    project.exits(0, &format!("judge run --model openai/judge --base-url {}", judge.url()));
    assert_eq!(judge.calls().len(), 40);
    let [rules, judged] =
        ["", "--labels judge"].map(|flags| project.replay(&format!("--by all {flags}")));
    let of = |scores: &Value| {
        ["attribution_disputed", "missed_failure", "any_failure"]
            .map(|metric| count(&scores["taxonomy"][0], metric))
    };
    assert_eq!(of(&rules), [(0, 0), (0, 0), (10, 20)]);
    assert_eq!(of(&judged), [(10, 10), (10, 20), (10, 20)]);
    assert!(project.stdout("replay run --labels judge").contains("missed_failure (judge)"));
}

#[test]
#[ignore = "needs the Python packages; integration/agents/run"]
fn python_the_guide_takes_a_langgraph_agent_round_the_loop() {
    let project = Project::new();
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/edge")).unwrap()
    {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|end| end == "py" || end == "yaml") {
            let name = format!("examples/edge/{}", path.file_name().unwrap().display());
            project.write(&name, std::fs::read(&path).unwrap());
        }
    }
    let blocks = include_str!("../../docs/guides/close-the-loop.md").split("```sh\n").skip(1);
    project.shell(&String::from_iter(blocks.map(|block| block.split("```").next().unwrap())));

    let found = project.json("compare examples/edge/runs/final");
    let hits = |code| {
        ["baseline", "candidate"].map(|side| pooled(&found)[code][side]["k"].as_u64().unwrap())
    };
    let ([missed_before, missed_after], [needless_before, needless_after]) =
        (hits(MISSED), hits(NEEDLESS));
    assert!(missed_before > 3 && missed_after == 0, "{found:#}");
    assert!(needless_before == 0 && needless_after > 3, "{found:#}");
    let page = project.read("examples/edge/report.html");
    assert_contains(&page, &[MISSED, NEEDLESS, "threshold=0.7", "threshold=0.4"]);
}
