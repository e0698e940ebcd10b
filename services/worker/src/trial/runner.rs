//! What a group's trials share, whatever their track.

use aftermath_agent::Script;
use aftermath_outside::Launch;
use aftermath_proto::event::Kind;
use aftermath_proto::{Errored, Event, Group, Subject, Trial};
use aftermath_spec::{Case, Values};

use super::answers::Answers;
use crate::caller::Caller;
use crate::evidence::Evidence;
use crate::journals::Handle;
use crate::runtime::{Backend, Runtime};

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
    /// The trials of the group's earlier attempts.
    pub(crate) earlier: &'a [Trial],
    /// When it started, which orders its model calls among those of other groups.
    pub(crate) since_unix_nano: u64,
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
}

pub(crate) fn not_run(trial: Trial, reason: &str) -> Trial {
    Trial { events: vec![Event::now(Kind::Errored(Errored { reason: reason.into() }))], ..trial }
}

pub(crate) fn parse<T: std::str::FromStr>(name: &str) -> Result<T, Interruption> {
    name.parse().map_err(|_| Interruption::Errored(format!("this worker does not know `{name}`")))
}

pub(crate) enum Responder<'a> {
    /// It needs a permit only if it is limited, under this name.
    Script {
        script: Script,
        limited_as: Option<&'a str>,
    },
    Server(&'a Caller),
    /// An outside agent makes its own model calls.
    Absent,
}

/// What ends a group before all its trials have.
pub(crate) enum Interruption {
    Errored(String),
    /// The group can go on from its journal in a later run.
    Suspended,
    Journal(aftermath_journal::Error),
}
