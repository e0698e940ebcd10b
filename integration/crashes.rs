//! Whatever stops `aftermath run`, a rerun gives the rates of an undisturbed run and pays again only for calls in flight.

use serde_json::{Value, json};

use crate::support::model::MockModel;
use crate::support::{Project, failures, rates};

pub const CONCURRENCY: usize = 3;

/// 50 groups of both tracks.
pub fn sweep(model: &MockModel) -> Value {
    json!({
        "models": [model.entry(json!({"limits": {"concurrency": CONCURRENCY}}))],
        "recovery": {"workflows": ["payments/refund"], "seeds": 6, "boundaries": ["before-mutation", "during-mutation", "lost-ack"],
            "methods": ["none", "retry", "idempotency-key", "idempotency-everywhere", "verify"]},
        "reporting": failures("web/*", &["baseline"]),
    })
}

/// The scores of [`sweep`] when nothing goes wrong, and the calls that it takes.
pub fn undisturbed() -> (Value, usize) {
    let model = MockModel::competent(0);
    (Project::with_sweep(sweep(&model)).run(0), model.calls().len())
}

#[track_caller]
pub fn assert_undisturbed(project: &Project, model: &MockModel, most_repeats: usize) {
    let (expected, calls) = undisturbed();
    assert_eq!(rates(&project.replay("")), rates(&expected));
    assert!(
        (calls..=calls + most_repeats).contains(&model.calls().len()),
        "{} calls for {calls}",
        model.calls().len()
    );
    project.exits(0, "verify run");
}

#[test]
fn kill_9_at_seeded_moments() {
    const KILLS: usize = 5;
    for seed in 0..3 {
        eprintln!("seed {seed}");
        let mut rng = fastrand::Rng::with_seed(seed);
        let model = MockModel::competent(10);
        let project = Project::with_sweep(sweep(&model));
        for _ in 0..KILLS {
            let before = model.calls().len();
            let running =
                project.start(&format!("run sweep.yaml --out run --workers {}", rng.usize(1..4)));
            model.wait_for_calls(before + rng.usize(1..40));
            std::thread::sleep(std::time::Duration::from_millis(rng.u64(..15)));
            drop(running);
        }
        project.run(0);
        assert_undisturbed(&project, &model, KILLS * CONCURRENCY);
        assert!(
            project
                .files("run/journal")
                .iter()
                .all(|file| file.to_string_lossy().contains(".damaged"))
        );
    }
}

#[test]
fn ctrl_c_loses_no_call_and_says_how_to_resume() {
    let model = MockModel::competent(20);
    let project = Project::with_sweep(sweep(&model));
    let running = project.start("run sweep.yaml --out run");
    model.wait_for_calls(50);
    running.signal("INT");
    running.exits(3).says(&["interrupted", "to resume", "run sweep.yaml --out run"]);
    let partial = project.replay("--by all");
    assert_eq!(
        (&partial["complete"], &partial["recovery"][0]["errored"]),
        (&json!(false), &json!(0))
    );
    project.exits(0, "run sweep.yaml --out run").says(&["Resuming"]);
    assert_undisturbed(&project, &model, 0);
}

#[test]
fn a_journal_that_will_not_open_is_set_aside() {
    let model = MockModel::competent(10);
    let project = Project::with_sweep(sweep(&model));
    let running = project.start("run sweep.yaml --out run");
    model.wait_for_calls(20);
    drop(running);
    let lost = model.calls().len();
    for file in project.files("run/journal").iter().filter(|file| file.ends_with("conf")) {
        std::fs::write(file, "this is no sled configuration").unwrap();
    }
    project.exits(0, "run sweep.yaml --out run").says(&["warning:", "set aside"]);
    assert_undisturbed(&project, &model, lost);
}

#[test]
fn a_second_run_on_one_directory_is_turned_away() {
    let model = MockModel::competent(20);
    let project = Project::with_sweep(sweep(&model));
    let first = project.start("run sweep.yaml --out run");
    model.wait_for_calls(1);
    first.signal("STOP");
    project.exits(2, "run sweep.yaml --out run").says(&["another `aftermath run`"]);
    first.signal("CONT");
    first.exits(0);
    assert_undisturbed(&project, &model, 0);
}
