//! Checks every hash of a run and its layers, and names every damaged segment.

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
    let mut checked: Vec<Result<usize, Error>> =
        history.segments.par_iter().map(count_trials).collect();
    let trials = checked.iter().flatten().sum();
    for name in run.layer_names()? {
        checked.extend(verify(&run.layer(&name))?.damage.into_iter().map(Err));
    }
    let damage = checked.into_iter().filter_map(Result::err).collect();
    Ok(Verification { history, trials, damage })
}
