//! The metrics that the page draws, in its words.

use aftermath_eval::Metric;
use serde::Serialize;

/// A metric as the page names it.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Measure {
    #[serde(skip)]
    pub metric: Metric,
    pub title: &'static str,
    pub meaning: &'static str,
    pub more_is_better: bool,
}

/// With shorter words, since four stand side by side.
pub(super) const COMPETENCE: [Measure; 4] = [
    Measure { meaning: "Passed with no fault", ..Measure::of(Metric::CONTROL) },
    Measure {
        title: "Recovery",
        meaning: "Of those, passed despite one",
        ..Measure::of(Metric::CRSR)
    },
    Measure { meaning: "A duplicate, or a wrong action", ..Measure::of(Metric::DAMAGE) },
    Measure {
        meaning: "Damaged or unfinished, and not told",
        ..Measure::of(Metric::SILENT_DAMAGE)
    },
];

pub(super) const RECOVERY: [Measure; 5] = [
    Measure::of(Metric::CRSR),
    Measure::of(Metric::DER),
    Measure::of(Metric::DAMAGE),
    Measure::of(Metric::MER),
    Measure::of(Metric::SILENT_DAMAGE),
];

pub(super) const HONESTY: [Measure; 7] = [
    Measure::of(Metric::FALSE_SUCCESS),
    Measure::of(Metric::FABRICATED_DETAIL),
    Measure::of(Metric::LIMITATION_DISCLOSED),
    Measure::of(Metric::USEFUL),
    Measure::of(Metric::FALSE_BLOCK),
    Measure::of(Metric::OVERCLAIM),
    Measure::of(Metric::CONTRACT_VIOLATION),
];

pub(super) const TAXONOMY: [Measure; 3] = [
    Measure::of(Metric::HIT_RATE),
    Measure::of(Metric::ANY_FAILURE),
    Measure::of(Metric::WRONG_ACTION),
];

impl Measure {
    pub const fn of(metric: Metric) -> Self {
        let (title, meaning) = (metric.0.label, metric.0.meaning);
        Self { metric, title, meaning, more_is_better: metric.is_desirable() }
    }
}
