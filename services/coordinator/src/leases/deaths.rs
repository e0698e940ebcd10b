//! Tells a group that kills workers from the groups that merely died beside it.

use std::collections::HashMap;

use aftermath_proto::{Claim, Id};

#[derive(Default)]
pub(super) struct DeathCounts(HashMap<Id, Record>);

#[derive(Default)]
struct Record {
    deaths: u32,
    answers: u32,
    /// The deaths that its holder's journal last reported.
    claimed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Clear,
    /// It has been through two deaths, and runs alone from now on.
    Suspect,
    /// The third death came while it ran alone.
    Guilty,
}

impl DeathCounts {
    pub fn add(&mut self, group: Id, alone: bool) {
        let record = self.0.entry(group).or_default();
        record.deaths = (record.deaths + 1).min(if alone { 3 } else { 2 }).max(record.deaths);
    }

    /// Takes in a restarted worker's claim, which may be a repeat. `ran` says whether the group was running by this
    /// coordinator's own records and, if so, whether alone. A group that keeps advancing is not the cause.
    pub fn restart(&mut self, group: Id, claim: &Claim, ran: Option<bool>) {
        let record = self.0.entry(group).or_default();
        if claim.answers > record.answers {
            *record = Record { answers: claim.answers, ..Record::default() };
        }
        let is_new = claim.deaths.is_none_or(|deaths| deaths > record.claimed);
        if let Some(alone) = ran.filter(|_| is_new) {
            self.add(group, alone);
        }
        // The journal knows of deaths from before this coordinator's time.
        let record = self.0.entry(group).or_default();
        record.claimed = claim.deaths.unwrap_or(0);
        record.deaths = record.deaths.max(record.claimed);
    }

    /// The next holder's journal counts from nothing.
    pub fn released(&mut self, group: Id) {
        self.0.entry(group).and_modify(|record| record.claimed = 0);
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
