//! The cost that a provider reports, and calls that are abandoned.

use serde_json::{Value, json};

use crate::support::model::{MockModel, competent};
use crate::support::{Farm, Project, refund_sweep};

/// One call at a time, at a price far below the cent that the server bills.
fn sweep(model: &MockModel, price: f64, budget: f64) -> Value {
    let price = json!({"inputPerMillion": price, "outputPerMillion": price});
    let entry = model.entry(json!({"price": price, "limits": {"concurrency": 1}}));
    let mut spec = refund_sweep(entry, &["none"], 10);
    spec["budget"] = json!({"usd": budget});
    spec
}

fn billing(delay_millis: u64) -> MockModel {
    MockModel::raw(move |call| {
        let reply = competent(call).with(|body| body["usage"]["cost"] = json!(0.01));
        reply.after(if call.is_probe() { 0 } else { delay_millis })
    })
}

#[test]
fn the_reported_cost_is_what_is_charged_whatever_the_price_says() {
    for price in [1.0, 0.0] {
        let model = billing(0);
        let project = Project::with_sweep(sweep(&model, price, 0.2));
        let scores = project.run_saying(3, &["; $0.20 spent", "raise `budget.usd`"]);
        assert_eq!(model.all_calls().len(), 20);
        let spend = json!({"cost_usd": 0.2, "estimated": false, "calls_of_unknown_cost": 0});
        assert_eq!(scores["spend"], spend);
        let usage = &scores["usage"][0];
        assert_eq!(usage["cost_usd"].as_f64(), usage["calls"].as_f64().map(|calls| calls / 100.0));
    }
}

#[test]
fn calls_that_ctrl_c_and_kill_abandon_spend_the_budget() {
    let model = billing(3_600_000);
    let project = Project::with_sweep(sweep(&model, 1.0, 1.0));
    let run = project.start("run sweep.yaml --out run");
    model.wait_for_calls(1);
    run.signal("INT");
    run.exits(3).says(&["an estimated $0.0200 spent"]);

    let run = project.start("run sweep.yaml --out run");
    model.wait_for_calls(2);
    run.kill();

    // Whether the second start checked the model again is up to its workers' timing.
    let calls = model.all_calls().len();
    project.sweep(sweep(&model, 1.0, calls as f64 / 100.0));

    let scores = project.run_saying(3, &["the budget is spent"]);
    assert_eq!(model.all_calls().len(), calls);
    let spend =
        json!({"cost_usd": calls as f64 / 100.0, "estimated": true, "calls_of_unknown_cost": 2});
    assert_eq!(scores["spend"], spend);
}

#[test]
fn so_does_the_call_of_a_worker_that_never_returns() {
    let model = billing(3_600_000);
    let farm = Farm::new(sweep(&model, 1.0, 0.02));
    let coordinator = farm.coordinator("--lease 3s");
    let worker = farm.worker("a");
    model.wait_for_calls(1);
    // Time for its report to arrive.
    std::thread::sleep(std::time::Duration::from_millis(500));
    worker.kill();
    coordinator.exits(3).says(&["the budget is spent", "an estimated $0.0200 spent"]);
}
