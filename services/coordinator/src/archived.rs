//! What the run holds already, and so what is left of a plan.

use std::collections::HashMap;

use aftermath_archive::{Error, History, Run, SegmentRef};
use aftermath_proto::group::Condition;
use aftermath_proto::{Assignment, Group, Id};
use aftermath_suite::Plan;

use crate::done::{Done, Place, places};
use crate::matching::{Match, Matching};

#[derive(Default)]
pub struct Archived {
    /// The plan's pairs and prompts that have an attempt without an error.
    done: Done,
    units_done: u64,
    /// For the plan's unfinished groups, the attempts archived before this coordinator started.
    earlier: HashMap<Id, Earlier>,
}

#[derive(Default)]
struct Earlier {
    segments: Vec<usize>,
    /// One of them counts: the group is unfinished only because the plan has more boundaries.
    control_counts: bool,
}

impl Archived {
    pub fn read(run: &Run, plan: &Plan) -> Result<(History, Self), Error> {
        let (mut archived, mut matching) = (Self::default(), Matching::new(plan));
        let history = History::read(run, |segment, attempt| {
            matching.add(segment, attempt).for_each(|found| archived.note(found));
        })?;
        matching.finish().for_each(|found| archived.note(found));
        Ok((history, archived))
    }

    /// Of the plan's pairs and prompts.
    pub fn units_done(&self) -> u64 {
        self.units_done
    }

    /// The group without the pairs that are done; `None` if nothing is left.
    pub fn remainder(&self, mut group: Group) -> Option<Group> {
        let left: Vec<bool> = places(&group).map(|place| !self.done.contains(place)).collect();
        if let Some(Condition::Recovery(recovery)) = &mut group.condition {
            let mut left = left.iter();
            recovery.boundaries.retain(|_| left.next() == Some(&true));
        }
        left.contains(&true).then_some(group)
    }

    pub(crate) fn add(&mut self, group: &Group) {
        places(group).for_each(|place| self.add_unit(place));
    }

    /// A group's assignment, and the segments from which to fill in `earlier`.
    pub(crate) fn assignment(&self, group: Group) -> (Assignment, Vec<usize>) {
        let (segments, control_repeated) = self
            .earlier
            .get(&group.id())
            .map(|earlier| (earlier.segments.clone(), earlier.control_counts))
            .unwrap_or_default();
        let (group, number) = (Some(group), segments.len() as u32);
        (Assignment { group, number, control_repeated, earlier: Vec::new() }, segments)
    }

    fn note(&mut self, Match { group, done, attempts }: Match) {
        let finished = places(&group).zip(&done).filter(|(_, done)| **done);
        finished.for_each(|(place, _)| self.add_unit(place));
        if done.contains(&false) {
            let earlier = Earlier {
                segments: attempts.iter().map(|(segment, _)| *segment).collect(),
                control_counts: attempts.iter().any(|(_, errored)| !errored),
            };
            self.earlier.insert(group.id(), earlier);
        }
    }

    fn add_unit(&mut self, place: Place) {
        self.units_done += 1;
        self.done.insert(place);
    }
}

/// Adds the answers that earlier attempts paid for. It blocks.
pub(crate) fn with_earlier_answers(
    run: &Run,
    segments: &[SegmentRef],
    shard: Vec<(Assignment, Vec<usize>)>,
) -> Result<Vec<Assignment>, Error> {
    let reuses = |(assignment, _): &&(Assignment, _)| {
        !assignment.group.as_ref().is_some_and(Group::is_outside)
    };
    let mut wanted: Vec<usize> =
        shard.iter().filter(reuses).flat_map(|(_, segments)| segments).copied().collect();
    wanted.sort_unstable();
    wanted.dedup();
    let mut assignments: Vec<Assignment> =
        shard.into_iter().map(|(assignment, _)| assignment).collect();
    let group_id = |group: &Option<Group>| group.as_ref().map(Group::id);
    for segment in wanted {
        for mut attempt in run.segment(&segments[segment])? {
            let id = group_id(&attempt.group);
            if let Some(assignment) = assignments.iter_mut().find(|own| group_id(&own.group) == id)
            {
                for trial in &mut attempt.trials {
                    trial.events.retain(|event| event.model_call().is_some());
                }
                assignment.earlier.extend(attempt.trials);
            }
        }
    }
    Ok(assignments)
}
