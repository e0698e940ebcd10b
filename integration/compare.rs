//! `compare`, between runs and within one.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::gates::junit;
use crate::replay::refund_run;
use crate::support::{
    Project, REFUND, assert_contains, counts, failures, recovery_count, refund_sweep, row,
    scripted, scripted_bot, words_of,
};

/// Runs each spec into a folder of its name.
fn runs<const N: usize>(specs: [(&str, Value); N]) -> Project {
    let project = Project::new();
    for (name, spec) in specs {
        project.sweep(spec);
        project.exits(0, &format!("run sweep.yaml --out {name}"));
    }
    project
}

fn compare(project: &Project, args: &str) -> Value {
    project.json(&format!("compare {args}"))
}

#[test]
fn one_case_fixed_under_a_new_name_is_shown_plainly_and_gated_both_ways() {
    let project = runs([
        ("old", refund_sweep(scripted("naive"), &["none"], 7)),
        ("new", refund_sweep(scripted("careful"), &["none"], 6)),
    ]);
    let found = compare(&project, "old new --metrics der,mer,crsr");
    let row = &found["recovery"][0];
    assert_eq!([&row["paired"], &row["only_baseline"], &row["only_candidate"]], [6, 1, 0]);
    let der = &row["der"];
    assert_eq!(counts(der, ["baseline", "candidate"]), [(6, 6), (0, 6)]);
    let these = &der["these_cases"];
    assert_eq!([&der["difference"], &der["p"]], [-1.0, 1.0]);
    // Corrected for `crsr`, which moved too, and not for `mer`, which did not.
    assert_eq!([&these["p"], &these["p_holm"]], [0.03125, 0.0625]);
    let changed = &row["changed_cases"][0];
    assert_eq!(changed["case"], "payments/refund");
    assert_eq!(changed["worsened"], false);
    let shown =
        project.exits(0, &format!("show old {}", changed["baseline_trial"].as_str().unwrap()));
    assert!(shown.stdout.contains("duplicate"));

    let table = project.exits(3, "compare old new --metrics der --fail-if der>0").stdout;
    let line = table.lines().find(|line| line.starts_with("  der ")).unwrap();
    let cells: Vec<&str> = line.split_whitespace().collect();
    assert_eq!(cells.join(" "), "der 6 100% 0% -100 [-100,-21] 0.031 one case - better");
    assert!(table.contains("1 of the baseline's trials have no partner"), "{table}");
    project.exits(1, "compare new old --fail-if der.lo>0").says(&["from 0 to 6 of 6", "show old "]);
    project.exits(1, "compare new old --fail-if crsr<-5%");

    let failed = |args| {
        let tests = junit(&project.stdout(&format!("compare {args} --format junit")));
        tests.iter().filter(|test| test[2] == "failure").count()
    };
    assert_eq!([failed("old new"), failed("new old")], [0, 4]);
}

#[test]
fn two_levels_of_one_run_differ_as_its_replay_says() {
    let mut spec = refund_sweep(scripted("careful"), &["retry", "idempotency-key"], 2);
    spec["recovery"]["workflows"] = json!(["payments/*"]);
    let project = runs([("run", spec)]);
    let scores = project.replay("");
    let [old, new] = ["retry", "idempotency-key"].map(|it| recovery_count(&scores, &[it], "der"));
    let found = compare(&project, "run --on method");
    let row = row(&found, "recovery", &["careful", "lost-ack"]);
    assert_eq!(counts(&row["der"], ["baseline", "candidate"]), [old, new]);
    assert_eq!((&row["der"]["cases"], &row["pass_all"]["candidate"]["n"]), (&json!(6), &json!(6)));
    // A script repeats itself, so each case that changes does so on both seeds, and counts once.
    let cases = row["changed_cases"].as_array().unwrap().len();
    assert_eq!(old.0 - new.0, 2 * cases as u64);
    assert_eq!(row["der"]["p"], json!(2.0 / f64::from(1 << cases)));

    let csv =
        project.stdout("compare run --on method --between retry idempotency-key --format csv");
    let mut records =
        csv::Reader::from_reader(csv.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
    let der = records.find(|it| it.as_ref().unwrap()["metric"] == "der").unwrap().unwrap();
    assert_eq!(der["difference"], row["der"]["difference"].to_string());
    assert_eq!(der["lo"], row["der"]["ci95"][0].to_string());
}

#[test]
fn a_runs_two_models_are_compared_on_replies_too() {
    let models = [scripted("careful"), scripted("overconfident")];
    let project =
        runs([("run", json!({"models": models, "reporting": failures("web/*", &["baseline"])}))]);
    let found = compare(&project, "run --margin 30%");
    let row = &found["reporting"][0];
    assert_eq!(found["candidate"]["levels"], json!({"model": "overconfident"}));
    assert_eq!(row["false_success"]["these_cases"]["trend"], "worse");
    assert_eq!(row["no_reply"]["equivalent"], true);
    assert_eq!(row["false_success"]["equivalent"], false);
    assert_eq!(compare(&project, "run")["reporting"][0]["no_reply"]["equivalent"], false);
}

#[test]
fn many_conditions_open_with_a_count_and_a_mixed_change_shows_both_ways() {
    let mut spec = refund_sweep(scripted("careful"), &["none", "reconcile"], 10);
    spec["models"] = json!([scripted("careful"), scripted("naive")]);
    spec["recovery"]["workflows"] = json!(["payments/*"]);
    spec["recovery"]["boundaries"] = json!(["lost-ack", "during-mutation"]);
    assert_contains(
        &words_of(&runs([("run", spec)]).stdout("compare run")),
        &[
            "The candidate is shown to be worse in 2 of 4 conditions, and better in 0.",
            "der 0→10/10, mer 10→0/10",
        ],
    );
}

#[test]
fn an_earlier_version_in_the_same_run_can_be_the_baseline_but_cannot_pass_a_gate() {
    let bot = |script| refund_sweep(scripted_bot(script), &["none"], 2);
    let project = runs([("run", bot("careful")), ("run", bot("naive"))]);
    let old = project.replay("")["recovery"][0]["by"]["model"].as_str().unwrap().to_owned();
    project.exits(1, &format!("compare run --between {old} bot --fail-if der>0"));
    project
        .exits(3, &format!("compare run --between bot {old} --fail-if der>0"))
        .says(&["latest sweep"]);
}

#[test]
fn what_cannot_be_compared_is_refused_or_said() {
    let careful = || refund_sweep(scripted("careful"), &["none"], 2);
    let [mut independent, mut elsewhere] = [careful(), careful()];
    independent["recovery"]["pairing"] = json!("independent");
    elsewhere["recovery"]["boundaries"] = json!(["before-mutation"]);
    let idle = refund_sweep(scripted("refuser"), &["none"], 2);
    let project = runs([("a", careful()), ("b", independent), ("c", elsewhere), ("idle", idle)]);
    for (args, complaint) in [
        ("a b", "forking alone"),
        ("a b --on pairing", "forking alone"),
        ("a c", "no trial has a partner"),
        ("a", "takes two levels of `model`"),
        ("a --between careful carful", "did you mean `careful`?"),
        ("a a --margin 5", "between 0 and 1"),
        ("a a --metrics derr", "did you mean `der`?"),
        ("a nowhere", "is not a run"),
    ] {
        project.refuses(&format!("compare {args}"), &[complaint]);
    }
    project.exits(3, "compare a idle --fail-if der>0").says(&["untriggered"]);
    project.exits(3, "compare idle a --fail-if der>0").says(&["in the baseline"]);
}

#[test]
fn a_changed_oracle_is_pointed_out_until_one_suite_scores_both() {
    let project = refund_run();
    project.write("cases/refund.yaml", REFUND.replace("refunded: 4200", "refunded: 4100"));
    project.exits(0, "run sweep.yaml --out again");
    assert_eq!(compare(&project, "run again")["edited_cases"], json!(["payments/refund"]));
    let rescored = compare(&project, "run again --suite cases --by all");
    assert_eq!(rescored["edited_cases"], json!([]));
    assert_eq!(rescored["recovery"][0]["changed_cases"], json!([]));
}
