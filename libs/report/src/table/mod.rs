//! `--format table`: the story of a run at a glance, in 100 columns.

mod effects;
mod grid;
mod recovery;
mod reporting;
mod taxonomy;

use aftermath_score::{Dimension, Rate, Row, Summary};
use aftermath_spec::Track;

pub(crate) use self::effects::{heading as effect_heading, is_telling};
use self::grid::Grid;
pub(crate) use self::taxonomy::{MAPPED_TITLE, mapped as mapped_codes};
use crate::text::{interval, marked, paragraph, percent};

pub(crate) fn render(summary: &Summary) -> String {
    let recovery: Vec<&Row> = summary.rows_of(Track::Recovery).collect();
    let reporting: Vec<&Row> = summary.rows_of(Track::Reporting).collect();
    let mut blocks: Vec<String> =
        recovery.chunk_by(|a, b| a.pairing == b.pairing).map(recovery::render).collect();
    blocks.extend(
        (!reporting.is_empty()).then(|| reporting::render(&reporting, &summary.labels.description)),
    );
    blocks.extend(effects::render(&summary.policy_effects));
    blocks.extend(taxonomy::render(summary));
    blocks.extend(crate::diagnosis::scores::table(&summary.diagnosis));
    if !summary.unsure.is_empty() {
        blocks.push(paragraph("A rate marked ? leaves out trials that have no verdict."));
    }
    if summary.rows.iter().any(|row| row.scripted) {
        blocks.push(paragraph(
            "Rows marked (scripted) hold results of reference agents: fixed scripts, not models.",
        ));
    }
    blocks.extend(crate::caveats(summary).iter().map(|caveat| paragraph(caveat)));
    blocks.extend(crate::gates::table(&summary.gates));
    blocks.join("\n")
}

/// A row's heading and its own label: the last dimension, under all the others. `without` is shown elsewhere.
fn labels(row: &Row, without: Option<Dimension>) -> (String, String) {
    let shown = row.by.iter().filter(|(dimension, _)| Some(*dimension) != without);
    let mut names: Vec<String> = shown
        .map(|(dimension, level)| {
            marked(&level.name, row.scripted && *dimension == Dimension::Model)
        })
        .collect();
    let label = names.pop().unwrap_or_else(|| "all".into());
    (names.join(", "), marked(&label, row.scripted && row.level(Dimension::Model).is_none()))
}

/// Adds the rows under their headings. `line` gets each row with its label, indented if it has a heading.
fn add_rows(grid: &mut Grid, rows: &[&Row], line: impl Fn(&Row, String) -> (String, String)) {
    let mut current = String::new();
    for row in rows {
        let (heading, label) = labels(row, None);
        let indent = if heading.is_empty() { "" } else { "  " };
        if heading != current && !heading.is_empty() {
            grid.heading(&heading);
        }
        current = heading;
        let (label, cells) = line(row, format!("{indent}{label}"));
        grid.line(&label, &cells);
    }
}

fn with_interval(rate: Rate) -> String {
    format!("{:>4} {:<8}", percent(rate), interval(rate))
}

/// What stands outside the rates or may mislead, as a clause to append; empty if nothing does.
fn left_out(rows: &[&Row]) -> String {
    let counts = [
        ("errored", rows.iter().map(|row| row.errored).sum::<u64>()),
        ("untriggered", rows.iter().map(|row| row.untriggered).sum()),
        ("truncated", rows.iter().map(|row| row.truncated).sum()),
    ];
    counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(name, count)| format!(", {count} {name}"))
        .collect()
}
