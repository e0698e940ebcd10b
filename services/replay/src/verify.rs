//! Checks every hash of a run, and names every damaged segment.

use aftermath_archive::{Error, History, Run};
use rayon::prelude::*;

pub struct Verification {
    pub history: History,
    /// Trials in the sound segments, over all attempts.
    pub trials: usize,
    pub damage: Vec<Error>,
}

/// A damaged commit is an `Err`: nothing after it can be trusted.
pub fn verify(run: &Run) -> Result<Verification, Error> {
    let history = History::read_existing(run, |_, _| {})?;
    let count_trials =
        |segment| Ok(run.segment(segment)?.iter().map(|attempt| attempt.trials.len()).sum());
    let checked: Vec<Result<usize, Error>> =
        history.segments.par_iter().map(count_trials).collect();
    let trials = checked.iter().flatten().sum();
    let damage = checked.into_iter().filter_map(Result::err).collect();
    Ok(Verification { history, trials, damage })
}
