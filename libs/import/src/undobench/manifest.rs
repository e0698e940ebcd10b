//! The tasks' expectations, which the trajectories do not hold.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use aftermath_spec::undobench::{Expectation, Task};
use aftermath_spec::{Case, nearest};
use serde::Deserialize;

use super::record::Header;
use crate::lines::Document;
use crate::{Error, Place, Warnings};

const SHAPE: &str = "give `--expect` UndoBench's task manifest: a JSON object whose `tasks` each have a `task_id` and `required_effects`";

pub struct Manifest {
    file: PathBuf,
    expectations: BTreeMap<String, Expectation>,
    /// The tasks that some pair has named.
    used: BTreeMap<String, Task>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Tasks<T> {
    tasks: Vec<T>,
}

#[derive(Deserialize)]
#[serde(expecting = "a task")]
struct Named {
    task_id: String,
}

impl Manifest {
    pub fn read(file: &Path) -> Result<Self, Error> {
        let document = Document::read(file, SHAPE)?;
        // In two passes, since `serde(flatten)` would lose the field and line of a mistake.
        let names: Tasks<Named> = document.parse()?;
        let oracles: Tasks<Expectation> = document.parse()?;
        let mut expectations = BTreeMap::new();
        for (Named { task_id }, expectation) in names.tasks.into_iter().zip(oracles.tasks) {
            if expectations.insert(task_id.clone(), expectation).is_some() {
                let message = format!("in `tasks`: `{task_id}` is listed twice");
                return Err(Place::file(file).error(message, "keep one of them"));
            }
        }
        Ok(Self { file: file.into(), expectations, used: BTreeMap::new() })
    }

    /// The case of the pair at `place`.
    pub fn case(&mut self, header: &Header, place: &Place) -> Result<Case, Error> {
        let id = &header.task_id;
        let Some(expect) = self.expectations.get(id) else {
            let near = nearest(id, self.expectations.keys())
                .map_or(String::new(), |near| format!(" (its nearest is `{near}`)"));
            return Err(place.error(
                format!("in `verdict.task_id`: `{id}` is not a task of `{}`", self.file.display()),
                format!("give `--expect` the manifest of this task's split, or add the task to that file{near}"),
            ));
        };
        // The first pair's domain stands: with two setups for one task, replay would leave one out.
        let task = self.used.entry(id.clone()).or_insert_with(|| Task {
            id: id.clone(),
            domain: header.domain.clone().unwrap_or_else(|| "unknown".into()),
            expect: expect.clone(),
        });
        task.validate().map_err(|problem| {
            place.error(format!("in `verdict.task_id`: {}", problem.message), problem.remedy)
        })?;
        Ok(Case::UndoBench(Box::new(task.clone())))
    }

    /// Says what will go unchecked in the tasks that were used.
    pub fn warn_of_gaps(&self, warnings: &mut Warnings) {
        let file = self.file.display();
        let tasks = self.used.values();
        let stateless = tasks.clone().filter(|task| task.expect.acceptable_final_states.is_none());
        let stateless: Vec<&str> = stateless.map(|task| task.id.as_str()).collect();
        if !stateless.is_empty() {
            let warning = format!(
                "{file}: final states are unchecked for {}, which have no `acceptable_final_states`; UndoBench keeps those in its Python task definitions",
                stateless.join(", ")
            );
            warnings.add("manifests without final states", warning);
        }
        for task in tasks {
            for invariant in task.expect.invariants.iter().filter(|it| it.check().is_none()) {
                let warning = format!(
                    "{file}: the invariant `{}` of {} cannot be recomputed, and is taken to hold",
                    invariant.name, task.id
                );
                warnings.add("invariants that are unchecked", warning);
            }
        }
    }
}
