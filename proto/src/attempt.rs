//! Plain readings of groups, attempts and trials that every service needs.

use crate::event::Kind;
use crate::{
    Attempt, Event, Group, Id, ModelCall, Outcome, REFERENCE_PROVIDER, Reply, Subject, ToolResult,
    Trial, group,
};

impl Group {
    pub fn id(&self) -> Id {
        Id::from_field(&self.id)
    }

    pub fn model_name(&self) -> &str {
        self.subject.as_ref().map_or("", |subject| &subject.name)
    }

    /// The boundaries of the fault trials; none for a prompt.
    pub fn boundaries(&self) -> &[String] {
        match &self.condition {
            Some(group::Condition::Recovery(recovery)) => &recovery.boundaries,
            _ => &[],
        }
    }

    pub fn fault_trial_id(&self, boundary: &str) -> Id {
        Id::of([&self.id, boundary.as_bytes()])
    }

    /// The ids of what is scored: each pair, named by its fault trial, or the prompt.
    pub fn units(&self) -> Vec<Id> {
        match self.boundaries() {
            [] => vec![self.id()],
            boundaries => boundaries.iter().map(|boundary| self.fault_trial_id(boundary)).collect(),
        }
    }

    /// The group's trials in the order of an attempt, with no events yet.
    pub fn blank_trials(&self) -> Vec<Trial> {
        let first = Trial { id: self.id.clone(), ..Trial::default() };
        let faults = self.boundaries().iter().map(|boundary| Trial {
            id: self.fault_trial_id(boundary).to_vec(),
            boundary: boundary.clone(),
            events: Vec::new(),
        });
        std::iter::once(first).chain(faults).collect()
    }
}

impl Subject {
    pub fn is_scripted(&self) -> bool {
        self.provider == REFERENCE_PROVIDER
    }
}

impl Attempt {
    pub fn errored(&self) -> bool {
        self.trials.iter().any(|trial| trial.error().is_some())
    }
}

impl Trial {
    pub fn id(&self) -> Id {
        Id::from_field(&self.id)
    }

    pub fn facts(&self) -> impl DoubleEndedIterator<Item = &Kind> {
        self.events.iter().filter_map(|event| event.kind.as_ref())
    }

    /// Why the farm could not finish the trial.
    pub fn error(&self) -> Option<&str> {
        match self.facts().next_back()? {
            Kind::Errored(errored) => Some(&errored.reason),
            _ => None,
        }
    }

    pub fn reply(&self) -> Option<&Reply> {
        self.facts().rev().find_map(|kind| match kind {
            Kind::Reply(reply) => Some(reply),
            _ => None,
        })
    }

    pub fn model_calls(&self) -> impl Iterator<Item = &ModelCall> {
        self.events.iter().filter_map(Event::model_call)
    }
}

impl Event {
    pub fn model_call(&self) -> Option<&ModelCall> {
        match &self.kind {
            Some(Kind::ModelCall(call)) => Some(call),
            _ => None,
        }
    }
}

impl ToolResult {
    pub fn ok(output: String) -> Self {
        Self { outcome: Outcome::Ok.into(), output, replayed: false }
    }

    pub fn error(outcome: Outcome, message: &str) -> Self {
        Self {
            outcome: outcome.into(),
            output: serde_json::json!({"error": message}).to_string(),
            replayed: false,
        }
    }
}
