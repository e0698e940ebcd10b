//! Tells a group that kills workers from the groups that merely died beside it.

use std::collections::HashMap;

use aftermath_proto::Id;

#[derive(Default)]
pub(super) struct Strikes(HashMap<Id, Record>);

#[derive(Default)]
struct Record {
    deaths: u32,
    answers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Clear,
    /// It has been through two deaths, and runs alone from now on.
    Suspect,
    /// The third death came while it ran alone.
    Guilty,
}

impl Strikes {
    /// `answers` is the group's progress, if its journal survived. A group that keeps advancing is not the cause.
    pub fn death(&mut self, group: Id, answers: Option<u32>, alone: bool) -> Standing {
        let record = self.0.entry(group).or_default();
        if let Some(answers) = answers.filter(|answers| *answers > record.answers) {
            *record = Record { deaths: 0, answers };
        }
        record.deaths = (record.deaths + 1).min(if alone { 3 } else { 2 });
        self.standing(group)
    }

    pub fn standing(&self, group: Id) -> Standing {
        match self.0.get(&group).map_or(0, |record| record.deaths) {
            0 | 1 => Standing::Clear,
            2 => Standing::Suspect,
            _ => Standing::Guilty,
        }
    }

    pub fn forget(&mut self, group: Id) {
        self.0.remove(&group);
    }
}
