//! A trajectory as it is shown to a model.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aftermath_diagnose::{Evidence, Step, Trajectory, role};
use serde_json::{Value, json};

use super::fit::{fit, legible};

pub(super) struct View<'a> {
    trajectory: &'a Trajectory,
    pub steps: &'a [Step],
    pub evidence: Evidence<'a>,
    /// Each role's first spelling, by key.
    roles: BTreeMap<String, &'a str>,
}

impl<'a> View<'a> {
    pub fn new(trajectory: &'a Trajectory) -> Self {
        let spellings = trajectory.steps.iter().rev().map(|step| step.role.as_str());
        Self {
            trajectory,
            steps: &trajectory.steps,
            evidence: Evidence::new(trajectory),
            roles: spellings.map(|name| (role::key(name), name)).collect(),
        }
    }

    pub fn role(&self, name: &str) -> Option<&'a str> {
        self.roles.get(&role::key(name)).copied()
    }

    /// The task and its outcome, then the fields that `body` makes of the room that is left.
    pub fn record(&self, room: usize, body: impl FnOnce(usize) -> Value) -> Value {
        let mut record = self.heading(room);
        if let (Some(fields), Value::Object(more)) =
            (record.as_object_mut(), body(self.body_room(room)))
        {
            fields.extend(more);
        }
        record
    }

    /// What is left after the heading and the names of a few fields.
    pub fn body_room(&self, room: usize) -> usize {
        room.saturating_sub(self.heading(room).to_string().len() + 80)
    }

    /// The steps in order. If not all can be shown, those that come first in `wanted` are.
    pub fn show(&self, wanted: impl IntoIterator<Item = usize>, room: usize) -> Value {
        listed(wanted.into_iter().map(|number| self.step(number)), room)
    }

    pub fn step(&self, number: usize) -> Value {
        let step = &self.steps[number];
        let mut shown = json!({"step": number, "role": step.role});
        if !step.handoff_to.is_empty() {
            shown["hands_to"] = json!(step.handoff_to);
        }
        if step.failed {
            shown["failed"] = json!(true);
        }
        shown["text"] = json!(step.content);
        shown
    }

    /// The whole trajectory, or as much of its start and end as can be shown.
    pub fn whole(&self, room: usize) -> Value {
        let wanted = from_both_ends(0..self.steps.len());
        self.record(room, |room| json!({"steps": self.show(wanted, room)}))
    }

    fn heading(&self, room: usize) -> Value {
        let Trajectory { goal, outcome, steps } = self.trajectory;
        // With no stated goal, the opening step is the nearest thing to one.
        let goal = steps.first().filter(|_| goal.is_empty()).map_or(goal, |step| &step.content);
        let outcome = if outcome.is_empty() { "The task failed." } else { outcome };
        let roles = legible(self.roles.values().map(|name| json!(name)), room / 10);
        let last = steps.len() - 1;
        fit(json!({"goal": goal, "outcome": outcome, "roles": roles, "last_step": last}), room / 3)
    }
}

/// As [`View::show`], for steps that are JSON already.
pub(super) fn listed(steps: impl IntoIterator<Item = Value>, room: usize) -> Value {
    let mut steps = legible(steps, room);
    steps.sort_by_key(|step| step["step"].as_u64());
    fit(steps.into(), room)
}

/// The numbers in a list from [`listed`].
pub(super) fn numbers(steps: &Value) -> impl Iterator<Item = usize> {
    steps.as_array().into_iter().flatten().filter_map(|step| Some(step["step"].as_u64()? as usize))
}

pub(super) fn from_both_ends(range: Range<usize>) -> impl Iterator<Item = usize> {
    (0..range.len()).map(move |turn| match turn % 2 {
        0 => range.start + turn / 2,
        _ => range.end - 1 - turn / 2,
    })
}

/// Each item the first time that it comes.
pub(super) fn distinct(items: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut seen = BTreeSet::new();
    items.into_iter().filter(move |item| seen.insert(*item))
}

/// The words that name a thing or a value: numbers, paths, and names with a digit, an underscore or an inner capital.
pub(super) fn identifiers(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_./-".contains(c));
    let is_identifier = |word: &&str| {
        word.len() > 1
            && (word.contains(|c: char| c.is_ascii_digit() || "_./".contains(c))
                || word.contains(char::is_lowercase)
                    && word.chars().skip(1).any(char::is_uppercase))
    };
    words.map(|word| word.trim_matches(['.', '-'])).filter(is_identifier).collect()
}
