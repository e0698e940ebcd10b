//! A reference agent does the same each time, so its trials count once however many of the pooled runs hold them.

use std::collections::HashMap;

use aftermath_eval::{Role, Rules, Scored};
use aftermath_proto::{Attempt, Id};

use super::Replay;
use crate::Error;
use crate::latest::Latest;
use crate::names::is_script;

#[derive(Default)]
pub(super) struct Repeats {
    /// For each pair or prompt, the best of its copies: one that gates judge, then one with no error, then the last run's.
    kept: HashMap<Id, (bool, bool, usize)>,
    /// The pairs and prompts that are left out.
    pub count: u64,
}

impl Repeats {
    /// Reads the runs only if several have a reference agent.
    pub fn read(replay: &Replay) -> Result<Self, Error> {
        let mut repeats = Self::default();
        let scripted = replay
            .histories()
            .filter(|history| history.plans.iter().flat_map(|plan| &plan.subjects).any(is_script));
        if scripted.count() < 2 {
            return Ok(repeats);
        }
        let latest = Vec::from_iter(replay.runs.iter().map(Latest::of));
        for &(run, segment) in &replay.segments {
            replay.each_attempt_by_rules(run, segment, Rules::Default, |attempt, _, counted| {
                let planned = attempt.group.iter().flat_map(|group| latest[run].units(group));
                let planned = Vec::from_iter(planned);
                for trial in counted.into_trials() {
                    let Some(key) = key(attempt, &trial) else { continue };
                    let copy = (planned.contains(&trial.id), trial.errored.is_none(), run);
                    let kept = repeats.kept.entry(key).or_insert(copy);
                    repeats.count += u64::from(kept.2 != run);
                    *kept = copy.max(*kept);
                }
            })?;
        }
        Ok(repeats)
    }

    /// Keeps the trials that count in this run, and their control.
    pub fn remove(&self, run: usize, attempt: &Attempt, trials: &mut Vec<Scored>) {
        if self.kept.is_empty() {
            return;
        }
        trials.retain(|trial| {
            let kept = key(attempt, trial).and_then(|key| self.kept.get(&key));
            kept.is_none_or(|(.., kept)| *kept == run)
        });
        trials.pop_if(|last| last.role == Role::Control);
    }
}

/// A trial's id would not do, since it differs from round to round.
fn key(attempt: &Attempt, trial: &Scored) -> Option<Id> {
    attempt.group.as_ref()?.subject.as_ref().filter(|subject| is_script(subject))?;
    let levels = trial.levels.iter().map(|(_, level)| &level.name);
    (trial.role != Role::Control).then(|| Id::of(levels))
}
