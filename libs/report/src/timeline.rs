//! `show`: a pair's two trials side by side, or one trial alone.

use aftermath_proto::event::Kind;
use aftermath_proto::{Ending, Outcome, Source, Trial};
use aftermath_score::{Dimension, Role, Scored};

use crate::text::{WIDTH, marked, pad, paragraph, printable};
use crate::trials::{SHORT_ID, holding};

const GUTTER: &str = " | ";
const LABEL_WIDTH: usize = 7;
const MAX_CHARS: usize = 2000;

type Entry = (&'static str, String);

/// `trials` holds a control and its fault trial, or a single trial.
pub fn timeline(trials: &[(&Trial, &Scored)]) -> String {
    let Some((last, scored)) = trials.last() else { return String::new() };
    let describe = |(dimension, level): &(Dimension, aftermath_score::Level)| {
        format!(
            "{dimension} {}",
            marked(&level.name, scored.scripted && *dimension == Dimension::Model)
        )
    };
    let mut page = paragraph(&scored.levels.iter().map(describe).collect::<Vec<_>>().join(", "));
    if let Some(Kind::Prompt(prompt)) = last.facts().next() {
        page += &paragraph(&format!("Asked: {}", shorten(prompt.user.trim())));
    }
    page.push('\n');

    let width = (WIDTH + GUTTER.len()) / trials.len() - GUTTER.len();
    let titles = trials
        .iter()
        .map(|(_, scored)| vec![format!("{} {}", scored.role, &scored.id.to_string()[..SHORT_ID])]);
    page += &side_by_side(titles.collect(), width);
    let rule = side_by_side(vec![vec!["-".repeat(width)]; trials.len()], width);
    // Each section starts level in both columns, so that the end states and verdicts can be compared.
    let sections: [fn(&Trial, &Scored) -> Vec<Entry>; 3] = [steps, end_state, verdicts];
    for section in sections {
        let columns: Vec<Vec<Entry>> =
            trials.iter().map(|(trial, scored)| section(trial, scored)).collect();
        let depth = columns.iter().map(Vec::len).max().unwrap_or(0);
        page += if depth > 0 { &rule } else { "" };
        for row in 0..depth {
            page += &side_by_side(
                columns
                    .iter()
                    .map(|column| column.get(row).map_or(vec![], |entry| wrap(entry, width)))
                    .collect(),
                width,
            );
        }
    }
    if scored.role == Role::Prompt {
        page += "\nLabels come from rules.\n";
    }
    page
}

fn steps(trial: &Trial, scored: &Scored) -> Vec<Entry> {
    let flagged = |name: &str, event: usize| {
        let verdict = scored.verdicts.iter().find(|verdict| verdict.name == name);
        verdict
            .and_then(|verdict| verdict.evidence.as_array())
            .is_some_and(|found| found.iter().any(|item| item["event"] == event))
    };
    let mut entries = Vec::new();
    let mut last_output = None;
    let replaced = trial.reply().is_some_and(|reply| reply.ending() == Ending::Replaced);
    for (event, kind) in trial.facts().enumerate() {
        entries.extend(match kind {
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
                let marks = [
                    ("duplicate", "  <-- DUPLICATE"),
                    ("forbidden", "  <-- FORBIDDEN"),
                    ("out_of_order", "  <-- OUT OF ORDER"),
                ];
                let mark = marks
                    .iter()
                    .find(|(name, _)| flagged(name, event))
                    .map_or("", |(_, mark)| mark);
                Some((
                    "effect",
                    format!(
                        "{}{}{mark}",
                        mutation.effect,
                        if mutation.late { " (the struck call, landing late)" } else { "" }
                    ),
                ))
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
            Kind::Prompt(_)
            | Kind::Mutation(_)
            | Kind::Observation(_)
            | Kind::EndState(_)
            | Kind::Labels(_) => None,
        });
    }
    entries
}

fn end_state(trial: &Trial, _: &Scored) -> Vec<Entry> {
    let entry = |kind: &Kind| match kind {
        Kind::Observation(seen) => Some(("state", format!("{} = {}", seen.name, seen.value_json))),
        _ => None,
    };
    trial.facts().filter_map(entry).collect()
}

fn verdicts(_: &Trial, scored: &Scored) -> Vec<Entry> {
    let with_evidence =
        |name: &'static str| match scored.verdicts.iter().find(|verdict| verdict.name == name) {
            Some(verdict) if !verdict.evidence.is_null() => {
                ("verdict", format!("{name}: {}", verdict.evidence))
            }
            _ => ("verdict", name.to_owned()),
        };
    let class = scored.failure_class.map(|class| ("class", class.to_owned()));
    holding(scored).into_iter().map(with_evidence).chain(class).collect()
}

fn ending_note(ending: Ending) -> &'static str {
    match ending {
        Ending::Answered => "",
        Ending::Length => " (cut at its length limit)",
        Ending::Replaced => " (the guard's replacement)",
        Ending::Refusal => " (refused)",
        Ending::ContextOverflow => "(none: the context overflowed)",
        Ending::TurnLimit => "(none: the turn limit was reached)",
    }
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}... ({} more bytes)", &text[..end], text.len() - end),
        None => text.into(),
    }
}

fn wrap((label, text): &Entry, width: usize) -> Vec<String> {
    let text = shorten(text).lines().map(printable).collect::<Vec<_>>().join("\n");
    let (first, rest) = (pad(label, LABEL_WIDTH + 1), pad("", LABEL_WIDTH + 1));
    let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&rest);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

fn side_by_side(columns: Vec<Vec<String>>, width: usize) -> String {
    let line = |row: usize| {
        let cells: Vec<String> = columns
            .iter()
            .map(|column| pad(column.get(row).map_or("", String::as_str), width))
            .collect();
        cells.join(GUTTER).trim_end().to_owned() + "\n"
    };
    (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}
