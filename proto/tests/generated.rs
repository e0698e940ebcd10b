//! The committed code must match the `.proto` files.

#[path = "support/codegen.rs"]
mod codegen;

use std::fs;

#[test]
fn generated_code_is_current() {
    let fresh = tempfile::tempdir().unwrap();
    codegen::generate(fresh.path()).unwrap();
    for entry in fs::read_dir(fresh.path()).unwrap() {
        let entry = entry.unwrap();
        let committed = fs::read(codegen::committed_dir().join(entry.file_name())).unwrap();
        assert!(
            committed == fs::read(entry.path()).unwrap(),
            "{:?} is stale: run `cargo protos`",
            entry.file_name()
        );
    }
}
