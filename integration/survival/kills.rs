//! Processes that are killed, interrupted or stopped.

use std::time::Duration;

use fastrand::Rng;

use super::Ordeal;
use super::ordeal::CONCURRENCY;

/// What a worker that has lost its lease may still pay for before it learns so.
pub const CALLS_UNAWARE: u64 = 5 * CONCURRENCY;

/// Calls `inject` at seeded numbers of model calls in the first two thirds of the sweep, and a few milliseconds more.
fn at_moments(
    ordeal: &mut Ordeal,
    (count, seed): (usize, u64),
    mut inject: impl FnMut(&mut Ordeal, &mut Rng),
) {
    println!("seed {seed}");
    let mut rng = Rng::with_seed(seed);
    let last = ordeal.needed_calls() * 2 / 3;
    let mut moments: Vec<usize> = (0..count).map(|_| rng.usize(1..last)).collect();
    moments.sort_unstable();
    for calls in moments {
        ordeal.reach(calls);
        std::thread::sleep(Duration::from_millis(rng.u64(..30)));
        inject(ordeal, &mut rng);
    }
}

/// Each victim is started again at once, so a kill may find another process, or its own, still recovering.
fn kill_services(mut ordeal: Ordeal, kills: usize, seed: u64) {
    const JOURNALS: [&str; 2] = ["a", "b"];
    let start = |ordeal: &Ordeal, index: usize| match JOURNALS.get(index) {
        Some(journal) => ordeal.farm.worker(journal),
        None => ordeal.farm.start_coordinator("--lease 1m"),
    };
    let mut processes: Vec<_> = (0..3).map(|index| start(&ordeal, index)).collect();
    let mut deaths = [0; 3];
    at_moments(&mut ordeal, (kills, seed), |ordeal, rng| {
        let index = rng.usize(..3);
        let victim = processes.remove(index);
        // A coordinator's death excuses nothing.
        if index < JOURNALS.len() {
            ordeal.kill(victim)
        } else {
            victim.kill()
        }
        processes.insert(index, start(ordeal, index));
        deaths[index] += 1;
    });
    println!("kills of each worker and of the coordinator: {deaths:?}");
    assert!(!deaths.contains(&0));
    let coordinator = processes.pop().unwrap();
    ordeal.finish_served(coordinator, JOURNALS.into_iter().zip(processes).collect());
}

#[test]
fn workers_and_the_coordinator_are_killed_12_times() {
    kill_services(Ordeal::new(), 12, 1);
}

#[test]
#[ignore = "takes minutes"]
fn workers_and_the_coordinator_are_killed_200_times() {
    let seed = std::env::var("AFTERMATH_SEED").map_or(1, |seed| seed.parse().unwrap());
    kill_services(Ordeal::with_seeds(80), 200, seed);
}

#[test]
fn run_is_killed_whatever_its_number_of_workers() {
    for seed in 0..2 {
        let mut ordeal = Ordeal::new();
        let mut running = Some(ordeal.run(""));
        at_moments(&mut ordeal, (6, seed), |ordeal, rng| {
            ordeal.kill(running.take().unwrap());
            running = Some(ordeal.run(&format!("--workers {}", rng.usize(1..4))));
        });
        ordeal.kill(running.unwrap());
        ordeal.finish_run();
    }
}

#[test]
fn ctrl_c_loses_no_call_blames_no_group_and_says_how_to_resume() {
    let mut ordeal = Ordeal::new();
    ordeal.allow(usize::MAX);
    for calls in [30, 0, 0, 0].map(|more| more + 1) {
        let running = ordeal.run("");
        ordeal.reach(ordeal.model.call_count() + calls);
        running.signal("INT");
        running.exits(3).says(&["interrupted", "to resume", "run sweep.yaml --out run"]);
    }
    let partial = ordeal.farm.project.replay("--by all");
    assert_eq!(partial["complete"], false);
    assert_eq!(partial["recovery"][0]["errored"], 0);
    assert!(ordeal.finish_run().contains("Resuming"));
}

#[test]
fn a_second_run_on_one_directory_is_turned_away() {
    let mut ordeal = Ordeal::new();
    let first = ordeal.run("");
    ordeal.reach(1);
    ordeal.run("").exits(2).says(&["another `aftermath run`"]);
    ordeal.spend_budget(first);
    ordeal.run("").exits(0);
    ordeal.check();
}

#[test]
fn a_worker_is_stopped_past_its_lease_and_continued() {
    let mut ordeal = Ordeal::new();
    let coordinator = ordeal.farm.coordinator("--lease 3s --metrics-listen 127.0.0.1:0");
    let stopped = ordeal.farm.worker("a");
    ordeal.reach(20);
    stopped.signal("STOP");
    ordeal.lose_unacknowledged();
    ordeal.evidence.lost_unacknowledged += CALLS_UNAWARE;
    ordeal.evidence.lost_in_flight += CONCURRENCY;
    coordinator.logged("warning: worker ");
    let other = ordeal.farm.worker("b");
    ordeal.reach(70);
    stopped.signal("CONT");
    super::network::wait_for_workers(&coordinator.logged("Metrics at "), 2);
    ordeal.finish_served(coordinator, vec![("a", stopped), ("b", other)]);
}

#[test]
fn on_sigterm_a_worker_uploads_and_gives_back_its_lease() {
    let mut ordeal = Ordeal::new();
    let coordinator = ordeal.farm.coordinator("--lease 1h");
    let first = ordeal.farm.worker("a");
    ordeal.reach(60);
    first.signal("TERM");
    ordeal.allow(usize::MAX);
    first.exits(3);
    assert!(ordeal.farm.project.replay("")["done"].as_u64() > Some(0));
    ordeal.lose_unacknowledged();
    let second = ordeal.farm.worker("b");
    ordeal.finish_served(coordinator, vec![("b", second)]);
}
