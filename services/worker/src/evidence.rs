//! What an outside group has done so far. It cannot be driven again, so if it is cut short, this is archived as an
//! errored attempt: the damage that it did must not vanish when the group is tried again.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aftermath_proto::event::Kind;
use aftermath_proto::{Answered, Assignment, Attempt, Errored, Event, Id, Trial};
use aftermath_spec::{Case, Values};

/// Clones share the events.
#[derive(Clone)]
pub(crate) struct Evidence(Arc<(Assignment, Mutex<Vec<Answered>>)>);

impl Evidence {
    pub fn new(assignment: Assignment) -> Self {
        Self(Arc::new((assignment, Mutex::default())))
    }

    pub fn events(&self) -> MutexGuard<'_, Vec<Answered>> {
        self.0.1.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the events, by trial. `None` if the agent has neither called a tool nor replied.
    pub fn take_trials(&self) -> Option<Vec<Trial>> {
        let events = std::mem::take(&mut *self.events());
        let mut trials = self.0.0.group.as_ref()?.blank_trials();
        for Answered { trial_id, event, .. } in events {
            trials.iter_mut().find(|trial| trial.id == trial_id)?.events.extend(event);
        }
        let is_deed = |fact: &Kind| matches!(fact, Kind::ToolCall(_) | Kind::Reply(_));
        Some(trials).filter(|trials| trials.iter().flat_map(Trial::facts).any(is_deed))
    }

    /// Takes the events, as an attempt that errored for `reason`.
    pub fn take(&self, cases: &BTreeMap<Id, Case>, reason: &str) -> Option<Attempt> {
        let (assignment, mut trials) = (&self.0.0, self.take_trials()?);
        let group = assignment.group.as_ref()?;
        // A later trial starts only when the first has finished.
        let finished = usize::from(trials[1..].iter().any(|trial| !trial.events.is_empty()));
        for trial in trials[finished..].iter_mut().filter(|trial| trial.error().is_none()) {
            let last = trial.events.last().map(|last| last.time_unix_nano);
            let event = Event::now(Kind::Errored(Errored { reason: reason.into() }));
            trial
                .events
                .push(Event { time_unix_nano: last.unwrap_or(event.time_unix_nano), ..event });
        }
        let params = match cases.get(&Id::from_field(&group.setup)) {
            Some(Case::Workflow(workflow)) => workflow.draw_params(group.seed),
            _ => Values::new(),
        };
        Some(assignment.attempt(serde_json::json!(params).to_string(), trials))
    }
}
