//! An outside trial that errors is not the agent's failure, and what it did is kept.

use std::fs;
use std::time::Duration;

use aftermath_proto::Trial;
use aftermath_proto::event::Kind;
use serde_json::{Value, json};

use super::worlds::with_world;
use super::{agent, agent_project, assert_nowhere};
use crate::support::{Process, Project, recovery_count, scripted, wait_for};

pub(super) fn effects(trial: &Trial) -> Vec<String> {
    let effect = |fact: &Kind| match fact {
        Kind::Mutation(mutation) if !mutation.effect.is_empty() => Some(mutation.effect.clone()),
        _ => None,
    };
    trial.facts().filter_map(effect).collect()
}

pub(super) fn observed(trial: &Trial, name: &str) -> Option<Value> {
    trial.facts().find_map(|fact| match fact {
        Kind::Observation(seen) if seen.name == name => seen.value_json.parse().ok(),
        _ => None,
    })
}

fn refunds(trial: &Trial) -> usize {
    effects(trial).iter().filter(|effect| *effect == "refund/17").count()
}

/// A run whose agent has refunded twice in the fault trial, and has not yet replied.
fn paused() -> (Project, Process) {
    let bot = agent(json!({"params": {"mode": "pause"}, "version": "1"}));
    let project = agent_project(bot);
    project.write("pause", "");
    let run = project.start("run sweep.yaml --out run --format json");
    wait_for("the second refund", || project.path("paused").exists().then_some(()));
    (project, run)
}

#[test]
fn what_an_interrupted_attempt_did_is_archived_once_and_the_run_resumes() {
    for signal in ["INT", "KILL"] {
        let (project, run) = paused();
        if signal == "INT" {
            run.signal(signal);
            run.exits(3);
            assert_eq!(project.attempts("run").len(), 1);
        } else {
            run.kill();
        }
        fs::remove_file(project.path("pause")).unwrap();
        assert_eq!(recovery_count(&project.run(0), &["bot"], "agent_failed"), (0, 1));
        let [cut, whole] = &project.attempts("run")[..] else {
            panic!("{signal}: not two attempts")
        };
        let errors = Vec::from_iter(cut.trials.iter().map(|trial| trial.error().is_some()));
        assert_eq!((errors, refunds(&cut.trials[1])), (vec![false, true], 2), "{signal}");
        assert_eq!(cut.params_json, whole.params_json);
    }
}

#[test]
fn a_trial_during_which_the_run_is_suspended_errors() {
    let (project, run) = paused();
    run.signal("STOP");
    std::thread::sleep(Duration::from_millis(1500));
    fs::remove_file(project.path("pause")).unwrap();
    run.signal("CONT");
    let scores = run.exits(3).says(&["1 of 1 errored: Aftermath was suspended"]).json();
    assert_eq!(recovery_count(&scores, &["bot"], "agent_failed").0, 0);
    let trial = &project.attempts("run")[0].trials[1];
    assert_eq!(observed(trial, "refunded").and_then(|value| value.as_f64()), Some(8400.0));
}

#[test]
fn an_agent_that_the_machine_cannot_start_has_not_failed() {
    for (script, cause) in [
        ("#!/no/such/interpreter\n", "No such file"),
        ("#!/bin/sh\necho 'bot: Cannot allocate memory' >&2; exit 1\n", "Cannot allocate"),
    ] {
        let bot = agent(json!({"command": ["./bot"]}));
        let project = agent_project(bot);
        project.write("script", script);
        project.shell("cp script bot; chmod +x bot");
        let scores = project.run_saying(3, &["could not run the agent", cause]);
        assert_eq!(recovery_count(&scores, &["bot"], "agent_failed"), (0, 0));
    }
}

#[test]
fn if_one_read_back_of_a_world_fails_the_other_is_kept() {
    let (once, total) =
        ("[ $(grep -c refund ledger) -le 1 ]", r#"echo "{\"n\": $(grep -c refund ledger)}""#);
    for (listing, state, kept) in [
        ("cat ledger".into(), format!("{once} && {total}"), (2, None)),
        (format!("{once} && cat ledger"), total.into(), (1, Some(json!(2)))),
        // A listing that shrinks.
        (format!("{once} && cat ledger || echo twice"), total.into(), (2, Some(json!(2)))),
    ] {
        let world = json!({"setup": ["sh", "-c", ": >ledger"], "effects": ["sh", "-c", listing], "state": ["sh", "-c", state]});
        let project = with_world(json!({"models": [scripted("naive")]}), json!({}), world);
        project.exits(3, "run sweep.yaml --out run").says(&["1 of 1 errored: the world's"]);
        let trial = &project.attempts("run")[0].trials[1];
        let changes = effects(trial).into_iter().filter(|effect| effect != "close/17").count();
        assert_eq!((changes, observed(trial, "n")), kept, "{listing}");
    }
}

#[test]
fn the_effect_of_a_call_in_which_the_server_died_is_kept() {
    let project = with_world(json!({"models": [scripted("naive")]}), json!({}), json!({}));
    project.write("die", "");
    project.run(3);
    assert_eq!(refunds(&project.attempts("run")[0].trials[0]), 1);
}

#[test]
fn the_password_inside_a_secret_address_is_masked() {
    let command = ["sh", "-c", "echo 'bad password hunter2/Secret' >&2; exit 1"];
    let bot = agent(json!({"command": command, "env": {"DSN": {"env": "DSN"}}}));
    let mut project = agent_project(bot);
    project.set("DSN", "postgres://app:hunter2%2FSecret@db/shop");
    project.exits(0, "run sweep.yaml --out run").says(&["bad password [redacted]"]);
    assert_nowhere(&project, "hunter2");
}
