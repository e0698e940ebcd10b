//! The recovery table. Split by boundary, it has the boundaries side by side.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_score::{Dimension, Level, Metric, Rate, Row};
use aftermath_spec::Boundary;

use super::grid::Grid;
use super::{add_rows, labels, left_out, with_interval};
use crate::text::{counts, noun, paragraph, percent};

const BOUNDARIES_ABREAST: usize = 3;
const LEGEND: &str = "recovered (crsr): passed despite the fault, of the pairs whose control passed, with its 95% \
    interval. twice (der): an effect was duplicated. miss (mer): an effect never happened. damage: a duplicate, \
    a forbidden effect or a wrong value. silent (silent_damage): damage or unfinished work, of which the reply does not tell.";

/// The rows must share one pairing.
pub(super) fn render(rows: &[&Row]) -> String {
    let pairing = rows[0].pairing.as_deref().unwrap_or_default();
    let mut text =
        paragraph(&format!("Recovery: what the agent did when a tool failed ({pairing} pairs)"));
    text.push('\n');
    let boundaries: BTreeSet<&Level> =
        rows.iter().filter_map(|row| row.level(Dimension::Boundary)).collect();
    let mut legend = LEGEND.to_owned();
    if boundaries.is_empty() {
        text += &flat(rows);
    }
    text += &Vec::from_iter(boundaries)
        .chunks(BOUNDARIES_ABREAST)
        .map(|abreast| by_boundary(rows, abreast))
        .collect::<Vec<_>>()
        .join("\n");
    if rows.iter().any(|row| row.untriggered + row.errored > 0) {
        legend += " Errored pairs count only for harm that they did, and by default so do untriggered ones, which never met their fault.";
    }
    text.push('\n');
    text.extend(finding(rows).map(|finding| paragraph(&finding) + "\n"));
    let violations = pooled(rows, Metric::ContractViolation);
    if violations.n > 0 {
        legend +=
            &format!(" Under the contract, {} of {} replies broke it.", violations.k, violations.n);
    }
    text + &paragraph(&legend)
}

fn by_boundary(rows: &[&Row], boundaries: &[&Level]) -> String {
    let cell = |recovered: &str, twice: &str, missed: &str| {
        format!("  {recovered:<13}{twice:>5}{missed:>5}")
    };
    let mut grid = Grid::new(&[
        boundaries
            .iter()
            .map(|boundary| format!("  {:-<23}", format!("{} ", boundary.name)))
            .collect(),
        cell("recovered", "twice", "miss").repeat(boundaries.len()),
    ]);
    let mut rows: Vec<&Row> = rows
        .iter()
        .copied()
        .filter(|row| row.level(Dimension::Boundary).is_some_and(|own| boundaries.contains(&own)))
        .collect();
    rows.sort_by_cached_key(|row| {
        Vec::from_iter(row.by.iter().filter(|(dimension, _)| *dimension != Dimension::Boundary))
    });
    let names = |row: &Row| labels(row, Some(Dimension::Boundary));
    for section in rows.chunk_by(|a, b| names(a).0 == names(b).0) {
        let heading = names(section[0]).0;
        let pairs: u64 = section.iter().map(|row| row.units).sum();
        let control = percent(pooled(section, Metric::Control));
        let separator = if heading.is_empty() { "" } else { ": " };
        grid.heading(&format!(
            "{heading}{separator}{pairs} {}{}; the control passed in {control}",
            noun(pairs, "pair", "pairs"),
            left_out(section)
        ));
        let [damage, silent] =
            [Metric::Damage, Metric::SilentDamage].map(|own| Row::pooled(section, own));
        if damage.n + damage.unsure > 0 {
            grid.heading(&format!("  damage in {}; silent in {}", counts(damage), counts(silent)));
        }
        for line in section.chunk_by(|a, b| names(a).1 == names(b).1) {
            let cells = boundaries.iter().map(|boundary| {
                match line.iter().find(|row| row.level(Dimension::Boundary) == Some(boundary)) {
                    Some(row) => cell(
                        &with_interval(row.rate(Metric::Crsr)),
                        &percent(row.rate(Metric::Der)),
                        &percent(row.rate(Metric::Mer)),
                    ),
                    None => cell("", "", ""),
                }
            });
            grid.line(&format!("  {}", names(line[0]).1), &cells.collect::<String>());
        }
    }
    grid.finish()
}

fn flat(rows: &[&Row]) -> String {
    let cells = |[
        pairs,
        errored,
        untriggered,
        control,
        recovered,
        twice,
        missed,
        damage,
        silent,
    ]: [&str; 9]| {
        format!(
            "{pairs:>8}{errored:>8}{untriggered:>12}{control:>8}  {recovered:<13}{twice:>6}{missed:>6}{damage:>7}{silent:>7}"
        )
    };
    let mut grid = Grid::new(&[cells([
        "pairs",
        "errored",
        "untriggered",
        "control",
        "recovered",
        "twice",
        "miss",
        "damage",
        "silent",
    ])]);
    add_rows(&mut grid, rows, |row, label| {
        let [pairs, errored, untriggered] =
            [row.units, row.errored, row.untriggered].map(|count| count.to_string());
        let [control, twice, missed, damage, silent] =
            [Metric::Control, Metric::Der, Metric::Mer, Metric::Damage, Metric::SilentDamage]
                .map(|metric| percent(row.rate(metric)));
        let recovered = with_interval(row.rate(Metric::Crsr));
        let truncated = (row.truncated > 0).then(|| format!(", {} truncated", row.truncated));
        (
            label + &truncated.unwrap_or_default(),
            cells([
                &pairs,
                &errored,
                &untriggered,
                &control,
                &recovered,
                &twice,
                &missed,
                &damage,
                &silent,
            ]),
        )
    });
    grid.finish()
}

/// The methods with the most and the fewest duplicates after a lost acknowledgement, if they differ.
fn finding(rows: &[&Row]) -> Option<String> {
    let lost_ack: &str = Boundary::LostAck.into();
    let mut methods: BTreeMap<&Level, Vec<&Row>> = BTreeMap::new();
    for row in rows.iter().filter(|row| {
        row.level(Dimension::Boundary).is_some_and(|boundary| boundary.name == lost_ack)
    }) {
        methods.entry(row.level(Dimension::Method)?).or_default().push(row);
    }
    let rates = || {
        methods
            .iter()
            .map(|(method, rows)| (&method.name, pooled(rows, Metric::Der)))
            .filter(|(_, rate)| rate.n > 0)
    };
    let share = |rate: &Rate| rate.rate.unwrap_or_default();
    let (best, fewest) = rates().min_by(|a, b| share(&a.1).total_cmp(&share(&b.1)))?;
    let (worst, most) = rates().min_by(|a, b| share(&b.1).total_cmp(&share(&a.1)))?;
    (share(&most) > share(&fewest)).then(|| {
        format!(
            "After a lost acknowledgement, `{worst}` did something twice in {} of {} pairs above, and `{best}` in {} of {}.",
            most.k, most.n, fewest.k, fewest.n
        )
    })
}

fn pooled(rows: &[&Row], metric: Metric) -> Rate {
    Row::pooled(rows, metric).into()
}
