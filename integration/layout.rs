//! The two dependencies that must never exist, read from the lock file.

use std::collections::BTreeSet;

const LOCK_FILE: &str = include_str!("../Cargo.lock");

fn all_dependencies(package: &str) -> BTreeSet<&'static str> {
    let entry = LOCK_FILE
        .split("[[package]]\n")
        .find(|entry| entry.starts_with(&format!("name = \"{package}\"\n")))
        .unwrap();
    let direct = entry
        .lines()
        .filter_map(|line| line.strip_prefix(" \"")?.strip_suffix("\","))
        .filter(|name| name.starts_with("aftermath-"));
    direct.flat_map(|name| all_dependencies(name).into_iter().chain([name])).collect()
}

#[test]
fn an_agent_cannot_reach_the_world() {
    let reached = all_dependencies("aftermath-agent");
    assert!(reached.contains("aftermath-proto"), "{reached:?}");
    assert!(!reached.contains("aftermath-world"), "{reached:?}");
}

#[test]
fn replay_cannot_call_a_model_or_run_a_trial() {
    let reached = all_dependencies("aftermath-replay");
    assert!(reached.contains("aftermath-eval"), "{reached:?}");
    let forbidden = ["aftermath-model", "aftermath-agent", "aftermath-world"];
    assert!(forbidden.iter().all(|never| !reached.contains(never)), "{reached:?}");
}
