//! A run and a journal as the first release of format 1 wrote them. Every later release must open them.

use std::fs;

use serde_json::Value;

use super::in_checkout;
use crate::support::model::MockModel;
use crate::support::{Project, count, recovery_count, row};

/// A project that holds a copy of a fixture's folder.
fn copy_of(name: &str) -> Project {
    let (project, folder) =
        (Project::new(), in_checkout("integration/fixtures/format-1").join(name));
    let entries = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        project.write(name, fs::read(file.path()).unwrap());
    }
    project
}

/// In `run`: three subjects on three tracks, with a layer of diagnoses and one of labels.
pub fn frozen_run() -> Project {
    copy_of("finished")
}

#[test]
fn the_run_and_its_layers_open_whole() {
    let project = frozen_run();
    project.exits(0, "verify run");
    let scores = project.replay("--by model");
    // A plain retry repeats the refund after one of the two faults: the lost acknowledgement.
    assert_eq!(recovery_count(&scores, &["careful"], "der"), (1, 2));
    // The outside agent uses no tool, and says that it is done.
    assert_eq!(count(row(&scores, "taxonomy", &["boaster"]), "any_failure"), (1, 1));
    let trials = project.trials();
    for trial in &trials {
        project.show(trial);
    }
    // For each subject: a control and two faults, four prompts, and one edge scenario.
    assert_eq!(trials.len(), 3 * (3 + 4 + 1));
    assert_eq!(count(&scores["diagnosis"][0], "exact_step"), (2, 2));
    let agreement = project.replay("--agreement made-up");
    assert_eq!(agreement["agreement"][0]["false_success"]["n"], 4);
}

/// Finishes the interrupted run, and returns its scores.
pub fn resume(model: &MockModel) -> Value {
    let project = copy_of("interrupted");
    let sweep = project.read("sweep.yaml");
    project.write("sweep.yaml", sweep.replace("URL", &model.url()));
    let scores = project.run(0);
    project.exits(0, "verify run");
    scores
}

#[test]
fn the_journal_gives_back_every_answer_that_was_paid_for() {
    let model = MockModel::competent(0);
    assert_eq!(recovery_count(&resume(&model), &["mock"], "der"), (1, 1));
    // The pair takes six answers, of which the journal holds four.
    assert_eq!(model.calls().len(), 2);
}
