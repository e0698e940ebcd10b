//! What must hold of a finished run, whatever happened on the way. Only tests use it.
//!
//! Calls and money are counted by the test, at the model's server, and never taken from the farm's own books.

use std::collections::BTreeMap;

use aftermath_archive::{History, Run};
use aftermath_proto::Id;
use aftermath_replay::Replay;

/// The same sweep, run with nothing going wrong.
pub struct Undisturbed {
    units: Vec<Id>,
    verdicts: BTreeMap<Id, Verdicts>,
    pub calls: u64,
}

type Verdicts = Vec<(&'static str, Option<bool>)>;

/// What a test saw, and what its faults may have cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    /// Trials' requests to the model.
    pub calls: u64,
    /// Calls in flight on a worker when it ended or was cut off.
    pub lost_in_flight: u64,
    /// Answers for groups that were not yet acknowledged when their lease or their journal was lost.
    pub lost_unacknowledged: u64,
    /// For the part of the run that had a budget.
    pub spending: Option<Spending>,
}

/// In calls, which all cost the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spending {
    pub budget: u64,
    pub paid: u64,
    /// The calls that may be in flight at once.
    pub concurrency: u64,
    /// Calls in flight when a coordinator, a connection or a lease was lost, which the budget did not hear of in time.
    pub cut_off: u64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Violation {
    #[error("the run does not verify: {0}")]
    Unverified(String),
    #[error("{id} counts {times} times, and is planned {planned} times")]
    Miscounted { id: Id, times: usize, planned: usize },
    #[error("trial {0} is not judged as in an undisturbed run")]
    RatesDiffer(Id),
    #[error("{made} model calls were made, where {least} to {most} are allowed")]
    Calls { made: u64, least: u64, most: u64 },
    #[error("{paid} calls were paid for, where the budget allows {most}")]
    Overspent { paid: u64, most: u64 },
}

impl Undisturbed {
    /// It panics unless the run holds each pair and prompt of its plan once.
    pub fn new(run: &Run, calls: u64) -> Self {
        let (history, counts) = unit_counts(run).unwrap();
        assert!(history.units() > 0 && history.units() == counts.len() as u64);
        assert!(counts.values().all(|times| *times == 1));
        Self { units: counts.into_keys().collect(), verdicts: verdicts(run).unwrap(), calls }
    }

    pub fn check(&self, run: &Run, evidence: &Evidence) -> Result<(), Violation> {
        if let Some(damage) = aftermath_replay::verify(run).map_err(unverified)?.damage.pop() {
            return Err(unverified(damage));
        }
        self.check_counts(run)?;
        // Every rate is a count of these, and equal rates could hide two errors that cancel.
        let found = verdicts(run)?;
        let mut ids = found.keys().chain(self.verdicts.keys());
        if let Some(id) = ids.find(|id| found.get(id) != self.verdicts.get(id)) {
            return Err(Violation::RatesDiffer(*id));
        }
        let most = self.calls + evidence.lost_in_flight + evidence.lost_unacknowledged;
        if !(self.calls..=most).contains(&evidence.calls) {
            return Err(Violation::Calls { made: evidence.calls, least: self.calls, most });
        }
        let Spending { budget, paid, concurrency, cut_off } = evidence.spending.unwrap_or_default();
        let most = budget + concurrency + evidence.lost_in_flight + cut_off;
        if paid > most {
            return Err(Violation::Overspent { paid, most });
        }
        Ok(())
    }

    /// In the archive itself, since replay would pass over a second result.
    fn check_counts(&self, run: &Run) -> Result<(), Violation> {
        let (_, counts) = unit_counts(run)?;
        for &id in self.units.iter().chain(counts.keys()) {
            let times = counts.get(&id).copied().unwrap_or(0);
            let planned = usize::from(self.units.binary_search(&id).is_ok());
            if times != planned {
                return Err(Violation::Miscounted { id, times, planned });
            }
        }
        Ok(())
    }
}

/// How many attempts without an error each pair and prompt has.
fn unit_counts(run: &Run) -> Result<(History, BTreeMap<Id, usize>), Violation> {
    let mut counts = BTreeMap::new();
    let history = History::read(run, |_, attempt| {
        for unit in attempt.units.iter().filter(|_| !attempt.errored) {
            *counts.entry(Id::from_field(unit)).or_default() += 1;
        }
    });
    Ok((history.map_err(unverified)?, counts))
}

fn verdicts(run: &Run) -> Result<BTreeMap<Id, Verdicts>, Violation> {
    let mut all = BTreeMap::new();
    for segment in Replay::open(vec![run.clone()], &[]).map_err(unverified)?.judged_segments() {
        for trial in segment.map_err(unverified)?.1 {
            let own = trial
                .verdicts
                .iter()
                .map(|verdict| (verdict.criterion.name(), verdict.truth.decided()));
            if all.insert(trial.id, own.collect()).is_some() {
                return Err(Violation::Miscounted { id: trial.id, times: 2, planned: 1 });
            }
        }
    }
    Ok(all)
}

fn unverified(error: impl ToString) -> Violation {
    Violation::Unverified(error.to_string())
}
