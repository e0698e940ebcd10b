//! The Kubernetes objects that run one Sweep, as plain JSON.

mod credentials;
mod jobs;
mod network;
mod pod;
#[cfg(test)]
mod tests;

use kube::api::ObjectMeta;
use kube::{Resource, ResourceExt};
use serde::Serialize;
use serde_json::{Value, json};
use strum::Display;

pub use self::credentials::Credentials;
pub use self::jobs::{Wanted, wanted};
pub use self::network::{coordinator_url, network_policy, service};
use crate::resource::{KIND, Sweep};

/// The longest name of a Sweep whose Service's name still fits a DNS label.
pub const MAX_NAME: usize = 63 - "-coordinator".len();

pub const MANAGER: &str = "aftermath-operator";
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
pub const COMPONENT: &str = "app.kubernetes.io/component";
const SWEEP: &str = "aftermath.dev/sweep";
/// A digest of what an object was made from. One that differs from the wanted digest is out of date.
const REVISION: &str = "aftermath.dev/revision";

const GRPC_PORT: u16 = 7070;
const METRICS_PORT: u16 = 9090;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Coordinator,
    Worker,
}

impl Role {
    /// The name of its Job and, for the coordinator, of its Service.
    pub fn name(self, sweep: &Sweep) -> String {
        match self {
            Self::Coordinator => format!("{}-coordinator", sweep.name_any()),
            Self::Worker => format!("{}-workers", sweep.name_any()),
        }
    }
}

/// The name of the Sweep's Secret and of its NetworkPolicy.
pub fn shared_name(sweep: &Sweep) -> String {
    format!("{}-sweep", sweep.name_any())
}

/// Selects the Sweep's pods.
pub fn selector(sweep: &Sweep) -> String {
    format!("{MANAGED_BY}={MANAGER},{SWEEP}={}", sweep.name_any())
}

/// Whether `existing` was made from the same things as `wanted`.
pub fn is_current(existing: &ObjectMeta, wanted: &Value) -> bool {
    let revision = existing.annotations.as_ref().and_then(|annotations| annotations.get(REVISION));
    revision.is_some_and(|revision| wanted["metadata"]["annotations"][REVISION] == *revision)
}

pub fn digest(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("its keys are strings");
    blake3::hash(&json).to_hex()[..16].into()
}

/// Kubernetes deletes an object with this metadata when the Sweep goes, so no finalizer is needed.
fn metadata(sweep: &Sweep, name: String, role: Option<Role>, revision: String) -> Value {
    json!({
        "name": name,
        "namespace": sweep.home(),
        "labels": labels(sweep, role),
        "annotations": {REVISION: revision},
        "ownerReferences": [{
            "apiVersion": Sweep::api_version(&()),
            "kind": KIND,
            "name": sweep.name_any(),
            "uid": sweep.uid(),
            "controller": true,
        }],
    })
}

fn labels(sweep: &Sweep, role: Option<Role>) -> Value {
    let mut labels = json!({"app.kubernetes.io/name": "aftermath", MANAGED_BY: MANAGER, SWEEP: sweep.name_any()});
    if let Some(role) = role {
        labels[COMPONENT] = role.to_string().into();
    }
    labels
}
