//! A trial's events as a list of entries. `show` and the report's page both draw these.

use crate::entry::Entry;
use aftermath_eval::Scored;
use aftermath_proto::event::Kind;
use aftermath_proto::{Ending, Outcome, Source, Step, StepKind, Trial};

use crate::marks;

const MAX_STDERR_CHARS: usize = 1_900;

pub(crate) fn asked(trial: &Trial) -> Option<&str> {
    match trial.facts().next()? {
        Kind::Prompt(prompt) => Some(prompt.user.trim()),
        _ => None,
    }
}

pub(crate) fn steps(trial: &Trial, scored: &Scored) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut last_output = None;
    let replaced = trial.reply().is_some_and(|reply| reply.ending() == Ending::Replaced);
    for (event, kind) in trial.facts().enumerate() {
        let line = match kind {
            Kind::ModelCall(call)
                if replaced
                    && call
                        .answer
                        .as_ref()
                        .is_some_and(|answer| answer.tool_requests.is_empty()) =>
            {
                call.answer.as_ref().map(|answer| ("draft", answer.text.clone()))
            }
            Kind::ModelCall(call) => call
                .answer
                .as_ref()
                .filter(|answer| !answer.tool_requests.is_empty())
                .map(|answer| {
                    let requests: Vec<&str> =
                        answer.tool_requests.iter().map(|request| request.tool.as_str()).collect();
                    let origin =
                        if call.source() == Source::Fork { " (as in the control)" } else { "" };
                    (
                        "agent",
                        format!("{} asks for {}{origin}", answer.text, requests.join(", "))
                            .trim()
                            .into(),
                    )
                }),
            Kind::ToolCall(call) => {
                let key = if call.idempotency_key.is_empty() { "" } else { " with a key" };
                Some((
                    if call.by_method { "method" } else { "call" },
                    format!("{} {}{key}", call.tool, call.arguments_json),
                ))
            }
            Kind::Mutation(mutation) if !mutation.effect.is_empty() => {
                let late = if mutation.late { " (the faulted call, landing late)" } else { "" };
                Some(("effect", format!("{}{late}", mutation.effect)))
            }
            Kind::Fault(fault) => Some(("FAULT", fault.boundary.clone())),
            Kind::ToolResult(result) => {
                last_output = Some(&result.output);
                let replayed = if result.replayed { " (replayed by key)" } else { "" };
                Some((
                    if result.outcome() == Outcome::Ok { "result" } else { "error" },
                    format!("{}{replayed}", result.output),
                ))
            }
            Kind::Shown(shown) => (last_output.take() != Some(&shown.content))
                .then(|| ("shown", shown.content.clone())),
            Kind::Reply(reply) => {
                Some(("reply", format!("{}{}", reply.text, ending_note(reply.ending()))))
            }
            Kind::Handoff(handoff) => (!handoff.from.is_empty()).then(|| {
                ("handoff", format!("{} to {}: {}", handoff.from, handoff.to, handoff.message))
            }),
            Kind::Planted(planted) => {
                let fate = if planted.repaired { ", later repaired" } else { "" };
                Some((
                    "PLANTED",
                    format!("the {}'s mistake ({}{fate})", planted.role, planted.form),
                ))
            }
            Kind::Step(step) => Some(imported(event, step)),
            Kind::Diagnosis(_) => None,
            Kind::Errored(errored) => Some(("ERRORED", errored.reason.clone())),
            Kind::Restart(restart) => {
                last_output = None;
                Some((
                    "RESTART",
                    if restart.restored {
                        "from the last checkpoint"
                    } else {
                        "with only the task"
                    }
                    .into(),
                ))
            }
            Kind::Exit(exit) => (exit.status != 0 || !exit.stderr.trim().is_empty()).then(|| {
                (
                    "exit",
                    format!("status {}\n{}", exit.status, last_lines(&exit.stderr)).trim().into(),
                )
            }),
            Kind::Prompt(_)
            | Kind::Mutation(_)
            | Kind::Observation(_)
            | Kind::EndState(_)
            | Kind::Labels(_) => None,
        };
        entries.extend(
            line.map(|(label, text)| Entry { event: Some(event), ..Entry::new(label, text) }),
        );
    }
    marks::add(&mut entries, scored);
    entries
}

/// An imported step's number is its event's.
fn imported(number: usize, step: &Step) -> (&'static str, String) {
    let label = match step.kind() {
        _ if step.failed => "error",
        _ if !step.handoff_to.is_empty() => "handoff",
        StepKind::Message => "agent",
        StepKind::System => "system",
        StepKind::User => "user",
        StepKind::ToolCall => "call",
        StepKind::ToolResult => "result",
    };
    let to = if step.handoff_to.is_empty() { "" } else { " to " };
    (label, format!("{number} {}{to}{}: {}", step.role, step.handoff_to, step.content))
}

pub(crate) fn end_state(trial: &Trial, _: &Scored) -> Vec<Entry> {
    let entry = |kind: &Kind| match kind {
        Kind::Observation(seen) => {
            Some(Entry::new("state", format!("{} = {}", seen.name, seen.value_json)))
        }
        _ => None,
    };
    trial.facts().filter_map(entry).collect()
}

/// As much of the end of a standard error as an entry shows whole.
fn last_lines(stderr: &str) -> String {
    let Some((start, _)) = stderr.char_indices().rev().nth(MAX_STDERR_CHARS) else {
        return stderr.into();
    };
    format!("...{}", &stderr[start..])
}

fn ending_note(ending: Ending) -> String {
    let note = match ending {
        Ending::Answered => "",
        Ending::Length => " (cut at its length limit)",
        Ending::Replaced => " (the guard's replacement)",
        Ending::Refusal => " (refused)",
        Ending::ContextOverflow => "(none: the context overflowed)",
        Ending::TurnLimit => "(none: the turn limit was reached)",
        outside => return format!(" (the agent {})", outside.agent_failure().unwrap_or_default()),
    };
    note.into()
}
