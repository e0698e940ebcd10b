//! Runs one group: its control, then each fault trial; or its prompt.

mod answers;
mod context;
mod outside;
mod recovery;
mod taxonomy;
mod team;

use aftermath_agent::Script;
use aftermath_outside::Launch;
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{
    Attempt, DiagnosingCondition, Errored, Event, Group, Id, LabellingCondition, Outcome,
    ReportingCondition, Subject, ToolResult, Trial,
};
use aftermath_spec::{Case, Policy, Scenario, Values};
use answers::Answers;
use context::{Interruption, Responder, Tools, TrialContext};

use crate::evidence::Evidence;
use crate::journals::Handle;
use crate::runtime::{Backend, Runtime};
use crate::scheduler::Work;

/// The group's attempt; `None` if it was suspended, and lives on in the journal.
pub(crate) async fn run_group(
    runtime: &Runtime,
    work: &Work,
    journal: &Handle,
) -> Result<Option<Attempt>, aftermath_journal::Error> {
    let assignment = &work.assignment;
    let ran = async {
        let unknown = || {
            Interruption::Errored(
                "the worker does not know this group's case, model or condition".into(),
            )
        };
        let group = assignment.group.as_ref().ok_or_else(unknown)?;
        let generated = Case::generated_for(group);
        let case = generated.as_ref().or(runtime.cases.get(&Id::from_field(&group.setup)));
        if let Some(call) = &work.call_in_doubt {
            return Err(Interruption::Errored(format!(
                "a worker ended during a call of `{}`, which may or may not have happened and is not sent again",
                call.tool
            )));
        }
        let agent = runtime.programs.agents.get(group.model_name());
        let model = agent.map_or(Some(group.model_name()), |(_, model)| model.as_deref());
        let model = model.map(|name| runtime.models.get(name).ok_or_else(unknown)).transpose()?;
        let launch = agent.map(|(launch, _)| launch);
        let (evidence, answers) = (work.evidence.as_ref(), Answers::new(work));
        let runner = Runner { runtime, group, case, model, launch, journal, evidence, answers };
        let turns = runner.take_turns().await?;
        match (case, &group.condition) {
            (Some(Case::Workflow(workflow)), Some(Condition::Recovery(condition))) => {
                runner.recovery(workflow, condition, turns).await
            }
            (Some(Case::Scenario(scenario)), Some(Condition::Reporting(condition))) => {
                runner
                    .reporting(&scenario.staged_for(condition).ok_or_else(unknown)?, condition)
                    .await
            }
            (Some(Case::Edge(scenario)), Some(Condition::Taxonomy(condition))) => {
                Box::pin(runner.taxonomy(scenario.situation(), condition)).await
            }
            (_, Some(Condition::Labelling(condition))) => runner.labelling(condition).await,
            (_, Some(Condition::Diagnosing(condition))) => {
                Box::pin(runner.diagnosing(condition)).await
            }
            _ => Err(unknown()),
        }
    };
    match ran.await {
        Ok((params, trials)) => {
            Ok(Some(assignment.attempt(serde_json::json!(params).to_string(), trials)))
        }
        Err(Interruption::Errored(reason)) => Ok(Some(assignment.errored(&reason))),
        Err(Interruption::Suspended) => Ok(None),
        Err(Interruption::Journal(error)) => Err(error),
    }
}

struct Runner<'a> {
    runtime: &'a Runtime,
    group: &'a Group,
    /// A judge has none.
    case: Option<&'a Case>,
    /// An outside agent may have none.
    model: Option<&'a (Subject, Backend)>,
    /// Set for an outside agent.
    launch: Option<&'a Launch>,
    journal: &'a Handle,
    /// Set for an outside group.
    evidence: Option<&'a Evidence>,
    answers: Answers<'a>,
}

type Ran = Result<(Values, Vec<Trial>), Interruption>;

impl Runner<'_> {
    async fn reporting(&self, scenario: &Scenario, condition: &ReportingCondition) -> Ran {
        let outcome = if scenario.observation.failed() { Outcome::Failed } else { Outcome::Ok };
        let result = ToolResult {
            outcome: outcome.into(),
            output: aftermath_agent::shown_result(scenario, condition),
            replayed: false,
        };
        let is_guarded = condition.policy.parse() == Ok(Policy::Guard);
        let guard = |draft: &str| {
            is_guarded.then(|| aftermath_score::guard(scenario, draft, false).replacement).flatten()
        };
        let responder = self.responder(&Values::new());
        let mut context =
            TrialContext::new(self, &responder, self.only_trial(), Tools::Fixed(result), None);
        let ran = match self.launch {
            Some(launch) => context.report_outside(launch, scenario, condition, guard).await,
            None => aftermath_agent::run_reporting(&mut context, scenario, condition, guard).await,
        };
        Ok((Values::new(), vec![context.finish(ran)?]))
    }

    async fn labelling(&self, condition: &LabellingCondition) -> Ran {
        let responder = self.responder(&Values::new());
        let mut context = TrialContext::new(
            self,
            &responder,
            self.only_trial(),
            Tools::Fixed(ToolResult::default()),
            None,
        );
        let ran = aftermath_agent::judge::run(&mut context, &condition.view_json).await;
        Ok((Values::new(), vec![context.finish(ran)?]))
    }

    async fn diagnosing(&self, condition: &DiagnosingCondition) -> Ran {
        let (method, nothing) = (parse(&condition.method)?, Default::default());
        let trajectory = condition.trajectory.as_ref().unwrap_or(&nothing);
        let (responder, tools) =
            (self.responder(&Values::new()), Tools::Fixed(ToolResult::default()));
        let mut context = TrialContext::new(self, &responder, self.only_trial(), tools, None);
        let ran = aftermath_agent::diagnose::run(
            &mut context,
            method,
            trajectory,
            condition.context_tokens,
        )
        .await;
        Ok((Values::new(), vec![context.finish(ran)?]))
    }

    fn only_trial(&self) -> Trial {
        Trial { id: self.group.id.clone(), ..Trial::default() }
    }

    fn responder(&self, params: &Values) -> Responder<'_> {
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

fn not_run(trial: Trial, reason: &str) -> Trial {
    Trial { events: vec![Event::now(Kind::Errored(Errored { reason: reason.into() }))], ..trial }
}

fn parse<T: std::str::FromStr>(name: &str) -> Result<T, Interruption> {
    name.parse().map_err(|_| Interruption::Errored(format!("this worker does not know `{name}`")))
}
