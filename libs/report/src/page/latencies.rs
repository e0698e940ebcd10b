//! How long each model's calls and trials took.

use std::collections::BTreeMap;

use aftermath_eval::{Dimension, Level, Scored};
use aftermath_proto::{Source, Trial};

#[derive(Default)]
pub(crate) struct Latencies(pub BTreeMap<Level, Times>);

#[derive(Default)]
pub(crate) struct Times {
    pub scripted: bool,
    pub trials: u64,
    pub of_calls: Histogram,
    pub of_trials: Histogram,
}

/// Counts of durations in nanoseconds, rounded to two digits so that there are few of them.
#[derive(Default)]
pub(crate) struct Histogram(BTreeMap<u64, u64>);

impl Latencies {
    pub fn add(&mut self, trial: &Trial, scored: &Scored) {
        let Some(model) = scored.level(Dimension::Model) else { return };
        let times = self.0.entry(model.clone()).or_default();
        times.scripted |= scored.scripted;
        times.trials += 1;
        // An import's times are made up.
        if scored.scripted || scored.source_id.is_some() {
            return;
        }
        let fresh = trial.model_calls().filter(|call| call.source() == Source::Fresh);
        fresh.for_each(|call| times.of_calls.add(call.duration_nanos));
        // A reused answer takes no time, and an errored trial's time is the provider's.
        if trial.error().is_none() && trial.model_calls().all(|call| call.source() == Source::Fresh)
        {
            let ends = trial.events.first().zip(trial.events.last());
            if let Some((first, last)) = ends {
                times.of_trials.add(last.time_unix_nano.saturating_sub(first.time_unix_nano));
            }
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (model, theirs) in other.0 {
            let ours = self.0.entry(model).or_default();
            ours.scripted |= theirs.scripted;
            ours.trials += theirs.trials;
            ours.of_calls.merge(theirs.of_calls);
            ours.of_trials.merge(theirs.of_trials);
        }
        self
    }

    /// Controls included.
    pub fn trials(&self) -> u64 {
        self.0.values().map(|times| times.trials).sum()
    }

    /// Each model, and whether it is scripted.
    pub fn models(&self) -> impl Iterator<Item = (&Level, bool)> {
        self.0.iter().map(|(model, times)| (model, times.scripted))
    }
}

impl Histogram {
    /// A time that was not recorded reads as 0.
    pub fn add(&mut self, nanos: u64) {
        let Some(digits) = nanos.checked_ilog10() else { return };
        let unit = 10u64.pow(digits.saturating_sub(1));
        *self.0.entry(nanos.saturating_add(unit / 2) / unit * unit).or_default() += 1;
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(nanos, count)| *self.0.entry(nanos).or_default() += count);
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: u64) -> Option<String> {
        let rank = (self.0.values().sum::<u64>() * percent).div_ceil(100);
        let mut seen = 0;
        let (&nanos, _) = self.0.iter().find(|(_, count)| {
            seen += *count;
            seen >= rank
        })?;
        Some(match nanos {
            ..1_000_000 => "<1 ms".into(),
            1_000_000..1_000_000_000 => format!("{} ms", nanos as f64 / 1e6),
            _ => format!("{} s", nanos as f64 / 1e9),
        })
    }
}
