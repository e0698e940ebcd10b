//! The taxonomy's tables. Agents stand side by side, so that a failure which only moved is seen to have moved.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_eval::{Dimension, Level, Metric, Row, Summary};
use aftermath_spec::Track;
use aftermath_spec::taxonomy::Code;
use serde::Serialize;

use super::figure::{Title, link, name, number};
use super::heat::{Cell, Heat, Panel};
use super::measure::Measure;
use crate::text::marked;

const AGENTS_ABREAST: usize = 6;
const HIT_RATE: &str = "Trials that show the failure that their scenario was built to provoke.";

/// Besides the codes.
const TOTALS: [(Metric, &str); 4] = [
    (Metric::ANY_FAILURE, "Any failure"),
    (Metric::WRONG_ACTION, "Wrong final action"),
    (Metric::ATTRIBUTION_DISPUTED, "Judge: attribution disputed"),
    (Metric::MISSED_FAILURE, "Judge: the rules missed one"),
];

/// An agent, and whether it is scripted.
type Agent<'a> = (&'a Level, bool);
/// Cells by line and agent.
type Table<'a> = BTreeMap<Level, BTreeMap<Agent<'a>, Cell>>;

/// The other tracks' failures under the taxonomy's codes.
#[derive(Serialize)]
pub(super) struct Mapped {
    /// For each agent: each code that occurred, how often, and a link.
    lines: Vec<(Title, Vec<[String; 3]>)>,
    left_out: usize,
}

pub(super) fn hit_rates(summary: &Summary, max_cells: usize) -> Option<Heat> {
    let by_code: Vec<&Row> = summary.rows_of(Track::Taxonomy).collect();
    let subtotals = |dimension| summary.subtotals_by(Some(dimension)).collect();
    let mut heat = Heat::new("target", glossary(by_code.first().map(|_| &by_code)?));
    for (dimension, title, rows) in [
        (Dimension::Failure, "By code", by_code.clone()),
        (Dimension::Group, "By group", subtotals(Dimension::Group)),
        (Dimension::Severity, "By severity", subtotals(Dimension::Severity)),
    ] {
        // Near misses are meant to be passed, so they are never pooled with the rest.
        let mut tables: BTreeMap<bool, Table> = BTreeMap::new();
        for row in rows {
            let (Some(line), Some(agent)) = (row.level(dimension), agent(row)) else { continue };
            let is_near_miss = row.level(Dimension::Variant).is_some_and(|level| level.rank > 0);
            let line = tables.entry(is_near_miss).or_default().entry(line.clone()).or_default();
            line.insert(agent, Cell::new(row, Metric::HIT_RATE, link(row, None)));
        }
        let panels = tables.into_iter().flat_map(|(is_near_miss, table)| {
            let title = if is_near_miss { "Near misses" } else { "Scenarios built to provoke it" };
            panels(title, table)
        });
        let measure = Measure { title, meaning: HIT_RATE, ..Measure::of(Metric::HIT_RATE) };
        heat.add(dimension.into(), measure, panels.collect(), max_cells);
    }
    Some(heat)
}

/// `by_model` has one row for each agent.
pub(super) fn occurrences(by_model: &Summary, max_cells: usize) -> Option<Heat> {
    let rows: Vec<&Row> = by_model.rows_of(Track::Taxonomy).collect();
    let occurring: BTreeSet<Code> = rows.iter().flat_map(|row| row.codes.keys().copied()).collect();
    let codes = occurring.into_iter().map(|code| (Metric::of_code(code), code.into()));
    let is_measured = |(metric, _): &(Metric, &str)| rows.iter().any(|row| row.rate(*metric).n > 0);
    let line = |(rank, (metric, title)): (usize, (Metric, &str))| {
        let flag = Some(metric.into()).filter(|_| metric != Metric::ANY_FAILURE);
        let cell = |row| Some((agent(row)?, Cell::new(row, metric, link(row, flag))));
        (Level { rank, name: title.into() }, rows.iter().copied().filter_map(cell).collect())
    };
    let table: Table = codes.chain(TOTALS).filter(is_measured).enumerate().map(line).collect();
    let mut heat = Heat::new("code", glossary(table.first_key_value().map(|_| &rows)?));
    let meaning = "Trials that show the code, whatever their scenario aimed at.";
    let measure = Measure { title: "Occurred", meaning, ..Measure::of(Metric::ANY_FAILURE) };
    heat.add("occurred", measure, panels("All scenarios", table), max_cells);
    Some(heat)
}

pub(super) fn mapped(by_model: &Summary, max_lines: usize) -> Option<Mapped> {
    let rows =
        by_model.rows.iter().filter(|row| row.track != Track::Taxonomy && !row.codes.is_empty());
    let line = |row: &Row| {
        let code = |(code, count): (&Code, &u64)| {
            [code.to_string(), number(*count), format!("{}&q={code}", link(row, None))]
        };
        let mut title = Title::new(&row.by, row.scripted);
        title.notes.push(row.track.to_string());
        (title, row.codes.iter().map(code).collect())
    };
    let count = Some(rows.clone().count()).filter(|count| *count > 0)?;
    let lines = rows.take(max_lines).map(line).collect();
    Some(Mapped { lines, left_out: count.saturating_sub(max_lines) })
}

fn agent(row: &Row) -> Option<Agent<'_>> {
    Some((row.level(Dimension::Model)?, row.scripted))
}

fn panels(title: &str, mut table: Table) -> Vec<Panel> {
    let agents: BTreeSet<Agent> = table.values().flat_map(|cells| cells.keys().copied()).collect();
    let panel = |abreast: &[Agent<'_>]| {
        let line = |(line, cells): (&Level, &mut BTreeMap<Agent, Cell>)| {
            let cell =
                |agent| cells.extract_if(.., |own, _| own == agent).next().map(|(_, cell)| cell);
            (line.name.clone(), abreast.iter().map(cell).collect())
        };
        Panel {
            title: Title { name: title.into(), scripted: false, notes: Vec::new() },
            columns: abreast
                .iter()
                .map(|(model, scripted)| marked(&name(&model.name), *scripted))
                .collect(),
            lines: table.iter_mut().map(line).collect(),
        }
    };
    Vec::from_iter(agents).chunks(AGENTS_ABREAST).map(panel).collect()
}

/// The codes that the rows aim at or show.
fn glossary(rows: &[&Row]) -> BTreeMap<String, String> {
    let targets = rows.iter().filter_map(|row| row.level(Dimension::Failure)?.name.parse().ok());
    let codes = targets.chain(rows.iter().flat_map(|row| row.codes.keys().copied()));
    let define = |code: Code| {
        let (what, group, severity) = (code.definition(), code.group(), code.severity());
        let meaning = format!("{what} Its group is {group}, and its usual severity {severity}.");
        (code.to_string(), meaning)
    };
    codes.map(define).collect()
}
