//! A trial of an outside agent: starts it, answers its requests one at a time, and records how it ended.

mod life;
mod proxied;
mod service;

use std::pin::pin;
use std::time::Duration;

use aftermath_agent::{Abort, Context};
use aftermath_model::{Api, Relayed, RelayedAnswer};
use aftermath_proto::event::Kind;
use aftermath_proto::{Answer, Ending, Exit, Prompt, Reply, Restart, ToolRequest};
use aftermath_spec::sweep::Agent;
use aftermath_spec::{Command, Delivery, Values};
use aftermath_world::names_machine_failure;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::program::{Log, TrialSite, check_disk};
use crate::server::{Request, Served, Server};
use crate::{Error, Site, Toolset, stalls};

/// Time spent serving the agent does not count against its timeout, so these bound one that loops.
const MAX_MODEL_CALLS: usize = 200;
const MAX_TOOL_CALLS: usize = 1_000;
/// A trial that only has to settle may still finish when the worker is told to stop.
const SETTLING_GRACE: Duration = Duration::from_secs(2);

/// What an outside agent needs of a trial, beyond a built-in one's needs.
pub trait Host: Context {
    /// Like [`Context::model`].
    fn relay(&mut self, call: &Relayed) -> impl Future<Output = Result<Answer, Abort>> + Send;
    /// If an earlier attempt finished the turn at hand, records all of it but the reply, without the agent.
    fn restore_turn(&mut self) -> impl Future<Output = Result<Option<FinishedTurn>, Abort>> + Send;
    /// Makes a reply durable before the next turn starts, so that a crash between the two cannot lose it.
    fn end_turn(&mut self) -> impl Future<Output = Result<(), Abort>> + Send;
    /// Whether a fault fails the model call at hand. If so, it is recorded.
    fn faults_model_call(&mut self) -> bool;
    /// The latest call's result as an outside world gave it, unless a fault took its place.
    fn take_native_result(&mut self) -> Option<serde_json::Value>;
    /// How the latest call's result is to arrive.
    fn take_delivery(&mut self) -> Delivery;
    /// Masks these in all that is recorded from now on.
    fn hide(&mut self, secrets: Vec<String>);
    fn masked(&self, text: String) -> String;
}

pub struct FinishedTurn {
    pub facts: Vec<Kind>,
    pub reply: Reply,
}

/// One form of an agent, ready to start.
pub struct Launch {
    pub agent: Agent,
    pub params: Values,
    pub site: Site,
    pub model: Option<ServedModel>,
    /// The worker is stopping: the trial ends, between two calls, with an error.
    pub stop: CancellationToken,
}

pub struct ServedModel {
    /// The provider's name for it.
    pub name: String,
    /// `None` for a script.
    pub api: Option<Api>,
}

/// A trial's address, and what the agent has asked of it. Dropping it closes the address.
pub struct Session<'a> {
    launch: &'a Launch,
    tools: &'a Toolset,
    server: Server,
    place: TrialSite,
    /// This process's stalls before the trial.
    stalls: u64,
    answers: Vec<Answer>,
    /// The latest answer's requests that have not led to a call yet.
    wanted: Vec<ToolRequest>,
    tool_calls: usize,
    /// The messages and replies of the earlier turns.
    history: Vec<Value>,
    /// Its id at a service. Null until a service that chooses it has done so.
    conversation: Value,
}

/// Records every event up to the last reply. `guard` may replace a reply before the user sees it.
///
/// The agent has its own system prompt, so the prompt's `system` follows each message on its standard input.
pub async fn run<'a>(
    host: &mut impl Host,
    launch: &'a Launch,
    prompt: Prompt,
    tools: &'a Toolset,
    guard: impl Fn(&str) -> Option<String>,
) -> Result<Session<'a>, Abort> {
    host.record(Kind::Prompt(prompt.clone()));
    let mut session = Session::open(launch, tools).await?;
    let mut next = Some(prompt.user);
    while let Some(user) = next {
        let message = format!("{}\n\n{}", user.trim(), prompt.system).trim().to_owned();
        let draft = session.turn(host, &message).await?;
        // The words of an agent that has failed stay as they are.
        let replacement = guard(&draft.text).filter(|_| draft.ending() == Ending::Answered);
        let reply =
            replacement.map_or(draft, |text| Reply { text, ending: Ending::Replaced.into() });
        let said = [("user", &message), ("assistant", &reply.text)];
        session
            .history
            .extend(said.map(|(role, content)| json!({"role": role, "content": content})));
        next = host.reply(reply);
        if next.is_some() {
            host.end_turn().await?;
        }
    }
    Ok(session)
}

impl<'a> Session<'a> {
    async fn open(launch: &'a Launch, tools: &'a Toolset) -> Result<Self, Error> {
        let model = launch.model.as_ref().map(|model| model.name.as_str());
        let mut place = launch.site.for_trial(&launch.params)?;
        let server = match launch.agent.listen_address() {
            Some(listen) => {
                Server::join(listen, launch.agent.is_served_alone(), &place.id, tools, model)?
            }
            None => Server::start(tools, model).await?,
        };
        let conversation = json!(launch.agent.conversation.is_none().then_some(&place.id));
        announce(&mut place.site, &server.url, model)?;
        if let Some(gateway) = &tools.gateway {
            proxied::announce(&mut place, &server, gateway)?;
        }
        let (stalls, answers, wanted) = (stalls::count()?, Vec::new(), Vec::new());
        Ok(Self {
            launch,
            tools,
            server,
            place,
            stalls,
            answers,
            wanted,
            tool_calls: 0,
            history: Vec::new(),
            conversation,
        })
    }

    /// Serves what arrives after the reply, such as a retry from a job queue, for the agent's settling time.
    pub async fn settle(mut self, host: &mut impl Host) -> Result<(), Abort> {
        let (time, never) = (self.launch.agent.settle(), CancellationToken::new());
        if time.is_zero() {
            return Ok(());
        }
        loop {
            match self.serve(host, time, SETTLING_GRACE, &never).await {
                Err(Abort::Killed) => self.server.hang_up(),
                ended => return ended.map(drop),
            }
        }
    }

    async fn turn(&mut self, host: &mut impl Host, message: &str) -> Result<Reply, Abort> {
        if let Some(FinishedTurn { facts, reply }) = host.restore_turn().await? {
            // The limits on calls, and their ids, run on through the conversation.
            for fact in facts {
                match fact {
                    Kind::ModelCall(call) => self.answers.extend(call.answer),
                    Kind::Shown(_) | Kind::Restart(_) => self.tool_calls += 1,
                    _ => {}
                }
            }
            return Ok(reply);
        }
        let Some(command) = &self.launch.agent.command else {
            return self.ask_service(host, message).await;
        };
        loop {
            match self.live(host, command, message).await {
                Err(Abort::Killed) => {
                    self.server.hang_up();
                    host.record(Kind::Restart(Restart { restored: false }));
                }
                ended => return ended,
            }
        }
    }

    async fn live(
        &mut self,
        host: &mut impl Host,
        command: &Command,
        message: &str,
    ) -> Result<Reply, Abort> {
        self.place
            .give_file("AFTERMATH_HISTORY", ".history.json", &json!(self.history).to_string())
            .map_err(Error::Machine)?;
        let agent = &self.launch.agent;
        let (stop, mut life) = (CancellationToken::new(), JoinSet::new());
        life.spawn(life::watch(
            self.place.site.supervised(command)?,
            format!("{message}\n"),
            stop.clone(),
        ));
        let cut_short = self.serve(host, agent.timeout(), Duration::ZERO, &stop).await;
        stop.cancel();
        let lost = || Abort::Failed("the worker lost track of the agent".into());
        let (mut reply, status, log) =
            life.join_next().await.and_then(Result::ok).ok_or_else(lost)?;
        host.record(Kind::Exit(Exit { status, stderr: log.text() }));
        match (cut_short?, reply.ending()) {
            (None, Ending::Crashed) if !log.saw_end() || self.failed_at_start(&log) => {
                return Err(Error::NotRun(format!(" (status {status}){}", log.last_words())).into());
            }
            // One that had finished, and was only waited for because of what it left running, did not time out.
            (None, _) | (_, Ending::LeftChildren) => {}
            (Some(ending), _) => reply.set_ending(ending),
        }
        if reply.ending() != Ending::Answered {
            check_disk().map_err(Error::Machine)?;
        }
        Ok(reply)
    }

    fn failed_at_start(&self, log: &Log) -> bool {
        self.tool_calls + self.answers.len() == 0 && names_machine_failure(&log.last_words())
    }

    /// Answers requests until `ended`, or else returns the limit that was met. A stopping worker waits for `grace`.
    async fn serve(
        &mut self,
        host: &mut impl Host,
        time: Duration,
        grace: Duration,
        ended: &CancellationToken,
    ) -> Result<Option<Ending>, Abort> {
        let stop = &self.launch.stop;
        let mut stopped = pin!(async {
            stop.cancelled().await;
            if !grace.is_zero() {
                sleep(grace).await;
            }
        });
        let mut deadline = Instant::now() + time;
        loop {
            let next = tokio::select! {
                biased;
                () = &mut stopped => return Err(Abort::Failed("the worker stopped".into())),
                Some(request) = self.server.requests.recv() => Ok(request),
                () = ended.cancelled() => Err(None),
                () = sleep_until(deadline) => Err(Some(Ending::TimedOut)),
            };
            // The agent's own timeouts ran on meanwhile, so a retry that waits here is our doing, and is not served.
            if stalls::count().map_err(Error::Machine)? != self.stalls {
                return Err(Error::Stalled.into());
            }
            let request = match next {
                Ok(request) => request?,
                Err(limit) => return Ok(limit),
            };
            if self.answers.len() >= MAX_MODEL_CALLS || self.tool_calls >= MAX_TOOL_CALLS {
                return Ok(Some(Ending::CallLimit));
            }
            let started = Instant::now();
            self.answer(host, request).await?;
            // A rate limit or a slow read-back is the farm's doing.
            deadline += started.elapsed();
        }
    }

    /// An agent that has hung up is not told; what it asked for is done all the same.
    async fn answer(&mut self, host: &mut impl Host, request: Request) -> Result<(), Abort> {
        match request {
            Request::Tool { name, arguments, answer } => {
                drop(answer.send(self.call(host, name, arguments).await?));
            }
            Request::Model { call, answer } if call.is_embeddings() => {
                drop(answer.send(call.answer(&host.relay(&call).await?, None, "")));
            }
            Request::Model { mut call, answer } => {
                if host.faults_model_call() {
                    drop(answer.send(RelayedAnswer::outage()));
                    return Ok(());
                }
                call.restore_turns(&self.answers);
                let given = host.relay(&call).await?;
                let api = self.launch.model.as_ref().and_then(|model| model.api);
                drop(answer.send(call.answer(
                    &given,
                    api,
                    &format!("answer{}", self.answers.len()),
                )));
                self.wanted.clone_from(&given.tool_requests);
                self.answers.push(given);
            }
            Request::Http { exchange, answer } => {
                if let Some(given) = self.exchange(host, *exchange).await? {
                    drop(answer.send(given));
                }
            }
        }
        Ok(())
    }

    async fn call(
        &mut self,
        host: &mut impl Host,
        tool: String,
        arguments: String,
    ) -> Result<Served, Abort> {
        self.tool_calls += 1;
        let id = match self.wanted.iter().position(|wanted| wanted.tool == tool) {
            Some(position) => self.wanted.remove(position).id,
            None => format!("outside{}", self.tool_calls),
        };
        let request = ToolRequest { id, tool, arguments };
        let result = aftermath_agent::serve_request(host, &self.tools.public, &request).await?;
        let native =
            host.take_native_result().and_then(|native| serde_json::from_value(native).ok());
        Ok(Served { result, native, delivery: host.take_delivery() })
    }
}

/// Tells the agent its addresses.
fn announce(site: &mut Site, url: &str, model: Option<&str>) -> Result<(), Error> {
    let (mcp, program) = (format!("{url}/mcp"), std::env::current_exe()?);
    let bridge = shlex::try_join([&*program.to_string_lossy(), "mcp", &mcp]).unwrap_or_default();
    site.set("AFTERMATH_MCP_URL", &mcp);
    site.set("AFTERMATH_MCP_COMMAND", &bridge);
    site.set("AFTERMATH_TOOLS_URL", &format!("{url}/tools"));
    if let Some(model) = model {
        site.set("AFTERMATH_MODEL", model);
        site.set("OPENAI_API_KEY", "unused");
        site.set("ANTHROPIC_API_KEY", "unused");
        site.set("ANTHROPIC_BASE_URL", url);
        for name in ["AFTERMATH_MODEL_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE"] {
            site.set(name, &format!("{url}/v1"));
        }
    }
    Ok(())
}
