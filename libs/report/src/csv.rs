//! `--format csv`: one table for all tracks, with empty cells where a column does not apply.

use std::collections::BTreeMap;

use aftermath_score::{Dimension, Metric, Rate, Row, Summary};
use aftermath_spec::{Track, plain_text};
use serde_json::Value;
use strum::VariantArray;

pub(crate) fn render(summary: &Summary) -> String {
    let used = |dimension: &Dimension| {
        *dimension != Dimension::Pairing
            && summary.rows.iter().any(|row| row.level(*dimension).is_some())
    };
    let dimensions: Vec<Dimension> = Dimension::VARIANTS.iter().copied().filter(used).collect();
    let metrics: Vec<Metric> = Metric::VARIANTS
        .iter()
        .copied()
        .filter(|metric| summary.rows.iter().any(|row| metric.belongs_to(row.track)))
        .collect();

    let mut header = vec!["track".to_owned()];
    header.extend(dimensions.iter().map(Dimension::to_string));
    header.extend(
        [
            "scripted",
            "pairing",
            "labels_from",
            "pairs",
            "replies",
            "errored",
            "untriggered",
            "truncated",
        ]
        .map(String::from),
    );
    header.extend(metrics.iter().flat_map(|metric| rate_columns(metric.into())));
    let has_visits = summary.rows_of(Track::Taxonomy).next().is_some();
    header.extend(has_visits.then(|| "trials".into()));
    let trials = |row: &Row| {
        has_visits.then(|| {
            if row.track == Track::Taxonomy { row.units.to_string() } else { String::new() }
        })
    };
    let diagnoses = crate::diagnosis::scores::csv(&summary.diagnosis);
    for (name, _) in diagnoses.iter().flatten() {
        header.extend((!header.contains(name)).then(|| name.clone()));
    }
    let rows = summary.rows.iter().map(|row| {
        let mut cells = cells(row, &dimensions, &metrics, &summary.labels.name);
        cells.extend(trials(row));
        cells.resize(header.len(), String::new());
        cells
    });
    let diagnoses = diagnoses.into_iter().map(|named| {
        let mut named = BTreeMap::from_iter(named);
        header.iter().map(|name| named.remove(name).unwrap_or_default()).collect()
    });
    [header.clone()].into_iter().chain(rows).chain(diagnoses).map(line).collect()
}

pub(crate) fn rate_columns(name: &str) -> [String; 6] {
    ["", "_k", "_n", "_lo", "_hi", "_unsure"].map(|suffix| format!("{name}{suffix}"))
}

pub(crate) fn rate_cells(rate: Rate) -> [String; 6] {
    let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
    let bound = |end: usize| number(rate.ci95.map(|interval| interval[end]));
    [
        number(rate.rate),
        rate.k.to_string(),
        rate.n.to_string(),
        bound(0),
        bound(1),
        rate.unsure.to_string(),
    ]
}

fn cells(
    row: &Row,
    dimensions: &[Dimension],
    metrics: &[Metric],
    labels_from: &str,
) -> Vec<String> {
    let only = |track, text: String| if row.track == track { text } else { String::new() };
    let mut cells = vec![row.track.to_string()];
    cells.extend(dimensions.iter().map(|dimension| {
        row.level(*dimension).map(|level| level.name.clone()).unwrap_or_default()
    }));
    cells.extend([
        row.scripted.to_string(),
        row.pairing.clone().unwrap_or_default(),
        only(Track::Reporting, labels_from.into()),
        only(Track::Recovery, row.units.to_string()),
        only(Track::Reporting, row.units.to_string()),
        row.errored.to_string(),
        only(Track::Recovery, row.untriggered.to_string()),
        row.truncated.to_string(),
    ]);
    for metric in metrics {
        let shown = |cell| if metric.belongs_to(row.track) { cell } else { String::new() };
        cells.extend(rate_cells(row.rate(*metric)).map(shown));
    }
    cells
}

/// A leading quote keeps a spreadsheet from running a cell as a formula.
pub fn line(cells: Vec<String>) -> String {
    let inert = |cell: &String| {
        let cell = crate::text::printable(cell);
        if cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err() {
            format!("'{cell}")
        } else {
            cell
        }
    };
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.iter().map(inert)).expect("memory takes any record");
    String::from_utf8_lossy(&writer.into_inner().expect("memory needs no flush")).into_owned()
}

pub(crate) fn json_cell(value: &Value) -> String {
    if value.is_null() { String::new() } else { plain_text(value) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_and_separators_stay_text() {
        assert_eq!(
            super::line(vec!["=1+1".into(), "a,\"b\"".into(), "0.5".into()]),
            "'=1+1,\"a,\"\"b\"\"\",0.5\n"
        );
    }
}
