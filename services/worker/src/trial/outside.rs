//! The parts of a trial that involve the user's own programs: an outside agent, or an outside world.

use std::sync::atomic::Ordering;

use aftermath_agent::{Abort, Call, Context, Task};
use aftermath_model::Relayed;
use aftermath_outside::{Host, Launch, NativeResult, Session, Toolset, World};
use aftermath_proto::event::Kind;
use aftermath_proto::{
    Answer, Ending, Intent, Prompt, Reply, ReportingCondition, Trial, journal_record,
};
use aftermath_spec::sweep::WORLD_SLOTS;
use aftermath_spec::{Delivery, Method, Scenario, Workflow};
use aftermath_world::Performed;

use super::Runner;
use super::context::{Interruption, Tools, TrialContext};
use crate::permits::Permit;

impl Runner<'_> {
    /// Waits until the farm has room for another copy of the agent, and for another trial in an outside world.
    pub(super) async fn take_turns(&self) -> Result<Vec<Permit>, Interruption> {
        let agent = self.launch.map(|launch| launch.agent.slots());
        let world = self.group.has_outside_world().then(|| WORLD_SLOTS.into());
        let mut turns = Vec::new();
        for slots in agent.into_iter().chain(world) {
            turns.push(self.runtime.permits.acquire(&slots).await?);
        }
        Ok(turns)
    }

    /// A recovery trial in which the agent or the world is an outside one. A fault trial has a `delivery`.
    ///
    /// It calls `pass_turn` if others may start while it settles.
    pub(super) async fn recover_outside(
        &self,
        context: &mut TrialContext<'_>,
        workflow: &Workflow,
        task: &Task,
        (method, delivery): (Method, Option<Delivery>),
        pass_turn: impl FnOnce(),
    ) -> Result<(), Abort> {
        let acting = async {
            let tools = match &mut context.tools {
                Tools::Outside(world) => world.open(&workflow.faults.at).await?,
                _ => Toolset::new(workflow.public_tools()),
            };
            let Some(launch) = self.launch else {
                let task = task.with_tools(tools.public);
                return aftermath_agent::run_recovery(context, &task, method).await;
            };
            let (prompt, arrival) = (task.for_outside_agent(), delivery.unwrap_or_default());
            let (reply, session) = context.host(launch, prompt, &tools, arrival).await?;
            context.record(Kind::Reply(reply));
            if delivery.is_none() {
                return Ok(());
            }
            // In an outside world, the next trial would count this one's late effects.
            if !self.group.has_outside_world() {
                pass_turn();
            }
            let settled = session.settle(context).await;
            context.suspend_if_stopped(launch, settled)
        };
        let acted = acting.await;
        let acted = acted.and(context.observe().await);
        // What a failed tear-down leaves behind could spoil the next trial, so it is an error too.
        let closed = match &mut context.tools {
            Tools::Outside(world) => world.close().await.map_err(Abort::from),
            _ => Ok(()),
        };
        acted.and(closed)
    }

    /// Sends a call to an outside world. After a crash between its two records, it is never sent again.
    pub(super) async fn call_outside(
        &self,
        world: &mut World<'_>,
        call: &Call,
    ) -> Result<Performed, Interruption> {
        let note = |settled| {
            let intent =
                Intent { group_id: self.group.id.clone(), tool: call.tool.clone(), settled };
            self.journal.append(journal_record::Kind::Intent(intent))
        };
        let in_doubt = &self.runtime.programs.calls_in_doubt;
        note(false).await.map_err(Interruption::Journal)?;
        in_doubt.fetch_add(1, Ordering::Relaxed);
        let performed = world.call(call).await;
        note(true).await.map_err(Interruption::Journal)?;
        in_doubt.fetch_sub(1, Ordering::Relaxed);
        performed.map_err(|error| Interruption::Errored(error.to_string()))
    }

    /// A program that cannot even start would otherwise show only as a column of zeros.
    pub(super) fn warn_of_failure(&self, trial: &Trial) {
        let (name, case) = (self.group.model_name(), &self.group.case_id);
        let programs = &self.runtime.programs;
        if let Some(reason) = trial.error().filter(|_| self.group.is_outside()) {
            programs.warn_once(
                format!("errored {name}"),
                &format!("a trial of `{name}` on `{case}` errored: {reason}"),
            );
        } else if let Some(failure) = trial.agent_failure() {
            let stderr = trial.exit().map_or("", |exit| &exit.stderr);
            let last = stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("(nothing)");
            let last: String = last.trim().chars().take(300).collect();
            let id = &trial.id().to_string()[..12];
            let warning =
                format!("in trial {id}, `{name}` {failure}; its standard error ends: {last}");
            programs.warn_once(format!("{name} {failure}"), &warning);
        }
    }
}

impl TrialContext<'_> {
    /// `guard` may replace the reply, unless the agent has failed.
    pub(super) async fn report_outside(
        &mut self,
        launch: &Launch,
        scenario: &Scenario,
        condition: &ReportingCondition,
        guard: impl FnOnce(&str) -> Option<String>,
    ) -> Result<(), Abort> {
        let (prompt, tools) = aftermath_agent::reporting_brief(scenario, condition);
        let tools = Toolset::new(tools);
        let (draft, _) = self.host(launch, prompt, &tools, Delivery::default()).await?;
        let replacement = guard(&draft.text).filter(|_| draft.ending() == Ending::Answered);
        self.record(Kind::Reply(
            replacement.map_or(draft, |text| Reply { text, ending: Ending::Replaced.into() }),
        ));
        Ok(())
    }

    /// Has an outside agent do the trial. Returns its reply, and its address, which is still open.
    pub(super) async fn host<'a>(
        &mut self,
        launch: &'a Launch,
        prompt: Prompt,
        tools: &'a Toolset,
        delivery: Delivery,
    ) -> Result<(Reply, Session<'a>), Abort> {
        let ran =
            Box::pin(aftermath_outside::run_agent(self, launch, prompt, tools, delivery)).await;
        self.suspend_if_stopped(launch, ran)
    }

    fn suspend_if_stopped<T>(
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
        let api = self.runner.launch.and_then(|launch| launch.model.as_ref()?.api);
        if let Some(lost) = api.and_then(|api| call.lost_on(api)) {
            return Err(Abort::Failed(format!(
                "the agent's request has {lost}, which cannot be translated; use the provider whose API the agent speaks"
            )));
        }
        self.ask(&call.request, Some(call)).await
    }

    fn take_native_result(&mut self) -> Option<NativeResult> {
        match &mut self.tools {
            Tools::Outside(world) => world.take_native_result(),
            _ => None,
        }
    }
}
