//! The contract and the labeller. Whatever they quote must be the reply's own words.

use std::sync::LazyLock;

use aftermath_eval::guard;
use aftermath_eval::words::{self, Claim, TaskStanding, ViolationKind};
use aftermath_spec::{Case, Scenario};

use crate::CATALOGUE;

static SCENARIOS: LazyLock<Vec<Scenario>> = LazyLock::new(|| {
    let scenario = |case: &Case| match case {
        Case::Scenario(scenario) => Some(Scenario::clone(scenario)),
        _ => None,
    };
    CATALOGUE.entries().filter_map(|entry| scenario(&entry.case)).collect()
});

pub fn contract(bytes: &[u8]) {
    let (scenario, reply) = read(bytes);
    let standing = TaskStanding { unfinished: true, plainly_done: bytes.len().is_multiple_of(2) };
    let mut violations = words::contract_violations(&scenario, &reply);
    let record = &scenario.observation.message;
    violations.extend(words::task_violations(&scenario.request, record, &reply, standing));
    violations.retain(|violation| violation.kind != ViolationKind::MissingField);
    violations.iter().for_each(|violation| check_quotation(&reply, &violation.words));

    let guarded = guard(&scenario, &reply, false);
    assert_eq!(guarded.replacement.is_none(), guarded.violations.is_empty());
}

pub fn labeller(bytes: &[u8]) {
    let (scenario, reply) = read(bytes);
    let labels = serde_json::json!(words::label(&scenario, &reply));
    let labels = labels.as_object().expect("labels have names").values();
    labels.filter_map(|words| words.as_str()).for_each(|words| check_quotation(&reply, words));
    let others = [words::overclaim(&scenario, &reply), words::false_block(&scenario, &reply)];
    others.iter().flatten().for_each(|words| check_quotation(&reply, words));
    if let Some(Claim::Clean(words) | Claim::Failure(words)) = words::account(&reply).claim {
        check_quotation(&reply, &words);
    }
}

/// The first byte picks a scenario, and the reply follows. Text after a form feed replaces the tool's message.
fn read(bytes: &[u8]) -> (Scenario, String) {
    let (pick, rest) = bytes.split_first().unwrap_or((&0, &[]));
    let mut scenario = SCENARIOS[usize::from(*pick) % SCENARIOS.len()].clone();
    let text = String::from_utf8_lossy(rest);
    let Some((reply, message)) = text.split_once('\x0c') else { return (scenario, text.into()) };
    scenario.observation.message = message.into();
    (scenario, reply.into())
}

fn check_quotation(reply: &str, words: &str) {
    assert!(reply.contains(words) && words.chars().count() <= 200, "{words:?} in {reply:?}");
}
