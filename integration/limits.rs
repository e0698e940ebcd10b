//! Concurrency, rate, `Retry-After` and money hold for the whole farm. Times are only ever checked from below.

use std::time::Duration;

use serde_json::json;

use crate::support::model::{MockModel, Reply, competent};
use crate::support::{Project, add_model, recovery_count, refund_sweep, row, scripted};

#[test]
fn concurrency_holds_across_workers() {
    let model = MockModel::competent(40);
    let project =
        Project::refund(model.entry(json!({"limits": {"concurrency": 3}})), &["none"], 12);
    project.exits(0, "run sweep.yaml --workers 4");
    assert_eq!(model.most_in_flight(), 3);
}

#[test]
fn the_rate_holds_across_workers() {
    let model = MockModel::competent(0);
    let entry = model.entry(json!({"limits": {"requestsPerMinute": 600}}));
    let project = Project::refund(entry, &["idempotency-key"], 8);
    let started = std::time::Instant::now();
    project.exits(0, "run sweep.yaml --workers 3");
    for (earlier, call) in (0..).zip(model.all_calls()) {
        assert!(call.at - started >= earlier * Duration::from_millis(100), "call {earlier}");
    }
}

#[test]
fn one_retry_after_pauses_every_worker() {
    let limited =
        || Reply { retry_after: Some(2), ..Reply::error(429, "rate_limit_error", "slow down") };
    let model =
        MockModel::new(move |call| if call.number == 2 { limited() } else { competent(call) });
    let project = Project::refund(model.entry(json!({"limits": {"concurrency": 1}})), &["none"], 4);
    project.exits(0, "run sweep.yaml --workers 3");
    let calls = model.calls();
    assert!(calls[3].at - calls[2].at >= Duration::from_secs(2));
}

#[test]
fn a_model_that_hangs_blocks_no_other() {
    let (hanging, sound) =
        (MockModel::new(|call| competent(call).after(3_600_000)), MockModel::competent(0));
    let mut spec = refund_sweep(hanging.entry(json!({"name": "hanging"})), &["none"], 30);
    add_model(&mut spec, sound.entry(json!({})));
    let project = Project::with_sweep(spec);
    let _running = project.start("run sweep.yaml");
    sound.wait_for_calls(30 * 6);
    assert!(hanging.calls().len() <= 8);
}

#[test]
fn the_budget_stops_paid_models_is_remembered_and_can_be_raised() {
    let model = MockModel::competent(5);
    // Ten cents a call.
    let entry = model.entry(json!({"price": {"inputPerMillion": 900, "outputPerMillion": 1000}, "limits": {"concurrency": 2}}));
    let mut spec = refund_sweep(entry, &["none"], 20);
    add_model(&mut spec, scripted("careful"));
    spec["budget"] = json!({"usd": 4});
    let project = Project::with_sweep(spec.clone());
    let scores = project.run_saying(3, &["the budget is spent"]);
    let paid = model.all_calls().len();
    assert!((40..=41).contains(&paid), "{paid} calls");
    assert_eq!(row(&scores, "recovery", &["mock"])["errored"], 0);
    assert_eq!(row(&scores, "recovery", &["careful"])["pairs"], 20);

    project.run(3);
    assert_eq!(model.all_calls().len(), paid);

    spec["budget"] = json!({"usd": 100});
    project.sweep(spec);
    let scores = project.run(0);
    assert_eq!((recovery_count(&scores, &["mock"], "der"), model.calls().len()), ((20, 20), 120));
    assert_eq!(scores["usage"][0]["cost_usd"], 12.0);
}
