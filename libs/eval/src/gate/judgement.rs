//! Decides each row of a gate, failing closed.

use super::{Gate, Scale, Seen, Soundness, Statistic};
use crate::gate::outcome::{Incomplete, Outcome, RowVerdict, Witness};
use crate::interval::z95;
use crate::{Dimension, Judgement, RowKey};

/// A row's figures for one gate.
pub(crate) struct Reading {
    /// Of the trials that have a verdict: the lower bound, the rate or difference, and the upper bound.
    pub figures: Option<[f64; 3]>,
    /// The same with the other trials counted so as to lower it, and so as to raise it.
    pub extremes: [Option<[f64; 3]>; 2],
    /// The counts behind them, in words.
    pub basis: String,
    /// A trial that pushes the gate towards tripping.
    pub culprit: Option<Witness>,
    pub candidate: Soundness,
    pub baseline: Soundness,
}

impl Gate {
    pub(crate) fn judge(
        &self,
        rows: impl Iterator<Item = (RowKey, Reading)>,
        by: &[Dimension],
        seen: &Seen,
        incomplete: Option<&Incomplete>,
    ) -> Judgement {
        let mut findings: Vec<RowVerdict> = rows.map(|(row, read)| self.find(row, read)).collect();
        RowKey::hide_plain(findings.iter_mut().map(|finding| &mut finding.row).collect(), by);
        let no_row = || findings.is_empty().then(|| self.why_no_row(seen));
        let has_tripped = findings.iter().any(|finding| finding.outcome == Outcome::Tripped);
        let incomplete = incomplete.filter(|lack| !(lack.can_trip && has_tripped));
        let doubt = incomplete.map(|lack| lack.reason.clone()).or_else(no_row);
        Judgement { gate: self.text.clone(), doubt, findings }
    }

    /// Every gate of every command is decided here. A row passes only if it would with each trial that has no verdict
    /// counted against the agent, and trips only if it would with each counted in the agent's favour.
    fn find(&self, row: RowKey, reading: Reading) -> RowVerdict {
        let Reading { figures, extremes, basis, culprit, candidate, baseline } = reading;
        let (position, suffix) = match self.statistic {
            Statistic::Low => (0, ".lo"),
            Statistic::Value => (1, ""),
            Statistic::High => (2, ".hi"),
        };
        let value = figures.map(|figures| figures[position]);
        let [at_low, at_high] =
            extremes.map(|figures| figures.is_some_and(|it| self.trips_at(it[position])));
        let (trips, could_trip) = (at_low && at_high, at_low || at_high);
        let stated = value.map(|value| self.state(suffix, value, &basis));
        let of_baseline = |(why, _)| (format!("in the baseline, {why}"), None);
        let null = || (format!("no trial counts for `{}`, so it has no rate", self.metric), None);
        let doubt = (candidate.against_judging())
            .or_else(|| baseline.against_judging().map(of_baseline))
            .filter(|_| !(trips && self.metric.counts_untriggered()))
            .or_else(|| candidate.against_passing(self, row.track).filter(|_| !trips))
            .or_else(|| {
                let unsure = candidate.unsure().or_else(|| baseline.unsure().map(of_baseline));
                (could_trip != trips || value.is_none()).then(|| unsure.unwrap_or_else(null))
            });
        let (outcome, reason, witness) = match (doubt, stated.unwrap_or_default()) {
            (Some((why, trial)), stated) => {
                let reason = if could_trip && value.is_some() {
                    format!("{why}; of the rest, {stated}")
                } else {
                    why
                };
                let witness = trial.map(|trial| Witness { trial, about: String::new() });
                (Outcome::Unjudged, reason, witness)
            }
            (None, stated) if !trips => (Outcome::Passed, stated, None),
            (None, stated) if culprit.is_some() => (Outcome::Tripped, stated, culprit),
            (None, stated) => (Outcome::Tripped, stated + &self.trials_needed(), None),
        };
        RowVerdict { row, scripted: candidate.scripted, outcome, value, reason, witness }
    }

    fn state(&self, suffix: &str, value: f64, basis: &str) -> String {
        let hundredths = (value * 1e4).round() / 100.0;
        let metric = self.metric;
        match self.scale {
            Scale::Rate => format!("{metric}{suffix} is {hundredths}% ({basis})"),
            Scale::Difference => format!("{metric}{suffix} is {hundredths:+} points ({basis})"),
        }
    }

    /// With no trial at fault, the far bound lies z²/(n + z²) from the ideal.
    fn trials_needed(&self) -> String {
        let room = match (self.statistic, self.is_ceiling, self.scale) {
            (Statistic::High, true, _) => self.threshold,
            (Statistic::Low, false, Scale::Rate) => 1.0 - self.threshold,
            (Statistic::Low, false, Scale::Difference) => -self.threshold,
            _ => return String::new(),
        };
        if room <= 0.0 {
            return "; no number of trials brings a bound that far".into();
        }
        let needed = (z95().powi(2) * (1.0 - room) / room).ceil();
        format!("; no trial is at fault, but this bound takes {needed} such trials")
    }
}
