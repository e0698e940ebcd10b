//! The CustomResourceDefinition, generated from the Rust types. The chart holds a copy.

mod rules;
mod structural;

use aftermath_spec::sweep::SweepSpec;
use serde_json::{Value, json};

use crate::resource::{GROUP, KIND, PLURAL, Status, VERSION};

pub fn definition() -> Value {
    let mut schema = json!({
        "description": "Runs models through failing tools, and scores what they do and say.",
        "type": "object",
        "required": ["spec"],
        "properties": {
            "metadata": {"type": "object"},
            "spec": structural::schema::<SweepSpec>(),
            "status": structural::without_defaults(structural::schema::<Status>()),
        },
    });
    rules::add(&mut schema);
    let column = |name, kind, path, priority| json!({"name": name, "type": kind, "jsonPath": path, "priority": priority});
    json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {
                "name": format!("{PLURAL}.{GROUP}"),
                // Deleting the definition would delete every Sweep.
                "annotations": {"helm.sh/resource-policy": "keep"},
            },
            "spec": {
                "group": GROUP,
                "scope": "Namespaced",
                "names": {"kind": KIND, "plural": PLURAL, "singular": KIND.to_lowercase()},
                "versions": [{
                    "name": VERSION,
                    "served": true,
                    "storage": true,
                    "subresources": {"status": {}},
                    "additionalPrinterColumns": [
                        column("Phase", "string", ".status.phase", 0),
                        column("Progress", "string", ".status.progress", 0),
                        column("Errored", "integer", ".status.errored", 0),
                        column("Workers", "integer", ".status.workers", 0),
                        column("Spend", "string", ".status.spend", 0),
                        column("Gates", "string", ".status.gates", 0),
    column("Age", "date", ".metadata.creationTimestamp", 0),
                        column("Scores", "string", ".status.scores", 0),
                        column("Run", "string", ".status.run", 1),
                        column("Message", "string", ".status.message", 1),
                    ],
                    "schema": {"openAPIV3Schema": schema},
                }],
            },
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_charts_copy_is_current() {
        let body = serde_saphyr::to_string(&definition()).unwrap();
        let text = format!(
            "# Generated: `UPDATE_EXPECT=1 cargo test --workspace current` rewrites it.\n{body}"
        );
        expect_test::expect_file![concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../charts/aftermath/files/crd.yaml"
        )]
        .assert_eq(&text);
    }
}
