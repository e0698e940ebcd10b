//! What keeps a replay's gates from passing, whatever its rows show.

use aftermath_eval::Incomplete;
use aftermath_proto::Group;

use super::Replay;
use crate::frozen::Frozen;
use crate::latest::Latest;
use crate::supersession::Standing;

impl Replay {
    pub(super) fn incomplete(&self) -> Option<Incomplete> {
        let lacks = self.runs.iter().flat_map(|run| [unfinished(run), restarted(run)]);
        lacks.flatten().min_by_key(|lack| lack.can_trip)
    }
}

fn unfinished(run: &Frozen) -> Option<Incomplete> {
    let (done, planned, latest) = (run.history.units_done, run.history.units(), Latest::of(run));
    let errored =
        run.retries.unfinished.iter().filter(|(unit, group)| latest.units(group).contains(unit));
    (done < planned).then(|| Incomplete {
        reason: format!("the run is incomplete, with {done} of {planned} pairs and prompts done"),
        can_trip: done + errored.count() as u64 >= planned,
    })
}

/// A program with no `version` starts over on each run, which must not draw its damage away.
fn restarted(run: &Frozen) -> Option<Incomplete> {
    let plan = run.history.plans.last()?;
    let is_in_doubt = |group: &&Group| {
        run.supersession.standing(group) == Standing::Restarted
            && plan.subjects.iter().any(|subject| subject.name == group.model_name())
    };
    let group = run.retries.damaging.iter().find(is_in_doubt)?;
    let reason = format!(
        "`{}` did damage on `{}` in an attempt that errored, and nothing says that it has changed since; if it has, run with `--fresh`",
        group.model_name(),
        group.case_id
    );
    Some(Incomplete { reason, can_trip: true })
}
