//! Runs one group: its control, then each fault trial; or its prompt.

mod answers;
mod context;

use aftermath_agent::{Script, Task};
use aftermath_proto::event::Kind;
use aftermath_proto::group::Condition;
use aftermath_proto::{
    Attempt, Errored, Event, Group, Id, LabellingCondition, Outcome, RecoveryCondition,
    ReportingCondition, ToolResult, Trial,
};
use aftermath_spec::{Case, Fault, Pairing, Policy, Scenario, Values, Workflow};
use aftermath_world::Blueprint;
use answers::Answers;
use context::{Interruption, Responder, Tools, TrialContext, blocking_if};

use crate::journals::Handle;
use crate::recovered::Work;
use crate::workbench::{Backend, Workbench};

/// The group's attempt; `None` if it was suspended, and lives on in the journal.
pub(crate) async fn run_group(
    bench: &Workbench,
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
        let case = bench.cases.get(&Id::from_field(&group.setup));
        let (_, backend) = bench.models.get(group.model_name()).ok_or_else(unknown)?;
        let runner = Runner { bench, group, case, backend, journal, answers: Answers::new(work) };
        match (case, &group.condition) {
            (Some(Case::Workflow(workflow)), Some(Condition::Recovery(condition))) => {
                runner.recovery(workflow, condition).await
            }
            (Some(Case::Scenario(scenario)), Some(Condition::Reporting(condition))) => {
                runner
                    .reporting(&scenario.staged_for(condition).ok_or_else(unknown)?, condition)
                    .await
            }
            (_, Some(Condition::Labelling(condition))) => runner.labelling(condition).await,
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
    bench: &'a Workbench,
    group: &'a Group,
    /// A judge has none.
    case: Option<&'a Case>,
    backend: &'a Backend,
    journal: &'a Handle,
    answers: Answers<'a>,
}

type Ran = Result<(Values, Vec<Trial>), Interruption>;

impl Runner<'_> {
    async fn recovery(&self, workflow: &Workflow, condition: &RecoveryCondition) -> Ran {
        let (method, pairing): (_, Pairing) =
            (parse(&condition.method)?, parse(&condition.pairing)?);
        let uses_git = !workflow.repo.is_empty();
        let broken_world = |error: aftermath_world::Error| Interruption::Errored(error.to_string());
        let blueprint = blocking_if(uses_git, || Blueprint::new(workflow, self.group.seed))
            .map_err(broken_world)?;
        let task = Task::new(workflow, blueprint.params(), condition.contract);
        let responder = self.responder(blueprint.params());
        let mut trials: Vec<Trial> = Vec::new();
        for mut trial in self.group.blank_trials() {
            let control = trials.first();
            if control.is_some_and(|control| control.error().is_some()) {
                // Without its control the pair cannot count, so nothing is spent on it.
                trial.events.push(Event::now(Kind::Errored(Errored {
                    reason: "its control errored".into(),
                })));
                trials.push(trial);
                continue;
            }
            let fault = if control.is_some() {
                workflow.aim(parse::<Fault>(&trial.boundary)?)
            } else {
                None
            };
            let world = blocking_if(uses_git, || blueprint.build(condition.compensation, fault))
                .map_err(broken_world)?;
            let forked_from = control.filter(|_| pairing == Pairing::Forked);
            let mut context = TrialContext::new(
                self,
                &responder,
                trial,
                Tools::World { world: Box::new(world), uses_git },
                forked_from,
            );
            let ran = aftermath_agent::run_recovery(&mut context, &task, method).await;
            let observed = ran.and_then(|()| context.observe());
            trials.push(context.finish(observed)?);
        }
        Ok((blueprint.params().clone(), trials))
    }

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
        let ran = aftermath_agent::run_reporting(&mut context, scenario, condition, guard).await;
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

    fn only_trial(&self) -> Trial {
        Trial { id: self.group.id.clone(), ..Trial::default() }
    }

    fn responder(&self, params: &Values) -> Responder<'_> {
        match self.backend {
            Backend::Script { agent, limited } => Responder::Script {
                script: Script::new(*agent, self.case, params),
                limited: *limited,
            },
            Backend::Server(caller) => Responder::Server(caller),
        }
    }
}

fn parse<T: std::str::FromStr>(name: &str) -> Result<T, Interruption> {
    name.parse().map_err(|_| Interruption::Errored(format!("this worker does not know `{name}`")))
}
