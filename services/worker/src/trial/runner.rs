//! What a group's trials share, whatever their track.

use super::answers::Answers;
use super::context::{Interruption, Responder, TrialContext};
use crate::evidence::Evidence;
use crate::journals::Handle;
use crate::runtime::{Backend, Runtime};
use crate::scheduler::Work;
use aftermath_agent::Script;
use aftermath_outside::Launch;
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{
    Attempt, DiagnosingCondition, Errored, Event, Group, Id, LabellingCondition, Outcome,
    ReportingCondition, Subject, ToolResult, Trial,
};
use aftermath_spec::{Case, Policy, Scenario, Values};
use aftermath_world::{FixedWorld, Injector};

pub(crate) struct Runner<'a> {
    pub(crate) runtime: &'a Runtime,
    pub(crate) group: &'a Group,
    /// A judge has none.
    pub(crate) case: Option<&'a Case>,
    /// An outside agent may have none.
    pub(crate) model: Option<&'a (Subject, Backend)>,
    /// Set for an outside agent.
    pub(crate) launch: Option<&'a Launch>,
    pub(crate) journal: &'a Handle,
    /// Set for an outside group.
    pub(crate) evidence: Option<&'a Evidence>,
    pub(crate) answers: Answers<'a>,
}

pub(crate) type Ran = Result<(Values, Vec<Trial>), Interruption>;

impl Runner<'_> {
    pub(crate) fn responder(&self, params: &Values) -> Responder<'_> {
        match self.model {
            Some((model, Backend::Script { agent, limited })) => Responder::Script {
                script: Script::new(*agent, self.case, params),
                limited_as: limited.then_some(&model.name),
            },
            Some((_, Backend::Server(caller))) => Responder::Server(caller),
            None => Responder::Absent,
        }
    }

    /// For a group of one trial, whose tools all give `result`.
    pub(crate) fn single_trial<'a>(
        &'a self,
        responder: &'a Responder,
        result: ToolResult,
    ) -> TrialContext<'a> {
        let trial = Trial { id: self.group.id.clone(), ..Trial::default() };
        TrialContext::new(
            self,
            responder,
            trial,
            Injector::new(Box::new(FixedWorld(result)), Vec::new()),
            None,
        )
    }
}

pub(crate) fn not_run(trial: Trial, reason: &str) -> Trial {
    Trial { events: vec![Event::now(Kind::Errored(Errored { reason: reason.into() }))], ..trial }
}

pub(crate) fn parse<T: std::str::FromStr>(name: &str) -> Result<T, Interruption> {
    name.parse().map_err(|_| Interruption::Errored(format!("this worker does not know `{name}`")))
}
