//! Runs a recovery group: its control, then each fault trial in turn.

use std::sync::Arc;

use aftermath_proto::{RecoveryCondition, Trial};
use aftermath_spec::workflow::Aim;
use aftermath_spec::{Fault, Method, Pairing, Workflow};
use aftermath_world::Blueprint;
use futures::future::try_join_all;
use tokio::sync::Mutex;

use super::context::{Interruption, Tools, TrialContext, blocking_if};
use super::{Ran, Runner, not_run, parse};
use crate::permits::Permit;

/// What a group's trials share.
struct Setup<'a> {
    workflow: &'a Workflow,
    condition: &'a RecoveryCondition,
    blueprint: Blueprint<'a>,
    method: Method,
    pairing: Pairing,
    /// Held by the trial whose turn it is. It says why no more are run, once that is so.
    turn: Mutex<Option<&'static str>>,
}

impl Runner<'_> {
    /// `slots` go back to the farm when the last trial has had its turn, though some may still be settling.
    pub(super) async fn recovery(
        &self,
        workflow: &Workflow,
        condition: &RecoveryCondition,
        slots: Vec<Permit>,
    ) -> Ran {
        let (method, pairing) = (parse(&condition.method)?, parse(&condition.pairing)?);
        let blueprint =
            blocking_if(!workflow.repo.is_empty(), || Blueprint::new(workflow, self.group.seed))
                .map_err(|error| Interruption::Errored(error.to_string()))?;
        let setup =
            Setup { workflow, condition, blueprint, method, pairing, turn: Mutex::default() };
        let (slots, mut blanks) = (Arc::new(slots), self.group.blank_trials());
        let control = self.recovery_trial(&setup, blanks.remove(0), None, slots.clone()).await?;
        let start = |blank| self.recovery_trial(&setup, blank, Some(&control), slots.clone());
        let faults = Vec::from_iter(blanks.into_iter().map(start));
        drop(slots);
        let mut trials = try_join_all(faults).await?;
        trials.insert(0, control);
        Ok((setup.blueprint.params().clone(), trials))
    }

    /// A fault trial has a `control`.
    async fn recovery_trial(
        &self,
        setup: &Setup<'_>,
        blank: Trial,
        control: Option<&Trial>,
        slots: Arc<Vec<Permit>>,
    ) -> Result<Trial, Interruption> {
        let turn = setup.turn.lock().await;
        if let Some(reason) = *turn {
            return Ok(not_run(blank, reason));
        }
        let mut turn = Some((turn, slots));
        let Setup { workflow, condition, blueprint, method, pairing, .. } = setup;
        let fault = match control {
            Some(_) => workflow.aim(parse::<Fault>(&blank.boundary)?),
            None => None,
        };
        let delivery = fault.as_ref().map(|aim| aim.fault.delivery);
        let (task, responder) =
            self.cast(workflow, blueprint.params(), condition.contract, control.is_none());
        let forked_from = control.filter(|_| *pairing == Pairing::Forked && !responder.errs());
        let trial = match self.world(setup, fault) {
            Ok(tools) => {
                let mut context = TrialContext::new(self, &responder, blank, tools, forked_from);
                let ran = if self.group.is_outside() {
                    let pass_turn = || turn = None;
                    Box::pin(self.recover_outside(
                        &mut context,
                        workflow,
                        &task,
                        (*method, delivery),
                        pass_turn,
                    ))
                    .await
                } else {
                    let ran = aftermath_agent::run_recovery(&mut context, &task, *method).await;
                    ran.and(context.observe().await)
                };
                context.finish(ran)
            }
            Err(reason) => Ok(not_run(blank, &reason)),
        };
        // Without its control a pair cannot count, and an outside attempt is made again whole. Nothing is spent on either.
        if let Some((turn, _)) = &mut turn
            && !trial.as_ref().is_ok_and(|trial| trial.error().is_none())
        {
            **turn = match control {
                None => Some("its control errored"),
                Some(_) => {
                    self.group.is_outside().then_some("an earlier trial of its group errored")
                }
            };
        }
        trial
    }

    fn world<'a>(&'a self, setup: &'a Setup, fault: Option<Aim>) -> Result<Tools<'a>, String> {
        let Setup { workflow, condition, blueprint, .. } = setup;
        let uses_git = !workflow.repo.is_empty();
        match workflow.outside_world() {
            Some(spec) => aftermath_outside::World::new(
                spec,
                &self.runtime.programs.worlds,
                blueprint.params(),
                fault,
            )
            .map(|world| Tools::Outside(Box::new(world)))
            .map_err(|error| error.to_string()),
            None => blocking_if(uses_git, || blueprint.build(condition.compensation, fault))
                .map(|world| Tools::World { world: Box::new(world), uses_git })
                .map_err(|error| error.to_string()),
        }
    }
}
