//! A pod template that passes the `restricted` Pod Security level and has no access to the Kubernetes API.

use aftermath_spec::sweep::Resources;
use serde_json::{Value, json};

use super::{Role, labels};
use crate::admit::Admitted;
use crate::options::Options;
use crate::resource::Sweep;

/// The image's user, given by number so that the kubelet can tell that it is not root.
const USER: u32 = 65532;

/// What differs between the coordinator's pod and a worker's.
#[derive(Default)]
pub struct Pod {
    args: Vec<String>,
    env: Vec<Value>,
    volumes: Vec<Value>,
    mounts: Vec<Value>,
}

impl Pod {
    pub fn args<const N: usize>(&mut self, args: [&str; N]) -> &mut Self {
        self.args.extend(args.map(String::from));
        self
    }

    pub fn secret_variable(&mut self, name: &str, secret: &str, key: &str) -> &mut Self {
        let source = json!({"secretKeyRef": {"name": secret, "key": key}});
        self.env.push(json!({"name": name, "valueFrom": source}));
        self
    }

    pub fn mount(&mut self, name: &str, path: &str, mut source: Value) -> &mut Self {
        source["name"] = name.into();
        self.volumes.push(source);
        self.mounts.push(json!({"name": name, "mountPath": path}));
        self
    }

    pub fn template(
        mut self,
        role: Role,
        resources: Option<&Resources>,
        sweep: &Sweep,
        admitted: &Admitted,
        options: &Options,
    ) -> Value {
        self.mount("tmp", "/tmp", json!({"emptyDir": {}}));
        let shared =
            options.pod_env.iter().map(|(name, value)| json!({"name": name, "value": value}));
        let pull_secrets = options.image_pull_secret.iter().map(|name| json!({"name": name}));
        json!({
            "metadata": {"labels": labels(sweep, Some(role))},
            "spec": {
                // A container that restarts in place keeps its volumes, and so its journal.
                "restartPolicy": "OnFailure",
                "automountServiceAccountToken": false,
                // A Service called `aftermath` would set AFTERMATH_* variables.
                "enableServiceLinks": false,
                "imagePullSecrets": pull_secrets.collect::<Value>(),
                "nodeSelector": admitted.pods.node_selector,
                "tolerations": admitted.pods.tolerations,
                "securityContext": {
                    "runAsNonRoot": true,
                    "runAsUser": USER,
                    "runAsGroup": USER,
                    "fsGroup": USER,
                    "seccompProfile": {"type": "RuntimeDefault"},
                },
                "volumes": self.volumes,
                "containers": [{
                    "name": role.to_string(),
                    "image": admitted.image,
                    "imagePullPolicy": options.image_pull_policy,
                    "args": self.args,
                    "env": shared.chain(self.env).collect::<Value>(),
                    "resources": resources.unwrap_or(&options.pod_resources),
                    "volumeMounts": self.mounts,
                    // The Sweep's status then says why a container failed.
                    "terminationMessagePolicy": "FallbackToLogsOnError",
                    "securityContext": {
                        "allowPrivilegeEscalation": false,
                        "readOnlyRootFilesystem": true,
                        "capabilities": {"drop": ["ALL"]},
                    },
                }],
            },
        })
    }
}
