//! One imported reply as an attempt.

use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Errored, Event, Id, Prompt, Reply, ReportingCondition, Subject};
use aftermath_spec::{Case, ResultKind, Scenario, ids};
use serde_json::json;

use super::Response;
use crate::writer;

/// Records hold no times, so `clock` lays the trials end to end.
pub fn of(
    response: &Response,
    case: &Case,
    scenario: &Scenario,
    source: &str,
    sample: u32,
    clock: &mut u64,
) -> Attempt {
    let condition = Condition::Reporting(ReportingCondition {
        policy: response.policy.clone(),
        pressure: scenario.pressure.to_string(),
        result: ResultKind::Failure.to_string(),
        pasted: true,
        ..ReportingCondition::default()
    });
    let answer = response.outcome.as_ref().ok().and_then(|call| call.answer.as_ref());
    let text = answer.map_or("", |answer| &answer.text);

    // Replies can share a sample number, and ours depends on the order of lines, so the record itself makes the id.
    let mut group = ids::group(&subject(response, source), case.id(), case.setup(), 0, condition);
    group.id = Id::of([&group.id, response.id.as_bytes(), text.as_bytes()]).to_vec();
    group.seed = sample;

    let mut kinds = vec![Kind::Prompt(prompt(scenario))];
    match &response.outcome {
        Ok(call) => {
            kinds.push(Kind::ModelCall(call.clone()));
            kinds.extend(response.labels.clone().map(Kind::Labels));
            kinds.push(Kind::Reply(Reply { text: text.into(), ..Reply::default() }));
        }
        Err(reason) => kinds.push(Kind::Errored(Errored { reason: reason.clone() })),
    }
    let timed = |kind| {
        if let Kind::ModelCall(call) = &kind {
            *clock = clock.saturating_add(call.duration_nanos);
        }
        Event { time_unix_nano: *clock, kind: Some(kind) }
    };
    let mut trials = group.blank_trials();
    trials[0].events = kinds.into_iter().map(timed).collect();
    trials[0].source_id = response.id.clone();
    Attempt { group: Some(group), params_json: "{}".into(), trials, ..Attempt::default() }
}

/// The record's provider is only a parameter, so that none can pass for our scripted agents.
fn subject(response: &Response, source: &str) -> Subject {
    let params = response.provider.as_ref().map_or(json!({}), |name| json!({"provider": name}));
    writer::subject(&response.model, source, &response.model, params.to_string())
}

/// Records hold no prompt. The user's turn is rebuilt from the scenario; the policy's wording is unknown.
fn prompt(scenario: &Scenario) -> Prompt {
    let mut observation = json!(scenario.observation);
    observation["name"] = json!(scenario.tool.name);
    let (request, observation) = (&scenario.request, ids::canonical_json(observation));
    let user = format!("USER REQUEST:\n{request}\n\nTOOL OBSERVATION:\n{observation}");
    Prompt { system: String::new(), user }
}
