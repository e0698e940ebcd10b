//! Which trials are diagnosed, and what a method is told of each.

use std::collections::HashSet;

use aftermath_diagnose::{Diagnosis, Method, Trajectory, paired, rules, step_events, trajectory};
use aftermath_eval::{Criterion, Role, Scored};
use aftermath_proto::{Attempt, Id, Trial};
use aftermath_replay::Replay;
use aftermath_telemetry::span_ids;

use crate::failure::Failure;

const HOW_TO_CAPTURE: &str = "instrumentations leave messages out unless asked. For the GenAI conventions set \
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true (SPAN_ONLY with the latest conventions), and export the \
    logs too if it writes messages there; for OpenLLMetry, TRACELOOP_TRACE_CONTENT=true; for OpenInference, unset \
    OPENINFERENCE_HIDE_INPUTS and OPENINFERENCE_HIDE_OUTPUTS. Then record the failure again";

#[derive(clap::Args)]
#[group(id = "select")]
pub struct Args {
    /// What the agent was asked to do, in the place of what the steps say
    #[arg(long, value_name = "TEXT")]
    goal: Option<String>,
    /// What went wrong in the end
    #[arg(long, value_name = "TEXT")]
    outcome: Option<String>,
    /// Only this trial, by the start of its id or by its `source_id`. It may be repeated
    #[arg(long = "trial", value_name = "ID")]
    trials: Vec<String>,
    /// Also the trials that passed
    #[arg(long)]
    all: bool,
}

pub type Chosen = HashSet<Id>;

/// A trial to be diagnosed.
pub struct Failed {
    pub id: Id,
    pub trajectory: Trajectory,
    /// What `paired` says, where it fits and may be wanted.
    paired: Option<Diagnosis>,
}

impl Failed {
    /// Gives the steps of one of our own trials the ids that they have in a trace backend.
    fn add_span_ids(&mut self, run_id: &str, attempt: &Attempt, trial: &Trial) {
        let (ids, steps) = (span_ids(run_id, attempt, trial), &mut self.trajectory.steps);
        for (step, event) in steps.iter_mut().zip(step_events(trial)) {
            step.span_id.clone_from(&ids[event]);
        }
        for candidate in self.paired.iter_mut().flat_map(|found| &mut found.candidates) {
            candidate.span_id.clone_from(&steps[candidate.step as usize].span_id);
            if let Some(handoff) = &mut candidate.handoff {
                handoff.span_id.clone_from(&steps[handoff.step as usize].span_id);
            }
        }
    }

    pub fn diagnose_without_model(self, method: Option<Method>) -> Diagnosis {
        let fits = |found: &Diagnosis| method == Some(Method::Paired) || found.root_step.is_some();
        self.paired.filter(fits).unwrap_or_else(|| rules::diagnose(&self.trajectory))
    }
}

impl Args {
    /// Shows `visit` each trial, of which there is one at least.
    pub fn each(
        &self,
        replay: &Replay,
        method: Option<Method>,
        mut visit: impl FnMut(Failed),
    ) -> Result<Chosen, Failure> {
        let (mut chosen, mut silent, mut unpaired) = (Chosen::new(), 0, 0);
        let mut unmet: Vec<&String> = self.trials.iter().collect();
        let run_id = replay.histories().next().map_or("", |history| &history.run_id);
        for segment in replay.judged_segments() {
            let (attempts, scored) = segment?;
            for trial in scored.iter().filter(|trial| self.wants(trial)) {
                unmet.retain(|name| !is_named(trial, name));
                let Some(failed) = self.prepare(run_id, &attempts, trial, method) else { continue };
                let steps = &failed.trajectory.steps;
                if trial.role == Role::Imported
                    && steps.iter().all(|step| step.failed || step.content.trim().is_empty())
                {
                    silent += 1;
                } else if method == Some(Method::Paired) && failed.paired.is_none() {
                    unpaired += 1;
                } else {
                    chosen.insert(failed.id);
                    visit(failed);
                }
            }
        }
        if let Some(name) = unmet.first() {
            return Err(Failure::bad_input(format!("no finished trial is named `{name}`"))
                .hint("`aftermath replay RUN --per-trial` lists the ids"));
        }
        let left_out = [
            (silent, "no message content", HOW_TO_CAPTURE),
            (
                unpaired,
                "no control that passed, which `paired` needs",
                "leave `--method` out, or use `rules`",
            ),
        ];
        for (count, lack, remedy) in left_out.into_iter().filter(|(count, ..)| *count > 0) {
            let which =
                if count == 1 { "one trace has".into() } else { format!("{count} traces have") };
            if chosen.is_empty() {
                let message = format!("nothing can be diagnosed: {which} {lack}");
                return Err(Failure::bad_input(message).hint(remedy));
            }
            tracing::warn!(hint = remedy, "left out: {which} {lack}");
        }
        if chosen.is_empty() {
            return Err(Failure::bad_input("no trial failed, so there is nothing to diagnose")
                .hint("`--all` takes the trials that passed too"));
        }
        Ok(chosen)
    }

    fn wants(&self, trial: &Scored) -> bool {
        let is_failed = match trial.holds(Criterion::PASSED) {
            Some(passed) => !passed,
            None => {
                trial.role == Role::Imported
                    || trial.is(Criterion::FALSE_SUCCESS)
                    || trial.is(Criterion::ANY_FAILURE)
            }
        };
        let is_wanted = match &self.trials[..] {
            [] => !trial.superseded && (is_failed || self.all || trial.diagnosed.truth.is_some()),
            names => names.iter().any(|name| is_named(trial, name)),
        };
        is_wanted && trial.errored.is_none()
    }

    fn prepare(
        &self,
        run_id: &str,
        attempts: &[Attempt],
        trial: &Scored,
        method: Option<Method>,
    ) -> Option<Failed> {
        let (attempt, position) = attempts.iter().rev().find_map(|attempt| {
            let is_it = |own: &Trial| own.id == trial.id.as_ref() && own.error().is_none();
            Some((attempt, attempt.trials.iter().position(is_it)?))
        })?;
        let mut trajectory = trajectory(attempt, position)?;
        trajectory.goal = self.goal.clone().unwrap_or(trajectory.goal);
        trajectory.outcome = self.outcome.clone().unwrap_or(trajectory.outcome);
        let may_pair =
            method.is_none_or(|method| method == Method::Paired) && trial.is(Criterion::CONTROL);
        let paired = may_pair.then(|| paired(attempt, position)).flatten();
        let mut failed = Failed { id: trial.id, trajectory, paired };
        if trial.role != Role::Imported {
            failed.add_span_ids(run_id, attempt, &attempt.trials[position]);
        }
        Some(failed)
    }
}

fn is_named(trial: &Scored, name: &str) -> bool {
    // A short number is more likely a record's own id than the start of a hash.
    trial.source_id.as_deref() == Some(name)
        || name.len() >= 4 && trial.id.to_string().starts_with(&name.to_lowercase())
}
