//! A unit's timelines, as the JSON that the page draws when its line is clicked.

use std::ops::Range;

use aftermath_eval::{Role, Scored};
use aftermath_proto::Trial;
use serde::Serialize;
use serde_json::Value;

use super::figure::name;
use super::flags::flags_of;
use super::{Unit, diagnosis};
use crate::entry::Entry;
use crate::text::number;
use crate::text::printable;
use crate::timeline::{asked, end_state, steps};

/// Shorter than this, an entry says nothing. Entries are left out instead.
const MIN_CHARS: usize = 24;
const MAX_EVIDENCE_CHARS: usize = 400;
const MAX_QUOTATIONS: usize = 20;

/// How much of a unit to give.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Of each entry, not counting its false words.
    chars: usize,
    /// Of each list of entries.
    entries: usize,
    /// Of the JSON. The other two are lowered until it fits.
    bytes: usize,
}

#[derive(Serialize)]
struct Timelines<'a> {
    /// What the agent was asked, and for an import what came of it, each with its heading.
    about: &'a [(&'static str, String)],
    diagnosis: &'a Option<Value>,
    columns: Vec<Column>,
}

#[derive(Serialize)]
struct Column {
    role: String,
    id: String,
    source_id: Option<String>,
    steps: Vec<Line>,
    state: Vec<Line>,
    /// Each flag, with its evidence in words.
    verdicts: Vec<(&'static str, String)>,
}

/// A label; text in pieces, of which every second is false; marks; and its step's number. An array, since there may be
/// ten thousand.
type Line = (&'static str, Vec<String>, Vec<String>, Option<String>);

impl Detail {
    /// For a page that holds many.
    pub(super) const BRIEF: Self = Self { chars: 2000, entries: 25_000, bytes: 1_500_000 };
    /// For one that is asked for.
    pub const FULL: Self = Self { chars: 100_000, entries: 100_000, bytes: 20_000_000 };

    pub(super) fn within(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }
}

pub fn detail(unit: Unit, mut limits: Detail) -> String {
    let trials = Vec::from_iter(unit.control.into_iter().chain([(unit.trial, unit.scored)]));
    let about = [
        ("Asked", asked(unit.trial)),
        ("Goal", unit.imported.map(|trace| trace.goal.trim())),
        ("Outcome", unit.imported.map(|trace| trace.outcome.trim())),
    ];
    let about = Vec::from_iter(about.into_iter().filter_map(|(heading, text)| {
        Some((heading, shorten(text.filter(|text| !text.is_empty())?, limits.chars)))
    }));
    let diagnosis = diagnosis::of_trial(unit.scored);
    loop {
        let columns = trials.iter().map(|(trial, scored)| column(trial, scored, limits)).collect();
        let json = script_safe(&Timelines { about: &about, diagnosis: &diagnosis, columns });
        if json.len() <= limits.bytes || limits.entries == 0 {
            return json;
        }
        if limits.chars > MIN_CHARS {
            let in_proportion = limits.chars * limits.bytes / json.len();
            limits.chars = in_proportion.min(limits.chars * 3 / 4).max(MIN_CHARS);
        } else {
            limits.entries = limits.entries * 3 / 4;
        }
    }
}

/// JSON that can stand inside a `<script>` element: only `<` can end one, or open a comment in it.
pub(super) fn script_safe(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are strings").replace('<', "\\u003c")
}

fn column(trial: &Trial, scored: &Scored, limits: Detail) -> Column {
    let verdict = |flag| {
        let found = scored.verdicts.iter().find(|verdict| verdict.criterion.name() == flag);
        let unsure = scored.verdicts.iter().filter(|_| flag == "unsure");
        let unsure = unsure.filter_map(|own| own.truth.doubt().map(|_| own.described()));
        let words =
            found.map_or_else(|| Vec::from_iter(unsure).join("; "), |own| own.evidence_in_words());
        (flag, shorten(&words, MAX_EVIDENCE_CHARS))
    };
    Column {
        role: match scored.role {
            Role::Visit if scored.control_id.is_some() => "later".into(),
            Role::Visit => "first".into(),
            role => role.to_string(),
        },
        id: scored.id.to_string(),
        source_id: scored.source_id.as_deref().map(name),
        steps: lines(&steps(trial, scored), limits),
        state: lines(&end_state(trial, scored), limits),
        verdicts: flags_of(scored).into_iter().map(verdict).collect(),
    }
}

/// Of too many entries, it keeps the marked ones and both ends.
fn lines(entries: &[Entry], limits: Detail) -> Vec<Line> {
    let end = limits.entries / 2;
    let mut room_for_marked = end;
    let mut lines = Vec::new();
    let mut skipped = 0;
    let gap =
        |skipped| ("gap", vec![format!("{} entries left out", number(skipped))], vec![], None);
    for (index, entry) in entries.iter().enumerate() {
        let is_marked = room_for_marked > 0
            && (entry.label == "FAULT" || !entry.marks.is_empty() || !entry.false_words.is_empty());
        room_for_marked -= usize::from(is_marked);
        if !is_marked && index >= end && index + end < entries.len() {
            skipped += 1;
            continue;
        }
        lines.extend((skipped > 0).then(|| gap(std::mem::take(&mut skipped))));
        // What is marked is what the reader came for, so it is the last to be shortened.
        let chars = if is_marked { limits.chars.max(end.min(600)) } else { limits.chars };
        let marks = entry.marks.iter().map(|mark| name(mark)).collect();
        lines.push((entry.label, pieces(entry, chars), marks, entry.step()));
    }
    lines.extend((skipped > 0).then(|| gap(skipped)));
    lines
}

/// An entry's text, split around its false words. Each piece is shortened alone, so those are never cut away.
fn pieces(entry: &Entry, chars: usize) -> Vec<String> {
    let text = &entry.text;
    let locate = |words: &String| text.find(words).map(|start| start..start + words.len());
    let mut spans: Vec<Range<usize>> =
        entry.false_words.iter().take(MAX_QUOTATIONS).filter_map(locate).collect();
    spans.sort_by_key(|span| span.start);
    let mut cuts = vec![0];
    for span in spans {
        match cuts.as_mut_slice() {
            [_, .., end] if span.start <= *end => *end = span.end.max(*end),
            _ => cuts.extend([span.start, span.end]),
        }
    }
    cuts.push(text.len());
    cuts.windows(2).map(|cut| shorten(&text[cut[0]..cut[1]], chars)).collect()
}

fn shorten(text: &str, chars: usize) -> String {
    let end = text.char_indices().nth(chars).map_or(text.len(), |(end, _)| end);
    let lines = text[..end].split('\n').map(|line| line.trim_end_matches('\r').replace('\t', "  "));
    let kept = Vec::from_iter(lines.map(|line| printable(&line))).join("\n");
    match text.len() - end {
        0 => kept,
        more => format!("{kept}… [{} more bytes] ", number(more as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, false_words: &[&str], chars: usize) -> Vec<String> {
        let false_words = false_words.iter().map(|words| words.to_string()).collect();
        pieces(&Entry { false_words, ..Entry::new("reply", text.into()) }, chars)
    }

    #[test]
    fn false_words_are_every_second_piece_and_overlaps_join() {
        assert_eq!(split("a b c d", &[], 9), ["a b c d"]);
        assert_eq!(split("a b c d", &["d", "a", "not there"], 9), ["", "a", " b c ", "d", ""]);
        assert_eq!(split("a b c d", &["b c", "c d", "c"], 9), ["a ", "b c d", ""]);
    }

    #[test]
    fn false_words_far_into_a_reply_are_kept() {
        let reply = "é".repeat(5000) + "Done.";
        assert_eq!(split(&reply, &["Done."], 5), ["ééééé… [9,990 more bytes] ", "Done.", ""]);
    }

    #[test]
    fn of_too_many_entries_the_ends_and_the_marked_stay() {
        let mut entries: Vec<Entry> =
            (0..20).map(|step| Entry::new("call", step.to_string())).collect();
        entries[9].marks.push("DUPLICATE".into());
        let kept = lines(&entries, Detail { entries: 4, ..Detail::BRIEF });
        let texts: Vec<String> = kept.iter().map(|(_, pieces, ..)| pieces.concat()).collect();
        assert_eq!(texts, ["0", "1", "7 entries left out", "9", "8 entries left out", "18", "19"]);
    }
}
