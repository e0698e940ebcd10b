//! How a coordinator is reached, and by whom.

use serde_json::{Value, json};

use super::{
    COMPONENT, Credentials, GRPC_PORT, METRICS_PORT, Role, digest, labels, metadata, shared_name,
};
use crate::objects::credentials::coordinator_host;
use crate::resource::Sweep;

pub fn coordinator_url(sweep: &Sweep, credentials: &Credentials) -> String {
    let scheme = if credentials.has_tls() { "https" } else { "http" };
    format!("{scheme}://{}:{GRPC_PORT}", coordinator_host(sweep))
}

pub fn service(sweep: &Sweep) -> Value {
    let role = Role::Coordinator;
    let spec = json!({
        "selector": labels(sweep, Some(role)),
        "ports": [{"name": "grpc", "port": GRPC_PORT}, {"name": "metrics", "port": METRICS_PORT}],
    });
    json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": metadata(sweep, role.name(sweep), Some(role), digest(&spec)),
        "spec": spec,
    })
}

/// Only the Sweep's workers and the operator may call the coordinator. Anyone may read its metrics.
pub fn network_policy(sweep: &Sweep, operator_namespace: &str) -> Value {
    let workers = json!({"podSelector": {"matchLabels": labels(sweep, Some(Role::Worker))}});
    let operator = json!({
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": operator_namespace}},
        "podSelector": {"matchLabels": {"app.kubernetes.io/name": "aftermath", COMPONENT: "operator"}},
    });
    let spec = json!({
        "podSelector": {"matchLabels": labels(sweep, None)},
        "policyTypes": ["Ingress"],
        "ingress": [
            {"ports": [{"port": GRPC_PORT}], "from": [workers, operator]},
            {"ports": [{"port": METRICS_PORT}]},
        ],
    });
    json!({
        "apiVersion": "networking.k8s.io/v1",
        "kind": "NetworkPolicy",
        "metadata": metadata(sweep, shared_name(sweep), None, digest(&spec)),
        "spec": spec,
    })
}
