//! Keeps apart what shares a name: models whose parameters changed, and policies whose wording did.
//!
//! The name goes to the latest. The others get a suffix, and so rows of their own.

use std::collections::BTreeMap;

use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Id, Plan};
use aftermath_score::{Dimension, Level, Scored, Who};

pub(crate) struct Names {
    subjects: BTreeMap<Id, Who>,
    wordings: BTreeMap<String, String>,
}

impl Names {
    /// `plans` are oldest first.
    pub fn new<'a>(plans: impl Iterator<Item = &'a Plan> + Clone) -> Self {
        let all = plans.clone().flat_map(|plan| &plan.subjects);
        let latest: BTreeMap<&String, &Vec<u8>> =
            all.clone().map(|subject| (&subject.name, &subject.identity)).collect();
        let mut subjects = BTreeMap::new();
        for subject in all {
            let identity = Id::from_field(&subject.identity);
            let suffix = if *latest[&subject.name] == subject.identity {
                String::new()
            } else {
                suffix(identity)
            };
            let level = Level { rank: subjects.len(), name: format!("{}{suffix}", subject.name) };
            subjects.entry(identity).or_insert(Who { level, scripted: subject.is_scripted() });
        }
        Self { subjects, wordings: plans.flat_map(|plan| plan.wordings.clone()).collect() }
    }

    pub fn who(&self, attempt: &Attempt) -> Option<&Who> {
        self.subjects.get(&Id::from_field(&attempt.group.as_ref()?.subject.as_ref()?.identity))
    }

    pub fn mark_old_wording(&self, attempt: &Attempt, scored: &mut Scored) {
        let Some(Condition::Reporting(condition)) =
            attempt.group.as_ref().and_then(|group| group.condition.as_ref())
        else {
            return;
        };
        if self.wordings.get(&condition.policy).is_some_and(|latest| *latest != condition.wording) {
            for (_, level) in
                scored.levels.iter_mut().filter(|(dimension, _)| *dimension == Dimension::Policy)
            {
                level.name += &suffix(Id::of([&condition.wording]));
            }
        }
    }
}

fn suffix(id: Id) -> String {
    format!("@{}", &id.to_string()[..6])
}
