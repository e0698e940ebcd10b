//! A hand-written or re-saved file means what the clean one does, or is refused with its cause.

use serde_json::Value;

use crate::support::{Project, json_lines};

const SWEEP: &str = "\
apiVersion: aftermath.dev/v1alpha1
kind: Sweep
metadata: {name: test}
spec:
  models: [{name: stand-in, provider: reference, model: careful}]
  agents:
    - name: bot
      command: sh bot.sh
      models: [stand-in]
      concurrency: 2
      env: {MODE: fast}
  recovery: {workflows: [payments/refund], seeds: 1}
";

#[test]
fn what_an_agent_would_get_changed_or_unexpanded_is_refused() {
    let project = Project::new();
    for (from, to, line, phrase) in [
        ("sh bot.sh", "sh bot.sh 2>&1", 8, "no shell runs"),
        ("sh bot.sh", "sh bot.sh >log", 8, "no shell runs"),
        ("sh bot.sh", "sh bot.sh --key $API_KEY", 8, "no shell runs"),
        ("sh bot.sh", "sh ~/bot.sh", 8, "no shell runs"),
        ("sh bot.sh", "KEY=sk-0123 sh bot.sh", 8, "under `env`"),
        ("fast", "\"${MODE}\"", 11, "`{env: NAME}`"),
        ("fast", "$HOME/bot", 11, "`{env: NAME}`"),
        ("fast", "3.10", 11, "put it in quotes"),
        ("[stand-in]", "stand-in", 9, "in `models`: this must be a list"),
        ("{MODE: fast}", "[MODE=fast]", 11, "in `env`: this must be names with values"),
        ("concurrency: 2", "concurrency: two", 10, "in `concurrency`: "),
    ] {
        project.write("sweep.yaml", SWEEP.replace(from, to));
        let refused = project.exits(2, "check sweep.yaml");
        assert!(!refused.says(&[&format!("sweep.yaml:{line}: "), phrase]).stderr.contains("sk-0"));
    }
    for (from, to) in [
        ("sh bot.sh", "sh -c '$HOME/bot 2>&1'"),
        ("sh bot.sh", "sh bot.sh --limit=$5"),
        ("fast", "\"3.10\""),
        ("fast", "$5 at most"),
        ("fast", "8080"),
    ] {
        project.write("sweep.yaml", SWEEP.replace(from, to));
        project.exits(0, "check sweep.yaml");
    }
}

fn generated(project: &Project) -> Vec<Value> {
    json_lines(&project.stdout("generate DEADLOCK --count 2"))
}

#[test]
fn generated_scenarios_are_read_under_any_name_and_layout() {
    let project = Project::new();
    let [a, b]: [Value; 2] = generated(&project).try_into().unwrap();
    let ids = [&a, &b].map(|scenario| scenario["scenario_meta"]["scenario_id"].as_str().unwrap());
    for (folder, (name, text)) in [
        ("redirected.json", format!("{a}\n{b}\n")),
        ("lines.ndjson", format!("{a}\r\n\r\n{b}")),
        ("joined.jsonl", format!("\u{feff}{a}\n\u{feff}{b}\n")),
        ("pretty.jsonl", format!("{a:#}\n{b:#}\n")),
        ("array.json", format!("[\n{a:#},\n{b:#}\n]")),
    ]
    .into_iter()
    .enumerate()
    {
        project.write(&format!("{folder}/{name}"), text);
        let checked = project.stdout(&format!("check {folder} {folder}/{name}"));
        assert_eq!(ids.map(|id| checked.matches(id).count()), [2, 2], "{name}");
    }
}

#[test]
fn a_mistake_in_a_series_of_scenarios_is_found_by_line_and_field() {
    let project = Project::new();
    let [a, mut b]: [Value; 2] = generated(&project).try_into().unwrap();
    b["initial_state"]["risk_score"] = "80%".into();
    let pretty = format!("{a:#}\n{b:#}\n");
    let line = pretty.lines().position(|line| line.contains("80%")).unwrap() + 1;
    for (text, phrase) in [
        (format!("{a}\n\n{b}\n"), "s.jsonl:3: in `risk_score`: ".into()),
        (pretty, format!("s.jsonl:{line}: in `risk_score`: ")),
        (format!("{a}\n{:.90}", a.to_string()), "s.jsonl:2: not valid JSON".into()),
    ] {
        project.write("s.jsonl", text);
        project.refuses("check s.jsonl", &[&phrase]);
    }
}

#[test]
fn a_pasted_no_break_space_is_named_and_a_closing_separator_is_passed_over() {
    let project = Project::new();
    for (from, to, line) in [
        ("kind: Sweep", "kind:\u{a0}Sweep", 2),
        ("concurrency: 2", "concurrency:\u{a0}2", 10),
        ("  recovery", "\u{a0}\u{a0}recovery", 12),
    ] {
        project.write("sweep.yaml", SWEEP.replace(from, to));
        let place = format!("sweep.yaml:{line}: ");
        project.refuses("check sweep.yaml", &[&place, "no-break space"]);
    }
    project.write("sweep.yaml", format!("---\n{SWEEP}---\n"));
    project.exits(0, "check sweep.yaml");
}

#[test]
fn a_comma_that_tears_a_value_is_refused_and_an_editors_lock_is_not() {
    let project = Project::new();
    let scenario = include_str!("../../libs/suite/cases/scenarios/stale/warehouse-stock.yaml");
    project.write("cases/stock.yaml", scenario);
    std::os::unix::fs::symlink("me@host.1", project.path("cases/.#stock.yaml")).unwrap();
    project.exits(0, "check cases");
    let torn = scenario.replacen("metadata: {", "metadata: {price: $1,200, ", 1);
    project.write("cases/stock.yaml", torn);
    project.refuses("check cases", &["`200` is read as a field", "comma"]);
}

#[test]
fn a_request_may_name_its_schema_for_an_editor() {
    let project = Project::new();
    let request = r#"{"$schema": "generate-request.schema.json", "failure_target": "DEADLOCK"}"#;
    project.write("request.json", request);
    let scenarios = json_lines(&project.stdout("generate request.json --count 2"));
    assert_eq!(scenarios, generated(&project));
}
