//! What a run's latest sweep asks for. A run only grows, so it may also hold what earlier sweeps left.

use std::collections::{HashMap, HashSet};

use aftermath_proto::{Group, Id};
use aftermath_spec::ids;

use crate::frozen::Frozen;

pub(crate) struct Latest<'a> {
    frozen: &'a Frozen,
    subjects: HashSet<Id>,
    /// How many seeds each cell has. Empty for an import.
    cells: HashMap<Id, u32>,
}

impl<'a> Latest<'a> {
    pub fn of(frozen: &'a Frozen) -> Self {
        let plan = || frozen.history.plans.last().into_iter();
        let subjects = plan().flat_map(|plan| &plan.subjects);
        let cells = plan().flat_map(|plan| &plan.cells);
        Self {
            frozen,
            subjects: subjects.map(|subject| Id::from_field(&subject.identity)).collect(),
            cells: cells.map(|cell| (Id::from_field(&cell.id), cell.seeds)).collect(),
        }
    }

    /// The group's pairs or prompts that are still asked for.
    pub fn units(&self, group: &Group) -> Vec<Id> {
        let (Some(subject), Some(condition)) = (&group.subject, &group.condition) else {
            return Vec::new();
        };
        if !self.subjects.contains(&Id::from_field(&subject.identity))
            || !self.frozen.is_current(group)
        {
            return Vec::new();
        }
        let is_planned = |cell: &Id| {
            self.cells.is_empty() || self.cells.get(cell).is_some_and(|seeds| group.seed < *seeds)
        };
        let cells = ids::cells(subject, Id::from_field(&group.setup), condition);
        let units = group.units().into_iter().zip(cells);
        units.filter(|(_, cell)| is_planned(cell)).map(|(unit, _)| unit).collect()
    }
}
