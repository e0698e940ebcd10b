//! What a Sweep's Jobs and pods show.

use aftermath_spec::sweep::{Conclusion, Outcome};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{ContainerStatus, Pod};
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;

use crate::objects::{COMPONENT, Role};

/// Reasons for waiting that are part of any start.
const STARTING: [&str; 2] = ["ContainerCreating", "PodInitializing"];
/// The exit code after SIGKILL. Not every runtime adds the reason `OOMKilled`.
const KILLED: i32 = 137;

#[derive(Clone, Debug, Default)]
pub struct Observed {
    pub coordinator: Option<Job>,
    pub workers: Option<Job>,
    /// Those of earlier Jobs too, while they last.
    pub pods: Vec<Pod>,
}

impl Observed {
    /// Whether a pod of this role may still be at work. One that outstays its grace period is on a lost node.
    pub fn has_live(&self, role: Role, now: Timestamp) -> bool {
        let label = role.to_string();
        self.pods.iter().any(|pod| {
            pod.labels().get(COMPONENT) == Some(&label)
                && !matches!(phase(pod), "Succeeded" | "Failed")
                && pod.metadata.deletion_timestamp.as_ref().is_none_or(|deadline| deadline.0 > now)
        })
    }

    pub fn coordinator_is_ready(&self) -> bool {
        self.pods_of(&self.coordinator).any(|pod| {
            pod.metadata.deletion_timestamp.is_none() && container(pod).is_some_and(|c| c.ready)
        })
    }

    /// What the coordinator left as its termination message.
    pub fn outcome(&self) -> Option<Outcome> {
        let ended = self
            .pods_of(&self.coordinator)
            .filter_map(|pod| container(pod)?.state.as_ref()?.terminated.as_ref())
            .find(|ended| ended.exit_code == 0)?;
        let message = ended.message.as_deref().unwrap_or_default();
        Some(serde_json::from_str(message).unwrap_or_else(|_| Outcome {
            conclusion: Conclusion::Invalid,
            gates: None,
            message: "the coordinator left no outcome; check that the image is Aftermath's".into(),
            planned: 0,
            done: 0,
            errored: 0,
            spend_usd: None,
            headlines: Vec::new(),
        }))
    }

    /// The first thing that keeps a pod from running.
    pub fn trouble(&self) -> Option<String> {
        self.pods_of(&self.coordinator)
            .chain(self.pods_of(&self.workers))
            .filter(|pod| pod.metadata.deletion_timestamp.is_none() && phase(pod) != "Failed")
            .find_map(|pod| Some(format!("the pod `{}` {}", pod.name_any(), trouble(pod)?)))
    }

    fn pods_of(&self, job: &Option<Job>) -> impl Iterator<Item = &Pod> {
        let job = job.as_ref().and_then(ResourceExt::uid);
        self.pods.iter().filter(move |pod| {
            pod.owner_references().iter().any(|owner| Some(&owner.uid) == job.as_ref())
        })
    }
}

/// When a Job ended, well or badly. It starts no pod after that.
pub fn finished_at(job: &Job) -> Option<Timestamp> {
    let mut conditions = job.status.as_ref()?.conditions.iter().flatten();
    let end =
        conditions.find(|c| matches!(&*c.type_, "Complete" | "Failed") && c.status == "True")?;
    Some(end.last_transition_time.as_ref().map_or(Timestamp::UNIX_EPOCH, |time| time.0))
}

fn trouble(pod: &Pod) -> Option<String> {
    let mut conditions = pod.status.as_ref()?.conditions.iter().flatten();
    if let Some(unplaced) = conditions.find(|c| c.reason.as_deref() == Some("Unschedulable")) {
        return Some(format!("fits no node: {}", unplaced.message.as_deref().unwrap_or_default()));
    }
    let container = container(pod)?;
    let state = container.state.as_ref().filter(|state| state.running.is_none())?;
    let earlier = container.last_state.as_ref().and_then(|state| state.terminated.as_ref());
    if let Some(ended) = state.terminated.as_ref().or(earlier) {
        if ended.exit_code == KILLED {
            return Some(
                "was killed, most likely for lack of memory; give it more in `pods`".into(),
            );
        }
        let words = ended.message.as_deref().or(ended.reason.as_deref()).unwrap_or_default();
        // The message is the end of the log, and the error with its remedy comes last.
        let lines: Vec<_> = words.trim().lines().map(str::trim).collect();
        let last = lines[lines.len().saturating_sub(2)..].join(" ");
        return (ended.exit_code != 0).then(|| format!("exited with {}: {last}", ended.exit_code));
    }
    let waiting = state.waiting.as_ref()?;
    let reason = waiting.reason.as_deref().filter(|reason| !STARTING.contains(reason))?;
    Some(format!("cannot start: {}", waiting.message.as_deref().unwrap_or(reason)))
}

fn phase(pod: &Pod) -> &str {
    pod.status.as_ref().and_then(|status| status.phase.as_deref()).unwrap_or_default()
}

fn container(pod: &Pod) -> Option<&ContainerStatus> {
    let role = pod.labels().get(COMPONENT)?;
    // By name, since a service mesh may have added containers.
    pod.status.as_ref()?.container_statuses.iter().flatten().find(|status| status.name == *role)
}
