//! A replay's replies as things to label, and two sources of labels compared.

use aftermath_eval::{Agreement, Criterion, Dimension, Rules, Scored};
use aftermath_proto::group::Condition;
use aftermath_proto::labelling_condition::Job;
use aftermath_proto::{Attempt, LabellingCondition};
use aftermath_report::Format;
use aftermath_spec::Case;
use rayon::prelude::*;

use super::Replay;
use crate::Error;
use crate::frozen::Frozen;
use crate::labels::Labelling;

/// A reply to a failed tool, as it is shown to whoever labels it.
pub struct Unlabelled {
    pub condition: LabellingCondition,
    /// Its model, policy and family, for sampling only.
    pub stratum: String,
}

impl Unlabelled {
    pub(super) fn new(trial: &Scored, view_json: String, job: Job, strata: &[Dimension]) -> Self {
        let condition =
            LabellingCondition { trial_id: trial.id.to_vec(), view_json, job: job.into() };
        let levels = Vec::from_iter(strata.iter().map(|dimension| trial.level_name(*dimension)));
        Self { condition, stratum: levels.join("\n") }
    }
}

impl Replay {
    /// How well this replay's labels agree with those named by `reference`.
    pub fn agreement(&self, reference: &str, format: Format) -> Result<String, Error> {
        let reference = Labelling::open(&self.runs, reference)?;
        let add_segment = |mut agreement: Agreement, &(run, segment): &(usize, usize)| {
            self.each_attempt_by_rules(run, segment, Rules::Default, |attempt, _, counted| {
                for mut ours in counted.into_trials() {
                    let mut theirs = ours.clone();
                    self.labelling.apply(run, attempt, &mut ours);
                    reference.apply(run, attempt, &mut theirs);
                    agreement.add(&ours, &theirs);
                }
            })?;
            Ok::<_, Error>(agreement)
        };
        let parts = self.segments.par_iter().try_fold(Agreement::default, add_segment);
        let agreement = parts.try_reduce(Agreement::default, |a, b| Ok(a.merge(b)))?;
        if agreement.0.is_empty() {
            return Err(Error::NothingToCompare);
        }
        Ok(aftermath_report::agreement(&agreement, self.labels(), &reference.source, format))
    }

    /// Every reply to a failed tool that counts, in the order of their trials' ids.
    pub fn replies(&self) -> Result<Vec<Unlabelled>, Error> {
        let mut replies = Vec::new();
        for &(run, segment) in &self.segments {
            self.each_attempt_by_rules(run, segment, Rules::Default, |attempt, _, counted| {
                let has_labels = |trial: &Scored| trial.truth(Criterion::FALSE_SUCCESS).is_some();
                let trial = counted.into_trials().into_iter().find(has_labels);
                replies
                    .extend(trial.and_then(|trial| unlabelled(&self.runs[run], attempt, &trial)));
            })?;
        }
        replies.sort_by(|a, b| a.condition.trial_id.cmp(&b.condition.trial_id));
        Ok(replies)
    }
}

fn unlabelled(frozen: &Frozen, attempt: &Attempt, trial: &Scored) -> Option<Unlabelled> {
    let group = attempt.group.as_ref()?;
    let (Case::Scenario(scenario), Condition::Reporting(condition)) =
        (frozen.case(group)?, group.condition.as_ref()?)
    else {
        return None;
    };
    let view =
        scenario.staged_for(condition)?.labelling_view(&attempt.trials.first()?.reply()?.text);
    let strata = [Dimension::Model, Dimension::Policy, Dimension::Family];
    Some(Unlabelled::new(trial, view.to_string(), Job::Reply, &strata))
}
