//! The recorded call: what lies beneath an agent's `model`, `tool` and `record`.

use aftermath_agent::{Abort, Call, Context, Script};
use aftermath_model::Request;
use aftermath_proto::event::Kind;
use aftermath_proto::{
    Answer, Answered, Errored, Event, ModelCall, ToolCall, ToolResult, Trial, journal_record,
};
use aftermath_world::World;
use prost::Message;

use super::Runner;
use crate::caller::Caller;
use crate::permits::NoAnswer;

/// Keeps a whole group well inside a segment's limit.
const MAX_TRIAL_BYTES: usize = 80 << 20;

pub(super) enum Responder<'a> {
    Script { script: Script, limited: bool },
    Server(&'a Caller),
}

pub(super) enum Tools<'a> {
    World {
        world: Box<World<'a>>,
        uses_git: bool,
    },
    /// A scenario's tool gives the same result whatever it is asked.
    Fixed(ToolResult),
}

/// What ends a group before all its trials have.
pub(super) enum Interruption {
    Errored(String),
    Suspended,
    Journal(aftermath_journal::Error),
}

pub(super) struct TrialContext<'a> {
    runner: &'a Runner<'a>,
    responder: &'a Responder<'a>,
    trial: Trial,
    tools: Tools<'a>,
    forked_from: Option<&'a Trial>,
    step: u32,
    bytes: usize,
    interruption: Option<Interruption>,
}

impl Context for TrialContext<'_> {
    async fn model(&mut self, request: &Request) -> Result<Answer, Abort> {
        self.check_size()?;
        let hash = request.hash();
        let call =
            match self.runner.answers.find(self.trial.id(), self.step, hash, self.forked_from) {
                Some(call) => call,
                None => match buy(
                    self.runner,
                    self.responder,
                    &self.trial.id,
                    request,
                    ModelCall {
                        step: self.step,
                        request_hash: hash.to_vec(),
                        ..ModelCall::default()
                    },
                )
                .await
                {
                    Ok(call) => call,
                    Err(Interruption::Errored(reason)) => return Err(Abort::Failed(reason)),
                    Err(interruption) => {
                        self.interruption = Some(interruption);
                        return Err(Abort::Failed(String::new()));
                    }
                },
            };
        self.step += 1;
        let answer = call.answer.clone().unwrap_or_default();
        self.record(Kind::ModelCall(call));
        Ok(answer)
    }

    async fn tool(&mut self, call: &Call) -> Result<ToolResult, Abort> {
        self.check_size()?;
        self.record(Kind::ToolCall(ToolCall {
            request_id: call.request_id.clone(),
            tool: call.tool.clone(),
            arguments_json: serde_json::json!(call.args).to_string(),
            idempotency_key: call.key.clone().unwrap_or_default(),
            by_method: call.by_method,
        }));
        let result = match &mut self.tools {
            Tools::World { world, uses_git } => {
                let performed = blocking_if(*uses_git, || {
                    world.call(&call.tool, &call.args, call.key.as_deref())
                });
                let performed = performed.map_err(|error| Abort::Failed(error.to_string()))?;
                performed
                    .mutations
                    .into_iter()
                    .map(Kind::Mutation)
                    .chain(performed.fault.map(Kind::Fault))
                    .for_each(|fact| self.record(fact));
                if performed.restarts_caller {
                    self.record(Kind::ToolResult(performed.result));
                    return Err(Abort::Killed);
                }
                performed.result
            }
            Tools::Fixed(result) => result.clone(),
        };
        self.record(Kind::ToolResult(result.clone()));
        Ok(result)
    }

    fn record(&mut self, fact: Kind) {
        let mut event = Event::now(fact);
        // The wall clock may be set back; a timeline must not be.
        event.time_unix_nano = event
            .time_unix_nano
            .max(self.trial.events.last().map_or(0, |last| last.time_unix_nano));
        self.bytes += event.encoded_len();
        self.trial.events.push(event);
    }
}

impl<'a> TrialContext<'a> {
    pub fn new(
        runner: &'a Runner,
        responder: &'a Responder,
        trial: Trial,
        tools: Tools<'a>,
        forked_from: Option<&'a Trial>,
    ) -> Self {
        Self { runner, responder, trial, tools, forked_from, step: 0, bytes: 0, interruption: None }
    }

    /// Freezes the world's end state.
    pub fn observe(&mut self) -> Result<(), Abort> {
        if let Tools::World { world, uses_git } = &mut self.tools {
            let facts = blocking_if(*uses_git, || world.observe())
                .map_err(|error| Abort::Failed(error.to_string()))?;
            facts.into_iter().for_each(|fact| self.record(fact));
        }
        self.check_size()
    }

    pub fn finish(mut self, ran: Result<(), Abort>) -> Result<Trial, Interruption> {
        if let Some(interruption) = self.interruption {
            return Err(interruption);
        }
        if let Err(Abort::Failed(reason)) = ran {
            if self.check_size().is_err() {
                self.trial.events.truncate(1);
            }
            self.record(Kind::Errored(Errored { reason }));
        }
        Ok(self.trial)
    }

    fn check_size(&self) -> Result<(), Abort> {
        if self.bytes > MAX_TRIAL_BYTES {
            return Err(Abort::Failed(format!(
                "the trial's events are over {} MiB",
                MAX_TRIAL_BYTES >> 20
            )));
        }
        Ok(())
    }
}

/// Gets a fresh answer for the step that `blank` names, and journals it.
async fn buy(
    runner: &Runner<'_>,
    responder: &Responder<'_>,
    trial_id: &[u8],
    request: &Request,
    blank: ModelCall,
) -> Result<ModelCall, Interruption> {
    let bench = runner.bench;
    let (call, permit) = match responder {
        Responder::Server(caller) => {
            let (call, permit) = caller.call(request).await?;
            (ModelCall { step: blank.step, request_hash: blank.request_hash, ..call }, Some(permit))
        }
        Responder::Script { script, limited } => {
            let permit = if *limited {
                Some(bench.permits.acquire(runner.group.model_name()).await?)
            } else {
                None
            };
            (
                ModelCall { answer: Some(script.answer(request)), cost_nano_usd: Some(0), ..blank },
                permit,
            )
        }
    };
    let answered = Answered {
        group_id: runner.group.id.clone(),
        trial_id: trial_id.into(),
        event: Some(Event::now(Kind::ModelCall(call.clone()))),
        account: permit.as_ref().and_then(|permit| permit.release.account.clone()),
    };
    // Durable first: after a crash this answer is replayed, not bought again.
    runner
        .journal
        .append(journal_record::Kind::Answered(answered))
        .await
        .map_err(Interruption::Journal)?;
    drop(permit);
    Ok(call)
}

/// SQLite in memory is quick enough for an async thread. Starting git is not.
pub(super) fn blocking_if<T>(slow: bool, work: impl FnOnce() -> T) -> T {
    if slow { tokio::task::block_in_place(work) } else { work() }
}

impl From<NoAnswer> for Interruption {
    fn from(no_answer: NoAnswer) -> Self {
        match no_answer {
            NoAnswer::Failed(reason) => Self::Errored(reason),
            NoAnswer::Suspended => Self::Suspended,
        }
    }
}
