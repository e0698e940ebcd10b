//! The taxonomy's tables: hit rates by code, group and severity, and every code that occurred.

use std::collections::BTreeMap;

use aftermath_spec::Track;
use aftermath_spec::taxonomy::Code;

use super::metrics::TOTALS;
use crate::figures::{percent, with_interval};
use crate::section::{CELLS, Column, Line, Section, Table, left_out, row_labels};
use crate::{Dimension, Metric, Row, Summary};

/// Room for the longest code, indented.
const LABEL_WIDTH: usize = 31;
const LEGEND: &str = "hits (hit_rate): trials that show the failure that their scenario was built to provoke. \
    failed (any_failure): trials with any code, or the wrong final action.";

/// The rows and their subtotals, each with its name in JSON and its title.
pub(super) fn splits(summary: &Summary) -> [(&'static str, &'static str, Vec<&Row>); 4] {
    let title = "Taxonomy: which named failures the agent fell into";
    let by = |dimension| summary.subtotals_by(dimension).collect();
    [
        ("taxonomy", title, summary.rows_of(Track::Taxonomy).collect()),
        ("taxonomy_by_group", "By group", by(Some(Dimension::Group))),
        ("taxonomy_by_severity", "By severity", by(Some(Dimension::Severity))),
        ("taxonomy_in_all", "In all", by(None)),
    ]
}

pub(super) fn brief(summary: &Summary) -> Vec<Section> {
    let splits = splits(summary).into_iter().take(3).filter(|(.., rows)| !rows.is_empty());
    let sections = splits.map(|(_, title, rows)| Section::new(title, hit_rates(&rows)));
    ending_with(sections.chain(occurrences(&summary.taxonomy_totals())).collect(), LEGEND)
}

pub(super) fn full(summary: &Summary) -> Vec<Section> {
    let section = |(_, title, rows): (_, &str, Vec<&Row>)| {
        // With a column for each code a table could not be read, so codes are listed in a cell.
        let is_shown = |metric: &Metric| {
            *metric == Metric::HIT_RATE || rows.iter().any(|row| row.rate(*metric).n > 0)
        };
        let counts = |row: &Row| {
            vec![
                ("trials", row.units.into()),
                ("errored", row.errored.into()),
                ("codes", listed(&row.codes).into()),
            ]
        };
        let shown = Vec::from_iter(TOTALS.into_iter().filter(is_shown));
        Some(Section::new(title, Table::of_rows(&rows, &shown, counts)?))
    };
    let sections = splits(summary).into_iter().filter_map(section).collect();
    ending_with(sections, &format!("{CELLS} Codes are counted in trials."))
}

fn ending_with(mut sections: Vec<Section>, note: &str) -> Vec<Section> {
    sections.last_mut().into_iter().for_each(|last| last.notes.push(note.into()));
    sections
}

fn listed(codes: &BTreeMap<Code, u64>) -> String {
    Vec::from_iter(codes.iter().map(|(code, count)| format!("{code} {count}"))).join(", ")
}

fn hit_rates(rows: &[&Row]) -> Table {
    let has_targets = rows.iter().any(|row| row.level(Dimension::Failure).is_some());
    let others = Column::left(if has_targets { "most found besides" } else { "" }, 18);
    let (hits, failed) = (Column::right("hits", 9), Column::right("failed", 6));
    let columns = [hits, Column::left("hit rate", 14), failed, others];
    Table { label_width: LABEL_WIDTH, ..Table::new(columns) }.with_rows(rows, |row| {
        let hits = row.rate(Metric::HIT_RATE);
        let target = row.level(Dimension::Failure).map(|level| level.name.as_str());
        let others = row.codes.iter().filter(|(code, _)| Some((*code).into()) != target);
        let most = others.min_by_key(|(code, count)| (std::cmp::Reverse(**count), code.severity()));
        let most = most.filter(|_| target.is_some()).map(|(code, count)| format!("{code} {count}"));
        let (count, failed) = (format!("{}/{}", hits.k, hits.n), row.rate(Metric::ANY_FAILURE));
        let cells = vec![count, with_interval(hits), percent(failed), most.unwrap_or_default()];
        (cells, left_out(&[row]))
    })
}

fn occurrences(totals: &[&Row]) -> Option<Section> {
    let columns = [Column::right("trials", 7), Column::right("of", 8), Column::left("rate", 4)];
    let mut table = Table { label_width: LABEL_WIDTH, ..Table::new(columns) };
    for row in totals {
        let is_judged =
            |metric| [Metric::ATTRIBUTION_DISPUTED, Metric::MISSED_FAILURE].contains(metric);
        let shown = row.rates.iter().filter(|(metric, rate)| {
            (metric.code().is_some() && rate.k > 0) || (is_judged(metric) && rate.n > 0)
        });
        for (index, (metric, rate)) in shown.enumerate() {
            if index == 0 {
                let (heading, label) = row_labels(row, None);
                let heading = format!("{heading}, {label}").trim_start_matches(", ").into();
                table.lines.push(Line::Heading(heading));
            }
            let source = if is_judged(metric) { " (judge)" } else { "" };
            let cells = [rate.k.to_string(), rate.n.to_string(), with_interval(*rate)];
            table.push(format!("  {metric}{source}"), cells);
        }
    }
    (!table.lines.is_empty())
        .then(|| Section::new("Every code that occurred, whatever the target", table))
}

pub(super) fn caveats(summary: &Summary) -> impl Iterator<Item = String> {
    let rows = || summary.rows_of(Track::Taxonomy);
    let unlabelled: u64 = rows().map(|row| row.unlabelled).sum();
    let unreviewed = (unlabelled > 0).then(|| {
        format!("{unlabelled} taxonomy trials have no review from {}.", summary.labels.description)
    });
    let uncompared = rows().any(|row| row.rate(Metric::HIT_RATE).n + row.errored < row.units).then(|| {
        "A target that takes several trials has a hit rate only over those with one to compare with: \
        a rerun, a recurrence or, for POLICY_REGRESSION, an earlier version's trial, as in `replay OLD NEW`."
            .into()
    });
    unreviewed.into_iter().chain(uncompared)
}
