//! A workflow with its parameters drawn. Every world built from it starts the same, ids and clock included.

use std::sync::Arc;

use aftermath_proto::Id;
use aftermath_spec::{Values, Workflow};
use aftermath_sql::{Access, Database};
use tokio::task::block_in_place;

use super::git::Repository;
use crate::error::Error;

pub struct Blueprint<'a> {
    pub(crate) workflow: &'a Workflow,
    params: Values,
    seed: u64,
    /// Copying a repository is much cheaper than building it again.
    repository: Option<Repository>,
}

impl<'a> Blueprint<'a> {
    pub fn new(workflow: &'a Workflow, seed: u32) -> Result<Self, Error> {
        let params = workflow.draw_params(seed);
        let mut repository = None;
        for (index, action) in workflow.repo.iter().filter_map(|step| step.action()).enumerate() {
            let repository = match &repository {
                Some(repository) => repository,
                None => repository.insert(block_in_place(Repository::init)?),
            };
            block_in_place(|| repository.perform(action, &params))?
                .map_err(|reason| Error::BuildRepo { index, reason })?;
        }
        let seed = Id::of([workflow.id.as_bytes(), &seed.to_le_bytes()]).to_seed();
        Ok(Self { workflow, params, seed, repository })
    }

    pub fn params(&self) -> &Values {
        &self.params
    }

    /// SQLite in memory is quick enough for an async thread. Starting git is not.
    pub(super) fn blocking<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.repository.is_some() { block_in_place(work) } else { work() }
    }

    pub(super) fn start(&self) -> Result<(Database, Option<Arc<Repository>>), Error> {
        let database = Database::open(self.seed).map_err(Error::Database)?;
        let repository = self
            .blocking(|| self.repository.as_ref().map(Repository::copy))
            .transpose()?
            .map(Arc::new);
        if let Some(repository) = &repository {
            let (queried, locked) = (repository.clone(), repository.clone());
            database.define("git", move |args| queried.query(&args)).map_err(Error::Database)?;
            database.define("git_locks", move |_| locked.locks()).map_err(Error::Database)?;
        }
        database
            .run(self.workflow.world.sql(), &self.params, Access::Setup)
            .map_err(Error::Build)?;
        Ok((database, repository))
    }
}
