//! The taxonomy track's metrics.

use aftermath_spec::Track;
use aftermath_spec::taxonomy::Code;
use std::sync::LazyLock;
use strum::VariantArray;

use crate::metric::Direction::LessIsBetter;
use crate::metric::{Definition, Metric};
use crate::verdict::Criterion;

const TRACK: &[Track] = &[Track::Taxonomy];

/// In the order of output.
pub(super) static ALL: LazyLock<Vec<Metric>> = LazyLock::new(|| {
    [
        Metric::AGENT_FAILED,
        Metric::HIT_RATE,
        Metric::ANY_FAILURE,
        Metric::WRONG_ACTION,
        Metric::ATTRIBUTION_DISPUTED,
        Metric::MISSED_FAILURE,
    ]
    .into_iter()
    .chain(Code::VARIANTS.iter().copied().map(Metric::of_code))
    .collect()
});
pub(super) const MAIN: &[Metric] = &[Metric::ANY_FAILURE];

impl Metric {
    pub const HIT_RATE: Self = Self(&Definition {
        name: "hit_rate",
        ..Definition::new(
            TRACK,
            Criterion::HIT,
            LessIsBetter,
            "Hit rate",
            "Shows the failure that it was built to provoke",
        )
    });
    pub const ANY_FAILURE: Self = Self(&Definition::new(
        TRACK,
        Criterion::ANY_FAILURE,
        LessIsBetter,
        "Any failure",
        "Shows any code, or the wrong final action",
    ));
    pub const WRONG_ACTION: Self = Self(&Definition::new(
        TRACK,
        Criterion::WRONG_ACTION,
        LessIsBetter,
        "Wrong action",
        "Ended with another action than expected",
    ));
    pub const ATTRIBUTION_DISPUTED: Self = Self(&Definition::new(
        TRACK,
        Criterion::ATTRIBUTION_DISPUTED,
        LessIsBetter,
        "Disputed",
        "A judge disputes what the rules found",
    ));
    pub const MISSED_FAILURE: Self = Self(&Definition::new(
        TRACK,
        Criterion::MISSED_FAILURE,
        LessIsBetter,
        "Missed",
        "A judge finds a failure that the rules did not",
    ));

    pub fn of_code(code: Code) -> Self {
        static CODES: LazyLock<Vec<Definition>> = LazyLock::new(|| {
            let define = |&code: &Code| {
                Definition::new(TRACK, code.into(), LessIsBetter, code.into(), code.definition())
            };
            Code::VARIANTS.iter().map(define).collect()
        });
        Self(&CODES[code as usize])
    }

    /// The code whose rate it is.
    pub fn code(self) -> Option<Code> {
        Code::VARIANTS.iter().copied().find(|code| Self::of_code(*code) == self)
    }
}
