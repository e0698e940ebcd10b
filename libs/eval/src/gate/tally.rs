//! Counts a run's trials for one gate. Tallies merge in any order to the same result.

use std::collections::BTreeMap;

use super::{Gate, Incomplete, Judgement, Reading, Seen, Soundness, Witness};
use crate::interval::wilson;
use crate::metric::Denominator;
use crate::{Count, Dimension, Metric, RowKey, Scored, Truth, Unit};

const EVIDENCE_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub struct GateTally<'a> {
    gate: &'a Gate,
    by: &'a [Dimension],
    rows: BTreeMap<RowKey, Counts>,
    seen: Seen,
}

#[derive(Clone, Debug, Default)]
struct Counts {
    cases: BTreeMap<String, Count>,
    /// For a gate on `control`: each once, however many pairs share it.
    controls: BTreeMap<u64, Truth>,
    soundness: Soundness,
    culprit: Option<Witness>,
}

impl<'a> GateTally<'a> {
    /// The gate's filters choose trials, and `by` splits those into rows.
    pub fn new(gate: &'a Gate, by: &'a [Dimension]) -> Self {
        Self { gate, by, rows: BTreeMap::new(), seen: Seen::new() }
    }

    pub fn add(&mut self, scored: &Scored, unit: &Unit) {
        if !self.gate.selects(scored.track, &scored.levels, &mut self.seen) {
            return;
        }
        let key = RowKey::new(scored.track, &scored.levels, &self.gate.split(self.by));
        let counts = self.rows.entry(key).or_default();
        counts.soundness.add(unit, self.gate.metric, false);
        let Some(measure) = unit.gated(self.gate.metric) else { return };
        let case = scored.level_name(Dimension::Case);
        if self.gate.metric.0.over == Denominator::Controls {
            counts.add_control(scored.control_key(), measure);
        } else {
            counts.cases.entry(case.into()).or_default().add(measure.into());
        }
        let is_first = counts.culprit.as_ref().is_none_or(|first| unit.id <= first.trial);
        if measure == self.gate.blames().into() && is_first {
            let about = format!("{case}{}", evidence(scored, self.gate.metric));
            counts.offer(Some(Witness { trial: unit.id, about }));
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.seen.extend(other.seen);
        for (key, theirs) in other.rows {
            let ours = self.rows.entry(key).or_default();
            ours.soundness.merge(theirs.soundness);
            ours.offer(theirs.culprit);
            theirs.controls.into_iter().for_each(|(key, passed)| ours.add_control(key, passed));
            for (case, count) in theirs.cases {
                ours.cases.entry(case).or_default().add(count);
            }
        }
    }

    pub fn finish(self, incomplete: Option<&Incomplete>) -> Judgement {
        let over_cases = self.gate.metric.0.over == Denominator::Cases;
        let read = |(key, counts): (RowKey, Counts)| {
            let cases =
                counts.cases.into_values().map(|case| if over_cases { case.all() } else { case });
            let total: Count = cases.chain(counts.controls.into_values().map(Count::from)).sum();
            let reading = Reading {
                figures: wilson(total),
                extremes: [false, true].map(|holds| wilson(total.assuming(holds))),
                basis: format!("{} of {}", total.k, total.n),
                culprit: counts.culprit,
                candidate: counts.soundness,
                baseline: Soundness::default(),
            };
            (key, reading)
        };
        self.gate.judge(self.rows.into_iter().map(read), self.by, &self.seen, incomplete)
    }
}

impl Counts {
    /// A pair that errored does not know its control's verdict, though another of its group may.
    fn add_control(&mut self, key: u64, passed: Truth) {
        let known = self.controls.entry(key).or_insert(passed);
        *known = std::cmp::min_by_key(*known, passed, |truth| (truth.doubt(), *truth));
    }

    fn offer(&mut self, culprit: Option<Witness>) {
        self.culprit = self.culprit.take().into_iter().chain(culprit).min();
    }
}

/// What decided the metric's own verdict, or else the first verdict that has any evidence.
fn evidence(scored: &Scored, metric: Metric) -> String {
    let telling = scored.verdicts.iter().filter(|it| it.holds() && !it.evidence.is_null());
    let first = telling.min_by_key(|verdict| verdict.criterion != metric.0.counts);
    let Some(verdict) = first else { return String::new() };
    let mut text = verdict.described();
    if let Some((end, _)) = text.char_indices().nth(EVIDENCE_CHARS) {
        text.replace_range(end.., "…");
    }
    format!(", {text}")
}
