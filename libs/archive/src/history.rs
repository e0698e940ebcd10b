//! What a run's commits say, without opening a segment.

use aftermath_proto::{AttemptEntry, Commit, Ledger, Plan};

use crate::run::commit_name;
use crate::segment::SegmentRef;
use crate::{Error, Run, ahead};

#[derive(Clone, Debug, Default)]
pub struct History {
    pub run_id: String,
    pub commits: u64,
    /// The last commit's hash, which covers the whole run.
    pub head: Vec<u8>,
    /// Oldest first.
    pub plans: Vec<Plan>,
    pub segments: Vec<SegmentRef>,
    pub ledger: Ledger,
    /// Pairs and prompts of the latest plan that have an attempt without an error.
    pub units_done: u64,
    /// How many segments the run had when it was last complete.
    pub finished_segments: usize,
}

impl History {
    /// Shows `visit` each attempt in order, with its segment's position. A run with no commits has an empty history.
    pub fn read(run: &Run, mut visit: impl FnMut(usize, &AttemptEntry)) -> Result<Self, Error> {
        let mut history = Self::default();
        let fetch = |number| run.get(&commit_name(number));
        ahead::in_order(run.commit_count()?, fetch, |number, bytes| {
            let (commit, hash) = run.unseal(number, &bytes?, &history.head)?;
            history.add(commit, &mut visit);
            history.head = hash;
            Ok(())
        })?;
        Ok(history)
    }

    /// Like [`Self::read`], for a run that must exist.
    pub fn read_existing(
        run: &Run,
        visit: impl FnMut(usize, &AttemptEntry),
    ) -> Result<Self, Error> {
        Some(Self::read(run, visit)?)
            .filter(|history| history.commits > 0)
            .ok_or_else(|| Error::NotARun(run.address()))
    }

    pub fn digest(&self) -> String {
        format!("blake3:{}", hex::encode(&self.head))
    }

    /// Pairs and prompts that the latest plan asks for.
    pub fn units(&self) -> u64 {
        self.plans.last().map_or(0, |plan| plan.units)
    }

    pub fn is_complete(&self) -> bool {
        self.units_done >= self.units()
    }

    fn add(&mut self, commit: Commit, visit: &mut impl FnMut(usize, &AttemptEntry)) {
        self.commits += 1;
        self.run_id = commit.run_id;
        if let Some(plan) = commit.plan {
            self.units_done = plan.units_done;
            // Each restart writes its plan again.
            self.plans.pop_if(|last| {
                last.subjects == plan.subjects
                    && last.cases == plan.cases
                    && last.wordings == plan.wordings
                    && last.world_editions == plan.world_editions
            });
            self.plans.push(plan);
        }
        for segment in commit.segments {
            for attempt in &segment.attempts {
                visit(self.segments.len(), attempt);
                self.units_done += if attempt.errored { 0 } else { attempt.units.len() as u64 };
            }
            self.segments.push(SegmentRef { hash: segment.hash, size: segment.size });
        }
        if self.is_complete() {
            self.finished_segments = self.segments.len();
        }
        for account in &commit.accounts {
            self.ledger.merge(account);
        }
    }
}
