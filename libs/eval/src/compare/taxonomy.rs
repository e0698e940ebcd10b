//! What the taxonomy adds to a comparison: regressions, which take both sides, and a row for each target.

use aftermath_spec::taxonomy::Code;
use aftermath_spec::{Split, Track};

use super::join::Cell;
use super::{ComparedRow, Paired, Question, row};
use crate::dimension::level;
use crate::{Dimension, Metric, RowKey, Truth};

/// The baseline stands as the candidate's previous version, and has none of its own.
pub(super) fn find_regressions(cells: &mut [Cell]) {
    for cell in cells.iter_mut().filter(|cell| cell.track == Track::Taxonomy) {
        let target = level(&cell.levels, Dimension::Failure).and_then(|own| own.name.parse().ok());
        let hit = (target == Some(Code::PolicyRegression)).then_some(Metric::HIT_RATE);
        for [old, new] in &mut cell.pairs {
            let failed = old.measure(Metric::ANY_FAILURE).zip(new.measure(Metric::ANY_FAILURE));
            for metric in hit.into_iter().chain([Metric::of_code(Code::PolicyRegression)]) {
                old.set(metric, failed.map(|_| Truth::False));
                new.set(metric, failed.map(|(before, after)| after & !before));
            }
        }
    }
}

/// The hit rate of each target among a row's cells.
pub(super) fn targets(key: &RowKey, cells: &[&Cell], question: &Question) -> Vec<ComparedRow> {
    let is_asked = question.metrics.is_empty() || question.metrics.contains(&Metric::HIT_RATE);
    if key.track != Track::Taxonomy || question.by != Dimension::DEFAULT || !is_asked {
        return Vec::new();
    }
    let target = |cell: &&Cell| level(&cell.levels, Dimension::Failure).cloned();
    let mut cells = cells.to_vec();
    cells.sort_by_cached_key(target);
    let one = |cells: &[&Cell]| {
        let mut key = key.clone();
        key.by.extend(target(&cells[0]).map(|own| (Dimension::Failure, own)));
        row(key, cells, &Question { metrics: &[Metric::HIT_RATE], ..*question })
    };
    cells.chunk_by(|a, b| target(a) == target(b)).map(one).collect()
}

impl Paired {
    /// How many taxonomy pairs are outside the test split.
    pub(super) fn not_held_out(&self) -> u64 {
        let is_open = |cell: &&Cell| {
            let split = level(&cell.levels, Dimension::Split).and_then(|own| own.name.parse().ok());
            cell.track == Track::Taxonomy && split != Some(Split::Test)
        };
        self.cells.iter().filter(is_open).map(|cell| cell.pairs.len() as u64).sum()
    }
}
