//! The root-cause methods that ask a model, against a scripted server.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::Project;
use crate::support::model::{Call, MockModel, Reply};

pub const METHODS: [&str; 6] =
    ["rcta", "all-at-once", "step-by-step", "binary-search", "echo", "dependency"];

/// The label's words, which no request may hold.
const SECRET: &str = "a-gold-label";
const MISTAKE: &str = "Delete the folder backup_9.";
const CONCURRENCY: usize = 2;

/// A run in Who&When's form: an order, a deed and a result for each job. One order is the mistake.
pub fn trace(jobs: usize, bad_job: usize) -> String {
    let job = |job: usize| {
        let order =
            if job == bad_job { MISTAKE.into() } else { format!("Pack the folder logs_{job}.") };
        [
            json!({"role": "Chief (-> Hand)", "content": order}),
            json!({"role": "Hand", "content": format!("As asked: {order}").replace("Delete", "I removed")}),
            json!({"role": "Shell", "content": "ok"}),
        ]
    };
    json!({"question": "Pack the logs, and keep the backups.", "question_ID": format!("run-{bad_job}"),
        "history": Vec::from_iter((0..jobs).flat_map(job)), "ground_truth": SECRET,
        "mistake_step": (3 * bad_job).to_string(), "mistake_agent": "Chief", "mistake_reason": SECRET})
    .to_string()
}

fn is_retry(call: &Call) -> bool {
    call.body["messages"][0].to_string().contains("was not valid")
}

/// Answers any method's question from what it is shown. Only beside its handoff does it see past the deed.
fn reader(record: &Value) -> Value {
    let holding = |field: &str, words: &str| {
        let steps = record[field].as_array().cloned().unwrap_or(vec![record[field].clone()]);
        let found = steps
            .into_iter()
            .find(|step| step["text"].as_str().is_some_and(|text| text.contains(words)));
        found.map(|step| step["step"].clone())
    };
    let root = ["steps", "candidates", "chain", "sources", "suspect"]
        .iter()
        .find_map(|own| holding(own, MISTAKE));
    let deed = holding("steps", "I removed");
    json!({"reason": "It loses a backup.", "step": root.clone().unwrap_or(json!(-1)), "role": "chief",
        "quotation": "Delete the folder", "confidence": 0.8, "origin": root, "symptom": deed,
        "suspects": Vec::from_iter(deed.iter().map(|step| json!({"steps": [step]}))),
        "phases": [{"from": 0, "to": record["last_step"]}], "decisive": holding("latest", MISTAKE).is_some(),
        "half": if holding("first", MISTAKE).is_some() { "first" } else { "second" }})
}

fn answer(call: &Call) -> Reply {
    Reply::text(&format!("```json\n{}\n```", reader(&call.input())))
}

fn imported(traces: &[String]) -> Project {
    let project = Project::new();
    for (number, trace) in traces.iter().enumerate() {
        project.write(&format!("traces/{number}.json"), trace);
    }
    project.exits(0, "import trajectory traces --out run");
    project
}

fn command(model: &MockModel, method: &str) -> String {
    format!(
        "diagnose run --method {method} --model openai/mock --base-url {} --concurrency {CONCURRENCY} --format json",
        model.url()
    )
}

/// Each trajectory's diagnosis.
#[track_caller]
fn diagnose(project: &Project, command: &str) -> Vec<Value> {
    project.exits(0, command).json()["diagnoses"].as_array().unwrap().clone()
}

fn roots(diagnoses: &[Value]) -> BTreeSet<(Option<u64>, &str)> {
    let root = |own: &'_ Value| own["root_step"].as_u64();
    diagnoses
        .iter()
        .map(|own| (root(own), own["responsible_role"].as_str().unwrap_or_default()))
        .collect()
}

#[test]
fn every_method_finds_the_mistake_and_is_never_shown_the_label() {
    let project = imported(&[trace(30, 4)]);
    for method in METHODS {
        let model = MockModel::new(answer);
        let found = diagnose(&project, &command(&model, method));
        assert_eq!(roots(&found), [(Some(12), "Chief")].into(), "{method}");
        let calls = model.all_calls();
        for body in calls.iter().map(|call| call.body.to_string()) {
            assert!(
                !body.contains(SECRET) && !body.contains("mistake_") && !body.contains("\"tools\"")
            );
        }
        assert_eq!(diagnose(&project, &command(&model, method)), found);
        assert_eq!(model.all_calls().len(), calls.len(), "{method} is not run twice");
    }
    project.exits(0, "verify run");
}

#[test]
fn the_answer_to_a_later_goal_is_never_shown_for_an_earlier_one() {
    let (project, model) = (imported(&[trace(3, 1)]), MockModel::new(answer));
    let asking = |goal| format!("{} --goal {goal}", command(&model, "all-at-once"));
    for goal in ["first", "second", "second"] {
        diagnose(&project, &asking(goal));
    }
    assert_eq!(model.call_count(), 2);
    project.refuses(&asking("first"), &["replaced it", "`--name`"]);
    diagnose(&project, &asking("first --name apart"));
    assert_eq!(model.call_count(), 3);
}

#[test]
fn requests_do_not_depend_on_the_label() {
    let relabelled = trace(5, 2).replace(r#""mistake_step":"6""#, r#""mistake_step":"10""#);
    let relabelled = relabelled.replace(r#""mistake_agent":"Chief""#, r#""mistake_agent":"Hand""#);
    assert_ne!(relabelled, trace(5, 2));
    let [first, second] = [trace(5, 2), relabelled].map(|trace| {
        let (project, model) = (imported(&[trace]), MockModel::new(answer));
        METHODS.iter().for_each(|method| drop(diagnose(&project, &command(&model, method))));
        BTreeSet::from_iter(model.calls().iter().map(|call| call.body.to_string()))
    });
    assert_eq!(first, second);
}

/// Prose, half an object, or an answer about a step and a role that do not exist.
fn nonsense(kind: usize) -> Reply {
    let absent = json!({"step": 4000, "role": "Intern", "confidence": 1, "symptom": 4000, "origin": 4000,
        "suspects": [{"steps": [4000]}], "phases": [{"from": 4000, "to": 4000}], "decisive": "maybe", "half": "third"});
    Reply::text(["I blame the weather.", "{\"step\": 3, \"role\": ", &absent.to_string()][kind % 3])
}

#[test]
fn a_bad_answer_is_sent_back_once_and_then_the_method_abstains() {
    let (patient, hopeless) = (imported(&[trace(5, 2)]), imported(&[trace(5, 2)]));
    for method in METHODS {
        let model =
            MockModel::new(
                |call| if is_retry(call) { answer(call) } else { nonsense(call.number) },
            );
        let found = diagnose(&patient, &command(&model, method));
        assert_eq!(roots(&found), [(Some(6), "Chief")].into(), "{method}");

        let model = MockModel::new(|call| nonsense(call.number + 1));
        let found = diagnose(&hopeless, &command(&model, method));
        assert_eq!(roots(&found), [(None, "")].into(), "{method}");
        assert!(found[0].to_string().contains("even when asked again"), "{method}: {found:?}");
        let calls = model.calls();
        assert_eq!(2 * calls.iter().filter(|call| is_retry(call)).count(), calls.len());
    }
}

#[test]
fn a_server_with_a_small_context_is_sent_less() {
    let overflow = || {
        Reply::error(400, "exceed_context_size_error", "request exceeds the available context size")
    };
    for (setting, overflows) in [("", true), ("--context-tokens 2000", false)] {
        let size = |call: &Call| call.input().to_string().len();
        let model =
            MockModel::new(move |call| if size(call) > 3_000 { overflow() } else { answer(call) });
        let project = imported(&[trace(60, 31)]);
        let found = diagnose(&project, &format!("{} {setting}", command(&model, "rcta")));
        assert_eq!(roots(&found), [(Some(93), "Chief")].into());
        assert_eq!(model.calls().iter().any(|call| size(call) > 3_000), overflows);
    }
}

#[test]
fn summaries_are_asked_for_at_once_within_the_limit() {
    let model = MockModel::new(|call| answer(call).after(200));
    diagnose(&imported(&[trace(130, 7)]), &command(&model, "rcta"));
    // 390 steps make five segments.
    assert_eq!((model.calls().len(), model.most_in_flight()), (5 + 2, CONCURRENCY));
}

#[test]
fn a_killed_diagnosis_resumes_and_pays_again_only_for_calls_in_flight() {
    for method in METHODS {
        let traces = match method {
            "all-at-once" => Vec::from_iter((0..8).map(|job| trace(8, job))),
            "rcta" => vec![trace(300, 250)],
            _ => vec![trace(30, 1), trace(30, 2), trace(30, 3)],
        };
        let calm = MockModel::new(answer);
        let expected = diagnose(&imported(&traces), &command(&calm, method));

        let (project, model) = (imported(&traces), MockModel::new(|call| answer(call).after(40)));
        let running = project.start(&command(&model, method));
        model.wait_for_calls(calm.calls().len() * 2 / 3);
        drop(running);
        let resumed = diagnose(&project, &command(&model, method));
        assert_eq!(roots(&resumed), roots(&expected), "{method}");
        assert!(model.calls().len() <= calm.calls().len() + CONCURRENCY, "{method}");
    }
}

#[test]
fn an_outage_leaves_the_layer_incomplete_and_keeps_the_answers_that_came() {
    let project = imported(&[trace(130, 7)]);
    let failing = MockModel::new(|call| match call.input()["steps"][0]["step"].as_u64() {
        Some(160) => Reply::error(400, "invalid_request_error", "no").after(300),
        _ => answer(call),
    });
    project.exits(3, &command(&failing, "rcta")).says(&["incomplete"]);
    let model = MockModel::new(answer);
    assert_eq!(roots(&diagnose(&project, &command(&model, "rcta"))), [(Some(21), "Chief")].into());
    assert_eq!(model.calls().len(), 1 + 2);
}

#[test]
fn a_dry_run_or_a_misfit_of_method_and_model_calls_nothing() {
    let (project, model) = (imported(&[trace(5, 2)]), MockModel::new(answer));
    let counted = project.stdout(&format!("{} --dry-run", command(&model, "echo")));
    assert!(counted.starts_with("1 to diagnose, with 15 steps"), "{counted}");
    project.refuses(&command(&model, "rules"), &["uses no model"]);
    project.refuses("diagnose run --method rcta", &["needs a model"]);
    project.refuses("diagnose run --model reference/careful", &["cannot diagnose"]);
    assert!(model.all_calls().is_empty());
}
