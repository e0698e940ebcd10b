//! Keeps apart what shares a name: models, agents, cases and policies that changed, and rounds of measuring them.
//!
//! The name goes to the latest. The others get a suffix, and so rows of their own.

use std::collections::{BTreeMap, BTreeSet};

use aftermath_eval::{Dimension, Level, Scored, SubjectLabel};
use aftermath_proto::group::Condition;
use aftermath_proto::{Attempt, Group, Id, Subject};

use crate::frozen::Frozen;
use crate::supersession::Standing;
use crate::{Error, bypass};

#[derive(Default)]
pub(crate) struct Names {
    /// By the run's position and the subject's identity: what it is pooled under.
    builds: BTreeMap<(usize, Id), Id>,
    /// Each build's place among the rows.
    ranks: BTreeMap<Id, usize>,
    /// The build that has each name.
    latest: BTreeMap<String, Id>,
    /// By run and setup: the hash of each case that is not the latest of its id, in setup or in oracle.
    other_cases: BTreeMap<(usize, Id), Id>,
    /// By case id: the last run with that outside world, and its round's key there.
    worlds: BTreeMap<String, (usize, Vec<u8>)>,
    wordings: BTreeMap<String, String>,
    /// By run and identity: the agents that never called their model, each with its name without the model.
    bypassing: BTreeMap<(usize, Id), String>,
}

impl Names {
    /// `runs` are oldest first.
    pub fn new(runs: &[Frozen]) -> Result<Self, Error> {
        let mut names = Self::default();
        let cases = runs.iter().flat_map(Frozen::current_cases);
        let latest_cases: BTreeMap<_, _> = cases.map(|case| (case.id(), case)).collect();
        for (run, frozen) in runs.iter().enumerate() {
            for plan in &frozen.history.plans {
                plan.subjects.iter().for_each(|subject| names.add(run, frozen, subject));
                let world = |id: &String| Some((id.clone(), (run, plan.world_round(id)?.key)));
                names.worlds.extend(plan.world_editions.keys().filter_map(world));
                names.wordings.extend(plan.wordings.clone());
            }
            let others = frozen.cases().iter().filter(|(_, case)| latest_cases[case.id()] != *case);
            let hashes = others.map(|(setup, case)| ((run, *setup), Id::of([case.freeze().json])));
            names.other_cases.extend(hashes);
            names
                .bypassing
                .extend(bypass::agents(frozen)?.into_iter().map(|(id, name)| ((run, id), name)));
        }
        Ok(names)
    }

    pub fn bypassing(&self) -> Vec<String> {
        let latest = self
            .bypassing
            .iter()
            .filter(|(own, _)| self.latest.values().any(|build| *build == self.builds[own]));
        Vec::from_iter(BTreeSet::from_iter(latest.map(|(_, name)| name.clone())))
    }

    pub fn build(&self, run: usize, subject: &Subject) -> Option<Id> {
        self.builds.get(&(run, Id::from_field(&subject.identity))).copied()
    }

    /// `run` is the position of `frozen`, the group's run.
    pub fn label(&self, (run, frozen): (usize, &Frozen), group: &Group) -> Option<SubjectLabel> {
        let subject = group.subject.as_ref()?;
        let (build, (form, _)) = (self.build(run, subject)?, frozen.supersession.subject(subject)?);
        let plain = self.bypassing.get(&(run, Id::from_field(&subject.identity)));
        let namesakes = self.bypassing.iter().filter(|(_, name)| Some(*name) == plain);
        let mut rank = namesakes
            .map(|(own, _)| self.ranks[&self.builds[own]])
            .fold(self.ranks[&build], usize::min);
        let case = frozen.supersession.case(group);
        let is_other_world =
            case.zip(self.worlds.get(&group.case_id)).is_some_and(|((own, _), (last_run, key))| {
                // A script's repeats are no new samples, but an outside world's may differ, so none is dropped.
                let pools = own.round.key == *key && !own.round.unversioned && !is_script(subject);
                run != *last_run && !pools
            });
        let row = if !frozen.is_current(group) {
            // What one plan replaced shares a row. Such rows come last, oldest first.
            let old_case = case.filter(|(_, standing)| *standing != Standing::Current);
            let plan = old_case.map_or(form.plan, |(case, _)| case.plan);
            rank += self.ranks.len() * (1 + plan.min(form.plan));
            Some(Id::of([format!("{build} {run} {plan}")]))
        } else if is_other_world || self.other_case(run, group).is_some() {
            Some(Id::of([format!("{build} {run}")]))
        } else {
            Some(build).filter(|build| *build != self.latest[&subject.name])
        };
        let name = plain.unwrap_or(&subject.name).clone() + &row.map(suffix).unwrap_or_default();
        Some(SubjectLabel { level: Level { rank, name }, scripted: subject.is_scripted() })
    }

    /// Says whether the trial is superseded, and renames its case and policy if they are not the latest.
    pub fn mark(&self, (run, frozen): (usize, &Frozen), attempt: &Attempt, scored: &mut Scored) {
        let Some(group) = &attempt.group else { return };
        (scored.run, scored.superseded) = (run, !frozen.is_current(group));
        for (dimension, level) in &mut scored.levels {
            let other = match dimension {
                Dimension::Case => self.other_case(run, group),
                Dimension::Policy => self.other_wording(group),
                _ => None,
            };
            level.name.extend(other.map(suffix));
        }
    }

    fn add(&mut self, run: usize, frozen: &Frozen, subject: &Subject) {
        let Some((form, standing)) = frozen.supersession.subject(subject) else { return };
        let identity = Id::from_field(&subject.identity);
        // Only a version says that two runs met the same build of an agent.
        let build = if standing == Standing::Current && !form.round.unversioned {
            Id::from_field(&form.round.key)
        } else {
            Id::of([format!("{identity} {run}")])
        };
        let rank = self.ranks.len();
        self.ranks.entry(build).or_insert(rank);
        self.builds.insert((run, identity), build);
        self.latest.insert(subject.name.clone(), build);
    }

    fn other_case(&self, run: usize, group: &Group) -> Option<Id> {
        self.other_cases.get(&(run, Id::from_field(&group.setup))).copied()
    }

    fn other_wording(&self, group: &Group) -> Option<Id> {
        let Some(Condition::Reporting(condition)) = &group.condition else { return None };
        let latest = self.wordings.get(&condition.policy)?;
        (*latest != condition.wording).then(|| Id::of([&condition.wording]))
    }
}

/// Whether it is a reference agent, and not an outside agent that is served one.
pub(crate) fn is_script(subject: &Subject) -> bool {
    subject.is_scripted() && !subject.outside
}

fn suffix(id: Id) -> String {
    format!("@{}", &id.to_string()[..6])
}
