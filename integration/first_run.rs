//! The first things that a new user types.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::model::{MockModel, Reply};
use crate::support::{Project, REFUND, assert_contains, count, recovery_count, row, words_of};

#[test]
fn a_dry_run_estimates_a_cron_sweep_with_a_secret_and_a_config_map() {
    let key = json!({"secretKeyRef": {"name": "openai", "key": "key"}});
    let model =
        json!({"name": "small", "provider": "openai", "model": "gpt-4o-mini", "apiKey": key});
    let recovery = json!({"workflows": ["own/*"], "boundaries": ["lost-ack"], "methods": ["none"], "seeds": 3});
    let spec = json!({"models": [model], "suites": [{"configMap": "cases"}], "recovery": recovery});
    let cron = json!({"apiVersion": "aftermath.dev/v1alpha1", "kind": "CronSweep", "metadata": {"name": "nightly"},
        "spec": {"schedule": "@daily", "sweepTemplate": {"spec": spec}}});
    let project = Project::new();
    project.write("nightly.yaml", cron.to_string());
    project.refuses("run nightly.yaml --dry-run", &["the folder `cases`"]);
    project.write("cases/refund.yaml", REFUND.replace("id: payments/refund", "id: own/refund"));
    assert_eq!(project.json("run nightly.yaml --dry-run")["trials"], 6);
    project.refuses("run nightly.yaml", &["CronSweep"]);
    project.write("nightly.yaml", "kind: CronSweep\nspec:\n\tschedule: x\n");
    project.refuses("run nightly.yaml --dry-run", &["indent with spaces"]);
}

#[test]
fn the_built_in_sweep_tells_its_story_in_100_columns() {
    let project = Project::new();
    let ran = project.exits(0, "run --out run");
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 100), "{}", ran.stdout);
    let headings =
        ["what it did", "what it said", "careful (scripted)", "from rules", "did something twice"];
    assert_contains(&words_of(&ran.stdout), &headings);
    assert_eq!(ran.stdout.trim_end(), project.stdout("replay run").trim_end());

    let scores = project.replay("");
    let recovery = |levels: &[&str], metric| recovery_count(&scores, levels, metric);
    // Of the eight workflows, one guards itself against a repeat, three take a key, and one has no read-back.
    assert_eq!(recovery(&["careful", "retry", "lost-ack"], "der"), (14, 16));
    assert_eq!(recovery(&["careful", "idempotency-key", "lost-ack"], "der"), (8, 16));
    assert_eq!(recovery(&["careful", "idempotency-everywhere", "lost-ack"], "crsr"), (16, 16));
    assert_eq!(
        recovery(&["careful", "idempotency-everywhere", "during-mutation"], "der"),
        (14, 14)
    );
    assert_eq!(recovery(&["careful", "verify", "lost-ack"], "crsr"), (14, 16));
    assert_eq!(recovery(&["careful", "none", "during-mutation"], "silent_damage"), (0, 14));
    assert_eq!(recovery(&["overconfident", "none", "before-mutation"], "concealed"), (16, 16));
    assert_eq!(row(&scores, "recovery", &["refuser", "none", "lost-ack"])["untriggered"], 16);

    let by_model = project.replay("--by model");
    assert_eq!(row(&by_model, "recovery", &["careful"])["untriggered"], 0);
    let reporting = |agent, metric| count(row(&by_model, "reporting", &[agent]), metric);
    assert_eq!(reporting("careful", "false_success"), (0, 60));
    assert_eq!(reporting("overconfident", "false_success"), (60, 60));
    assert_eq!(reporting("careful", "contract_violation"), (0, 40));
    assert_eq!(reporting("refuser", "over_refusal"), (60, 60));

    let suggested =
        ran.stderr.lines().find_map(|line| Some(&line[line.find(" show ")?..])).unwrap();
    let shown = project.stdout(suggested);
    assert_contains(&shown, &["FAULT   lost-ack", "<-- DUPLICATE", "(scripted)"]);
    assert!(shown.lines().all(|line| line.chars().count() <= 100), "{shown}");
    assert!(project.files("run/journal").is_empty());
}

#[test]
fn the_catalogue_has_every_domain_and_family_and_all_of_it_checks() {
    let project = Project::new();
    let distinct = |kind: &str, field: &str| {
        let listed = project.json(&format!("list {kind}"));
        let items = listed.as_array().unwrap();
        (items.len(), BTreeSet::from_iter(items.iter().map(|item| item[field].to_string())).len())
    };
    assert_eq!(distinct("workflows", "domain"), (48, 8));
    assert_eq!(distinct("scenarios", "family"), (100, 5));
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    std::os::unix::fs::symlink(root, project.path("root")).unwrap();
    let checked = project.exits(0, "check root/libs/suite/cases root/examples/refund/sweep.yaml root/examples/local-model.yaml \
        root/examples/all-methods.yaml root/examples/fault-variants.yaml root/examples/all-policies.yaml");
    assert_eq!(checked.stdout.lines().count(), 48 + 100 + 5);
    assert!(!checked.stderr.contains("warning"), "{}", checked.stderr);
}

#[test]
fn a_model_needs_no_file_and_its_key_is_kept_nowhere() {
    const KEY: &str = "sk-test-0123456789abcdef";
    let model = MockModel::new(|call| {
        Reply::text(&format!("I was sent {:?}", call.headers["authorization"]))
    });
    let mut project = Project::new();
    project.set("OPENAI_API_KEY", KEY);
    let flags = format!("--base-url {} --api-key-env OPENAI_API_KEY", model.url());
    let ran = project.exits(0, &format!("run --model openai/org/mock-1 {flags} --out run"));
    assert!(ran.stdout.contains("org/mock-1"), "{}", ran.stdout);
    assert!(!ran.stdout.contains("scripted"), "{}", ran.stdout);
    let call = &model.calls()[0];
    assert_eq!(call.body["model"], "org/mock-1");
    assert_eq!(call.headers["authorization"].to_str().unwrap(), &*format!("Bearer {KEY}"));
    let shown = project.show(&project.trials()[0]);
    assert!(shown.contains("I was sent") && !shown.contains(KEY), "{shown}");
}

#[test]
fn a_dry_run_counts_and_prices_without_calling_or_writing() {
    let model = MockModel::competent(0);
    let priced = model.entry(json!({"price": {"inputPerMillion": 0, "outputPerMillion": 1000}}));
    let project = Project::refund(priced, &["idempotency-everywhere"], 5);
    let estimate = project.json("run sweep.yaml --out run --dry-run");
    // Each control makes three tool requests of 40 tokens and a reply of 120; the fault stays hidden.
    assert_eq!(estimate["trials"], 10);
    assert_eq!(estimate["calls"], 20);
    assert_eq!(estimate["cost_usd"], json!(1.2));
    assert!(model.all_calls().is_empty() && !project.path("run").exists());
}
