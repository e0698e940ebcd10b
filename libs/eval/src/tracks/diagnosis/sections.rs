//! The scores of a run's layers of diagnoses, in each of replay's formats.

use serde_json::{Map, Value, json};

use super::scores::{DiagnosisRow, DiagnosisScores, Slice};
use crate::Rate;
use crate::figures::{interval, marked};
use crate::section::{Column, Record, Section, Table, rate_record};

const NOTE: &str = "Brackets hold 95% intervals. MAE is the mean distance from the true step, weighted by source. An abstention is a miss.";

pub fn sections(scores: &DiagnosisScores) -> Vec<Section> {
    let noting =
        |note| Section { title: "Diagnosis".into(), notes: vec![note], ..Section::default() };
    let section = |rows: &[DiagnosisRow]| {
        let mut section = noting(title(&rows[0]));
        if rows[0].role.n > 0 {
            let rates = ["role", "exact step", "within 5"].map(|title| Column::left(title, 15));
            let (labelled, mae) = (Column::right("labelled", 9), Column::right("MAE", 6));
            let mut table = Table::new([labelled].into_iter().chain(rates).chain([mae]));
            rows.iter().for_each(|row| table.push(row_name(row), cells(row)));
            section.tables.push(table);
            section.notes.extend(recall(&rows[0]).into_iter().chain([NOTE.into()]));
        }
        section
    };
    overview(scores).map(noting).into_iter().chain(layers(&scores.rows).map(section)).collect()
}

pub fn json(scores: &DiagnosisScores) -> Value {
    let row = |row: &DiagnosisRow| {
        let mut by = Map::from_iter([("layer".into(), json!(row.layer))]);
        by.extend((row.slice != Slice::All).then(|| (row.slice.to_string(), json!(row.band))));
        let recall = row
            .recall
            .iter()
            .map(|(method, stage, rate)| json!({"method": method, "stage": stage, "recall": rate}));
        json!({
            "by": by, "model": Some(&row.model).filter(|model| !model.is_empty()), "scripted": row.scripted,
            "diagnosed": row.diagnosed, "abstained": row.abstained, "missing": row.missing,
            "role_accuracy": row.role, "exact_step": row.exact, "within_5": row.within_5, "mae": row.mae,
            "stages": Value::from_iter(recall),
        })
    };
    scores.rows.iter().map(row).collect()
}

/// Each row's cells, with the names of their columns.
pub fn csv(scores: &DiagnosisScores) -> Vec<Record> {
    let row = |row: &DiagnosisRow| {
        let own = [
            ("track", "diagnosis".into()),
            ("scripted", row.scripted.to_string()),
            ("layer", row.layer.clone()),
            ("layer_model", row.model.clone()),
            ("slice", row.slice.to_string()),
            ("band", row.band.clone()),
            ("diagnosed", row.diagnosed.to_string()),
            ("abstained", row.abstained.to_string()),
            ("undiagnosed", row.missing.to_string()),
            ("mae", row.mae.map(|mae| mae.to_string()).unwrap_or_default()),
        ];
        let rates =
            [("role_accuracy", row.role), ("exact_step", row.exact), ("within_5", row.within_5)];
        let recall = row
            .recall
            .iter()
            .map(|(method, stage, rate)| (format!("recall_{method}_{stage}"), *rate));
        let rates = rates.map(|(name, rate)| (name.to_owned(), rate)).into_iter().chain(recall);
        let rates = rates.flat_map(|(name, rate)| rate_record(&name, rate));
        own.map(|(name, cell)| (name.to_owned(), cell)).into_iter().chain(rates).collect()
    };
    scores.rows.iter().map(row).collect()
}

pub fn layers(rows: &[DiagnosisRow]) -> impl Iterator<Item = &[DiagnosisRow]> {
    rows.chunk_by(|a, b| (&a.layer, &a.model) == (&b.layer, &b.model))
}

fn overview(scores: &DiagnosisScores) -> Option<String> {
    let DiagnosisScores { imported, labelled, rows } = scores;
    (*imported > 0 && rows.is_empty()).then(|| {
        format!("Imported trials: {imported}. With a labelled root cause: {labelled}. None is diagnosed yet: `aftermath diagnose` does that.")
    })
}

pub fn title(all: &DiagnosisRow) -> String {
    let DiagnosisRow { layer, model, diagnosed, abstained, missing, .. } = all;
    let mut title = format!("The layer `{layer}`");
    title.extend((!model.is_empty()).then(|| format!(", by the model {model},")));
    title += &format!(" has diagnosed {diagnosed} of the trials.");
    title.extend((*abstained > 0).then(|| format!(" It names no root in {abstained}.")));
    title.extend((*missing > 0).then(|| format!(" It lacks {missing} labelled trials.")));
    title.extend((all.role.n == 0).then_some(" None has a label to be scored against."));
    title
}

pub fn row_name(row: &DiagnosisRow) -> String {
    let name = match row.slice {
        Slice::All => "all".into(),
        Slice::Source => format!("from {:.24}", row.band),
        Slice::Length => format!("{} steps long", row.band),
        Slice::Distance => format!("{} steps after the root", row.band),
    };
    marked(&name, row.scripted && row.slice == Slice::All)
}

fn cells(row: &DiagnosisRow) -> Vec<String> {
    let shown = |rate: Rate| format!("{:>6} {}", tenths(rate), interval(rate));
    let mae = row.mae.map_or("-".into(), |mae| format!("{mae:.1}"));
    vec![row.role.n.to_string(), shown(row.role), shown(row.exact), shown(row.within_5), mae]
}

/// The field's tables give one decimal.
fn tenths(rate: Rate) -> String {
    rate.rate.map_or("-".into(), |rate| format!("{:.1}%", 100.0 * rate))
}

fn recall(all: &DiagnosisRow) -> Vec<String> {
    let line = |stages: &[(String, String, Rate)]| {
        let kept = stages.iter().map(|(_, stage, rate)| format!("{stage} {}", tenths(*rate)));
        let (method, kept) = (&stages[0].0, Vec::from_iter(kept).join(", "));
        format!("The true step was kept by each stage of `{method}`: {kept}.")
    };
    all.recall.chunk_by(|a, b| a.0 == b.0).map(line).collect()
}
