//! A Sweep as the API server holds it.

use std::borrow::Cow;

use aftermath_spec::sweep::{GateVerdict, Headline};
use k8s_openapi::NamespaceResourceScope;
use kube::ResourceExt;
use kube::api::ObjectMeta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::Display;

pub const GROUP: &str = "aftermath.dev";
pub const VERSION: &str = "v1alpha1";
pub const KIND: &str = "Sweep";
pub const PLURAL: &str = "sweeps";

/// A new value of this annotation starts a Sweep's pods afresh.
const RETRY: &str = "aftermath.dev/retry";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sweep {
    pub metadata: ObjectMeta,
    /// Untyped, because one Sweep that did not parse would stop the watch of all.
    #[serde(default)]
    pub spec: serde_json::Value,
    #[serde(default)]
    pub status: Status,
}

/// What the operator last saw of the Sweep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Status {
    pub phase: Phase,
    /// What the Sweep waits for, or why it stopped, with the remedy.
    pub message: String,
    pub conditions: Vec<Condition>,
    /// The generation of the spec that this status describes.
    pub observed_generation: i64,
    /// The value of the `aftermath.dev/retry` annotation that this status describes.
    pub observed_retry: Option<String>,
    /// The image of the Sweep's pods. It stays when the operator is upgraded.
    pub image: Option<String>,
    /// The run's address at the replay service.
    pub run: Option<String>,
    /// Pairs and prompts that the Sweep asks for.
    pub planned: Option<u64>,
    /// Those finished without an error.
    pub done: Option<u64>,
    /// Those that failed for a reason that is not the agent's.
    pub errored: Option<u64>,
    /// `done/planned`.
    pub progress: Option<String>,
    /// Workers that have joined the coordinator.
    pub workers: u32,
    /// The run's cost in US dollars. Absent if the cost of any call is unknown.
    pub spend_usd: Option<f64>,
    /// `spendUsd`, for reading.
    pub spend: Option<String>,
    /// Each model's rates once the sweep has ended, as many as fit in 4 KiB.
    pub headlines: Vec<Headline>,
    /// The first few headlines, for reading.
    pub scores: Option<String>,
    /// What the Sweep's `gates` made of it, once it has ended.
    pub gates: Option<GateVerdict>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Display,
)]
pub enum Phase {
    /// The pods are starting.
    #[default]
    Pending,
    Running,
    Suspended,
    /// Something that the Sweep needs is missing or not allowed. It goes on once that is mended.
    Blocked,
    Complete,
    /// Trials errored or the budget is spent.
    Incomplete,
    /// The coordinator refused the Sweep, a model's settings or the run.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// `Accepted`, `Running`, `Suspended`, `Complete` or `Failed`; once its `gates` are judged, also `Passed`.
    #[serde(rename = "type")]
    pub kind: String,
    /// `True` or `False`.
    pub status: String,
    pub reason: String,
    pub message: String,
    pub observed_generation: i64,
    pub last_transition_time: String,
}

impl Sweep {
    pub fn retry(&self) -> Option<&String> {
        self.annotations().get(RETRY)
    }

    /// It has ended, and nobody has asked for more. Its Secrets and ConfigMaps may then change or go.
    pub fn is_settled(&self) -> bool {
        matches!(self.status.phase, Phase::Complete | Phase::Incomplete | Phase::Failed)
            && Some(self.status.observed_generation) == self.metadata.generation
            && self.status.observed_retry.as_ref() == self.retry()
    }

    pub fn owns(&self, object: &ObjectMeta) -> bool {
        let mut owners = object.owner_references.iter().flatten();
        owners.any(|owner| Some(&owner.uid) == self.metadata.uid.as_ref())
    }

    pub fn home(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    /// The run's name in the archive, which is also the scope of the coordinator's token.
    pub fn run_name(&self) -> String {
        format!("{}/{}", self.home(), self.name_any())
    }
}

impl kube::Resource for Sweep {
    type DynamicType = ();
    type Scope = NamespaceResourceScope;

    fn kind((): &()) -> Cow<'_, str> {
        KIND.into()
    }

    fn group((): &()) -> Cow<'_, str> {
        GROUP.into()
    }

    fn version((): &()) -> Cow<'_, str> {
        VERSION.into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        PLURAL.into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
