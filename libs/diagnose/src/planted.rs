//! The exact label of a scripted team's trial. Only scoring may ask for it.

use aftermath_proto::Attempt;
use aftermath_proto::event::Kind;

use crate::history::{Call, History};

/// The step and role of the mistake that was planted and not repaired.
///
/// `None` if there is none, or if the injected fault did damage too: the trial then has two causes.
pub fn planted(attempt: &Attempt, position: usize) -> Option<(u32, String)> {
    let trial = attempt.trials.get(position)?;
    let (event, role) = trial.facts().enumerate().find_map(|(event, fact)| match fact {
        Kind::Planted(planted) if !planted.repaired => Some((event, &planted.role)),
        _ => None,
    })?;
    let (control, history) = (History::of(attempt.trials.first()?), History::of(trial));
    let step = history.events.partition_point(|own| *own < event);
    let is_harmless = |faulted: &Call| {
        // A repeat that was planted under the same instruction is not the fault's doing.
        let end = if faulted.step < step { step } else { usize::MAX };
        match control.calls.iter().find(|call| call.asks_the_same(faulted)) {
            Some(same) => changes(&history, faulted, end) == changes(&control, same, usize::MAX),
            // It faulted the mistaken call, or one that followed from it.
            None => faulted.step >= step,
        }
    };
    let mut faulted = history.calls.iter().filter(|call| call.fault.is_some());
    faulted.all(is_harmless).then(|| (step as u32, role.clone()))
}

/// What was changed under the same instruction as `call`, before the step `end`.
fn changes<'a>(history: &History<'a>, call: &Call, end: usize) -> Vec<(&'a str, &'a str)> {
    let is_alongside = |other: &&Call| other.instruction == call.instruction && other.step < end;
    let changes = history.calls.iter().filter(is_alongside).flat_map(|call| &call.changes);
    changes.map(|change| (change.tool.as_str(), change.effect.as_str())).collect()
}
