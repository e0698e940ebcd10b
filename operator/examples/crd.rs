//! Rewrites the chart's CustomResourceDefinition from the Rust types.

use std::path::Path;

use aftermath_operator::crd;

fn main() -> std::io::Result<()> {
    std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(crd::CHART_FILE), crd::yaml())
}
