//! Gates on differences. As on rates, the bounds speak of these very cases.

use super::Paired;
use super::change::{Change, observe, settled};
use super::join::Cell;
use crate::gate::{Reading, Seen, Soundness};
use crate::{Dimension, Doubt, Gate, Incomplete, Judgement, Metric, Truth, Unit, Witness};

pub(super) fn judge(paired: &Paired, gate: &Gate, by: &[Dimension]) -> Judgement {
    let mut seen = Seen::new();
    let rows =
        paired.rows(&gate.split(by), |cell| gate.selects(cell.track, &cell.levels, &mut seen));
    let reason = "the candidate is not in its run's latest sweep".into();
    let outdated = paired.origins[1].earlier.then_some(Incomplete { reason, can_trip: false });
    let lacks =
        paired.origins.iter().zip(["baseline", "candidate"]).rev().filter_map(|(origin, side)| {
            let Incomplete { reason, can_trip } = origin.incomplete.clone()?;
            Some(Incomplete { reason: format!("for the {side}, {reason}"), can_trip })
        });
    let lack = outdated.into_iter().chain(lacks).min_by_key(|lack| lack.can_trip);
    let rows = rows.into_iter().map(|(key, cells)| (key, read(gate, &cells)));
    gate.judge(rows, by, &seen, lack.as_ref())
}

fn read(gate: &Gate, cells: &[&Cell]) -> Reading {
    let [mut baseline, mut candidate] = [Soundness::default(); 2];
    for cell in cells {
        for [old, new] in &cell.pairs {
            baseline.add(old, gate.metric, false);
            candidate.add(new, gate.metric, false);
            let controls =
                [old, new].map(|unit| unit.measure(Metric::CONTROL).and_then(Truth::decided));
            baseline.lost_controls.add(controls == [Some(false), Some(true)], old.id);
            candidate.lost_controls.add(controls == [Some(true), Some(false)], new.id);
        }
        cell.unpaired[0].iter().for_each(|unit| candidate.add_doubt(Doubt::Absent, unit.id));
        cell.unpaired[1].iter().for_each(|unit| candidate.add(unit, gate.metric, true));
    }
    candidate.lost_controls = candidate.lost_controls.beyond(baseline.lost_controls);
    let observed = observe(cells, gate.metric, Unit::gated, Some(Truth::Unsure(Doubt::Absent)));
    let cases = settled(&observed, None);
    let change = Change::of(&cases, 0.0);
    let culprit = cases.iter().find_map(|(case, pairs)| {
        let pair = pairs.iter().find(|pair| pair.measures == [!gate.blames(), gate.blames()])?;
        Some(Witness { trial: pair.trials[1], about: case.to_string() })
    });
    let basis =
        |Change { counts: [old, new], .. }| format!("from {} to {} of {}", old.k, new.k, new.n);
    let figures = |change: Change| {
        [change.these_cases.ci95[0], change.difference, change.these_cases.ci95[1]]
    };
    Reading {
        figures: change.map(figures),
        extremes: [false, true]
            .map(|rise| Change::of(&settled(&observed, Some(rise)), 0.0).map(figures)),
        basis: change.map(basis).unwrap_or_default(),
        culprit,
        candidate,
        baseline,
    }
}
