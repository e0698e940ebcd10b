//! Rewrites `src/generated` from the `.proto` files. Run it as `cargo protos`.

#[path = "../tests/support/codegen.rs"]
mod codegen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    codegen::generate(&codegen::committed_dir())
}
