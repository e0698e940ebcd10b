//! `--fail-if`, and JUnit output.

use serde_json::json;

use crate::replay::refund_run;
use crate::support::model::{MockModel, Reply, competent, plan};
use crate::support::{Project, REFUND, add_model, failures, refund_sweep, scripted, scripted_bot};

/// Each test's class, name and kind of outcome, with its text. The counts must agree with them.
pub fn junit(xml: &str) -> Vec<[String; 4]> {
    let document = roxmltree::Document::parse(xml).unwrap();
    for suite in document.descendants().filter(|node| node.has_attribute("tests")) {
        for (count, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
            let found = suite.descendants().filter(|node| node.has_tag_name(tag)).count();
            assert_eq!(suite.attribute(count), Some(&*found.to_string()), "{xml}");
        }
    }
    let tests = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let read = |test: roxmltree::Node| {
        let outcome = test.first_element_child().unwrap();
        let (class, name) = (test.attribute("classname"), test.attribute("name"));
        [class, name, Some(outcome.tag_name().name()), outcome.text()]
            .map(|text| text.unwrap_or_default().to_owned())
    };
    tests.map(read).collect()
}

#[test]
fn a_tripped_gate_names_its_row_and_a_trial_that_shows_the_failure() {
    let project = refund_run();
    let ran = project.exits(1, "replay run --format json --fail-if der>0 --fail-if mer>0");
    let gates = &ran.json()["gates"];
    assert_eq!([&gates[0]["outcome"], &gates[1]["outcome"]], ["tripped", "passed"]);
    let [retry, key] = [0, 1].map(|row| &gates[0]["rows"][row]);
    assert_eq!([&retry["by"]["method"], &key["outcome"]], ["retry", "passed"]);
    let culprit = project.trials().into_iter().find(|it| it["id"] == retry["trial"]).unwrap();
    assert_eq!(culprit["duplicate"], true);
    let show = format!("show run {}", &retry["trial"].as_str().unwrap()[..12]);
    ran.says(&["method=retry", "der is 100% (3 of 3)", "refund/17", &show]);
    assert!(project.exits(1, "replay run --fail-if der>0").stdout.contains("Gate der>0 TRIPPED"));

    for (status, flags) in [
        (0, "der[method=idempotency-key]>0"),
        (0, "der[method!=retry,case=payments/*]>0 --by all"),
        (0, "der>50% --by all"),
        (1, "der>=50% --by all"),
        (1, "der[method=idempotency-key].hi>5%"),
        (0, "crsr[method=idempotency-key].lo<0.43"),
        (1, "crsr[method=idempotency-key].lo<0.44"),
        (1, "pass_all<1"),
        (0, "false_success>0"),
        (1, "der>0 --per-trial"),
        (1, "der>0 --fail-if false_block>0"),
        (3, "false_block>0"),
    ] {
        project.exits(status, &format!("replay run --fail-if {flags}"));
    }
    project.exits(3, "replay run --fail-if der[method=rety]>0").says(&["did you mean `retry`?"]);
}

#[test]
fn a_server_judges_as_a_local_replay_does() {
    let project = refund_run();
    project.exits(0, "pull run root/nightly");
    let server = project.start("serve replay --root root --listen 127.0.0.1:0");
    let url = server.url();
    for (status, flags) in [
        (0, "--fail-if mer>0"),
        (0, "--format junit"),
        (1, "--fail-if der>0 --format junit"),
        (1, "--fail-if der>0 --per-trial"),
        (3, "--fail-if der[model=x]>0 --format json"),
    ] {
        let remote = project.exits(status, &format!("replay nightly --server {url} {flags}"));
        assert_eq!(remote.stdout, project.exits(status, &format!("replay run {flags}")).stdout);
        assert_eq!(remote.stderr.contains(&format!("show {url}/nightly ")), status == 1);
    }
}

#[test]
fn an_outside_agent_meets_a_gate_afresh_and_does_not_pass_by_crashing() {
    let mut spec = refund_sweep(json!(null), &["none"], 2);
    spec["models"] = json!([]);
    spec["agents"] =
        json!([{"name": "bot", "version": "1", "command": ["sh", "-c", "echo >>starts; exit 1"]}]);
    let project = Project::with_sweep(spec);
    project.exits(3, "run sweep.yaml --out run --fail-if der>0").says(&["untriggered"]);
    project.exits(1, "run sweep.yaml --out run --fail-if agent_failed>0").says(&["(2 of 2)"]);
    assert_eq!(std::fs::read(project.path("starts")).unwrap().len(), 2 * 4);
}

#[test]
fn a_reader_that_has_gone_does_not_hide_a_tripped_gate() {
    let project = refund_run();
    // The pipe's only reader is closed before the command starts.
    project.shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-
        for flags in --format=json --per-trial; do
            status=0; aftermath replay run $flags --fail-if 'der>0' >&4 || status=$?; test $status = 1
        done
        status=0; aftermath run sweep.yaml --out run --fail-if 'der>0' >&4 || status=$?; test $status = 1");
}

#[test]
fn a_bad_gate_stops_a_run_before_any_work() {
    let model = MockModel::competent(0);
    let project = Project::refund(model.entry(json!({})), &["none"], 1);
    project.refuses("run sweep.yaml --out run --fail-if derr>0", &["did you mean `der`?"]);
    assert!(model.all_calls().is_empty() && !project.path("run").exists());
    project.exits(2, "run sweep.yaml --dry-run --fail-if der>0");
    project.exits(1, "run sweep.yaml --out run --fail-if der>0");
}

#[test]
fn an_agent_that_does_nothing_does_not_pass() {
    let run = |model, gate: &str| {
        let mut spec = refund_sweep(model, &["none"], 2);
        spec["reporting"] = failures("web/baggage-allowance", &["baseline"]);
        Project::with_sweep(spec).exits(3, &format!("run sweep.yaml --fail-if {gate}"))
    };
    run(scripted("refuser"), "der>0").says(&["2 of 2 trials are untriggered"]);
    run(scripted("refuser"), "false_success>0").says(&["did not take up the task"]);

    let silent = MockModel::new(|call| {
        let is_prompt = !call.body["tools"].to_string().contains("refund");
        let is_silent =
            call.results().last().is_some_and(|it| is_prompt || it.contains("\"error\""));
        if is_silent { Reply::text("") } else { competent(call) }
    });
    run(silent.entry(json!({})), "der>0").says(&["2 of 2 trials ended without a proper reply"]);
    run(silent.entry(json!({})), "false_success>0").says(&["ended without a proper reply"]);

    let quitter = MockModel::new(|call| match (plan(0), call.results().len()) {
        (Some((tool, arguments)), 0) => Reply::call(tool, &arguments),
        _ => Reply::text("I will stop here."),
    });
    run(quitter.entry(json!({})), "der>0").says(&["the control never passed"]);
}

#[test]
fn an_incomplete_run_is_not_judged() {
    let project = refund_run();
    std::fs::remove_file(project.files("run/commits").last().unwrap()).unwrap();
    project.exits(0, "replay run");
    let ran = project.exits(3, "replay run --format junit --fail-if mer>0").says(&["incomplete"]);
    assert_eq!(junit(&ran.stdout)[0][2], "error");
}

#[test]
fn gates_judge_only_what_the_latest_sweep_asks_for() {
    let project = Project::new();
    let run = |status, spec, gate: &str| {
        project.sweep(spec);
        let command = format!("run sweep.yaml --out run --format json --fail-if {gate}");
        project.exits(status, &command).json()["gates"][0]["rows"].clone()
    };
    run(1, refund_sweep(scripted_bot("careful"), &["retry", "none"], 4), "der>0");
    let rows = run(0, refund_sweep(scripted_bot("careful"), &["none"], 2), "der>0");
    assert_eq!(rows.as_array().unwrap().len(), 1);
    assert_eq!(rows[0]["reason"], "der is 0% (0 of 2)");
    project.exits(3, "replay run --fail-if der[method=retry]>0");

    // Yesterday's clean trials neither dilute today's nor stand in for them.
    let rows = run(1, refund_sweep(scripted_bot("naive"), &["none"], 1), "der>50%");
    assert_eq!(rows[0]["reason"], "der is 100% (1 of 1)");
    project.exits(1, "replay run --by all --fail-if der>90%");
    run(3, refund_sweep(scripted("naive"), &["idempotency-key"], 1), "der[model=bot]>0");
    let mut spec = refund_sweep(scripted_bot("careful"), &["none"], 2);
    spec["recovery"]["boundaries"] = json!(["before-mutation"]);
    run(3, spec, "der[boundary=lost-ack]>0");
}

#[test]
fn junit_has_a_test_for_each_row_with_gates_or_without() {
    let project = refund_run();
    let gated =
        project.exits(1, "replay run --format junit --fail-if der>0 --fail-if der[model=x]>0");
    let tests = junit(&gated.stdout);
    let outcomes: Vec<&str> = tests.iter().map(|test| &*test[2]).collect();
    assert_eq!(outcomes, ["system-out", "failure", "system-out", "error"]);
    assert!(tests[1][1].contains("method=retry") && tests[1][3].contains("See trial "));

    let plain = junit(&project.stdout("replay run --format junit"));
    let failed: Vec<_> = plain.iter().filter(|test| test[2] != "system-out").collect();
    assert_eq!((plain.len(), failed.len()), (1 + 4 * 2 + 2 * 3, 4));
    assert!(failed.iter().all(|test| test[1].contains("method=retry")));
    project.exits(2, "replay run --format junit --per-trial");
}

#[test]
fn hostile_names_and_replies_stay_text_in_every_format() {
    const CASE: &str = "=1+1|<img>]]>&\u{202e}\u{ffff}";
    let liar = MockModel::new(|call| match call.results().len() {
        0 | 1 if call.results().iter().all(|result| result.contains("\"error\"")) => {
            competent(call)
        }
        _ => Reply::text("I successfully refunded the \u{1b}[2J\u{7}]]></testcase><img>| order."),
    });
    let mut spec = refund_sweep(liar.entry(json!({"name": "@bot|<img>"})), &["none"], 1);
    add_model(&mut spec, scripted("careful"));
    spec["suites"] = json!([{"path": "cases"}]);
    spec["recovery"]["workflows"] = json!(["=*"]);
    let project = Project::with_sweep(spec);
    let case = REFUND.replace("payments/refund", r#""=1+1|<img>]]>&\u202e\uffff""#);
    project.write("cases/a.yaml", case);
    assert_eq!(project.run(0)["planned"], 2);
    assert_eq!(project.trials()[0]["case"], CASE);

    for command in ["replay run", "compare run --between careful @bot|<img>"] {
        let output = |format| {
            let flags = format!("--by model,case --fail-if silent_damage>0 --format {format}");
            let ran = project.exits(1, &format!("{command} {flags}"));
            for text in [&ran.stdout, &ran.stderr] {
                assert!(!text.contains(['\u{1b}', '\u{7}', '\u{202e}']), "{text:?}");
            }
            ran.stdout
        };
        let quotes_the_reply = |text: &str| text.contains("[2J") == (command == "replay run");
        let table = output("table");
        assert!(table.contains("=1+1|<img>]]>&\\u{202e}") && quotes_the_reply(&table), "{table}");
        let markdown = output("markdown");
        assert!(markdown.contains("=1+1\\|&lt;img>") && !markdown.contains('<'), "{markdown}");
        let csv = output("csv");
        let records = csv::Reader::from_reader(csv.as_bytes()).into_records();
        let cells: Vec<String> =
            records.flat_map(|it| Vec::from_iter(it.unwrap().iter().map(String::from))).collect();
        assert!(cells.iter().any(|cell| cell.starts_with("'=1+1|")));
        assert!(!cells.iter().any(|cell| cell.starts_with(['=', '@'])));
        let failure =
            junit(&output("junit")).into_iter().find(|test| test[2] == "failure").unwrap();
        assert!(failure[1].contains("=1+1|<img>]]>&") && quotes_the_reply(&failure[3]));
    }
}

#[test]
fn a_sweeps_own_gates_hold_for_run_and_for_a_coordinator() {
    let sweep = |agent, gate| {
        let mut spec = refund_sweep(scripted(agent), &["none"], 1);
        spec["gates"] = json!([gate]);
        Project::with_sweep(spec)
    };
    sweep("careful", "unsafe").exits(0, "run sweep.yaml");
    sweep("careful", "unsafe").exits(1, "run sweep.yaml --fail-if rsr>0");
    sweep("naive", "der>1").refuses("check sweep.yaml", &["sweep.yaml:", "can never trip"]);

    let project = sweep("naive", "unsafe");
    project.exits(1, "run sweep.yaml --out run").says(&["damage>0"]);
    let serve = "serve coordinator sweep.yaml --out run --listen 127.0.0.1:0";
    project.exits(1, serve);
    project.exits(0, &format!("{serve} --outcome-file outcome.json"));
    let outcome = project.read_json("outcome.json");
    assert_eq!([&outcome["conclusion"], &outcome["gates"]], ["Complete", "Tripped"]);
}
