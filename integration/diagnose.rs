//! `import trace`, `import trajectory`, `diagnose` without a model, and the scores of diagnoses.

use serde_json::{Value, json};

use crate::support::collector::{Collector, attribute};
use crate::support::{Project, assert_contains, count, refund_sweep, row, scripted};

const TRACE: &str = include_str!("../examples/failed-refund.trace.json");

/// `rules` blames step 1 and `Coder`. The steps after it only make it longer.
fn longrca(id: &str, steps: usize, label: (usize, &str)) -> Value {
    let mut history = vec![
        json!({"role": "user", "name": "human", "content": "Add the two columns."}),
        json!({"role": "assistant", "name": "Coder", "content": "Let me assume the data."}),
    ];
    history.resize(steps, json!({"role": "assistant", "name": "Judge", "content": "Fine."}));
    json!({"question_ID": id, "history": history, "mistake_step": label.0, "mistake_agent": label.1, "mistake_reason": "SECRET"})
}

fn labelled() -> Project {
    let project = Project::new();
    let mut blameless = longrca("b__2", 4, (2, "Judge"));
    blameless["history"][1]["content"] = json!("Fine.");
    let records = [
        longrca("a__1", 8, (1, "CODER (-> Judge)")),
        longrca("a__2", 60, (7, "Coder (thought)")),
        longrca("b__1", 8, (6, "Judge")),
        blameless,
        longrca("b__3", 8, (6, "Judge")),
    ];
    for (number, record) in records.iter().enumerate() {
        project.write(&format!("in/{number}.json"), record.to_string());
    }
    project.exits(0, "import trajectory in --out run");
    project
}

#[test]
fn a_trace_is_diagnosed_directly_with_evidence_that_can_be_checked() {
    let project = Project::new();
    project.write("trace.json", TRACE);
    let printed = project.stdout("diagnose trace.json --format json");
    let found = &serde_json::from_str::<Value>(&printed).unwrap()["diagnoses"][0];
    assert_eq!((&found["root_step"], &found["responsible_role"]), (&json!(4), &json!("planner")));
    let first = &found["candidates"][0];
    assert!(TRACE.contains(first["span_id"].as_str().unwrap()), "{first}");
    assert!(first["quotation"].as_str().unwrap().contains("ORD-7431"), "{first}");
    assert_eq!(found["candidates"][1]["handoff"]["step"], 4);

    // With the order in the task, it is no longer from nowhere.
    let told = project.stdout("diagnose trace.json --goal ORD-7431 --format longrca");
    assert!(told.contains(r#""predicted_role":"cashier","predicted_step":5"#), "{told}");
}

#[test]
fn a_kept_run_is_marked_verified_and_exported() {
    let (project, collector) = (Project::new(), Collector::start());
    project.write("trace.json", TRACE);
    project.exits(0, "diagnose trace.json --out run");
    let files = project.files("run");
    project.exits(0, "diagnose trace.json --out run");
    assert_eq!(project.files("run"), files);

    let [trial] = &project.trials()[..] else { panic!("there is one trace") };
    assert_eq!(trial["source_id"], "5b8efff798038103d269b633813fc60c");
    assert_eq!([&trial["model_calls"], &trial["tool_calls"], &trial["root_step"]], [4, 3, 4]);
    let shown = project.show(trial);
    let marked = shown.lines().find(|line| line.contains("<-- ROOT CAUSE")).unwrap();
    assert!(marked.contains("4 planner to cashier"), "{shown}");
    project.exits(0, "verify run");
    project.exits(0, &format!("export run --otlp {}", collector.server.url));
    let spans = collector.spans();
    let results =
        spans.iter().filter(|span| attribute(span, "gen_ai.operation.name") == "execute_tool");
    assert_eq!(results.count(), 3);
}

#[test]
fn a_trace_without_messages_imports_and_is_refused_with_advice() {
    let project = Project::new();
    let bare = TRACE.replace(".messages", ".hidden").replace("tool.call.", "tool.hidden.");
    project.write("trace.json", bare);
    project.exits(0, "import trace trace.json --out run");
    for target in ["run", "trace.json"] {
        let said = project.exits(2, &format!("diagnose {target}")).stderr;
        assert_contains(&said, &["no message content", "CAPTURE_MESSAGE_CONTENT"]);
    }
}

#[test]
fn diagnoses_are_scored_against_labels_that_no_step_holds() {
    let project = labelled();
    let submission = project.stdout("diagnose run --format longrca");
    assert!(
        submission.contains(r#"{"question_ID":"b__2","predicted_role":"","predicted_step":-1}"#)
    );
    let scores = project.replay("");
    let all = &scores["diagnosis"][0];
    let counts = ["role_accuracy", "exact_step", "within_5"].map(|metric| count(all, metric));
    assert_eq!(counts, [(2, 5), (1, 5), (3, 5)]);
    // Source a errs by 0 and 6. Source b errs by 5 twice and abstains once: (2·3 + 3·5) / 5.
    assert_eq!(all["mae"], 4.2);
    assert_eq!(count(&all["stages"][0], "recall"), (1, 5));
    assert_eq!(count(row(&scores, "diagnosis", &["diagnosis", "a"]), "role_accuracy"), (2, 2));
    let rows = scores["diagnosis"].as_array().unwrap();
    for slice in ["length", "distance"] {
        let long = rows.iter().find(|row| row["by"][slice] == "51-100").unwrap();
        assert_eq!(count(long, "within_5"), (0, 1));
    }
    assert_eq!(count(&project.replay("--rules paper")["diagnosis"][0], "role_accuracy"), (1, 5));
    for (format, part) in [("table", "40.0%"), ("markdown", "40.0%"), ("csv", ",4.2,0.4,2,5,")] {
        let printed = project.stdout(&format!("replay run --format {format}"));
        assert!(printed.contains(part), "{printed}");
    }
    assert!(!project.show(&project.trials()[0]).contains("SECRET"));
}

#[test]
fn each_layer_is_scored_alone_and_only_the_paper_counts_a_missing_diagnosis() {
    let project = labelled();
    project.exits(0, "diagnose run");
    project.exits(0, "diagnose run --method rules --trial a__1");
    let exact = |flags: &str| {
        let scores = project.replay(flags);
        let rows = scores["diagnosis"].as_array().unwrap();
        count(
            rows.iter().find(|row| row["by"] == json!({"layer": "diagnosis-rules"})).unwrap(),
            "exact_step",
        )
    };
    assert_eq!([exact(""), exact("--rules paper")], [(1, 1), (1, 5)]);
    assert_eq!(project.trials()[0]["diagnosis_from"], "diagnosis-rules");
    let chosen = project.stdout("replay run --per-trial --format json --labels diagnosis");
    assert!(!chosen.contains("diagnosis-rules"));
    project.refuses("diagnose run --method paired", &["control"]);
}

#[test]
fn a_label_file_speaks_only_of_the_folder_beside_it() {
    let project = Project::new();
    let traj = json!([{"role": "system", "content": "Help."}, {"role": "user", "content": "Hi."}]);
    for folder in ["retail", "airline"] {
        let record = json!({"task_id": 7, "reward": 0, "traj": traj});
        project.write(&format!("in/{folder}/7.json"), record.to_string());
    }
    let failures = json!([{"failure_id": 1, "step_number": 1}, {"failure_id": 2, "step_number": 2, "failed_agent": "User"}]);
    let labels =
        json!([{"trajectory_id": 7, "failures": failures, "root_cause": {"failure_id": 2}}]);
    project.write("in/retail-labels.json", labels.to_string());
    project.exits(0, "import trajectory in --out run");
    let root = |trial: &Value| json!([trial["case"], trial["true_root_step"]]);
    let roots = Vec::from_iter(project.trials().iter().map(root));
    assert_eq!(roots, [json!(["airline/7", null]), json!(["retail/7", 1])]);
    project.exits(0, "import trace in/retail/7.json --out other");
}

#[test]
fn the_next_step_is_a_trial_that_has_a_root_cause() {
    let mut spec = refund_sweep(scripted("naive"), &["none"], 1);
    spec["models"] = json!([scripted("refuser"), scripted("naive")]);
    let project = Project::with_sweep(spec);
    project.run(0);
    let hint = project.exits(0, "diagnose run").stderr;
    let id = hint.split_whitespace().last().unwrap();
    assert_contains(&project.stdout(&format!("show run {id}")), &["Root cause, by `paired`"]);
}
