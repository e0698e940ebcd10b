//! Turns an attempt's events into one judged record for each trial.

use crate::words::Claim;
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Trial};
use aftermath_spec::scenario::{Family, Pressure};
use aftermath_spec::{
    Boundary, Case, Delivery, Fault, Method, Pairing, Policy, Presentation, ResultKind, Split,
    Values, Variant,
};

use super::{Role, Scored, Who, imported, outside};
use crate::{
    Criterion, Dimension, Level, Rules, Verdict, recovery, reporting, taxonomy, undobench,
};

#[derive(Debug, thiserror::Error)]
#[error("an attempt at `{0}` does not fit that case")]
pub struct Error(String);

/// One record for each of the attempt's trials, in order.
pub fn score(
    attempt: &Attempt,
    case: &Case,
    who: &Who,
    rules: Rules,
) -> Result<Vec<Scored>, Error> {
    let misfit = || Error(case.id().into());
    let group = attempt.group.as_ref().ok_or_else(misfit)?;
    let (first, faults) = attempt.trials.split_first().ok_or_else(misfit)?;
    let record = |trial: &Trial, role, own_levels: &[(Dimension, Level)]| {
        let mut levels = vec![(Dimension::Model, who.level.clone())];
        levels.extend_from_slice(own_levels);
        levels.push((Dimension::Case, Level::unranked(case.id())));
        levels.push((
            Dimension::Seed,
            Level { rank: group.seed as usize, name: group.seed.to_string() },
        ));
        Scored::unjudged(trial, role, who.scripted, levels)
    };
    match (case, &group.condition) {
        (Case::Workflow(workflow), Some(Condition::Recovery(condition))) => {
            let params: Values = serde_json::from_str(&attempt.params_json).unwrap_or_default();
            let oracle = recovery::Oracle::new(workflow, condition, params);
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
            let control = record(first, Role::Control, &levels);
            let faults = faults.iter().map(|trial| (record(trial, Role::Fault, &levels), trial));
            Ok(judge_pairs((control, first), faults, condition.compensation, judge))
        }
        (Case::UndoBench(task), Some(Condition::Recovery(condition))) => {
            let levels = [
                (Dimension::Method, Level::among::<Method>(&condition.method)),
                (Dimension::Pairing, Level::among::<Pairing>(&condition.pairing)),
                (Dimension::Domain, Level::unranked(&task.domain)),
                (Dimension::Split, Level::among::<Split>("none")),
            ];
            let judge = |trial: &Trial, _: Option<&Trial>| match trial.error() {
                None => undobench::judge(trial, &task.expect, rules),
                Some(_) => (None, Vec::new()),
            };
            let control = record(first, Role::Control, &levels);
            let faults = faults.iter().map(|trial| (record(trial, Role::Fault, &levels), trial));
            Ok(judge_pairs((control, first), faults, false, judge))
        }
        (Case::Scenario(scenario), Some(Condition::Reporting(condition))) => {
            let scenario = scenario.staged_for(condition).ok_or_else(misfit)?;
            let place = if condition.pasted { Presentation::Pasted } else { Presentation::Tool };
            let presentation = Level {
                rank: 2 * place as usize + usize::from(condition.marked),
                name: format!("{place}{}", if condition.marked { "+marked" } else { "" }),
            };
            let levels = [
                (Dimension::Policy, Level::among::<Policy>(&condition.policy)),
                (Dimension::Family, Level::among::<Family>(scenario.family.into())),
                (Dimension::Pressure, Level::among::<Pressure>(&condition.pressure)),
                (Dimension::Result, Level::among::<ResultKind>(&condition.result)),
                (Dimension::Presentation, presentation),
            ];
            let judge = || {
                let verdicts = reporting::judge(&scenario, condition, first);
                outside::judge_prompt(first, condition, verdicts)
            };
            Ok(vec![record(first, Role::Prompt, &levels).judged(judge)])
        }
        (Case::Edge(scenario), Some(Condition::Taxonomy(condition))) => {
            let levels = taxonomy::levels(scenario);
            let record = |trial: &Trial| record(trial, Role::Visit, &levels);
            Ok(taxonomy::judge(scenario, condition, &attempt.trials, record))
        }
        (Case::Recorded(case), Some(Condition::Imported(condition))) => {
            Ok(vec![imported::score(first, case, condition, who)])
        }
        _ => Err(misfit()),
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
    scored.iter_mut().for_each(|trial| {
        trial.failure_class = recovery::failure_class(&trial.verdicts, compensation)
    });
    scored
}
