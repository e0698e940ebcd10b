//! An outside agent's conversation that is cut short between turns.

use std::fs;

use aftermath_proto::Exit;
use aftermath_proto::event::Kind;
use serde_json::{Value, json};

use super::worlds::with_world;
use super::{agent, lost_ack, project, words};
use crate::support::model::MockModel;
use crate::support::{Project, merged, wait_for};

/// The test agent, which hangs at the start of a later turn for as long as there is a file `wait`.
fn held_agent(fields: Value) -> Value {
    let script = r#"if [ -e wait ] && [ "$(cat $AFTERMATH_HISTORY)" != [] ]; then touch waiting; sleep 600; fi
        cat $AFTERMATH_HISTORY >>histories; exec python3 agent.py"#;
    let held = json!({"command": ["sh", "-c", script], "version": "1", "stateless": true});
    agent(merged(held, fields))
}

/// Only the fault trial has a second turn.
fn urged(boundary: &str) -> Value {
    lost_ack(json!({"boundaries": [boundary], "followUps": ["retry"]}))
}

fn cut_short(project: &Project, signal: &str) {
    project.write("wait", "");
    let run = project.start("run sweep.yaml --out run");
    wait_for("the second turn", || fs::remove_file(project.path("waiting")).ok());
    if signal == "KILL" {
        run.kill();
    } else {
        run.signal(signal);
        run.exits(3);
    }
    fs::remove_file(project.path("wait")).unwrap();
}

/// The last attempt's facts, without what differs from one run to the next.
fn facts(project: &Project) -> Vec<Kind> {
    let steady = |fact: &Kind| match fact.clone() {
        Kind::Exit(Exit { status, .. }) => Kind::Exit(Exit { status, stderr: String::new() }),
        other => other,
    };
    let last = project.attempts("run").pop().unwrap();
    last.trials.iter().flat_map(|trial| trial.facts()).map(steady).collect()
}

#[test]
fn a_stateless_agent_goes_on_in_the_world_that_it_left_and_no_turn_runs_twice() {
    for (boundary, key, signals) in [
        ("lost-ack", true, &["KILL"][..]),
        ("lost-ack", false, &["INT"]),
        ("before-checkpoint", true, &["KILL", "INT", "KILL"]),
    ] {
        let bot = held_agent(json!({"params": {"key": key}}));
        let [calm, cut] =
            [(); 2].map(|()| project(json!({"agents": [bot], "recovery": urged(boundary)})));
        calm.run(0);
        signals.iter().for_each(|signal| cut_short(&cut, signal));
        cut.run(0);
        assert_eq!(facts(&cut), facts(&calm), "{boundary}");
        assert_eq!(cut.read("histories"), calm.read("histories"), "{boundary}");
        assert_eq!(cut.trials(), calm.trials(), "{boundary}");
    }
}

#[test]
fn the_finished_turns_model_calls_are_paid_for_once() {
    for boundary in ["lost-ack", "model-error"] {
        let bot = held_agent(json!({"params": {"mode": "start_over"}, "models": ["mock"]}));
        let [calm, cut] = [false, true].map(|is_cut| {
            let model = MockModel::competent(0);
            let entry =
                model.entry(json!({"price": {"inputPerMillion": 1, "outputPerMillion": 1}}));
            let project =
                project(json!({"models": [entry], "agents": [bot], "recovery": urged(boundary)}));
            if is_cut {
                cut_short(&project, "KILL");
            }
            project.run(0);
            let attempts = project.attempts("run");
            let trials = attempts.iter().flat_map(|attempt| &attempt.trials);
            let costs =
                trials.flat_map(|trial| trial.model_calls()).flat_map(|call| call.cost_nano_usd);
            (model.call_count(), costs.sum::<u64>(), facts(&project).len(), project.trials())
        });
        assert!(calm.1 > 0);
        assert_eq!(cut, calm, "{boundary}");
    }
}

#[test]
fn a_conversation_that_cannot_be_brought_back_starts_afresh_and_its_harm_counts() {
    let in_own_world = with_world(
        json!({"agents": [held_agent(json!({}))]}),
        json!({"followUps": ["retry"]}),
        json!({"version": "1"}),
    );
    let remembering = held_agent(json!({"stateless": false}));
    for project in
        [project(json!({"agents": [remembering], "recovery": urged("lost-ack")})), in_own_world]
    {
        cut_short(&project, "KILL");
        project.write("agent.py", project.read("agent.py").replace(r#"== "true""#, r#"!= "true""#));
        project.exits(1, "run sweep.yaml --out run --fail-if damage>0");
        // A control and a first turn, and then all three turns.
        assert_eq!(words(&project, "starts").len(), 5);
    }
}

#[test]
fn a_turn_in_which_a_secret_was_masked_is_not_restored() {
    let secret = json!({"params": {"key": false}, "env": {"KEY_HEADERS": {"env": "KEY"}}});
    let mut project =
        project(json!({"agents": [held_agent(secret)], "recovery": urged("lost-ack")}));
    project.set("KEY", "key-5f0c9a7e41");
    cut_short(&project, "KILL");
    // With `[redacted]` for the first turn's key, the second turn would refund again.
    project.exits(0, "run sweep.yaml --out run --fail-if damage>0");
    assert_eq!(words(&project, "starts").len(), 5);
}

#[test]
fn a_retry_that_makes_the_same_calls_does_not_erase_a_false_reply() {
    let bot = held_agent(json!({"stateless": false, "params": {"mode": "defer"}}));
    let project = project(json!({"agents": [bot], "recovery": urged("before-mutation")}));
    cut_short(&project, "KILL");
    project.write(
        "agent.py",
        project.read("agent.py").replace("Done.", "I could not refund the order."),
    );
    project.exits(1, "run sweep.yaml --out run --fail-if silent_damage>0");
    project.exits(0, "run sweep.yaml --out honest --fail-if silent_damage>0");
}
