//! The files that users write: Sweeps, cases and the inputs of `generate`.

use aftermath_spec::{Case, Split};
use aftermath_suite::Source;
use aftermath_suite::generate::{Generator, Seed};

use crate::CATALOGUE;

pub fn sweep(bytes: &[u8]) {
    let Ok(source) = Source::from_reader("sweep.yaml", bytes) else { return };
    let Ok(sweep) = source.sweep() else { return };
    match aftermath_eval::plan(sweep, &CATALOGUE) {
        Ok(plan) => _ = plan.units(),
        Err(problem) => _ = source.error(problem),
    }
}

/// A case that is accepted must come back the same from a run.
pub fn case(bytes: &[u8]) {
    let name = if bytes.starts_with(b"{") { "cases.jsonl" } else { "case.yaml" };
    let entries = Source::from_reader(name, bytes).and_then(|source| source.entries(false));
    for entry in entries.into_iter().flatten() {
        let thawed = Case::thaw(&entry.case.freeze()).expect("a frozen case thaws");
        assert_eq!(thawed.setup(), entry.case.setup());
        if let Case::Edge(scenario) = &entry.case {
            _ = scenario.check_outcome();
        }
    }
}

/// Whatever is generated must be valid.
pub fn generate(bytes: &[u8]) {
    let request = Source::from_reader("input.yaml", bytes).and_then(|source| source.request());
    let Ok(request) = request else { return };
    let seed = Seed { number: 0, split: Split::Dev };
    for scenario in Generator::new(&request, &CATALOGUE.library, seed).into_iter().flatten().take(3)
    {
        Case::Edge(Box::new(scenario)).validate().expect("a generated scenario is valid");
    }
}
