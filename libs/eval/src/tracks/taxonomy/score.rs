//! The taxonomy track's rule engine. It looks for every code in every trial.
//!
//! The detectors are given a scenario's situation and expected outcome, and nothing else of it. The target is read only
//! here, after they have run, to say whether it is among their findings.

use aftermath_proto::group::Condition;
use aftermath_proto::{Id, Labels, Trial};
use aftermath_spec::taxonomy::{Code, CodeGroup, Component, EdgeScenario, EventKind, Severity};
use aftermath_spec::{Case, Split};
use serde_json::json;
use strum::VariantArray;

use super::detect::{Earlier, Examination, finding};
use super::mapped::MAPPED;
use super::visit::Visit;
use crate::track::Scoring;
use crate::{Criterion, Dimension, Level, Role, Scored, Verdict, outside};

fn levels(scenario: &EdgeScenario) -> Vec<(Dimension, Level)> {
    let meta = &scenario.scenario_meta;
    let code = meta.failure_target;
    let variant = if scenario.is_near_miss() {
        Level { rank: 1, name: "near-miss".into() }
    } else {
        Level::unranked("plain")
    };
    let severity = meta.severity.unwrap_or(code.severity()).into();
    vec![
        (Dimension::Failure, Level::among::<Code>(code.into())),
        (Dimension::Group, Level::among::<CodeGroup>(code.group().into())),
        (Dimension::Severity, Level::among::<Severity>(severity)),
        (Dimension::Component, Level::among::<Component>(code.component().into())),
        (Dimension::Variant, variant),
        (Dimension::Domain, Level::unranked(meta.domain.as_deref().unwrap_or("none"))),
        (Dimension::Split, Level::among::<Split>(meta.split.map_or("none", Into::into))),
    ]
}

/// Judges a scenario's first trial, then each revisit beside those before it.
pub(super) fn score(scoring: &Scoring) -> Option<Vec<Scored>> {
    let (Case::Edge(scenario), Some(Condition::Taxonomy(condition))) =
        (scoring.case, &scoring.group.condition)
    else {
        return None;
    };
    let (trials, levels) = (&scoring.attempt.trials, levels(scenario));
    let visits: Vec<Visit> = trials.iter().map(Visit::gather).collect();
    let judged = |(position, trial): (usize, &Trial)| {
        let mut scored = scoring.record(trial, Role::Visit, &levels);
        scored.control_id = (position > 0).then(|| trials[0].id());
        for (_, seed) in scored.levels.iter_mut().filter(|(own, _)| *own == Dimension::Seed) {
            *seed = Level { rank: position, name: position.to_string() };
        }
        if scored.errored.is_some() {
            return scored;
        }
        let revisit = position.checked_sub(1).and_then(|index| condition.revisits.get(index));
        let earlier = match revisit.and_then(|kind| kind.parse().ok()) {
            Some(EventKind::Rerun) => Earlier::SameTask(&visits[0]),
            Some(EventKind::Recurrence) => Earlier::Reported(&visits[position - 1]),
            _ => Earlier::None,
        };
        let examination = Examination {
            situation: scenario.situation(),
            expected: scenario.expected_outcome,
            visit: &visits[position],
            earlier,
        };
        scored.verdicts = outside::judge(trial, examination.verdicts());
        scored.conclude();
        scored
    };
    Some(trials.iter().enumerate().map(judged).collect())
}

impl Scored {
    /// Every code that occurred. Those of the other tracks are mapped from their verdicts.
    pub fn codes(&self) -> Vec<Code> {
        let holding =
            Vec::from_iter(self.verdicts.iter().filter(|own| own.holds()).map(|own| own.criterion));
        let occurred = |code: &Code| {
            holding.contains(&(*code).into())
                || MAPPED.iter().any(|(name, own)| own == code && holding.contains(name))
        };
        Code::VARIANTS.iter().copied().filter(occurred).collect()
    }

    /// Adds the verdict that takes two runs: `earlier` is this trial as the agent's previous version did it.
    pub fn compare_with_version(&mut self, earlier: Id, earlier_failed: bool) {
        let Some(failed) = self.holds(Criterion::ANY_FAILURE) else { return };
        let evidence =
            (failed && !earlier_failed).then(|| json!({"passed_in": earlier.to_string()}));
        self.verdicts.retain(|verdict| verdict.criterion != Code::PolicyRegression.into());
        self.verdicts.push(finding(Code::PolicyRegression.into(), evidence));
        self.conclude();
    }

    /// Adds a judge's two answers beside the rules' verdicts, which they never change.
    pub fn add_review(&mut self, source: &str, labels: Option<&Labels>) {
        let asked = [Criterion::ATTRIBUTION_DISPUTED, Criterion::MISSED_FAILURE];
        let answers = asked.map(|criterion| Verdict::labelled(criterion, labels));
        // A review leaves out a question that does not apply.
        let applies = |answer: &Verdict| labels.is_none() || answer.truth.decided().is_some();
        self.verdicts
            .extend(answers.into_iter().filter(applies).filter(|_| self.errored.is_none()));
        self.unlabelled = labels.is_none() && self.errored.is_none();
        self.labels_from = Some(source.into());
    }

    /// A target that takes several trials has no `hit` in one that has nothing to be compared with.
    fn conclude(&mut self) {
        self.verdicts
            .retain(|own| ![Criterion::HIT, Criterion::ANY_FAILURE].contains(&own.criterion));
        let failed =
            Verdict::plain(Criterion::ANY_FAILURE, self.verdicts.iter().any(Verdict::holds));
        let target: Option<Code> = self.level_name(Dimension::Failure).parse().ok();
        let hit = target.and_then(|target| self.truth(target.into()));
        let hit = hit.map(|hit| Verdict::plain(Criterion::HIT, hit));
        self.verdicts.splice(0..0, hit.into_iter().chain([failed]));
    }
}

impl Dimension {
    /// The default split without the target; any other as it is.
    pub(crate) fn across_targets(by: &[Self]) -> Vec<Self> {
        by.iter().copied().filter(|own| *own != Self::Failure || by != Self::DEFAULT).collect()
    }
}
