//! One subject's queue of groups, and whether its model can be called.

use std::collections::BTreeMap;

use aftermath_proto::{Group, Id, ProbeResult};
use aftermath_spec::sweep::{Model, SubjectSpec};

/// After this many calls in a row run out of retries, the model is checked again.
const FAILURES_BEFORE_RECHECK: u32 = 3;

/// Room for an agent's groups that only wait for late calls, and hold none of its slots.
const SETTLING_GROUPS: u32 = 64;

pub(super) struct SubjectQueue {
    pub name: String,
    /// The model that it calls. Several forms of an outside agent may share one.
    pub model: Option<String>,
    /// How many groups the farm runs at once: a few more than may call, so that no permit idles. A lone
    /// permit gets one group, since taking turns would empty a local server's prompt cache at every call.
    pub window: u32,
    pub costs_money: bool,
    pub health: Health,
    /// `None` once it has run out.
    pub planned: Option<Box<dyn Iterator<Item = Group> + Send>>,
    /// Groups whose lease ended without a result.
    pub returned: BTreeMap<Id, Group>,
    /// Returned groups that are leased only to a worker with nothing else.
    pub suspects: BTreeMap<Id, Group>,
    ever_answered: bool,
    failures: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Health {
    Unchecked,
    /// This worker is making the first cheap call.
    Checking(String),
    Ready,
    /// The server cannot be used now. What is left is recorded as errored, for a later run to try.
    Stopped(String),
    /// The first call showed a mistake in the Sweep.
    Misconfigured(String),
    /// The budget is spent. What is left stays unrun.
    Suspended,
}

impl SubjectQueue {
    pub fn new(
        spec: &SubjectSpec,
        may_overlap: bool,
        planned: impl Iterator<Item = Group> + Send + 'static,
    ) -> Self {
        let agent = spec.agent.as_ref().map(|(agent, _)| agent);
        let settles = may_overlap && agent.is_some_and(|agent| !agent.settle().is_zero());
        let own_limit = agent.map(|agent| agent.concurrency());
        let concurrency = own_limit.or(spec.model.as_ref().map(Model::concurrency)).unwrap_or(1);
        let server = spec.model.as_ref().filter(|model| !model.is_scripted());
        let is_free = server
            .and_then(|model| model.price)
            .is_none_or(|price| price.input_per_million == 0.0 && price.output_per_million == 0.0);
        Self {
            name: spec.name.clone(),
            model: spec.model.as_ref().map(|model| model.name.clone()),
            window: concurrency + concurrency / 4 + if settles { SETTLING_GROUPS } else { 0 },
            costs_money: !is_free,
            health: if server.is_none() { Health::Ready } else { Health::Unchecked },
            planned: Some(Box::new(planned)),
            returned: BTreeMap::new(),
            suspects: BTreeMap::new(),
            ever_answered: false,
            failures: 0,
        }
    }

    pub fn is_waiting(&self, id: Id) -> bool {
        self.returned.contains_key(&id) || self.suspects.contains_key(&id)
    }

    pub fn probed(&mut self, result: ProbeResult, detail: String) {
        if !matches!(self.health, Health::Unchecked | Health::Checking(_)) {
            return;
        }
        self.failures = 0;
        self.health = match result {
            ProbeResult::Passed | ProbeResult::Answered => Health::Ready,
            ProbeResult::Misconfigured if !self.ever_answered => Health::Misconfigured(detail),
            ProbeResult::Misconfigured | ProbeResult::Unavailable | ProbeResult::Unspecified => {
                Health::Stopped(detail)
            }
        };
        self.ever_answered |= self.health == Health::Ready;
    }

    /// A few bad requests must not stop a sound model, so failures only lead to another check.
    pub fn call_ended(&mut self, answered: bool) {
        self.failures = if answered { 0 } else { self.failures + 1 };
        if self.failures >= FAILURES_BEFORE_RECHECK && self.health == Health::Ready {
            self.health = Health::Unchecked;
        }
    }
}

impl Health {
    pub fn takes_calls(&self) -> bool {
        matches!(self, Self::Unchecked | Self::Checking(_) | Self::Ready)
    }

    pub fn refusal(&self) -> Option<&str> {
        match self {
            Self::Stopped(reason) | Self::Misconfigured(reason) => Some(reason),
            Self::Suspended => Some(crate::BUDGET_SPENT),
            Self::Unchecked | Self::Checking(_) | Self::Ready => None,
        }
    }
}
