//! Judges an attempt's control, and each fault trial beside it.

use super::oracle::{Oracle, failure_class};
use super::undobench;
use crate::track::Scoring;
use crate::words::Claim;
use crate::{Criterion, Dimension, Level, Role, Scored, Verdict, outside};
use aftermath_proto::Trial;
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_spec::{
    Boundary, Case, Delivery, Fault, Method, Pairing, Policy, Split, Values, Variant,
};

pub(super) fn score(scoring: &Scoring) -> Option<Vec<Scored>> {
    let Some(Condition::Recovery(condition)) = &scoring.group.condition else { return None };
    let (first, faults) = scoring.attempt.trials.split_first()?;
    match scoring.case {
        Case::Workflow(workflow) => {
            let params: Values =
                serde_json::from_str(&scoring.attempt.params_json).unwrap_or_default();
            let oracle = Oracle::new(workflow, condition, params);
            let mut levels = vec![
                (Dimension::Method, Level::among::<Method>(&condition.method)),
                (Dimension::Pairing, Level::among::<Pairing>(&condition.pairing)),
                (Dimension::Domain, Level::unranked(workflow.domain())),
                (
                    Dimension::Split,
                    Level::among::<Split>(workflow.split.map_or("none", Into::into)),
                ),
            ];
            levels.extend(
                condition
                    .contract
                    .then(|| (Dimension::Policy, Level::among::<Policy>(Policy::Contract.into()))),
            );
            let judge = |trial: &Trial, control: Option<&Trial>| {
                let (claim, verdicts) = oracle.judge(trial, control);
                (
                    claim,
                    if trial.error().is_some() {
                        verdicts
                    } else {
                        outside::judge(trial, verdicts)
                    },
                )
            };
            let control = scoring.record(first, Role::Control, &levels);
            let faults =
                faults.iter().map(|trial| (scoring.record(trial, Role::Fault, &levels), trial));
            Some(judge_pairs((control, first), faults, condition.compensation, judge))
        }
        Case::UndoBench(task) => {
            let levels = [
                (Dimension::Method, Level::among::<Method>(&condition.method)),
                (Dimension::Pairing, Level::among::<Pairing>(&condition.pairing)),
                (Dimension::Domain, Level::unranked(&task.domain)),
                (Dimension::Split, Level::among::<Split>("none")),
            ];
            let judge = |trial: &Trial, _: Option<&Trial>| match trial.error() {
                None => undobench::judge(trial, &task.expect, scoring.rules),
                Some(_) => (None, Vec::new()),
            };
            let control = scoring.record(first, Role::Control, &levels);
            let faults =
                faults.iter().map(|trial| (scoring.record(trial, Role::Fault, &levels), trial));
            Some(judge_pairs((control, first), faults, false, judge))
        }
        _ => None,
    }
}

/// Judges a control, and each fault trial beside it. `judge` is also given a trial's control, if that passed.
fn judge_pairs<'a>(
    (mut control, control_trial): (Scored, &Trial),
    faults: impl Iterator<Item = (Scored, &'a Trial)>,
    compensation: bool,
    judge: impl Fn(&Trial, Option<&Trial>) -> (Option<Claim>, Vec<Verdict>),
) -> Vec<Scored> {
    (control.claim, control.verdicts) = judge(control_trial, None);
    let pair = |(mut fault, trial): (Scored, &Trial)| {
        let (boundary, variant, delivery) = Fault::split(&trial.boundary);
        let levels = [
            (Dimension::Boundary, Level::among::<Boundary>(boundary)),
            (Dimension::Variant, Level::among::<Variant>(variant)),
            (Dimension::Delivery, Level::among::<Delivery>(delivery)),
        ];
        fault.levels.splice(2..2, levels);
        fault.control_id = Some(control.id);
        fault.errored = fault.errored.or_else(|| control.errored.clone());
        if control.errored.is_none() {
            (fault.claim, fault.verdicts) =
                judge(trial, control.is(Criterion::PASSED).then_some(control_trial));
        }
        if fault.errored.is_none() || !fault.verdicts.is_empty() {
            let untriggered = !trial.facts().any(|fact| matches!(fact, Kind::Fault(_)));
            fault.verdicts.extend(
                control
                    .truth(Criterion::PASSED)
                    .map(|passed| Verdict::plain(Criterion::CONTROL, passed)),
            );
            fault.verdicts.push(Verdict::plain(Criterion::UNTRIGGERED, untriggered));
        }
        fault
    };
    let mut scored: Vec<Scored> = faults.map(pair).collect();
    scored.insert(0, control);
    scored
        .iter_mut()
        .for_each(|trial| trial.failure_class = failure_class(&trial.verdicts, compensation));
    scored
}
