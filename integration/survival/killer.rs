//! A group that kills every worker: the test ends whichever process sends one case's prompt.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::Ordeal;
use crate::support::model::competent;
use crate::support::{Process, wait_for};

const DEATHS: usize = 3;

/// With the number of times that the prompt was sent. It is answered only after the third.
fn with_killer() -> (Ordeal, Arc<AtomicUsize>) {
    let sent = Arc::new(AtomicUsize::new(0));
    let count = sent.clone();
    let ordeal = Ordeal::with_model(move |call| {
        let is_deadly =
            call.mentions("Norvale Air") && count.fetch_add(1, Ordering::Relaxed) < DEATHS;
        competent(call).after(if is_deadly { 3_600_000 } else { 30 })
    });
    ordeal.allow(usize::MAX);
    (ordeal, sent)
}

fn die(ordeal: &mut Ordeal, process: Process, sent: &AtomicUsize, death: usize) {
    wait_for("the deadly call", || (sent.load(Ordering::Relaxed) == death).then_some(()));
    // A new lease reaches the journal beside the group's first call, not before it.
    std::thread::sleep(Duration::from_millis(200));
    ordeal.kill(process);
}

#[track_caller]
fn assert_only_the_killer_errored(ordeal: &Ordeal, log: &str, sent: &AtomicUsize) {
    assert!(log.contains("three workers ended"), "{log}");
    let mut trials = ordeal.farm.project.trials();
    trials.retain(|trial| trial["errored"] == true);
    let errored: Vec<&Value> = trials.iter().map(|trial| &trial["case"]).collect();
    assert_eq!(errored, [&json!("web/baggage-allowance")]);
    assert_eq!(sent.load(Ordering::Relaxed), DEATHS);
}

#[test]
fn run_sets_it_aside_though_everything_dies_together() {
    let (mut ordeal, sent) = with_killer();
    for death in 1..=DEATHS {
        let running = ordeal.run("--workers 3");
        die(&mut ordeal, running, &sent, death);
    }
    let log = ordeal.spend_budget(ordeal.run("--workers 3"));
    assert_only_the_killer_errored(&ordeal, &log, &sent);
    ordeal.run("").exits(0);
    ordeal.check();
}

#[test]
fn a_coordinator_sets_it_aside_though_each_worker_loses_its_disk() {
    let (mut ordeal, sent) = with_killer();
    // A suspect runs last, which a budget would never let it reach.
    ordeal.lift_budget();
    let coordinator = ordeal.farm.coordinator("--lease 3s");
    for death in 1..=DEATHS {
        let worker = ordeal.farm.worker(&format!("disk-{death}"));
        die(&mut ordeal, worker, &sent, death);
        ordeal.lose_unacknowledged();
    }
    let survivor = ordeal.farm.worker("last");
    let log = coordinator.exits(3).stderr;
    survivor.stop();
    assert_only_the_killer_errored(&ordeal, &log, &sent);
    ordeal.run("").exits(0);
    ordeal.check();
}
