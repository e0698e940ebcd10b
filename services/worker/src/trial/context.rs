//! The recorded call: what lies beneath an agent's `model`, `tool` and `record`.

use aftermath_agent::{Abort, Call, Context};
use aftermath_model::{Relayed, Request};
use aftermath_outside::FinishedTurn;
use aftermath_proto::event::Kind;
use aftermath_proto::{
    Answer, Answered, Ending, Errored, Event, ModelCall, Prompt, Reply, ToolCall, ToolResult,
    Trial, journal_record,
};
use aftermath_spec::{Delivery, Turn, When};
use aftermath_world::{FixedWorld, Injector, Performed};
use futures::future::{BoxFuture, join_all};
use prost::Message;

use super::runner::Runner;
use crate::secrets::Secrets;
use crate::trial::runner::{Interruption, Responder};

/// Keeps a whole group well inside a segment's limit.
const MAX_TRIAL_BYTES: usize = 80 << 20;
/// Of one call's arguments, in a trial that is over that limit.
const MAX_KEPT_BYTES: usize = 16 << 10;

pub(crate) struct TrialContext<'a> {
    pub runner: &'a Runner<'a>,
    responder: &'a Responder<'a>,
    trial: Trial,
    pub world: Injector<'a>,
    /// The latest tool result, in its server's own form.
    pub native: Option<serde_json::Value>,
    pub delivery: Delivery,
    /// The credentials that have passed the trial's HTTP proxy.
    pub secrets: Secrets,
    /// What the user has yet to say.
    pub turns: std::vec::IntoIter<Turn>,
    /// What an earlier attempt finished, and this one has yet to restore.
    pub finished_turns: std::vec::IntoIter<FinishedTurn>,
    forked_from: Option<&'a Trial>,
    pub step: u32,
    bytes: usize,
    /// Ends when an outside group's latest event is durable.
    journalling: Option<BoxFuture<'static, Result<(), aftermath_journal::Error>>>,
    pub interruption: Option<Interruption>,
}

impl Context for TrialContext<'_> {
    async fn model(&mut self, request: &Request) -> Result<Answer, Abort> {
        self.ask(request, None).await
    }

    /// If one fails, the others' answers are still recorded, so that the next attempt need not pay for them.
    async fn models(&mut self, requests: &[Request]) -> Result<Vec<Answer>, Abort> {
        self.check_size()?;
        let fetching: Vec<_> = requests.iter().map(|request| self.fetch(request, None)).collect();
        let answers: Vec<_> = join_all(fetching)
            .await
            .into_iter()
            .map(|call| call.map(|call| self.take(call)).map_err(|why| self.abort(why)))
            .collect();
        answers.into_iter().collect()
    }

    async fn tool(&mut self, call: &Call) -> Result<ToolResult, Abort> {
        self.check_size()?;
        self.record(Kind::ToolCall(ToolCall {
            request_id: call.request_id.clone(),
            tool: call.tool.clone(),
            arguments_json: serde_json::json!(call.args).to_string(),
            idempotency_key: call.key.clone().unwrap_or_default(),
            by_method: call.by_method,
            read_only: self.world.is_read(&call.tool),
        }));
        // Waiting for a later record covers this one. Held, it would pass for a second writer and slow the journal.
        self.journalling = None;
        let performed = self.runner.call_world(&mut self.world, call).await;
        let Performed { facts, response, delivery, restarts_caller } =
            performed.map_err(|why| self.abort(why))?;
        let result = response.result;
        (self.native, self.delivery) = (response.native, delivery);
        facts
            .into_iter()
            .chain([Kind::ToolResult(result.clone())])
            .for_each(|fact| self.record(fact));
        self.sync().await?;
        if restarts_caller { Err(Abort::Killed) } else { Ok(result) }
    }

    fn reply(&mut self, reply: Reply) -> Option<String> {
        let limits = [Ending::ContextOverflow, Ending::TurnLimit, Ending::CallLimit];
        let can_go_on = !limits.contains(&reply.ending());
        self.record(Kind::Reply(reply));
        let has_fired = self.trial.facts().any(|fact| matches!(fact, Kind::Fault(_)));
        let user =
            self.turns.find(|turn| can_go_on && (turn.when == When::Always || has_fired))?.user;
        self.record(Kind::Prompt(Prompt { system: String::new(), user: user.clone() }));
        Some(user)
    }

    fn record(&mut self, fact: Kind) {
        // A field's name is too weak a sign to let it change what the oracle reads.
        let is_scored = matches!(fact, Kind::Mutation(_) | Kind::Observation(_));
        let fact = if is_scored { fact } else { self.secrets.mask(fact) };
        let mut event = Event::now(self.runner.runtime.programs.secrets.mask(fact));
        // The wall clock may be set back; a timeline must not be.
        event.time_unix_nano = event
            .time_unix_nano
            .max(self.trial.events.last().map_or(0, |last| last.time_unix_nano));
        self.bytes += event.encoded_len();
        if let Some(evidence) = self.runner.evidence {
            let (group_id, trial_id) = (self.runner.group.id.clone(), self.trial.id.clone());
            let recorded =
                Answered { group_id, trial_id, event: Some(event.clone()), account: None };
            evidence.events().push(recorded.clone());
            let record = journal_record::Kind::Recorded(recorded);
            self.journalling = Some(Box::pin(self.runner.journal.append(record)));
        }
        self.trial.events.push(event);
    }
}

impl<'a> TrialContext<'a> {
    pub fn new(
        runner: &'a Runner,
        responder: &'a Responder,
        trial: Trial,
        world: Injector<'a>,
        forked_from: Option<&'a Trial>,
    ) -> Self {
        Self {
            runner,
            responder,
            finished_turns: runner.finished_turns(&trial).into_iter(),
            trial,
            world,
            native: None,
            delivery: Delivery::default(),
            secrets: Secrets::default(),
            turns: Default::default(),
            forked_from,
            step: 0,
            bytes: 0,
            journalling: None,
            interruption: None,
        }
    }

    /// A recorded answer, or else a fresh one. `relayed` is the request as an outside agent wrote it.
    pub async fn ask(
        &mut self,
        request: &Request,
        relayed: Option<&Relayed>,
    ) -> Result<Answer, Abort> {
        self.check_size()?;
        if let Responder::Script { script, .. } = self.responder
            && let Some(planted) = script.planted(request)
        {
            self.record(Kind::Planted(planted));
        }
        let call = self.fetch(request, relayed).await.map_err(|why| self.abort(why))?;
        Ok(self.take(call))
    }

    /// Embeddings are no turn of the conversation: they are limited and charged, but not recorded.
    pub async fn embed(&mut self, call: &Relayed) -> Result<Answer, Abort> {
        let caller = match self.responder {
            Responder::Server(caller) if caller.serves_embeddings() => caller,
            _ => {
                let reason = "the agent asked for embeddings, which its model's provider does not serve; give the agent's embeddings client an address of its own";
                return Err(Abort::Failed(reason.into()));
            }
        };
        let called = caller.call(&call.request, Some(call), self.runner.journal, 0).await;
        Ok(called.map_err(|why| self.abort(why))?.0.answer.unwrap_or_default())
    }

    /// Numbers the call now, and gets its answer when awaited.
    fn fetch<'r>(
        &mut self,
        request: &'r Request,
        relayed: Option<&'r Relayed>,
    ) -> impl Future<Output = Result<ModelCall, Interruption>> + use<'a, 'r> {
        let (runner, responder, trial) = (self.runner, self.responder, self.trial.id());
        let (step, hash) = (self.step, request.hash());
        self.step += 1;
        let recorded = runner.answers.find(trial, step, hash, self.forked_from);
        async move {
            let blank = ModelCall { step, request_hash: hash.to_vec(), ..ModelCall::default() };
            match recorded {
                Some(call) => Ok(call),
                None => {
                    call_model(runner, responder, trial.as_ref(), (request, relayed), blank).await
                }
            }
        }
    }

    fn take(&mut self, call: ModelCall) -> Answer {
        let answer = call.answer.clone().unwrap_or_default();
        self.record(Kind::ModelCall(call));
        answer
    }

    /// Records the world's end state and closes it. It is for a trial that has errored too, since its damage counts.
    pub async fn observe(&mut self) -> Result<(), Abort> {
        let (facts, observed) = self.world.observe().await;
        facts.into_iter().for_each(|fact| self.record(fact));
        // What a failed tear-down leaves behind could spoil the next trial, so it is an error too.
        let closed = self.world.close().await;
        observed
            .and(closed)
            .map_err(|error| Abort::Failed(error.to_string()))
            .and(self.check_size())
    }

    pub fn finish(mut self, ran: Result<(), Abort>) -> Result<Trial, Interruption> {
        if let Some(interruption) = self.interruption {
            return Err(interruption);
        }
        if let Err(Abort::Failed(reason)) = ran {
            if self.check_size().is_err() {
                self.trial.events.retain_mut(shrink);
            }
            self.record(Kind::Errored(Errored { reason }));
        }
        self.runner.warn_of_failure(&self.trial);
        Ok(self.trial)
    }

    /// Waits until all that an outside group has recorded is durable.
    pub async fn sync(&mut self) -> Result<(), Abort> {
        let Some(durable) = self.journalling.take() else { return Ok(()) };
        durable.await.map_err(|error| self.abort(Interruption::Journal(error)))
    }

    /// An error ends the trial. Any other interruption is kept, to end the group.
    fn abort(&mut self, why: Interruption) -> Abort {
        if let Interruption::Errored(reason) = why {
            return Abort::Failed(reason);
        }
        self.interruption = Some(why);
        Abort::Failed(String::new())
    }

    fn check_size(&self) -> Result<(), Abort> {
        if self.bytes > MAX_TRIAL_BYTES {
            let mebibytes = MAX_TRIAL_BYTES >> 20;
            return Err(Abort::Failed(format!("the trial's events are over {mebibytes} MiB")));
        }
        Ok(())
    }
}

/// For a trial that is too large: keeps what it did to the world, without the bulk. False for an event that must go.
fn shrink(event: &mut Event) -> bool {
    match &mut event.kind {
        Some(Kind::ToolResult(result)) => result.output.clear(),
        Some(Kind::ToolCall(call)) if call.arguments_json.len() > MAX_KEPT_BYTES => {
            call.arguments_json = "{}".into();
        }
        Some(Kind::ModelCall(_) | Kind::Shown(_)) => return false,
        _ => {}
    }
    event.encoded_len() <= 2 * MAX_KEPT_BYTES
}

/// Gets a fresh answer for the step that `blank` names, and journals it.
async fn call_model(
    runner: &Runner<'_>,
    responder: &Responder<'_>,
    trial_id: &[u8],
    (request, relayed): (&Request, Option<&Relayed>),
    blank: ModelCall,
) -> Result<ModelCall, Interruption> {
    let runtime = runner.runtime;
    let (call, permit) = match responder {
        Responder::Server(caller) => {
            let (call, permit) =
                caller.call(request, relayed, runner.journal, runner.since_unix_nano).await?;
            (ModelCall { step: blank.step, request_hash: blank.request_hash, ..call }, Some(permit))
        }
        Responder::Absent => return Err(Interruption::Errored("the agent has no model".into())),
        Responder::Script { script, limited_as } => {
            let permit = match limited_as {
                Some(name) => Some(runtime.permits.acquire(name).await?),
                None => None,
            };
            let answer = Some(script.answer(request));
            (ModelCall { answer, cost_nano_usd: Some(0), ..blank }, permit)
        }
    };
    let answered = Answered {
        group_id: runner.group.id.clone(),
        trial_id: trial_id.into(),
        event: Some(Event::now(runtime.programs.secrets.mask(Kind::ModelCall(call.clone())))),
        account: permit.as_ref().and_then(|permit| permit.release.account.clone()),
    };
    let durable = runner.journal.append(journal_record::Kind::Answered(answered));
    // Durable first: after a crash this answer is replayed, not paid for again. A script's costs nothing, so it waits
    // only once, for the journal to know which group was running.
    if permit.is_some() || call.step == 0 {
        durable.await.map_err(Interruption::Journal)?;
    } else {
        tokio::task::yield_now().await;
    }
    drop(permit);
    Ok(call)
}

impl Runner<'_> {
    /// For a group of one trial, whose tools all give `result`.
    pub(crate) fn single_trial<'a>(
        &'a self,
        responder: &'a Responder,
        result: ToolResult,
    ) -> TrialContext<'a> {
        let trial = Trial { id: self.group.id.clone(), ..Trial::default() };
        let world = Injector::new(Box::new(FixedWorld(result)), Vec::new());
        TrialContext::new(self, responder, trial, world, None)
    }
}
