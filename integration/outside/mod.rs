//! Users' own agents and tool servers. The programs in `fixtures/outside` need only `python3`.

mod agents;
mod errored;
mod examples;
mod hosts;
mod http;
mod late_calls;
mod model_calls;
mod model_error;
mod plain_keys;
mod resuming;
mod services;
mod worlds;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, merged};

/// A project that holds the test agent and the test server.
fn project(spec: Value) -> Project {
    let project = Project::with_sweep(spec);
    project.write("agent.py", include_str!("../fixtures/outside/agent.py"));
    project.write("server.py", include_str!("../fixtures/outside/server.py"));
    project
}

/// The test agent's entry for `agents`, with these fields added.
fn agent(fields: Value) -> Value {
    merged(json!({"name": "bot", "command": ["python3", "agent.py"], "settle": "0s"}), fields)
}

/// The refund workflow under a lost acknowledgement, with these fields added.
fn lost_ack(fields: Value) -> Value {
    merged(json!({"workflows": ["payments/refund"], "boundaries": ["lost-ack"]}), fields)
}

/// The words of a file that the programs write; none if there is no such file.
fn words(project: &Project, name: &str) -> Vec<String> {
    let text = fs::read_to_string(project.path(name)).unwrap_or_default();
    text.split_whitespace().map(String::from).collect()
}

/// The fault trial or prompt that has all these values among its fields, as `show` prints it, on one line.
#[track_caller]
fn shown(project: &Project, values: &[&str]) -> String {
    let has = |trial: &Value, wanted: &str| {
        trial.as_object().unwrap().values().any(|value| value == wanted)
    };
    let is_wanted =
        |trial: &Value| trial["role"] != "control" && values.iter().all(|value| has(trial, value));
    let trial = project.trials().into_iter().find(is_wanted).unwrap();
    let page = project.show(&trial);
    let right_column = page.lines().map(|line| line.rsplit(" | ").next().unwrap());
    Vec::from_iter(right_column.flat_map(str::split_whitespace)).join(" ")
}

#[track_caller]
fn assert_nowhere(project: &Project, secret: &str) {
    assert!(!format!("{:?}", project.attempts("run")).contains(secret));
}

/// A project that runs this one agent on the refund workflow, under a lost acknowledgement.
fn agent_project(agent: Value) -> Project {
    project(json!({"agents": [agent], "recovery": lost_ack(json!({}))}))
}
