//! Rounds: measuring a subject or an outside world again, under new trial ids, beside its earlier results.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use aftermath_proto::{Group, Id, Round};
use aftermath_spec::ids;
use aftermath_spec::sweep::{Model, SubjectSpec};
use serde_json::json;

use super::Plan;

/// As in a frozen plan.
#[derive(Clone, Debug, Default)]
pub struct Rounds {
    pub highest: u32,
    /// By name.
    pub subjects: BTreeMap<String, Round>,
    /// By the workflow's id.
    pub worlds: BTreeMap<String, Round>,
}

impl Plan {
    pub fn has_outside_programs(&self) -> bool {
        !self.sweep.spec.agents.is_empty() || !self.rounds.worlds.is_empty()
    }

    /// Every subject and outside world in round 0.
    pub fn first_rounds(&self) -> Rounds {
        let subject = |spec: &SubjectSpec| Round {
            key: ids::subject_spec(spec, 0).identity,
            address: spec.model.as_ref().map(Model::address_fingerprint).unwrap_or_default(),
            name_without_model: spec.name_without_model().unwrap_or_default(),
            unversioned: spec.agent.as_ref().is_some_and(|(agent, _)| agent.version.is_none()),
            ..Round::default()
        };
        let shared = self.sweep.spec.worlds.as_ref().and_then(|worlds| worlds.version.as_ref());
        let worlds = self.cases.iter().filter_map(|case| {
            let unversioned = case.outside_world()?.version.as_ref().or(shared).is_none();
            let key = world_edition(&self.world_settings(), 0);
            Some((case.id().into(), Round { key, unversioned, ..Round::default() }))
        });
        let subjects = self.subject_specs.iter().map(|own| (own.name.clone(), subject(own)));
        Rounds { highest: 0, subjects: subjects.collect(), worlds: worlds.collect() }
    }

    /// `rounds` must list every subject and outside world.
    pub fn set_rounds(&mut self, rounds: Rounds) {
        let subject = |own: &SubjectSpec| ids::subject_spec(own, rounds.subjects[&own.name].number);
        self.subjects = self.subject_specs.iter().map(subject).collect();
        self.rounds = rounds;
    }

    /// Each outside world's edition, by its workflow's id.
    pub(super) fn world_editions(&self) -> BTreeMap<String, Vec<u8>> {
        // `find` comes here for each group, and most plans have no outside world.
        let settings = LazyCell::new(|| self.world_settings());
        let worlds = self.rounds.worlds.iter();
        worlds.map(|(id, round)| (id.clone(), world_edition(&settings, round.number))).collect()
    }

    fn world_settings(&self) -> String {
        let shared = self.sweep.spec.worlds.clone().unwrap_or_default();
        ids::canonical_json(json!([shared.version, shared.env]))
    }
}

fn world_edition(settings: &str, round: u32) -> Vec<u8> {
    Id::of([settings.as_bytes(), ids::round_fingerprint(round).as_ref()]).to_vec()
}

/// The group as it is in this edition of its outside world, if it has one.
pub(super) fn in_edition(group: Group, editions: &BTreeMap<String, Vec<u8>>) -> Group {
    let Some(edition) = editions.get(&group.case_id) else { return group };
    Group { id: Id::of([&group.id, edition]).to_vec(), world_edition: edition.clone(), ..group }
}
