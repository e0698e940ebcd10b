//! Sets each taxonomy trial against the same trial of its agent's previous version.
//!
//! Versions share a name and differ in anything else that a trial's id hashes. They may be in one run or in several.

use std::collections::BTreeMap;

use aftermath_eval::{Criterion, Dimension, Rules, Scored};
use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Id};

use super::Replay;
use crate::Error;

/// A subject's name, a scenario's setup and the trial's number in it.
type Meeting = (String, Id, usize);

#[derive(Default)]
pub(super) struct Versions {
    /// Each version's place in time, by run and identity. Only names with several are here.
    order: BTreeMap<(usize, Id), usize>,
    /// By place in time: the version's trial, and whether it failed.
    outcomes: BTreeMap<Meeting, BTreeMap<usize, (Id, bool)>>,
}

impl Versions {
    /// Reads the runs only if some name has several versions.
    pub fn read(replay: &Replay) -> Result<Self, Error> {
        let mut names: BTreeMap<&str, BTreeMap<Id, usize>> = BTreeMap::new();
        let subjects = replay.histories().enumerate().flat_map(|(run, history)| {
            history.plans.iter().flat_map(|plan| &plan.subjects).map(move |own| (run, own))
        });
        let mut builds = BTreeMap::new();
        for (place, (run, subject)) in subjects.enumerate() {
            let Some(build) = replay.names.build(run, subject) else { continue };
            names.entry(&subject.name).or_default().insert(build, place);
            builds.insert((run, Id::from_field(&subject.identity)), build);
        }
        let places: BTreeMap<_, _> =
            names.into_values().filter(|versions| versions.len() > 1).flatten().collect();
        let order = builds.into_iter().filter_map(|(own, build)| Some((own, *places.get(&build)?)));
        let mut versions = Self { order: order.collect(), ..Self::default() };
        let segments = if versions.order.is_empty() { &[] } else { &replay.segments[..] };
        for &(run, segment) in segments {
            let frozen = &replay.runs[run];
            for attempt in frozen.run.segment(&frozen.history.segments[segment])? {
                if attempt.errored() || versions.place(run, &attempt).is_none() {
                    continue;
                }
                for trial in
                    frozen.judge(&attempt, &replay.label(run, &attempt)?, Rules::Default)?
                {
                    if let Some((meeting, place)) = versions.locate(run, &attempt, &trial) {
                        let outcome = (trial.id, trial.is(Criterion::ANY_FAILURE));
                        versions.outcomes.entry(meeting).or_default().insert(place, outcome);
                    }
                }
            }
        }
        Ok(versions)
    }

    pub fn apply(&self, run: usize, attempt: &Attempt, trial: &mut Scored) {
        let previous = self
            .locate(run, attempt, trial)
            .and_then(|(meeting, place)| self.outcomes.get(&meeting)?.range(..place).next_back());
        if let Some((_, (earlier, failed))) = previous {
            trial.compare_with_version(*earlier, *failed);
        }
    }

    fn locate(&self, run: usize, attempt: &Attempt, trial: &Scored) -> Option<(Meeting, usize)> {
        let (group, place) = attempt.group.as_ref().zip(self.place(run, attempt))?;
        let number = trial.level(Dimension::Seed)?.rank;
        Some(((group.model_name().into(), Id::from_field(&group.setup), number), place))
    }

    /// `None` unless it is a taxonomy attempt of one of several versions.
    fn place(&self, run: usize, attempt: &Attempt) -> Option<usize> {
        let group = attempt.group.as_ref()?;
        let Condition::Taxonomy(_) = group.condition.as_ref()? else { return None };
        self.order.get(&(run, Id::from_field(&group.subject.as_ref()?.identity))).copied()
    }
}
