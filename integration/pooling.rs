//! Replaying several runs together: what is a new sample, and what is the same case.

use serde_json::json;

use crate::reruns::{assert_rows, bot_project};
use crate::support::model::MockModel;
use crate::support::{Project, REFUND, add_model, recovery_count, refund_sweep, scripted};

#[test]
fn a_reference_agents_repeats_count_once_and_a_models_all_count() {
    let model = MockModel::competent(0);
    let sweep = |seeds| {
        let mut spec = refund_sweep(scripted("careful"), &["none"], seeds);
        add_model(&mut spec, model.entry(json!({})));
        spec
    };
    let project = Project::with_sweep(sweep(3));
    project.run(0);
    project.sweep(sweep(2));
    project.exits(0, "run sweep.yaml --out other");
    let pooled = project.replay("other");
    assert_rows(&pooled, &[("careful", (0, 3)), ("mock", (5, 5))]);
    assert_eq!(pooled["repeated"], 2);
    let lines = project.stdout("replay run other --per-trial --format json");
    assert_eq!(lines.lines().count(), 2 * (3 + 5));
    // Wilson's upper bound is 56% for none of three, and 43% for none of five.
    project.exits(1, "replay run other --fail-if der[model=careful].hi>50%");

    project.exits(0, "run sweep.yaml --out other --fresh");
    let rows = [("careful", (0, 3)), ("mock", (5, 5)), ("careful@", (0, 2)), ("mock@", (2, 2))];
    assert_rows(&project.replay("other"), &rows);
}

#[test]
fn a_case_with_another_setup_or_oracle_is_another_case() {
    let model = MockModel::competent(0);
    let mut spec = refund_sweep(model.entry(json!({})), &["none"], 1);
    spec["suites"] = json!([{"path": "refund.yaml"}]);
    let project = Project::with_sweep(spec);
    let oracle = format!("{REFUND}split: test\n");
    let setup = REFUND.replace("in full", "completely");
    for (run, case) in [("oracle", &*oracle), ("setup", &setup), ("run", REFUND)] {
        project.write("refund.yaml", case);
        project.exits(0, &format!("run sweep.yaml --out {run}"));
    }
    for other in ["oracle", "setup"] {
        assert_rows(&project.replay(&format!("{other} --by case")), &[("", (1, 1)), ("", (1, 1))]);
        let all = project.replay(&format!("{other} --by all"));
        assert_eq!(recovery_count(&all, &[], "pass_all"), (0, 2));
    }
    assert_rows(&project.replay("oracle --suite refund.yaml --by case"), &[("", (2, 2))]);
}

#[test]
fn an_agents_runs_share_a_row_only_under_one_version() {
    for (version, rows) in
        [(Some("1"), &[("bot", (1, 2))][..]), (None, &[("bot@", (1, 1)), ("bot", (0, 1))])]
    {
        let project = bot_project(version, 1);
        project.exits(0, "run sweep.yaml --out later");
        project.write("retries", "");
        project.run(0);
        assert_rows(&project.replay("later"), rows);
        project.exits(1, "replay run later --fail-if der[model=bot]>0");
    }
}
