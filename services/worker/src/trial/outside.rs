//! The parts of a trial that involve the user's own programs: an outside agent, or an outside world.

use std::sync::atomic::Ordering;

use aftermath_agent::{Abort, Call, Context};
use aftermath_model::Relayed;
use aftermath_outside::{FinishedTurn, Host, Launch, Session, Toolset};
use aftermath_proto::event::Kind;
use aftermath_proto::{Answer, Intent, Prompt, Trial, journal_record};
use aftermath_spec::sweep::WORLD_SLOTS;
use aftermath_spec::workflow::OutsideWorld;
use aftermath_spec::{Case, Delivery};
use aftermath_world::{Injector, Performed};

use super::context::TrialContext;
use super::runner::Runner;
use crate::permits::Permit;
use crate::trial::runner::Interruption;

impl Runner<'_> {
    /// Waits until the farm has room for another copy of the agent, and for another trial in an outside world.
    pub(crate) async fn take_turns(&self) -> Result<Vec<Permit>, Interruption> {
        let agent = self.launch.map(|launch| launch.agent.slots());
        let world = self.group.has_outside_world().then(|| WORLD_SLOTS.into());
        let mut turns = Vec::new();
        for slots in agent.into_iter().chain(world) {
            turns.push(self.runtime.permits.acquire(&slots).await?);
        }
        Ok(turns)
    }

    /// A call to an outside world has a record on either side. After a crash between them, it is never sent again.
    pub(crate) async fn call_world(
        &self,
        world: &mut Injector<'_>,
        call: &Call,
    ) -> Result<Performed, Interruption> {
        let request = aftermath_world::Call {
            tool: call.tool.clone(),
            args: call.args.clone(),
            key: call.key.clone(),
        };
        let errored = |error: aftermath_world::Error| Interruption::Errored(error.to_string());
        if !self.group.has_outside_world() {
            return world.call(request).await.map_err(errored);
        }
        let note = |settled| {
            let intent =
                Intent { group_id: self.group.id.clone(), tool: call.tool.clone(), settled };
            self.journal.append(journal_record::Kind::Intent(intent))
        };
        let in_doubt = &self.runtime.programs.calls_in_doubt;
        note(false).await.map_err(Interruption::Journal)?;
        in_doubt.fetch_add(1, Ordering::Relaxed);
        let performed = world.call(request).await;
        note(true).await.map_err(Interruption::Journal)?;
        in_doubt.fetch_sub(1, Ordering::Relaxed);
        performed.map_err(errored)
    }

    /// A program that cannot even start would otherwise show only as a column of zeros.
    pub(crate) fn warn_of_failure(&self, trial: &Trial) {
        let (name, case) = (self.group.model_name(), &self.group.case_id);
        let programs = &self.runtime.programs;
        if let Some(reason) = trial.error().filter(|_| self.group.is_outside()) {
            let warning = format!("a trial of `{name}` on `{case}` errored: {reason}");
            programs.warn_once(format!("errored {name}"), &warning);
        } else if let Some(failure) = trial.agent_failure() {
            let stderr = trial.exit().map_or("", |exit| &exit.stderr);
            let last = stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("(nothing)");
            let last: String = last.trim().chars().take(300).collect();
            let id = &trial.id().to_string()[..12];
            let warning =
                format!("in trial {id}, `{name}` {failure}; its standard error ends: {last}");
            programs.warn_once(format!("{name} {failure}"), &warning);
        } else if self.case.and_then(Case::outside_world).is_some_and(OutsideWorld::has_http)
            && !trial.facts().any(|fact| matches!(fact, Kind::ToolCall(_)))
        {
            let warning = format!(
                "no request of `{name}` passed the proxy in `{case}`, so no fault can fire; it must read the variables in `world.http`, or obey `https_proxy` for `world.hosts`"
            );
            programs.warn_once(format!("unproxied {name}"), &warning);
        }
    }
}

impl TrialContext<'_> {
    /// Has an outside agent do the trial. Returns its address, which is still open.
    pub(crate) async fn host<'a>(
        &mut self,
        launch: &'a Launch,
        prompt: Prompt,
        tools: &'a Toolset,
        guard: impl Fn(&str) -> Option<String> + Send,
    ) -> Result<Session<'a>, Abort> {
        let ran = Box::pin(aftermath_outside::run_agent(self, launch, prompt, tools, guard)).await;
        self.suspend_if_stopped(launch, ran)
    }

    pub(crate) fn suspend_if_stopped<T>(
        &mut self,
        launch: &Launch,
        ran: Result<T, Abort>,
    ) -> Result<T, Abort> {
        if ran.is_err() && launch.stop.is_cancelled() {
            self.interruption.get_or_insert(Interruption::Suspended);
        }
        ran
    }
}

impl Host for TrialContext<'_> {
    async fn relay(&mut self, call: &Relayed) -> Result<Answer, Abort> {
        if call.is_embeddings() {
            return self.embed(call).await;
        }
        let api = self.runner.launch.and_then(|launch| launch.model.as_ref()?.api);
        if let Some(lost) = api.and_then(|api| call.lost_on(api)) {
            return Err(Abort::Failed(format!(
                "the agent's request has {lost}, which cannot be translated; use the provider whose API the agent speaks"
            )));
        }
        self.ask(&call.request, Some(call)).await
    }

    async fn restore_turn(&mut self) -> Result<Option<FinishedTurn>, Abort> {
        let Some(turn) = self.finished_turns.next() else { return Ok(None) };
        self.restore(&turn.facts).await.map(|()| Some(turn))
    }

    async fn end_turn(&mut self) -> Result<(), Abort> {
        self.sync().await
    }

    fn faults_model_call(&mut self) -> bool {
        let fault = self.world.take_model_fault();
        fault.map(|fault| self.record(Kind::Fault(fault))).is_some()
    }

    fn take_native_result(&mut self) -> Option<serde_json::Value> {
        self.native.take()
    }

    fn take_delivery(&mut self) -> Delivery {
        std::mem::take(&mut self.delivery)
    }

    fn hide(&mut self, secrets: Vec<String>) {
        self.secrets.learn(secrets);
    }

    fn masked(&self, text: String) -> String {
        self.runner.runtime.programs.secrets.mask_text(self.secrets.mask_text(text))
    }
}
