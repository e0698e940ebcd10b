//! Calls that arrive after an agent's reply.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use serde_json::{Value, json};

use super::worlds::with_world;
use super::{agent, agent_project, lost_ack, project, words};
use crate::support::{Project, recovery_count, wait_for};

fn deferring() -> Value {
    agent(json!({"params": {"mode": "defer"}, "settle": "5s"}))
}

/// Plays a job queue: repeats the refund of the first job, once the agent that left it has ended.
fn retry_late(project: &Project) {
    let job = wait_for("a job", || Some(words(project, "jobs")).filter(|job| job.len() >= 2));
    wait_for("the reply", || (!Path::new("/proc").join(&job[0]).exists()).then_some(()));
    std::thread::sleep(std::time::Duration::from_millis(300));
    let (address, path) = job[1].trim_start_matches("http://").split_once('/').unwrap();
    let body = r#"{"order": 17, "cents": 4200}"#;
    let mut stream = TcpStream::connect(address).unwrap();
    let head = format!("POST /{path}/refund HTTP/1.0\r\nContent-Length: {}", body.len());
    write!(stream, "{head}\r\n\r\n{body}").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("200 OK"), "{answer}");
}

#[test]
fn a_retry_after_the_reply_counts_in_the_effects_and_the_end_state() {
    let project = agent_project(deferring());
    let run = project.start("run sweep.yaml --out run --format json");
    retry_late(&project);
    assert_eq!(recovery_count(&run.exits(0).json(), &["bot"], "der"), (1, 1));
    let refunded = super::errored::observed(&project.attempts("run")[0].trials[1], "refunded");
    assert_eq!(refunded.and_then(|value| value.as_f64()), Some(8400.0));
}

#[test]
fn a_shared_world_settles_before_its_next_trial() {
    let boundaries = json!({"boundaries": ["before-mutation", "lost-ack"]});
    let project = with_world(json!({"agents": [deferring()]}), boundaries, json!({}));
    let run = project.start("run sweep.yaml --out run --format json");
    retry_late(&project);
    assert_eq!(words(&project, "steps"), ["setup", "teardown", "setup"]);
    let scores = run.exits(0).json();
    let effects = |index| super::errored::effects(&project.attempts("run")[0].trials[index]);
    assert_eq!([effects(1), effects(2)], [["close/17", "refund/17"], ["refund/17", "close/17"]]);
    assert_eq!(recovery_count(&scores, &["lost-ack"], "der"), (0, 1));
}

#[test]
fn trials_in_separate_worlds_settle_beside_each_other() {
    let slow = agent(json!({"settle": "1h", "concurrency": 1}));
    let recovery = lost_ack(json!({"boundaries": ["before-mutation", "lost-ack"], "seeds": 4}));
    let project = project(json!({"agents": [slow], "recovery": recovery}));
    let _run = project.start("run sweep.yaml --out run");
    wait_for("every trial to start", || (words(&project, "starts").len() == 12).then_some(()));
}
