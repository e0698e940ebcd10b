//! An imported trace or trajectory. Its only verdict is its source's.

use aftermath_proto::{ImportedCondition, Trial};
use aftermath_spec::recorded::Recorded;

use super::{Role, Scored, Who};
use crate::{Criterion, Dimension, Level, Verdict};

pub(super) fn score(
    trial: &Trial,
    case: &Recorded,
    condition: &ImportedCondition,
    who: &Who,
) -> Scored {
    let levels = vec![
        (Dimension::Model, who.level.clone()),
        (Dimension::Domain, Level::unranked(&case.source)),
        (Dimension::Case, Level::unranked(&case.id)),
    ];
    Scored {
        model_calls: condition.model_calls as usize,
        tool_calls: condition.tool_calls as usize,
        verdicts: Vec::from_iter(
            case.expect.passed.map(|passed| Verdict::plain(Criterion::PASSED, passed)),
        ),
        ..Scored::unjudged(trial, Role::Imported, who.scripted, levels)
    }
}
