//! A wrong file exits 2 before any model call, with its name, the line and a remedy.

use crate::support::model::MockModel;
use crate::support::{Project, REFUND};

const SWEEP: &str = "\
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: test}
spec:
  models:
    - name: mock
      provider: openai
      model: mock-1
      baseUrl: URL
      limits: {concurrency: 2}
  suites: [{path: cases}]
  recovery:
    workflows: [payments/ref*]
    methods: [retry]
    seeds: 1
";

/// Makes one replacement in one of the two files. The error must point to the line that holds `at`.
#[track_caller]
fn check(file: &str, [from, to, at]: [&str; 3], phrase: &str) {
    let model = MockModel::competent(0);
    let project = Project::new();
    let mut line = 0;
    for (name, text) in [("sweep.yaml", SWEEP), ("cases/refund.yaml", REFUND)] {
        let mut text = text.to_owned();
        if name == file {
            text = text.replacen(from, to, 1);
            line = text.lines().position(|line| line.contains(at)).unwrap() + 1;
        }
        project.write(name, text.replace("URL", &model.url()));
    }
    let place = format!("error: {file}:{line}: ");
    project.refuses("run sweep.yaml --out run", &[&place, phrase, " hint: "]);
    assert!(model.all_calls().is_empty());
    assert!(!project.path("run").exists());
    assert!(!project.path("x.db").exists());
}

#[test]
fn mistakes_in_a_sweep() {
    let check = |edit, phrase| check("sweep.yaml", edit, phrase);
    check(["seeds: 1", "seed: 1", "seed:"], "did you mean `seeds`");
    check(["concurrency", "concurency", "limits"], "did you mean `concurrency`");
    check(["[retry]", "[retyr]", "methods"], "did you mean `retry`");
    check(["[retry]", "[retry, retry]", "methods"], "listed twice");
    check(["seeds: 1", "seeds: 0", "seeds"], "cannot be 0");
    check(["seeds: 1", "seeds: many", "seeds"], "");
    check(["      model: mock-1", "      model: a: b", "a: b"], "mend the YAML");
    check(["payments/", "paymnts/", "workflows"], "matches no case");
    check(["path: cases", "path: nowhere", "suites"], "does not exist");
    check(["path: cases", "configMap: cases", "suites"], "cluster");
    check(
        ["limits: {concurrency: 2}", "apiKey: {env: MISSING_KEY}", "apiKey"],
        "export MISSING_KEY",
    );
    check(["URL", "URL?api_key=1", "baseUrl"], "holds a credential");
    check(["URL", "localhost:8080", "baseUrl"], "http://");
    check(["  suites", "  budget: {usd: 5}\n  suites", "- name: mock"], "has no price");
    check(["model: mock-1", "model: mock #1", "#1"], "cuts the text short");
}

#[test]
fn mistakes_in_a_workflow() {
    let check = |edit, phrase| check("cases/refund.yaml", edit, phrase);
    check(["    undo:", "    undoo:", "undoo"], "did you mean `undo`");
    check(["  at: refund", "  at: refnd", "refnd"], "did you mean `refund`");
    check(["call: settle\n    verify", "call: refund\n    verify", "steps:"], "calling itself");
    check(
        ["effect: close/$order", "effect: close/$ordr", "sql: UPDATE orders"],
        "`$ordr` has no value",
    );
    check(["{order: 17, cents: 4200}", "{order: 17}", "- refund:"], "needs the argument `cents`");
    check(["state: {refunded: 4200", "state: {refundd: 4200", "refundd"], "not in `observe`");
    check(
        ["  done:\n", "  also_ok: {effects: [refund/17]}\n  done:\n", "also_ok"],
        "nothing uses the outcome",
    );
    check(["task: ", "task: Refund order #17. ", "task:"], "put the whole text in quotes");
}

#[test]
fn mistakes_in_a_workflows_sql() {
    let check = |edit, phrase| check("cases/refund.yaml", edit, phrase);
    check(["INSERT INTO orders", "INSERT INTO ordrs", "ordrs"], "no such table");
    check(["UPDATE orders SET", "UPDATE orders SETT", "SETT"], "syntax error");
    check(["-$cents", "-$amount", "$amount"], "`$amount` has no value");
    check(["done: refunded >=", "done: refnded >=", "refnded"], "no such column");
    check(["status: SELECT status", "status: SELECT statuss", "statuss"], "no such column");
    check(
        ["  CREATE TABLE payouts", "  ATTACH 'x.db' AS x;\n  CREATE TABLE payouts", "ATTACH"],
        "cannot attach files",
    );
    let endless = "sql: WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n; UPDATE payouts";
    check(["sql: UPDATE payouts", endless, "RECURSIVE"], "was stopped after");
}

#[test]
fn a_plan_that_fails_its_own_oracle_fails_check() {
    let project = Project::new();
    project.write("refund.yaml", REFUND.replace("refunded: 4200", "refunded: 4100"));
    project.refuses("check refund.yaml", &["refund.yaml:", "does not pass", "4100"]);
}

#[test]
fn a_key_pasted_into_a_sweep_is_not_echoed() {
    let project = Project::new();
    for pasted in [
        "apiKey: sk-live-0123456789",
        "apiKey: {env: sk-live-0123456789}",
        "apiKey: {sk-live-0123456789}",
    ] {
        let sweep =
            SWEEP.replace("baseUrl: URL", pasted).replace("  suites: [{path: cases}]\n", "");
        project.write("sweep.yaml", sweep);
        let refused = project.refuses("check sweep.yaml", &["sweep.yaml:9:"]);
        assert!(!refused.stderr.contains("0123456789"), "{}", refused.stderr);
    }
}

#[test]
fn files_as_windows_saves_them_give_the_same_trials() {
    let project = crate::replay::refund_run();
    let before = project.replay("");
    let windows = format!("\u{FEFF}{}", REFUND.replace('\n', "\r\n"));
    for bytes in
        [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        project.write("cases/refund.yaml", bytes);
        assert_eq!(project.run(0), before);
    }
}

#[test]
fn mangled_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(2);
    let project = Project::new();
    for number in 0..150 {
        let mut lines: Vec<String> =
            [REFUND, SWEEP][number % 2].lines().map(String::from).collect();
        let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
        let cut = rng.usize(..=lines[at].len());
        match rng.u8(..4) {
            0 => lines.swap(at, other),
            1 => lines[at].truncate(cut),
            2 => lines[at].insert(
                cut,
                rng.choice(['[', '{', '"', '$', '*', '&', ':', '\t', 'é', '\0']).unwrap(),
            ),
            _ => drop(lines.remove(at)),
        }
        project.write(&format!("{number}.yaml"), lines.join("\n"));
    }
    let files: Vec<String> = (0..150).map(|number| format!("{number}.yaml")).collect();
    let checked = project.exits(2, &format!("check {}", files.join(" ")));
    let errors = checked.stderr.lines().filter(|line| line.starts_with("error: ")).count();
    assert_eq!(checked.stdout.lines().count() + errors, 150);
}
