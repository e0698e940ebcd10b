//! From files to a plan that has been tried out, so that bad input is refused before any model call.

use std::path::{Path, PathBuf};

use aftermath_eval::{Gate, Scale, swept_params};
use aftermath_spec::{Case, Problem, Sweep};
use aftermath_suite::{Catalogue, Entry, Error, Plan, Source};
use aftermath_worker::{Environment, Unstartable};
use serde_json::Value;

use crate::failure::Failure;
use crate::{gating, soundness};

const BUILT_IN: &str = include_str!("quickstart.yaml");

/// A Sweep that has been read, and that flags may still change.
pub struct Draft {
    pub sweep: Sweep,
    pub source: Source,
    pub catalogue: Catalogue,
    /// The folder of its file.
    folder: PathBuf,
    /// Where its commands run.
    directory: PathBuf,
}

impl Draft {
    pub fn built_in() -> Result<Self, Error> {
        let source = Source::new("the built-in sweep", BUILT_IN);
        let mut sweep = source.sweep()?;
        let mut catalogue = Catalogue::built_in()?;
        if !aftermath_world::git_is_installed() {
            tracing::warn!("git is not installed, so the workflows that use it are left out");
            catalogue.retain(|entry| !uses_git(entry));
            sweep
                .spec
                .recovery
                .iter_mut()
                .for_each(|recovery| recovery.workflows.retain(|id| catalogue.get(id).is_some()));
        }
        Ok(Self { sweep, source, catalogue, folder: ".".into(), directory: ".".into() })
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(Source::read(path)?, path)
    }

    /// Also takes a cluster's file: a CronSweep stands for its template, and a ConfigMap for the folder of its name.
    pub fn read_to_estimate(path: &Path) -> Result<Self, Error> {
        let mut source = Source::read(path)?;
        let mut cron = source.parse::<Value>()?;
        if cron["kind"] == "CronSweep" {
            let spec = cron.pointer_mut("/spec/sweepTemplate/spec").map(Value::take);
            (cron["kind"], cron["spec"]) = ("Sweep".into(), spec.into());
            source = Source::new(format!("{}'s sweepTemplate", source.name), cron.to_string());
        }
        let mut draft = Self::from_source(source, path)?;
        for (index, suite) in draft.sweep.spec.suites.iter().enumerate() {
            let Some(name) = &suite.config_map else { continue };
            let folder = draft.folder.join(name);
            if !folder.is_dir() {
                let message = format!("the cases of the ConfigMap `{name}` are not here to count");
                let remedy = format!("put them in the folder `{name}`, beside this file");
                return Err(draft.source.error(Problem::new(
                    format!("spec/suites/{index}"),
                    message,
                    remedy,
                )));
            }
            draft.catalogue.add_suite(&folder)?;
        }
        Ok(draft)
    }

    /// Suites are found relative to `path`.
    pub fn from_source(source: Source, path: &Path) -> Result<Self, Error> {
        let sweep = source.sweep()?;
        let mut catalogue = Catalogue::built_in()?;
        for (index, suite) in sweep.spec.suites.iter().enumerate() {
            let Some(suite) = &suite.path else { continue };
            let suite =
                path.parent().unwrap_or(path).join(suite.strip_prefix("./").unwrap_or(suite));
            if !suite.exists() {
                let problem = Problem::new(
                    format!("spec/suites/{index}"),
                    format!("`{}` does not exist", suite.display()),
                    "give a path relative to this file",
                );
                return Err(source.error(problem));
            }
            catalogue.add_suite(&suite)?;
        }
        let file = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let folder = PathBuf::from(file.parent().unwrap_or(&file));
        let mut directory = folder.clone();
        directory.extend(&sweep.spec.directory);
        if sweep.spec.directory.is_some() && !directory.is_dir() {
            let message = format!("`{}` is not a directory", directory.display());
            let remedy = "give a path relative to this file";
            return Err(source.error(Problem::new("spec/directory", message, remedy)));
        }
        Ok(Self { sweep, source, catalogue, folder, directory })
    }

    /// Also returns the workflows whose own plan fails their oracle. They can be run, but are probably mistaken.
    pub fn plan(&self) -> Result<(Plan, Vec<Error>), Error> {
        let mut plan = aftermath_eval::plan(self.sweep.clone(), &self.catalogue)
            .map_err(|problem| self.source.error(problem))?;
        plan.directory.clone_from(&self.directory);
        // The tests prove the built-in cases sound. Only whether git is there can differ.
        let is_in_doubt = |entry: &&Entry| {
            !entry.built_in || (uses_git(entry) && !aftermath_world::git_is_installed())
        };
        let entries =
            plan.cases.iter().filter_map(|case| self.catalogue.get(case.id())).filter(is_in_doubt);
        let unsound =
            entries.filter_map(|entry| try_out(entry).transpose()).collect::<Result<_, _>>()?;
        Ok((plan, unsound))
    }

    /// The plan for this machine, with its notes and doubts logged.
    pub fn plan_to_run(&self) -> Result<Plan, Error> {
        self.sweep.spec.check_local().map_err(|problem| self.source.error(problem))?;
        self.plan_to_estimate()
    }

    /// An estimate needs no keys, so they may be a cluster's.
    pub fn plan_to_estimate(&self) -> Result<Plan, Error> {
        let (plan, unsound) = self.plan()?;
        plan.notes.iter().for_each(|note| tracing::info!("Note: {note}."));
        unsound.iter().for_each(|error| tracing::warn!(hint = error.remedy, "{error}"));
        Ok(plan)
    }

    /// The Sweep's own gates, for the tracks of the plan.
    pub fn gates(&self, plan: &Plan) -> Result<Vec<Gate>, Error> {
        let read = |(index, text): (usize, &String)| {
            gating::for_plan(std::slice::from_ref(text), plan).map_err(|why| {
                let (message, remedy) =
                    why.split_once("; ").unwrap_or((&why, "write it as for `--fail-if`"));
                self.source.error(Problem::new(format!("spec/gates/{index}"), message, remedy))
            })
        };
        Ok(self
            .sweep
            .spec
            .gates
            .iter()
            .enumerate()
            .map(read)
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    pub fn baseline_gates(&self, plan: &Plan) -> Result<Vec<Gate>, Error> {
        let texts = self.sweep.spec.baseline.as_ref().map_or(&[][..], |baseline| &baseline.gates);
        Gate::parse_all(texts, Scale::Difference, &swept_params(&plan.subjects)).map_err(|why| {
            let (message, remedy) =
                why.split_once("; ").unwrap_or((&why, "write it as for `compare --fail-if`"));
            self.source.error(Problem::new("spec/baseline/gates", message, remedy))
        })
    }

    pub fn baseline_address(&self) -> Option<String> {
        let run = self.sweep.spec.baseline.as_ref()?.run.as_ref()?;
        Some(if run.contains("://") {
            run.clone()
        } else {
            self.folder.join(run).display().to_string()
        })
    }

    /// Whether this process could start every outside agent and world.
    pub fn check_programs(&self, plan: &Plan) -> Result<(), Error> {
        aftermath_worker::check_programs(&plan.sweep.spec, &plan.cases, &plan.directory).map_err(
            |found| {
                let entry = found.case.as_ref().and_then(|id| self.catalogue.get(id));
                entry.map_or(&self.source, |entry| &entry.source).error(in_words(*found))
            },
        )
    }

    /// Whether this process could call every model.
    pub fn check_keys(&self) -> Result<(), Error> {
        for (index, model) in self.sweep.spec.models.iter().enumerate() {
            aftermath_worker::check_model(model, &Environment::Any).map_err(|error| {
                let (field, remedy) = match &error {
                    aftermath_worker::Error::VariableUnset(name) => {
                        ("/apiKey", format!("export {name} with the key for `{}`", model.name))
                    }
                    _ => ("", "check the model's address, key and `params`".into()),
                };
                let place = format!("spec/models/{index}{field}");
                self.source.error(Problem::new(place, crate::failure::chain(&error), remedy))
            })?;
        }
        Ok(())
    }
}

pub fn in_words(found: Unstartable) -> Problem {
    let Failure { message, remedy, .. } = found.error.into();
    Problem::new(found.path, message, remedy.unwrap_or_default())
}

fn uses_git(entry: &Entry) -> bool {
    matches!(&entry.case, Case::Workflow(workflow) if !workflow.repo.is_empty())
}

/// Runs a workflow's SQL and plan. `Err` if it cannot be run at all; `Some` if its plan does not pass.
pub fn try_out(entry: &Entry) -> Result<Option<Error>, Error> {
    if let Case::Edge(scenario) = &entry.case {
        return Ok(scenario.check_outcome().err().map(|problem| entry.source.error(problem)));
    }
    let (Case::Workflow(workflow), None) = (&entry.case, entry.case.outside_world()) else {
        return Ok(None);
    };
    aftermath_world::try_statements(workflow).map_err(|problem| entry.source.error(problem))?;
    Ok(soundness::plans_pass(workflow, 0).err().map(|problem| entry.source.error(problem)))
}
