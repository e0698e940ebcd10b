//! `aftermath check`: finds mistakes in Sweeps and cases before they cost anything.

use std::path::{Path, PathBuf};

use aftermath_report::text::printable;
use aftermath_suite::{Catalogue, Error, Kind, Source};

use crate::failure::Failure;
use crate::load::{Draft, try_out};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Sweeps, workflows, scenarios, or folders of cases
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut errors = Vec::new();
    for path in &args.files {
        for checked in check(path).unwrap_or_else(|error| vec![Err(error)]) {
            match checked {
                Ok(summary) => output::print(format!("ok: {}\n", printable(&summary)))?,
                Err(error) => errors.push(Failure::from(error)),
            }
        }
    }
    let last = errors.pop();
    errors.into_iter().for_each(|failure| _ = failure.report());
    last.map_or(Ok(()), Err)
}

fn check(path: &Path) -> Result<Vec<Result<String, Error>>, Error> {
    if !path.is_dir() {
        let source = Source::read(path)?;
        if source.kind()? == Kind::Sweep {
            return Ok(vec![check_sweep(Draft::from_source(source, path)?)]);
        }
    }
    let mut catalogue = Catalogue::default();
    catalogue.add_suite(path)?;
    let check_case = |entry| match try_out(entry)? {
        Some(unsound) => Err(unsound),
        None => Ok(format!("{} ({})", entry.source.name, entry.case.id())),
    };
    Ok(catalogue.entries().map(check_case).collect())
}

fn check_sweep(draft: Draft) -> Result<String, Error> {
    let name = &draft.source.name;
    if draft.sweep.spec.suites.iter().any(|suite| suite.config_map.is_some()) {
        draft.sweep.validate().map_err(|problem| draft.source.error(problem))?;
        return Ok(format!("{name} (its cases are in a cluster, and were not checked)"));
    }
    let (plan, mut unsound) = draft.plan()?;
    if let Some(error) = unsound.pop() {
        return Err(error);
    }
    plan.notes.iter().for_each(|note| tracing::info!("Note: {note}."));
    // A file is often checked where its keys are not.
    if let (Ok(()), Err(error)) = (draft.sweep.spec.check_local(), draft.check_keys()) {
        tracing::warn!(hint = error.remedy, "{error}");
    }
    Ok(format!(
        "{name} ({} models, {} cases, {} pairs and prompts)",
        plan.subjects.len(),
        plan.cases.len(),
        plan.units()
    ))
}
