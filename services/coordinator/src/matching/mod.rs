//! Matches a run's attempts with a plan's groups while both stream past.
//!
//! The commits name a group only by its hash, but come in nearly the plan's order. So each attempt draws one more
//! group from the plan, and a finished group is forgotten on both sides. What is kept is the groups that were out of
//! order, unfinished or of another Sweep.

use std::collections::{BTreeSet, HashMap, HashSet};

use aftermath_proto::{AttemptEntry, Group, Id};
use aftermath_suite::Plan;

/// Past this, the run is not following the plan, and its attempts are cheaper to keep than the plan's groups.
const MAX_DRAWN: usize = 100_000;

pub(crate) struct Matching {
    cursors: Vec<Cursor>,
    /// Each with its cursor.
    drawn: HashMap<Id, (usize, Group)>,
    /// A group, a segment, and whether the attempt there errored.
    attempts: BTreeSet<(Id, usize, bool)>,
    clean_units: HashSet<Id>,
}

struct Cursor {
    /// `None` once it has run out.
    planned: Option<Box<dyn Iterator<Item = Group>>>,
    drawn: usize,
}

/// A planned group that the run has attempts at.
pub(crate) struct Match {
    pub group: Group,
    /// For each of its units.
    pub done: Vec<bool>,
    /// Each one's segment, and whether it errored.
    pub attempts: Vec<(usize, bool)>,
}

impl Matching {
    pub fn new(plan: &Plan) -> Self {
        let cursor = |subject| Cursor { planned: Some(Box::new(plan.groups(subject))), drawn: 0 };
        Self {
            cursors: plan.subjects.iter().map(cursor).collect(),
            drawn: HashMap::new(),
            attempts: BTreeSet::new(),
            clean_units: HashSet::new(),
        }
    }

    /// Returns the groups that are now known to be finished.
    pub fn add(&mut self, segment: usize, attempt: &AttemptEntry) -> impl Iterator<Item = Match> {
        let id = Id::from_field(&attempt.group_id);
        self.attempts.insert((id, segment, attempt.errored));
        if !attempt.errored {
            self.clean_units.extend(attempt.units.iter().map(|unit| Id::from_field(unit)));
        }
        self.draw().into_iter().chain([id]).filter_map(|id| self.take_if_finished(id))
    }

    /// Every match that [`Self::add`] has not returned.
    pub fn finish(mut self) -> impl Iterator<Item = Match> {
        let drawn = std::mem::take(&mut self.drawn).into_values().map(|(_, group)| group);
        let cursors =
            std::mem::take(&mut self.cursors).into_iter().filter_map(|cursor| cursor.planned);
        let groups = drawn.chain(cursors.flatten());
        groups
            .map_while(move |group| (!self.attempts.is_empty()).then(|| self.take(group)))
            .flatten()
    }

    /// Subjects advance at their own speeds, and the one with the fewest groups waiting is the one that is behind.
    fn draw(&mut self) -> Option<Id> {
        while self.drawn.len() < MAX_DRAWN {
            let open =
                self.cursors.iter_mut().enumerate().filter(|(_, cursor)| cursor.planned.is_some());
            let (index, cursor) = open.min_by_key(|(_, cursor)| cursor.drawn)?;
            if let Some(group) = cursor.planned.as_mut()?.next() {
                let id = group.id();
                cursor.drawn += 1;
                self.drawn.insert(id, (index, group));
                return Some(id);
            }
            cursor.planned = None;
        }
        None
    }

    fn take_if_finished(&mut self, id: Id) -> Option<Match> {
        let (_, group) = self.drawn.get(&id)?;
        if !group.units().iter().all(|unit| self.clean_units.contains(unit)) {
            return None;
        }
        let (cursor, group) = self.drawn.remove(&id)?;
        self.cursors[cursor].drawn -= 1;
        self.take(group)
    }

    fn take(&mut self, group: Group) -> Option<Match> {
        let own = (group.id(), 0, false)..=(group.id(), usize::MAX, true);
        let attempts = self.attempts.extract_if(own, |_| true);
        let attempts: Vec<_> = attempts.map(|(_, segment, errored)| (segment, errored)).collect();
        if attempts.is_empty() {
            return None;
        }
        let done = group.units().iter().map(|unit| self.clean_units.remove(unit)).collect();
        Some(Match { group, done, attempts })
    }
}

#[cfg(test)]
mod tests;
