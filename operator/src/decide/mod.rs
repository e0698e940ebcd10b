//! Compares the Jobs that a Sweep wants with those that it has, and says what to do next.
//!
//! Each call takes the steps that are safe now; the changes that they cause bring the next call. Nothing is
//! remembered between calls, so the operator may restart at any time.

#[cfg(test)]
mod tests;

use aftermath_spec::sweep::Outcome;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::jiff::{SignedDuration, Timestamp};

use crate::admit::Obstacle;
use crate::objects::{Role, Wanted, is_current};
use crate::observed::{Observed, finished_at};

/// Workers leave before their coordinator has scored the run. If it is still there after this long, it is a
/// successor with work to give.
const LINGER: SignedDuration = SignedDuration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Create(Role),
    /// A Job's template cannot change, so an outdated Job is deleted and later created again.
    Delete(Role),
    Suspend(Role),
    Resume(Role),
    Scale(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Blocked(Obstacle),
    Suspended,
    /// `serving` once the current coordinator takes calls.
    Active {
        serving: bool,
        trouble: Option<String>,
    },
    Ended(Outcome),
}

pub fn decide(
    wanted: Result<&Wanted, &Obstacle>,
    observed: &Observed,
    now: Timestamp,
) -> (Vec<Step>, State) {
    let wanted = match wanted {
        Ok(wanted) => wanted,
        // A Secret's permission may have been withdrawn, so pods that hold it must not go on.
        Err(obstacle) => return (pause(observed, now), State::Blocked(obstacle.clone())),
    };
    let current =
        observed.coordinator.as_ref().filter(|job| is_current(&job.metadata, &wanted.coordinator));
    if let Some(outcome) = current.and(observed.outcome()) {
        // A worker that never joined was not told to leave.
        let steps = suspend(Role::Worker, &observed.workers).into_iter().collect();
        return (steps, State::Ended(outcome));
    }
    if wanted.suspend {
        return (pause(observed, now), State::Suspended);
    }
    // A finished Job without an outcome has lost its pod. A new one finds the run complete, and says so again.
    let usable = current.is_some_and(|job| finished_at(job).is_none());
    let state = State::Active {
        serving: usable && observed.coordinator_is_ready(),
        trouble: observed.trouble().filter(|_| usable),
    };
    (advance(wanted, observed, usable, now), state)
}

fn advance(wanted: &Wanted, observed: &Observed, usable: bool, now: Timestamp) -> Vec<Step> {
    let mut steps = Vec::new();
    match &observed.workers {
        Some(job) if is_spent(job, usable, now) || !is_current(&job.metadata, &wanted.workers) => {
            return vec![Step::Delete(Role::Worker)];
        }
        // Departing workers upload what they have finished, for which they need their coordinator.
        None if observed.has_live(Role::Worker, now) && !usable => return steps,
        _ => {}
    }
    match &observed.coordinator {
        Some(_) if !usable => return vec![Step::Delete(Role::Coordinator)],
        Some(job) => steps.extend(is_suspended(job).then_some(Step::Resume(Role::Coordinator))),
        None if observed.has_live(Role::Coordinator, now) => return steps,
        None => steps.push(Step::Create(Role::Coordinator)),
    }
    match &observed.workers {
        Some(job) => {
            let count = job.spec.as_ref().and_then(|spec| u32::try_from(spec.parallelism?).ok());
            if count != Some(wanted.worker_count) {
                steps.push(Step::Scale(wanted.worker_count));
            }
            steps.extend(is_suspended(job).then_some(Step::Resume(Role::Worker)));
        }
        None => steps.push(Step::Create(Role::Worker)),
    }
    steps
}

/// Workers go first, so that the coordinator can take what they have finished.
fn pause(observed: &Observed, now: Timestamp) -> Vec<Step> {
    let coordinator = suspend(Role::Coordinator, &observed.coordinator)
        .filter(|_| !observed.has_live(Role::Worker, now));
    suspend(Role::Worker, &observed.workers).into_iter().chain(coordinator).collect()
}

fn suspend(role: Role, job: &Option<Job>) -> Option<Step> {
    let running = job.as_ref().is_some_and(|job| !is_suspended(job) && finished_at(job).is_none());
    running.then_some(Step::Suspend(role))
}

/// A Job starts no more workers once one of them has left because a coordinator was done.
fn is_spent(workers: &Job, coordinator_is_usable: bool, now: Timestamp) -> bool {
    let one_left = workers.status.as_ref().and_then(|status| status.succeeded).unwrap_or(0) > 0;
    (one_left && !coordinator_is_usable)
        || finished_at(workers).is_some_and(|then| now.duration_since(then) > LINGER)
}

fn is_suspended(job: &Job) -> bool {
    job.spec.as_ref().is_some_and(|spec| spec.suspend == Some(true))
}
