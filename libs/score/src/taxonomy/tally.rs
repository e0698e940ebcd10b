//! Counts taxonomy trials into rows, and those again by group, by severity and in all.
//!
//! Nearly every trial is a case of its own, so each is kept as a few bits, and not as a count for every metric.

use std::collections::BTreeMap;

use aftermath_proto::Id;
use aftermath_spec::Track;

use crate::dimension::select;
use crate::{Count, Dimension, Level, Metric, Row, Rules, Scored, Truth};

type Levels = Vec<(Dimension, Level)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct VisitTally(BTreeMap<Cell, Vec<Mark>>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    by: Levels,
    /// What can stand in the place of the target: its group and its severity.
    coarser: Levels,
    scripted: bool,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    case: Id,
    errored: bool,
    unlabelled: bool,
    truncated: bool,
    /// One bit for each of the track's metrics.
    measured: u32,
    holding: u32,
    unsure: u32,
}

impl VisitTally {
    pub fn add(&mut self, trial: &Scored, by: &[Dimension], rules: Rules) {
        let mut mark = Mark {
            case: Id::of(trial.level(Dimension::Case).map(|case| &case.name)),
            errored: trial.errored.is_some(),
            unlabelled: trial.unlabelled,
            measured: 0,
            holding: 0,
            unsure: 0,
            truncated: trial.truncated,
        };
        for (bit, metric) in Metric::of(Track::Taxonomy).enumerate() {
            let measure = metric.measure(trial, rules);
            mark.measured |= u32::from(measure.and_then(Truth::decided).is_some()) << bit;
            mark.holding |= u32::from(measure == Some(Truth::True)) << bit;
            mark.unsure |= u32::from(measure.and_then(Truth::doubt).is_some()) << bit;
        }
        let coarser = select(&trial.levels, &[Dimension::Group, Dimension::Severity]);
        let cell = Cell { by: select(&trial.levels, by), coarser, scripted: trial.scripted };
        self.0.entry(cell).or_default().push(mark);
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(cell, marks)| self.0.entry(cell).or_default().extend(marks));
    }

    /// The rows; then, if their last split is by target, their subtotals.
    pub fn finish(&self, by: &[Dimension], rules: Rules) -> (Vec<Row>, Vec<Row>) {
        let is_near_miss =
            |(own, level): &(Dimension, Level)| *own == Dimension::Variant && level.rank > 0;
        let hides_variant =
            by == Dimension::DEFAULT && !self.0.keys().flat_map(|cell| &cell.by).any(is_near_miss);
        let rows = |in_place_of_target: &dyn Fn(&Cell, Levels) -> Levels| {
            let mut rows = BTreeMap::<Levels, (bool, Vec<Mark>)>::new();
            for (cell, marks) in &self.0 {
                let mut levels = cell.by.clone();
                levels.retain(|(own, _)| !(hides_variant && *own == Dimension::Variant));
                let (scripted, all) = rows.entry(in_place_of_target(cell, levels)).or_default();
                *scripted |= cell.scripted;
                all.extend(marks);
            }
            Vec::from_iter(
                rows.into_iter().map(|(by, (scripted, marks))| row(by, scripted, marks, rules)),
            )
        };
        let subtotals = [Some(Dimension::Group), Some(Dimension::Severity), None]
            .into_iter()
            .filter(|_| by.last() == Some(&Dimension::Failure))
            .filter(|_| !by.contains(&Dimension::Group) && !by.contains(&Dimension::Severity))
            .flat_map(|coarser| {
                rows(&|cell, mut levels| {
                    levels.pop();
                    levels.extend(
                        cell.coarser.iter().find(|(own, _)| Some(*own) == coarser).cloned(),
                    );
                    levels
                })
            });
        (rows(&|_, levels| levels), subtotals.collect())
    }
}

fn row(by: Levels, scripted: bool, mut marks: Vec<Mark>, rules: Rules) -> Row {
    marks.sort_unstable_by_key(|mark| mark.case);
    let rate = |(bit, metric): (usize, Metric)| {
        let count = |case: &[Mark]| {
            let sum = |bits: fn(&Mark) -> u32| {
                case.iter().map(|mark| u64::from(bits(mark) >> bit & 1)).sum()
            };
            Count {
                k: sum(|mark| mark.holding),
                n: sum(|mark| mark.measured),
                unsure: sum(|mark| mark.unsure),
            }
        };
        let cases = marks.chunk_by(|a, b| a.case == b.case).map(count);
        (metric, rules.rate(cases))
    };
    let rates: BTreeMap<_, _> = Metric::of(Track::Taxonomy).enumerate().map(rate).collect();
    let occurred = rates.iter().filter(|(_, rate)| rate.k > 0);
    Row {
        track: Track::Taxonomy,
        by,
        scripted,
        units: marks.len() as u64,
        errored: marks.iter().filter(|mark| mark.errored).count() as u64,
        unlabelled: marks.iter().filter(|mark| mark.unlabelled).count() as u64,
        codes: occurred.filter_map(|(metric, rate)| Some((metric.code()?, rate.k))).collect(),
        rates,
        pairing: None,
        untriggered: 0,
        controls: BTreeMap::new(),
        truncated: marks.iter().filter(|mark| mark.truncated).count() as u64,
        failure_classes: BTreeMap::new(),
    }
}
