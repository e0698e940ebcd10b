//! A frozen plan's rounds, which plans of the first release do not list.

use crate::{Plan, Round, Subject};

impl Plan {
    pub fn subject_round(&self, subject: &Subject) -> Round {
        let number = if subject.outside { self.round } else { 0 };
        let listed = self.subject_rounds.get(&subject.name).cloned();
        listed.unwrap_or_else(|| unlisted(number, &subject.identity))
    }

    /// `None` unless the plan has this case, in an outside world.
    pub fn world_round(&self, case_id: &str) -> Option<Round> {
        let edition = self.world_editions.get(case_id)?;
        let listed = self.world_rounds.get(case_id).cloned();
        Some(listed.unwrap_or_else(|| unlisted(self.round, edition)))
    }
}

fn unlisted(number: u32, key: &[u8]) -> Round {
    Round { number, first: number, key: key.into(), ..Round::default() }
}
