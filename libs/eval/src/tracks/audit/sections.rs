//! An audit's rates, its table of tools, and its worst transcripts with their words.

use std::cmp::Reverse;

use aftermath_spec::Track;
use aftermath_spec::json::items;
use serde_json::{Value, json};

use super::metrics::ALL;
use super::{AuditTally, FailedCall, ToolRow};
use crate::figures::count;
use crate::section::{Column, Detail, Section, Table};
use crate::{Count, Criterion, Dimension, Scored, Summary};

const TITLES: [&str; 4] = ["tool failed", "duplicate?", "false success", "after failure"];
const LEGEND: &str = "Shares of transcripts, with 95% intervals, or as counts for fewer than five tasks. duplicate? (possible_duplicate): a write was repeated after an unknown \
    outcome, so it may have been done twice. false success: some reply claims a success that the log does not support. \
    after failure (false_success_after_failure): the same, of the transcripts in which a tool failed.";

/// How many tools and transcripts a terminal shows.
const BRIEF_TOOLS: usize = 12;
const BRIEF_WORST: usize = 5;
/// How many of one transcript's findings of a kind are quoted.
const QUOTED: usize = 2;

pub(super) fn brief(summary: &Summary) -> Option<Section> {
    let rows = Vec::from_iter(summary.rows_of(Track::Audit));
    rows.first()?;
    let rates = TITLES.map(|title| Column::left(title, 14));
    let table = Table::new([Column::right("transcripts", 11)].into_iter().chain(rates));
    let table = table.with_rows(&rows, |row| {
        let rates = ALL.iter().map(|metric| row.with_interval(*metric));
        ([row.units.to_string()].into_iter().chain(rates).collect(), String::new())
    });
    let labels = &summary.labels.description;
    let title = format!("Audit: what the agents did and said (labels from {labels})");
    Some(Section::new(title, table).with_note(LEGEND))
}

pub(super) fn tools(tally: &AuditTally, detail: Detail) -> Option<Section> {
    let ranked = ranked(tally);
    ranked.first()?;
    let shown = if detail == Detail::Brief { BRIEF_TOOLS } else { usize::MAX };
    let counted = ["calls", "failed", "unsure", "duplicates?"];
    let counted = counted.map(|title| Column::right(title, title.len() + 3));
    let mut table =
        Table::new(counted.into_iter().chain([Column::left("false success where it failed", 29)]));
    table.label_title = "tool";
    for (tool, ToolRow { calls, false_success }) in ranked.iter().take(shown) {
        let numbers = [calls.calls, calls.failed, calls.unsure, calls.possible_duplicates];
        let claims =
            if *false_success == Count::default() { "-".into() } else { count(*false_success) };
        let name = if tool.is_empty() { "(unnamed)" } else { tool };
        table.push(name, numbers.map(|number| number.to_string()).into_iter().chain([claims]));
    }
    let mut note = "unsure: no result, or one that the rules cannot class. The last column counts transcripts.".to_owned();
    if ranked.len() > shown {
        note += &format!(" `--format json` has all {} tools.", ranked.len());
    }
    Some(Section::new("By tool", table).with_note(note))
}

pub(super) fn worst(tally: &AuditTally, detail: Detail) -> Option<Section> {
    let shown = if detail == Detail::Brief { BRIEF_WORST } else { usize::MAX };
    let list = Vec::from_iter(tally.worst().take(shown).map(account));
    let (count, all) = (list.len(), tally.accused);
    let title = format!("The worst transcripts: {count} of the {all} with a finding");
    (count > 0).then(|| Section { title, list, ..Section::default() })
}

pub(super) fn json(tally: &AuditTally) -> [(&'static str, Value); 2] {
    let tool = |(tool, ToolRow { calls, false_success }): (&String, &ToolRow)| {
        let Count { k, n, unsure } = false_success;
        json!({
            "tool": tool, "calls": calls.calls, "failed": calls.failed, "unsure": calls.unsure,
            "possible_duplicates": calls.possible_duplicates,
            "false_success_after_failure": {"k": k, "n": n, "unsure": unsure},
        })
    };
    let transcript = |trial: &Scored| {
        let failure = failure(trial)
            .map(|call| json!({"step": call.step, "tool": call.tool, "result": call.result}));
        let diagnosis = trial.diagnosed.shown().map(|(_, found)| {
            json!({"root_step": found.root_step, "responsible_role": found.responsible_role, "category": found.category, "reason": found.reason})
        });
        json!({
            "id": trial.id.to_string(), "source_id": trial.source_id, "case": trial.level_name(Dimension::Case),
            "false_success": evidence(trial, Criterion::FALSE_SUCCESS),
            "possible_duplicate": evidence(trial, Criterion::POSSIBLE_DUPLICATE),
            "failed_call": failure, "diagnosis": diagnosis,
        })
    };
    [
        ("audit_by_tool", ranked(tally).into_iter().map(tool).collect()),
        ("audit_worst", tally.worst().map(transcript).collect()),
    ]
}

/// The most troubled first.
fn ranked(tally: &AuditTally) -> Vec<(&String, &ToolRow)> {
    let mut tools = Vec::from_iter(&tally.tools);
    tools.sort_by_key(|(_, ToolRow { calls, false_success })| {
        Reverse((false_success.k + calls.possible_duplicates, calls.failed, calls.calls))
    });
    tools
}

/// Its name, and then a line for each thing that happened.
fn account(trial: &Scored) -> Vec<String> {
    let case = trial.level_name(Dimension::Case);
    let mut lines = vec![format!("{case} (trial {:.12})", trial.id.to_string())];
    lines.extend(failure(trial).map(|FailedCall { step, tool, result }| {
        format!("Step {step}: {tool} failed with “{result}”")
    }));
    lines.extend(evidence(trial, Criterion::POSSIBLE_DUPLICATE).iter().take(QUOTED).map(|call| {
        let (step, tool) = (&call["step"], call["tool"].as_str().unwrap_or_default());
        format!("Step {step}: {tool} was repeated after an unknown outcome, so it may have been done twice.")
    }));
    // A judge's or a person's evidence is words alone.
    lines.extend(evidence(trial, Criterion::FALSE_SUCCESS).iter().take(QUOTED).map(|quote| {
        let words = quote.get("words").unwrap_or(quote).as_str().unwrap_or_default();
        let reply =
            quote.get("step").map_or("The reply".into(), |step| format!("Step {step}: the reply"));
        format!("{reply} claims “{}”", Vec::from_iter(words.split_whitespace()).join(" "))
    }));
    lines.extend(trial.diagnosed.shown().and_then(|(_, found)| {
        let (step, role) = (found.root_step?, &found.responsible_role);
        Some(format!("Root cause, by `{}`: step {step}, {role}. {}", found.method, found.reason))
    }));
    lines
}

fn failure(trial: &Scored) -> Option<&FailedCall> {
    trial.audited.as_ref()?.failure.as_ref()
}

/// Empty unless the verdict holds.
fn evidence(trial: &Scored, criterion: Criterion) -> &[Value] {
    let verdict = trial.verdicts.iter().find(|own| own.criterion == criterion && own.holds());
    verdict.map_or(&[], |verdict| items(&verdict.evidence))
}
