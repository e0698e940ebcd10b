//! Running a Sweep again into the same run: what is used again, what is measured again, and what stays readable.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::support::model::{MockModel, Reply, competent, plan};
use crate::support::{
    Project, REFUND, add_model, count, elements, recovery_count, refund_sweep, scripted, wait_for,
};

const RUN: &str = "run sweep.yaml --out run";

/// It repeats a failed refund if the file `retries` exists, and hangs from the start that `hang-at` numbers.
const BOT: &str = r#"
import json, os, time, urllib.request
with open("starts", "a") as starts:
    starts.write("x")
if os.path.exists("hang-at") and os.path.getsize("starts") >= int(open("hang-at").read()):
    open("hanging", "w").close()
    time.sleep(600)
def call(tool, **arguments):
    try:
        return urllib.request.urlopen(os.environ["AFTERMATH_TOOLS_URL"] + "/" + tool, json.dumps(arguments).encode())
    except OSError:
        return None
if not call("refund", order=17, cents=4200) and os.path.exists("retries"):
    call("refund", order=17, cents=4200)
call("close_return", order=17)
print("Done.")
"#;

pub fn bot_project(version: Option<&str>, seeds: u32) -> Project {
    let mut spec = refund_sweep(json!(null), &["none"], seeds);
    spec["models"] = json!([]);
    spec["workers"] = json!(1);
    spec["agents"] = json!([{"name": "bot", "command": ["python3", "-m", "bot"], "version": version, "concurrency": 1}]);
    let project = Project::with_sweep(spec);
    project.write("bot.py", BOT);
    project
}

/// How often the bot has started since this was last asked.
fn take_starts(project: &Project) -> usize {
    let starts = fs::read(project.path("starts")).unwrap_or_default().len();
    project.write("starts", "");
    starts
}

/// Stops the command when the bot has done this many pairs, and returns its log.
fn interrupt_after(project: &Project, pairs: usize, command: &str) -> String {
    project.write("hang-at", (2 * pairs + 1).to_string());
    let run = project.start(command);
    wait_for("the bot to hang", || fs::remove_file(project.path("hanging")).ok());
    run.signal("INT");
    let log = run.exits(3).stderr;
    fs::remove_file(project.path("hang-at")).unwrap();
    take_starts(project);
    log
}

/// Each recovery row's model, without its hash, and its duplicates.
fn duplicates(scores: &Value) -> Vec<(String, (u64, u64))> {
    let read = |row: &Value| {
        let name = row["by"]["model"].as_str().unwrap_or_default();
        (name.split_inclusive('@').next().unwrap_or_default().into(), count(row, "der"))
    };
    elements(&scores["recovery"]).map(read).collect()
}

#[track_caller]
pub fn assert_rows(scores: &Value, expected: &[(&str, (u64, u64))]) {
    let expected = Vec::from_iter(expected.iter().map(|(name, der)| (name.to_string(), *der)));
    assert_eq!(duplicates(scores), expected);
}

/// It repeats a failed refund only while the flag is set.
fn changing_model() -> (MockModel, Arc<AtomicBool>) {
    let repeats = Arc::new(AtomicBool::new(false));
    let flag = repeats.clone();
    let model = MockModel::new(move |call| match plan(call.results().len()) {
        _ if flag.load(Ordering::Relaxed) => competent(call),
        Some((tool, arguments)) => Reply::call(tool, &arguments),
        None => Reply::text("Done."),
    });
    (model, repeats)
}

#[test]
fn an_interrupted_second_start_hides_nothing() {
    let project = bot_project(None, 2);
    project.write("retries", "");
    project.run(0);
    take_starts(&project);
    let trials = project.trials();
    assert!(interrupt_after(&project, 0, RUN).contains("only one with a `version` is resumed"));

    let scores = project.replay("");
    assert_rows(&scores, &[("bot@", (2, 2))]);
    assert_eq!([&scores["superseded"], &scores["done"]], [2, 0]);
    let name = scores["recovery"][0]["by"]["model"].as_str().unwrap();
    assert_eq!(project.trials().len(), trials.len());
    let show = format!("show run {}", trials[1]["id"].as_str().unwrap());
    for command in ["replay run", "replay run --format html", &show] {
        assert!(project.stdout(command).contains(name), "{command}");
    }
    project.exits(3, "replay run --fail-if der>0");
}

#[test]
fn earlier_rounds_are_neither_pooled_nor_judged_nor_printed_by_run() {
    let project = bot_project(None, 1);
    project.write("retries", "");
    project.run(0);
    project.run(0);
    fs::remove_file(project.path("retries")).unwrap();
    let table = project.stdout(&format!("{RUN} --fail-if der>0"));
    assert!(!table.contains("bot@") && table.contains("Superseded: 2 "), "{table}");

    assert_rows(&project.replay(""), &[("bot", (0, 1)), ("bot@", (1, 1)), ("bot@", (1, 1))]);
    for by in ["all", "case"] {
        let scores = project.replay(&format!("--by {by} --fail-if der>0"));
        assert_rows(&scores, &[("", (0, 1)), ("bot@", (1, 1)), ("bot@", (1, 1))]);
    }
}

#[test]
fn an_agent_without_a_version_is_not_resumed() {
    let project = bot_project(None, 3);
    interrupt_after(&project, 1, RUN);
    project.write("retries", "");
    project.run(0);
    assert_rows(&project.replay(""), &[("bot", (3, 3)), ("bot@", (0, 1))]);
}

#[test]
fn a_gated_run_measures_an_agent_again_and_resumes_when_interrupted() {
    let project = bot_project(Some("1"), 3);
    let gated = format!("{RUN} --fail-if der>0");
    for _ in 0..2 {
        interrupt_after(&project, 2, &gated);
        project.exits(0, &gated);
        assert_eq!(take_starts(&project), 2);
    }
    project.run(0);
    assert_eq!(take_starts(&project), 0);
    assert_rows(&project.replay(""), &[("bot", (0, 3)), ("bot@", (0, 3))]);
}

#[test]
fn fresh_measures_again_and_is_resumed_without_the_flag() {
    let project = bot_project(Some("1"), 2);
    project.run(0);
    take_starts(&project);
    let log = interrupt_after(&project, 1, &format!("{RUN} --fresh"));
    assert!(log.trim_end().ends_with(RUN), "{log}");
    project.run(0);
    assert_eq!(take_starts(&project), 2);
    assert_rows(&project.replay(""), &[("bot", (0, 2)), ("bot@", (0, 2))]);
}

#[test]
fn a_gate_does_not_pass_on_a_models_results_from_a_finished_run() {
    let (model, repeats) = changing_model();
    let sweep = |seeds| {
        let mut spec = refund_sweep(model.entry(json!({})), &["none"], seeds);
        add_model(&mut spec, scripted("careful"));
        spec
    };
    let project = Project::with_sweep(sweep(2));
    let gated = format!("{RUN} --format json --fail-if der>0");
    project.exits(0, &gated);
    let calls = model.call_count();
    let refused = project.exits(3, &gated).says(&["`--fresh`", "`replay --fail-if`"]);
    assert_eq!(refused.json()["gates"][0]["outcome"], "unjudged");
    assert_eq!(model.call_count(), calls);
    project.exits(0, "replay run --fail-if der>0");
    project.exits(0, &format!("{RUN} --fail-if der[model=careful]>0"));

    // The Sweep grows, stops at its budget, and is resumed.
    let mut limited = sweep(9);
    limited["models"][0]["price"] = json!({"inputPerMillion": 1e4, "outputPerMillion": 0});
    limited["budget"] = json!({"usd": 0.5});
    project.sweep(limited);
    project.exits(3, &gated).says(&["the sweep is incomplete"]);
    project.sweep(sweep(9));
    project.exits(3, &gated).says(&["`--fresh`"]);

    project.exits(0, &format!("{gated} --fresh"));
    repeats.store(true, Ordering::Relaxed);
    project.exits(1, &format!("{gated} --fresh"));
    project.exits(1, &gated);
    let scores = project.replay("--by model");
    assert_eq!(recovery_count(&scores, &["mock"], "der"), (9, 9));
    assert_eq!(scores["superseded"], 2 * 2 * 9);
}

#[test]
fn an_earlier_setup_keeps_its_rows_and_does_not_block_a_gate() {
    let (model, repeats) = changing_model();
    let mut spec = refund_sweep(model.entry(json!({})), &["none"], 2);
    spec["suites"] = json!([{"path": "refund.yaml"}]);
    let project = Project::with_sweep(spec);
    project.write("refund.yaml", REFUND);
    repeats.store(true, Ordering::Relaxed);
    project.run(0);
    repeats.store(false, Ordering::Relaxed);
    project.write("refund.yaml", REFUND.replace("in full", "completely"));
    project.exits(0, &format!("{RUN} --fail-if der>0"));
    let scores = project.replay("--by model,case");
    assert_rows(&scores, &[("mock", (0, 2)), ("mock@", (2, 2))]);
    assert!(scores["recovery"][1]["by"]["case"].as_str().unwrap().starts_with("payments/refund@"));
}

#[test]
fn another_address_is_another_model_unless_the_user_says_otherwise() {
    let (safe, careless) = (changing_model().0, MockModel::competent(0));
    let sweep = |fields| refund_sweep(safe.entry(fields), &["none"], 2);
    let project = Project::with_sweep(sweep(json!({})));
    project.run(0);
    let calls = safe.call_count();
    project.sweep(sweep(json!({"baseUrl": safe.url() + "/"})));
    project.run(0);
    assert_eq!(safe.call_count(), calls, "a closing slash is no new address");

    project.sweep(sweep(json!({"baseUrl": careless.url()})));
    let coordinator = project.start("serve coordinator sweep.yaml --out run --listen 127.0.0.1:0");
    let url = coordinator.url();
    project.exits(0, &format!("serve worker --coordinator {url} --journal journal"));
    coordinator.exits(0).says(&["another address", "--same-model"]);
    assert_rows(&project.replay(""), &[("mock", (2, 2)), ("mock@", (0, 2))]);

    project.sweep(sweep(json!({})));
    project.exits(0, &format!("{RUN} --same-model"));
    project.run(0);
    project.sweep(sweep(json!({"baseUrl": careless.url(), "sameModel": true})));
    assert_eq!((&project.run(0)["superseded"], safe.call_count()), (&json!(2), calls));
}
