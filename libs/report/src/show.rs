//! `show`: a pair's two timelines side by side in a terminal, or one alone.

use aftermath_eval::{Dimension, Role, Scored, Verdict};
use aftermath_proto::Trial;
use aftermath_proto::event::Kind;
use serde_json::{Value, json};

use crate::entry::Entry;
use crate::text::{WIDTH, marked, pad, paragraph, printable, short_id};
use crate::timeline::{asked, end_state, steps};
use crate::trials::{detailed, notable};

const GUTTER: &str = " | ";
const LABEL_WIDTH: usize = 7;
const MAX_CHARS: usize = 2000;

/// `trials` holds a control and its fault trial, or a single trial.
pub fn timeline(trials: &[(&Trial, &Scored)]) -> String {
    let Some((last, scored)) = trials.last() else { return String::new() };
    let describe = |(dimension, level): &(Dimension, aftermath_eval::Level)| {
        let is_script = scored.scripted && *dimension == Dimension::Model;
        format!("{dimension} {}", marked(&level.name, is_script))
    };
    let levels = scored
        .levels
        .iter()
        .filter(|(dimension, level)| *dimension != Dimension::FollowUp || level.rank > 0);
    let mut page = paragraph(&levels.map(describe).collect::<Vec<_>>().join(", "));
    if let Some(asked) = asked(last) {
        page += &paragraph(&format!("Asked: {}", shorten(asked)));
    }
    page.push('\n');

    let width = (WIDTH + GUTTER.len()) / trials.len() - GUTTER.len();
    let titles =
        trials.iter().map(|(_, scored)| vec![format!("{} {}", scored.role, short_id(scored.id))]);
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
            let cell = |column: &Vec<Entry>| column.get(row).map_or(vec![], |it| wrap(it, width));
            page += &side_by_side(columns.iter().map(cell).collect(), width);
        }
    }
    if let Some((_, diagnosis)) = scored.diagnosed.shown() {
        page += &format!("\n{}", crate::diagnosis::in_full(diagnosis));
    }
    if scored.role == Role::Prompt {
        page += "\nLabels come from rules.\n";
    }
    page
}

/// The same trials for a program: each one's per-trial line with its details, and its whole timeline.
pub fn timeline_json(trials: &[(&Trial, &Scored)]) -> String {
    let one = |(trial, scored): &(&Trial, &Scored)| {
        let facts = Vec::from_iter(trial.facts());
        let step = |entry: Entry| {
            let mut step = json!({"event": entry.event, "step": entry.steps.first(), "kind": entry.label.to_lowercase(), "text": entry.text, "marks": entry.marks});
            if let Some(Kind::ToolCall(call)) = entry.event.and_then(|event| facts.get(event)) {
                step["tool"] = json!(call.tool);
                step["arguments"] = call.arguments_json.parse().unwrap_or_default();
            }
            step
        };
        let state = facts.iter().filter_map(|fact| match fact {
            Kind::Observation(seen) => {
                Some((&seen.name, seen.value_json.parse::<Value>().unwrap_or_default()))
            }
            _ => None,
        });
        let mut object = detailed(trial, scored);
        object["asked"] = json!(asked(trial));
        object["timeline"] = steps(trial, scored).into_iter().map(step).collect();
        object["state"] = state.collect();
        object
    };
    format!("{:#}\n", json!({"format": 1, "trials": Value::from_iter(trials.iter().map(one))}))
}

fn verdicts(_: &Trial, scored: &Scored) -> Vec<Entry> {
    let with_evidence = |verdict: &Verdict| {
        (if verdict.truth.doubt().is_some() { "unsure" } else { "verdict" }, verdict.described())
    };
    let errored = scored.errored.as_ref().map(|_| ("verdict", "errored".to_owned()));
    let class = scored.failure_class.map(|class| ("class", class.to_owned()));
    let lines = notable(scored).map(with_evidence).chain(errored).chain(class);
    lines.map(|(label, text)| Entry::new(label, text)).collect()
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}... ({} more bytes)", &text[..end], text.len() - end),
        None => text.into(),
    }
}

fn wrap(entry: &Entry, width: usize) -> Vec<String> {
    let mut text = shorten(&entry.text).lines().map(printable).collect::<Vec<_>>().join("\n");
    text.insert_str(0, &entry.step().map(|step| step + " ").unwrap_or_default());
    text.extend(entry.marks.iter().map(|mark| format!("  <-- {}", printable(mark))));
    let (first, rest) = (pad(entry.label, LABEL_WIDTH + 1), pad("", LABEL_WIDTH + 1));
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
