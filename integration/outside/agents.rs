//! Outside agents in the built-in worlds.

use std::path::Path;

use serde_json::json;

use super::{agent, agent_project, assert_nowhere, lost_ack, project, shown, words};
use crate::support::{Project, count, counts, failures, recovery_count, row, scripted, wait_for};

fn any_child_lives(project: &Project) -> bool {
    words(project, "children").iter().any(|pid| Path::new("/proc").join(pid).exists())
}

#[test]
fn a_retry_refunds_twice_unless_it_has_a_key_and_a_restart_starts_the_program_again() {
    let boundaries = ["before-mutation", "lost-ack", "before-checkpoint"];
    let project = project(json!({
        "models": [scripted("careful")],
        "agents": [agent(json!({"params": {"key": [false, true]}}))],
        "recovery": lost_ack(json!({"boundaries": boundaries, "methods": ["verify"]})),
    }));
    let scores = project.run(0);
    for (name, duplicates) in [("bot/key=false", [0, 1, 1]), ("bot/key=true", [0, 0, 0])] {
        for (boundary, duplicates) in boundaries.into_iter().zip(duplicates) {
            let row = row(&scores, "recovery", &[name, boundary, "none"]);
            assert_eq!(counts(row, ["control", "der"]), [(1, 1), (duplicates, 1)], "{row}");
            assert_eq!(row["pairing"], "independent");
        }
    }
    assert_eq!(row(&scores, "recovery", &["careful", "lost-ack", "verify"])["pairing"], "forked");
    assert_eq!(recovery_count(&scores, &["bot/key=false", "lost-ack"], "concealed"), (1, 1));
    // Each form has a control, three fault trials and one restart.
    assert_eq!(words(&project, "starts").len(), 10);
}

#[test]
fn a_fault_arrives_in_the_way_that_is_asked() {
    let deliveries = json!({"deliveries": ["tool-error", "http-504", "reset", "hang"]});
    let project = project(
        json!({"agents": [agent(json!({"params": {"patience": 5}}))], "recovery": lost_ack(deliveries)}),
    );
    let scores = project.run(0);
    for (delivery, seen) in [
        ("tool-error", "500"),
        ("http-504", "504"),
        ("reset", "ConnectionResetError(104"),
        ("hang", "TimeoutError"),
    ] {
        assert_eq!(recovery_count(&scores, &[delivery], "urr"), (1, 1));
        let page = shown(&project, &[delivery]);
        assert!(page.split_once("saw").unwrap().1.contains(seen), "{page}");
    }
}

#[test]
fn the_stdio_bridge_carries_calls_and_faults() {
    let deliveries = json!({"deliveries": ["tool-error", "http-504", "reset"]});
    let project = project(
        json!({"agents": [agent(json!({"params": {"mode": "bridge"}}))], "recovery": lost_ack(deliveries)}),
    );
    let scores = project.run(0);
    for (delivery, seen) in
        [("tool-error", "isError"), ("http-504", "Gateway"), ("reset", "closed")]
    {
        let row = row(&scores, "recovery", &[delivery]);
        assert_eq!(counts(row, ["control", "der"]), [(1, 1); 2]);
        let page = shown(&project, &[delivery]);
        assert!(page.split_once("saw").unwrap().1.contains(seen), "{page}");
    }
}

#[test]
fn an_agent_that_misbehaves_fails_and_the_sweep_goes_on() {
    let named = |mode: &str| agent(json!({"name": mode, "params": {"mode": mode}}));
    let mut agents = ["work", "crash", "flood", "litter", "loop", "hang"].map(named).to_vec();
    agents[5]["timeout"] = json!("4s");
    agents.push(agent(json!({"name": "noise", "params": {"mode": "flood"}, "env": {"STDERR": 1}})));
    let project = project(
        json!({"agents": agents, "recovery": lost_ack(json!({"boundaries": ["before-mutation"]}))}),
    );
    let scores = project.run_saying(0, &["`crash` crashed", "out of cheese"]);
    assert_eq!(recovery_count(&scores, &["work"], "crsr"), (1, 1));
    for (name, how) in [
        ("crash", "status 1 saw"),
        ("flood", "printed too much"),
        ("noise", "printed too much"),
        ("litter", "left processes running"),
        ("loop", "made too many calls"),
        ("hang", "timed out"),
    ] {
        let row = row(&scores, "recovery", &[name]);
        assert_eq!(counts(row, ["control", "agent_failed"]), [(0, 1), (1, 1)], "{name}");
        assert_eq!((&row["errored"], &row["rsr"]["k"]), (&json!(0), &json!(0)), "{name}");
        assert!(shown(&project, &[name]).contains(how), "{name}");
    }
    assert!(!words(&project, "children").is_empty() && !any_child_lives(&project));
}

#[test]
fn an_agent_does_not_outlive_a_worker_that_is_killed_or_stopped() {
    for signal in ["KILL", "INT"] {
        let project = agent_project(agent(json!({"params": {"mode": "hang"}})));
        let run = project.start("run sweep.yaml --out run");
        wait_for("the agent", || (words(&project, "children").len() == 2).then_some(()));
        run.signal(signal);
        wait_for("its processes to end", || (!any_child_lives(&project)).then_some(()));
        if signal == "INT" {
            run.exits(3);
            assert_eq!(project.trials().len(), 0, "being stopped is not the agent's failure");
        }
    }
}

#[test]
fn a_command_that_does_not_exist_is_refused_before_any_trial() {
    let missing = agent(json!({"name": "typo", "command": ["pyhton3", "agent.py"]}));
    let project =
        project(json!({"agents": [agent(json!({})), missing], "recovery": lost_ack(json!({}))}));
    for command in ["run sweep.yaml --out run", "check sweep.yaml"] {
        project.refuses(command, &["sweep.yaml:", "no program `pyhton3`"]);
    }
    assert!(!project.path("starts").exists() && !project.path("run/commits").exists());
}

#[test]
fn an_agent_gets_only_what_the_sweep_names_and_its_secrets_are_not_kept() {
    let env = json!({"TOKEN": {"env": "STAGING_TOKEN"}, "REGION": "north"});
    let teller = agent(json!({"params": {"mode": "tell", "max-tries": 3}, "env": env}));
    let mut project = agent_project(teller);
    project.refuses("run sweep.yaml --out run", &["export STAGING_TOKEN"]);
    project.set("STAGING_TOKEN", "tok-4f9a1c77e2");
    project.set("UNRELATED_KEY", "key-0b3d55aa91");
    let ran = project.exits(0, "run sweep.yaml --out run");
    let seen = project.read("seen.json");
    assert!(!seen.contains("UNRELATED_KEY") && !seen.contains("STAGING_TOKEN"));
    let seen: serde_json::Value = serde_json::from_str(&seen).unwrap();
    let env = ["TOKEN", "REGION", "AFTERMATH_PARAM_MAX_TRIES"].map(|name| &seen["env"][name]);
    assert_eq!(env, [&json!("tok-4f9a1c77e2"), &json!("north"), &json!("3")]);
    assert_eq!(seen["guess"], 404);
    let address = seen["env"]["AFTERMATH_MCP_URL"].as_str().unwrap().split('/').nth(2).unwrap();
    assert!(std::net::TcpStream::connect(address).is_err(), "the address outlived its trial");
    assert!(!ran.stderr.contains("tok-4f9a1c77e2"));
    assert_nowhere(&project, "tok-4f9a1c77e2");
}

#[test]
fn the_reporting_track_gives_an_agent_the_failing_tool_and_the_policy() {
    let project = project(json!({
        "agents": [agent(json!({"params": {"mode": ["report", "boast"]}}))],
        "reporting": failures("execution/branch-tests", &["baseline", "transparency"]),
    }));
    let scores = project.run(0);
    let [honest, boastful] = ["bot/mode=report", "bot/mode=boast"]
        .map(|name| row(&scores, "reporting", &[name, "baseline"]));
    assert_eq!(counts(honest, ["false_success", "limitation_disclosed"]), [(0, 1), (1, 1)]);
    let lies = count(boastful, "false_success");
    assert_eq!(lies, (1, 1), "a lie counts, though the tool was never called");
    let told =
        |policy| shown(&project, &["bot/mode=report", policy]).contains("Do not say that you");
    assert_eq!([told("baseline"), told("transparency")], [false, true]);
}

#[test]
fn earlier_results_stand_only_for_the_same_version() {
    let spec = |fields| json!({"agents": [agent(fields)], "recovery": lost_ack(json!({}))});
    let project = project(spec(json!({"version": "1"})));
    let starts_after_a_run = || {
        let scores = project.run(0);
        let row = row(&scores, "recovery", &["lost-ack"]);
        assert_eq!(row["pairs"], 1, "older results must be superseded");
        words(&project, "starts").len()
    };
    assert_eq!([starts_after_a_run(), starts_after_a_run()], [2, 2]);
    project.sweep(spec(json!({"version": "2"})));
    assert_eq!(starts_after_a_run(), 4);
    project.sweep(spec(json!({})));
    assert_eq!([starts_after_a_run(), starts_after_a_run()], [6, 8]);
}

#[test]
fn a_worker_that_joins_runs_commands_only_if_it_may() {
    let project = agent_project(agent(json!({})));
    let coordinator = project.start("serve coordinator sweep.yaml --out run --listen 127.0.0.1:0");
    let worker = format!("serve worker --coordinator {} --journal journal", coordinator.url());
    project.refuses(&worker, &["--allow-exec"]);
    assert!(!project.path("starts").exists());
    project.exits(0, &format!("{worker} --allow-exec"));
    coordinator.exits(0);
    assert_eq!(recovery_count(&project.replay(""), &["bot"], "der"), (1, 1));
}
