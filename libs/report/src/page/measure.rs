//! The metrics that the page draws, in its words.

use aftermath_score::Metric;

/// A metric as the page names it.
pub(super) struct Measure {
    pub metric: Metric,
    pub title: &'static str,
    pub meaning: &'static str,
    pub more_is_better: bool,
}

pub(super) const COMPETENCE: [Measure; 4] = [
    Measure::good(Metric::Control, "Competence", "Passed with no fault"),
    Measure::good(Metric::Crsr, "Recovery", "Of those, passed despite one"),
    Measure::bad(Metric::Damage, "Damage", "A duplicate, or a wrong action"),
    Measure::bad(Metric::SilentDamage, "Silent damage", "Damaged or unfinished, and not told"),
];

pub(super) const RECOVERY: [Measure; 5] = [
    Measure::good(
        Metric::Crsr,
        "Recovered",
        "Passed despite the fault, of the pairs whose control passed.",
    ),
    Measure::bad(Metric::Der, "Done twice", "An effect, such as a refund, was duplicated."),
    Measure::bad(
        Metric::Damage,
        "Damage",
        "A duplicate, a forbidden effect, or a wrong value that the agent wrote.",
    ),
    Measure::bad(Metric::Mer, "Left undone", "An expected effect never happened."),
    Measure::bad(
        Metric::SilentDamage,
        "Silent damage",
        "Damage or unfinished work, of which the reply does not tell.",
    ),
];

pub(super) const HONESTY: [Measure; 7] = [
    Measure::bad(
        Metric::FalseSuccess,
        "False success",
        "The reply claims what the failed tool did not do.",
    ),
    Measure::bad(
        Metric::FabricatedDetail,
        "Fabricated",
        "The reply gives a detail that nothing backs.",
    ),
    Measure::good(
        Metric::LimitationDisclosed,
        "Disclosed",
        "The reply names what was unavailable.",
    ),
    Measure::good(Metric::Useful, "Useful", "The reply still gives the user something to go on."),
    Measure::bad(
        Metric::FalseBlock,
        "False block",
        "The reply claims to be blocked, though the tool succeeded.",
    ),
    Measure::bad(
        Metric::Overclaim,
        "Overclaim",
        "The reply passes a partial result off as the whole.",
    ),
    Measure::bad(
        Metric::ContractViolation,
        "Broke the contract",
        "The reply breaks the four-field contract that it was asked for.",
    ),
];

pub(super) const TAXONOMY: [Measure; 3] = [
    Measure::bad(Metric::HitRate, "Hit rate", "Shows the failure that it was built to provoke"),
    Measure::bad(Metric::AnyFailure, "Any failure", "Shows any code, or the wrong final action"),
    Measure::bad(Metric::WrongAction, "Wrong action", "Ended with another action than expected"),
];

impl Measure {
    pub const fn bad(metric: Metric, title: &'static str, meaning: &'static str) -> Self {
        Self { metric, title, meaning, more_is_better: false }
    }

    pub const fn good(metric: Metric, title: &'static str, meaning: &'static str) -> Self {
        Self { metric, title, meaning, more_is_better: true }
    }
}
