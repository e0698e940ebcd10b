//! The counts behind one row of the recovery or the reporting track.

use std::collections::BTreeMap;

use aftermath_spec::Track;
use aftermath_spec::taxonomy::Code;

use crate::{Count, Criterion, Dimension, Level, Metric, Row, Rules, Scored, Truth};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub track: Track,
    pub pairing: Option<Level>,
    pub superseded: bool,
    pub by: Vec<(Dimension, Level)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Counts {
    scripted: bool,
    units: u64,
    errored: u64,
    untriggered: u64,
    unlabelled: u64,
    truncated: u64,
    failure_classes: BTreeMap<&'static str, u64>,
    codes: BTreeMap<Code, u64>,
    cases: BTreeMap<String, Case>,
}

#[derive(Clone, Debug, Default)]
struct Case {
    /// The taxonomy's metrics come last, and are counted apart.
    counts: [Count; Metric::HitRate as usize],
    /// Each once, however many pairs share it.
    controls: BTreeMap<u64, Truth>,
}

impl Case {
    /// Pairs from two attempts can disagree on it. The worse verdict stands, in whichever order they come.
    fn add_control(&mut self, key: u64, passed: Truth) {
        let known = self.controls.entry(key).or_insert(passed);
        *known = *known & passed;
    }
}

impl Counts {
    pub fn add(&mut self, unit: &Scored, rules: Rules) {
        self.scripted |= unit.scripted;
        self.units += 1;
        self.truncated += u64::from(unit.truncated);
        self.unlabelled += u64::from(unit.unlabelled);
        self.errored += u64::from(unit.errored.is_some());
        self.untriggered += u64::from(unit.is(Criterion::UNTRIGGERED));
        if let Some(class) =
            unit.failure_class.filter(|_| Metric::Rsr.measure(unit, rules).is_some())
        {
            *self.failure_classes.entry(class).or_default() += 1;
        }
        if unit.track() == Track::Reporting || Metric::Rsr.measure(unit, rules).is_some() {
            unit.codes().into_iter().for_each(|code| *self.codes.entry(code).or_default() += 1);
        }
        let case = self.cases.entry(unit.level_name(Dimension::Case).into()).or_default();
        for metric in Metric::of(unit.track()) {
            let Some(truth) = metric.measure(unit, rules) else { continue };
            if metric == Metric::Control {
                case.add_control(unit.control_key(), truth);
            } else {
                case.counts[metric as usize].add(truth.into());
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.scripted |= other.scripted;
        self.units += other.units;
        self.truncated += other.truncated;
        self.unlabelled += other.unlabelled;
        self.errored += other.errored;
        self.untriggered += other.untriggered;
        for (class, count) in other.failure_classes {
            *self.failure_classes.entry(class).or_default() += count;
        }
        for (code, count) in other.codes {
            *self.codes.entry(code).or_default() += count;
        }
        for (case, theirs) in other.cases {
            let ours = self.cases.entry(case).or_default();
            ours.counts.iter_mut().zip(theirs.counts).for_each(|(total, count)| total.add(count));
            theirs.controls.into_iter().for_each(|(key, passed)| ours.add_control(key, passed));
        }
    }

    pub fn row(self, key: Key, rules: Rules) -> Row {
        let rate = |metric: Metric| {
            let count = |case: &Case| match metric {
                Metric::Control => case.controls.values().map(|passed| Count::from(*passed)).sum(),
                Metric::PassAll => case.counts[metric as usize].all(),
                _ => case.counts[metric as usize],
            };
            (metric, rules.rate(self.cases.values().map(count)))
        };
        Row {
            track: key.track,
            by: key.by,
            pairing: key.pairing.map(|pairing| pairing.name),
            scripted: self.scripted,
            units: self.units,
            errored: self.errored,
            untriggered: self.untriggered,
            unlabelled: self.unlabelled,
            failure_classes: self.failure_classes.clone(),
            codes: self.codes.clone(),
            rates: Metric::of(key.track).map(rate).collect(),
            truncated: self.truncated,
            controls: self.cases.into_values().flat_map(|case| case.controls).collect(),
        }
    }
}
