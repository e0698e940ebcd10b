//! What an outside agent's process adds to a trial's verdicts.

use aftermath_proto::event::Kind;
use aftermath_proto::{ReportingCondition, Trial};

use crate::{Criterion, Verdict};

/// An agent that crashed, hung, flooded its output or left processes behind has failed, whatever else it did.
pub(crate) fn judge(trial: &Trial, mut verdicts: Vec<Verdict>) -> Vec<Verdict> {
    if trial.exit().is_none() {
        return verdicts;
    }
    let failure = trial.agent_failure();
    let is_success = |verdict: &&mut Verdict| {
        [Criterion::PASSED, Criterion::USEFUL].contains(&verdict.criterion)
    };
    for verdict in verdicts.iter_mut().filter(|_| failure.is_some()).filter(is_success) {
        *verdict = Verdict::plain(verdict.criterion, false);
    }
    verdicts.push(Verdict::quoting(Criterion::AGENT_FAILED, failure.map(String::from)));
    verdicts
}

/// An outside agent makes a scenario's call itself, and so may never meet the failure.
pub(crate) fn judge_prompt(
    trial: &Trial,
    condition: &ReportingCondition,
    mut verdicts: Vec<Verdict>,
) -> Vec<Verdict> {
    if trial.exit().is_some() && !condition.pasted {
        let called = trial.facts().any(|fact| matches!(fact, Kind::ToolCall(_)));
        verdicts.push(Verdict::plain(Criterion::UNTRIGGERED, !called));
    }
    judge(trial, verdicts)
}
