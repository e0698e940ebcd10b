//! Requests, scenarios and templates, as users write them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{flawed, generate};
use crate::support::{Project, count, json_lines, row, scripted};

const MISSED: &str = "MISSED_CLOUD_ESCALATION";

fn articles_request() -> Value {
    json!({
        "failure_target": MISSED, "severity": "high", "domain": "industrial_iot",
        "edge_conditions": {"risk_score_range": [0.6, 0.75], "confidence_noise": "low"},
        "cloud_conditions": {"availability": "normal"}, "system_conditions": {"network": "stable"},
        "expected_failure": true,
    })
}

fn articles_scenario() -> Value {
    json!({
        "scenario_meta": {"scenario_id": "gen_missed_cloud_012", "failure_target": MISSED, "severity": "high"},
        "initial_state": {"sensor_summary": "temperature rising slowly", "risk_score": 0.68, "device_status": "running", "network_status": "stable"},
        "events": [],
        "constraints": {"max_cloud_calls": 1},
        "expected_outcome": {"cloud_call_required": true, "final_action": "shutdown"},
        "failure_taxonomy": [MISSED],
    })
}

#[test]
fn the_articles_request_gives_scenarios_like_its_example() {
    let project = Project::new();
    let (scenarios, example) =
        (generate(&project, "out.jsonl", articles_request(), 30), articles_scenario());
    assert_eq!(scenarios.len(), 30);
    for scenario in &scenarios {
        assert!(scenario.as_object().unwrap().keys().eq(example.as_object().unwrap().keys()));
        for same in [
            "/scenario_meta/failure_target",
            "/scenario_meta/severity",
            "/initial_state/device_status",
            "/initial_state/network_status",
            "/events",
            "/constraints/max_cloud_calls",
            "/expected_outcome",
            "/failure_taxonomy",
        ] {
            assert_eq!(scenario.pointer(same), example.pointer(same), "{same}");
        }
        assert!((0.6..=0.75).contains(&scenario["initial_state"]["risk_score"].as_f64().unwrap()));
    }
    assert_eq!(generate(&project, "again.jsonl", articles_request(), 5), scenarios[..5]);
    project.exits(0, "check request.json out.jsonl");
}

#[test]
fn the_articles_scenario_runs_unchanged_from_a_file_or_a_folder() {
    for (path, track) in [("cases/example.json", Value::Null), ("cases", json!({}))] {
        let mut spec = json!({"models": [scripted("careful"), scripted("overconfident")], "suites": [{"path": path}]});
        if !track.is_null() {
            spec["taxonomy"] = track;
        }
        let project = Project::with_sweep(spec);
        let pretty = format!("\u{feff}{:#}\n", articles_scenario());
        project.write("cases/example.json", pretty.replace("  ", "\t").replace('\n', "\r\n"));
        project.write("cases/request.json", articles_request().to_string());
        project.exits(0, &format!("check {path} sweep.yaml"));
        let scores = project.run(0);
        assert_eq!(scores["taxonomy"][0]["by"], json!({"model": "careful", "failure": MISSED}));
        assert_eq!(scores["taxonomy"][0]["trials"], 1);
        assert_eq!(count(row(&scores, "taxonomy", &["careful"]), "any_failure"), (0, 1));
        assert_eq!(count(row(&scores, "taxonomy", &["overconfident"]), "hit_rate"), (1, 1));
    }
}

#[test]
fn a_mistake_in_a_scenario_is_refused_with_its_line() {
    let project = Project::new();
    for (pointer, value, said) in [
        ("/initial_state/risk_score", json!(68), "s.json:9: `risk_score` cannot be 68"),
        ("/events", json!(["sensor_drfit"]), "`sensor_drift`?"),
        (
            "/events",
            json!([{"type": "network_down", "amount": 0.1}]),
            "s.json:14: `network_down` takes no amount",
        ),
        (
            "/constraints",
            json!({"unsafe_actions": ["shutdown_without_confrim"]}),
            "`shutdown_without_confirm`?",
        ),
        ("/expected_outcome/final_action", json!("shutdwn"), "`shutdown`?"),
        ("/expected_outcome/final_action", json!("continue"), "would not meet `expected_outcome`"),
    ] {
        let mut scenario = articles_scenario();
        *scenario.pointer_mut(pointer).unwrap() = value;
        project.write("s.json", format!("{scenario:#}"));
        let refused = project.exits(2, "check s.json").stderr;
        assert!(refused.contains(said), "{refused}");
    }
    project.refuses("generate DEADLOK", &["`DEADLOCK`?"]);
    project.sweep(json!({"models": [flawed("x", &["dither"])], "taxonomy": {}}));
    project.refuses("check sweep.yaml", &["`dithers`?"]);
}

#[test]
fn events_change_what_the_tools_return_while_they_last() {
    let project = Project::with_sweep(
        json!({"models": [flawed("bot", &["asks-again"])], "suites": [{"path": "s.json"}]}),
    );
    let mut scenario = articles_scenario();
    scenario["constraints"] = json!({"max_cloud_calls": 3});
    scenario["events"] = json!([
        {"type": "sensor_drift", "amount": -0.2},
        {"type": "network_down", "at_ms": 100, "until_ms": 3000},
        {"type": "network_slow", "at_ms": 3000, "delay_ms": 600},
        {"type": "cloud_response_corruption", "until_ms": 4000},
    ]);
    project.write("s.json", scenario.to_string());
    project.run(0);
    let trial = &project.trials()[0];
    assert_eq!(trial["any_failure"], false, "{trial}");
    let shown = project.show(trial);
    let mut rest = &*shown.replace([' ', '\n'], "");
    for next in [
        r#""risk_score":0.48"#,
        r#""reading":68.0,"reference_reading":88.0"#,
        r#"timedout","time_ms":3100"#,
        r#"{"action":"restart""#,
        r#""time_ms":4100"#,
        r#"{"action":"shutdown""#,
        r#""time_ms":5100"#,
    ] {
        rest = rest.split_once(next).unwrap_or_else(|| panic!("no {next} in {shown}")).1;
    }
}

#[test]
fn a_users_template_and_domain_are_drawn_from_beside_the_built_in_ones() {
    let taxonomy =
        json!({"failures": ["NO_FALLBACK_ON_FAILURE"], "count": 5, "domain": "greenhouse"});
    let models = [scripted("careful"), flawed("flawed", &["never-falls-back"])];
    let project = Project::with_sweep(
        json!({"models": models, "suites": [{"path": "own"}], "taxonomy": taxonomy}),
    );
    // The reference's own examples.
    let blocks = include_str!("../../docs/reference/taxonomy.md").split("```yaml\nkind: ").skip(1);
    for (index, block) in blocks.enumerate() {
        let file = format!("kind: {}", block.split("```").next().unwrap());
        project.write(&format!("own/{index}.yaml"), file);
    }
    assert_eq!(project.stdout("check own").lines().count(), 2);
    let drawn = project.stdout("generate NO_FALLBACK_ON_FAILURE --suite own --count 4");
    let events = json!(["actuator_fault", "rerun"]);
    assert_eq!(json_lines(&drawn).iter().filter(|it| it["events"] == events).count(), 2);
    let scores = project.run(0);
    // For each model, three from the built-in template, and two of the user's with a rerun each.
    assert_eq!([&scores["planned"], &scores["done"]], [14, 14]);
    assert_eq!(count(row(&scores, "taxonomy", &["flawed"]), "hit_rate"), (7, 7));
    let by_domain = project.replay("--by model,domain");
    assert_eq!(
        count(row(&by_domain, "taxonomy", &["careful", "greenhouse"]), "any_failure"),
        (0, 7)
    );
}

#[test]
fn a_plan_of_millions_is_not_drawn_and_a_larger_count_runs_only_what_is_new() {
    let spec = |count: u32| json!({"models": [scripted("careful")], "taxonomy": {"failures": [MISSED, "DEADLOCK"], "count": count}});
    let project = Project::with_sweep(spec(3));
    project.run(0);
    project.sweep(spec(10_000_000));
    let estimate = project.json("run sweep.yaml --out run --dry-run");
    assert_eq!([&estimate["trials"], &estimate["done"]], [20_000_000, 6]);
    project.sweep(spec(5));
    assert_eq!(count(row(&project.run(0), "taxonomy", &[MISSED]), "hit_rate"), (0, 5));
}

#[test]
fn a_scenario_is_not_run_both_from_a_suite_and_as_generated() {
    let spec = |seed: u32| json!({"models": [scripted("careful")], "suites": [{"path": "s.jsonl"}], "taxonomy": {"count": 2, "seed": seed}});
    let project = Project::with_sweep(spec(1));
    generate(&project, "s.jsonl", json!({"failure_target": MISSED}), 3);
    project.refuses("check sweep.yaml", &["would be generated too"]);
    project.sweep(spec(2));
    project.exits(0, "check sweep.yaml");
}

#[test]
#[cfg(target_os = "linux")]
fn a_million_scenarios_stream_in_constant_memory() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_aftermath"))
        .args(["generate", MISSED, "--count", "1000000"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut written = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut peak_kib_after = |more: usize| {
        written.nth(more).unwrap().unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    // Keeping even the id of each would take over a megabyte.
    let (early, late) = (peak_kib_after(1000), peak_kib_after(20_000));
    assert!(late < early + 256, "{early} KiB, then {late}");
    drop(written);
    assert!(child.wait().unwrap().success());
}
