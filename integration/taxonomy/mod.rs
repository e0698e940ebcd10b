//! The taxonomy track, from `generate` to `compare`.

mod detectors;
mod files;
mod the_loop;

use serde_json::{Value, json};

use crate::support::{Project, elements, json_lines};

/// `careful` with these flaws.
fn flawed(name: &str, flaws: &[&str]) -> Value {
    json!({"name": name, "provider": "reference", "model": "careful", "params": {"flaws": flaws}})
}

/// Writes the scenarios that a request gives to a file of this name, and returns them.
#[track_caller]
fn generate(project: &Project, file: &str, request: Value, count: usize) -> Vec<Value> {
    project.write("request.json", request.to_string());
    let written = project.stdout(&format!("generate request.json --count {count} --seed 1"));
    project.write(file, &written);
    json_lines(&written)
}

fn all_codes() -> Vec<String> {
    let listed = Project::new().json("list failures");
    elements(&listed).map(|code| code["id"].as_str().unwrap().into()).collect()
}

fn even_mix<S: AsRef<str>>(codes: impl IntoIterator<Item = S>) -> Value {
    codes.into_iter().map(|code| (code.as_ref().to_owned(), json!(1))).collect()
}
