//! An imported trace or trajectory. Its only verdict is its source's.

use aftermath_proto::group::Condition;
use aftermath_spec::Case;

use crate::track::Scoring;
use crate::{Criterion, Dimension, Level, Role, Scored, Verdict};

pub(super) fn score(scoring: &Scoring) -> Option<Vec<Scored>> {
    let (Case::Recorded(case), Some(Condition::Imported(condition))) =
        (scoring.case, &scoring.group.condition)
    else {
        return None;
    };
    let levels = [(Dimension::Domain, Level::unranked(&case.source))];
    let mut scored = scoring.record(scoring.attempt.trials.first()?, Role::Imported, &levels);
    scored.levels.retain(|(dimension, _)| *dimension != Dimension::Seed);
    Some(vec![Scored {
        model_calls: condition.model_calls as usize,
        tool_calls: condition.tool_calls as usize,
        verdicts: Vec::from_iter(
            case.expect.passed.map(|passed| Verdict::plain(Criterion::PASSED, passed)),
        ),
        ..scored
    }])
}
