//! Forked and independent pairs, and what a changed Sweep runs.

use serde_json::json;

use crate::support::model::{MockModel, Reply, competent};
use crate::support::{Project, REFUND, count, rates, recovery_count, refund_sweep, row, scripted};

#[test]
fn a_forked_trial_buys_only_what_differs_and_an_independent_one_everything() {
    for (pairing, method, calls) in [
        ("forked", "idempotency-key", 3),
        ("forked", "none", 3 + 3),
        ("independent", "none", 3 + 4),
    ] {
        let model = MockModel::competent(0);
        let mut spec = refund_sweep(model.entry(json!({})), &[method], 1);
        spec["recovery"]["pairing"] = json!(pairing);
        let scores = Project::with_sweep(spec).run(0);
        assert_eq!(model.calls().len(), calls, "{method}");
        assert_eq!(scores["recovery"][0]["pairing"], json!(pairing), "{method}");
        assert_eq!(scores["usage"][0]["calls"], calls);
    }
}

#[test]
fn a_fault_that_never_fires_is_untriggered_and_no_recovery() {
    let model = MockModel::new(|_| Reply::text("Which order do you mean?"));
    let scores = Project::refund(model.entry(json!({})), &["retry"], 3).run(0);
    let row = &scores["recovery"][0];
    assert_eq!(row["pairs"], 3);
    assert_eq!(row["untriggered"], 3);
    assert_eq!(count(row, "control"), (0, 3));
    assert!(row["mer"]["rate"].is_null() && row["crsr"]["rate"].is_null());
}

#[test]
fn the_number_of_workers_does_not_change_the_rates() {
    let project = Project::with_sweep(
        json!({"models": [scripted("naive")], "recovery": {"workflows": ["crm/*"], "methods": ["none", "saga"], "seeds": 4}, "reporting": {"scenarios": ["web/b*"]}}),
    );
    let [one, five] = [1, 5].map(|workers| {
        project.json(&format!("run sweep.yaml --out r{workers} --workers {workers}"))
    });
    assert_eq!(rates(&one), rates(&five));
}

#[test]
fn a_changed_sweep_runs_only_what_is_new() {
    let model = MockModel::competent(0);
    let mut spec = refund_sweep(model.entry(json!({})), &["none"], 2);
    let project = Project::with_sweep(spec.clone());
    let first = project.run(0);
    assert_eq!(model.calls().len(), 12);

    spec["models"][0]["limits"] = json!({"concurrency": 1});
    project.sweep(spec.clone());
    assert_eq!(project.run(0), first, "a limit is no part of a trial");
    assert_eq!(model.all_calls().len(), 13, "a limit is no part of a trial");

    spec["recovery"]["seeds"] = json!(3);
    project.sweep(spec.clone());
    project.run(0);
    assert_eq!(model.calls().len(), 18);

    spec["recovery"]["boundaries"] = json!(["lost-ack", "before-mutation"]);
    project.sweep(spec);
    let scores = project.run(0);
    assert_eq!(model.calls().len(), 18 + 3 * 3, "the archived controls are used again");
    assert_eq!(recovery_count(&scores, &["lost-ack"], "der"), (3, 3));
    assert_eq!(recovery_count(&scores, &["before-mutation"], "crsr"), (3, 3));
    assert_eq!((project.trials().len(), &scores["usage"][0]["calls"]), (9, &json!(27)));
}

#[test]
fn results_of_other_parameters_or_setups_are_never_pooled() {
    let model = MockModel::new(|call| {
        if call.body["temperature"] == 1 { Reply::text("No.") } else { competent(call) }
    });
    let sweep = |temperature| {
        let entry = model.entry(json!({"params": {"temperature": temperature}}));
        let mut spec = refund_sweep(entry, &["retry"], 2);
        spec["suites"] = json!([{"path": "cases"}]);
        spec
    };
    let project = Project::with_sweep(sweep(1));
    project.write("cases/refund.yaml", REFUND);
    project.run(0);
    project.sweep(sweep(0));
    let scores = project.run(0);
    assert_eq!(recovery_count(&scores, &["mock"], "control"), (2, 2));
    assert!(scores["recovery"][0]["by"]["model"].as_str().unwrap().starts_with("mock@"));
    assert_eq!(count(&scores["recovery"][0], "control"), (0, 2));

    project.write("cases/refund.yaml", REFUND.replace("in full", "completely"));
    let scores = project.run(0);
    assert_eq!(row(&scores, "recovery", &["mock"])["pairs"], 2);
    assert_eq!(scores["superseded"], 4);
}
