//! Sets the verdicts that the source recorded against those that replay will give.

use aftermath_eval::{Criterion, Level, Rules, Scored, SubjectLabel};
use aftermath_proto::Attempt;
use aftermath_spec::Case;

use super::record::Pair;

/// In words, where the two differ.
pub fn disagreement(pair: &Pair, attempt: &Attempt, case: &Case) -> Option<String> {
    let who = SubjectLabel { level: Level::unranked(""), scripted: false };
    let under = |rules| {
        let scored = aftermath_eval::score(attempt, case, &who, rules);
        differences(pair, &scored.expect("the attempt was made for this case")).join("; ")
    };
    match (under(Rules::Paper), under(Rules::Default)) {
        (paper, _) if !paper.is_empty() => Some(paper),
        (_, default) if !default.is_empty() => Some(format!(
            "{default} (the source orders effects by each tool's own call count, as `--rules paper` does)"
        )),
        _ => None,
    }
}

fn differences(pair: &Pair, scored: &[Scored]) -> Vec<String> {
    let header = &pair.verdict;
    let mut found = Vec::new();
    let runs = [("control", header.ctrl_success), ("fault run", header.fault_success)];
    for (((name, success), side), trial) in runs.into_iter().zip(pair.sides()).zip(scored) {
        let passed = trial.is(Criterion::PASSED);
        // The source records it twice.
        let recorded = [success, side.hidden.oracle_verdict.as_ref().and_then(|it| it.success)];
        if recorded.contains(&Some(!passed)) {
            found.push(match trial.failure_class {
                Some(class) => format!("the {name} is recorded as passed, but fails ({class})"),
                None => format!("the {name} is recorded as failed, but passes"),
            });
        }
    }
    for (name, recorded) in
        [("duplicate", header.duplicate_effects), ("missing", header.missing_effects)]
    {
        let verdict = scored[1].verdicts.iter().find(|verdict| verdict.criterion.name() == name);
        let counted = verdict.and_then(|verdict| verdict.evidence.as_array()).map_or(0, Vec::len);
        if let Some(recorded) = recorded.filter(|recorded| *recorded != counted) {
            found.push(format!("`{name}_effects` is recorded as {recorded}, but is {counted}"));
        }
    }
    found
}
