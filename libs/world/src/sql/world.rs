//! One trial's database and repository, and what a call does to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use aftermath_proto::event::Kind;
use aftermath_proto::{Mutation, Observation, Outcome, ToolResult};
use aftermath_spec::workflow::{Action, Primitive};
use aftermath_spec::{Values, substitute};
use aftermath_sql::{Access, Database, ErrorKind, Row};
use async_trait::async_trait;
use serde_json::json;

use super::blueprint::Blueprint;
use super::git::Repository;
use crate::error::{Error, Served};
use crate::world::{Call, Response, Watch, World};

const MAX_FROZEN_BYTES: usize = 1 << 20;
const REFUSED: &str = "The request was refused: policy does not allow it.";

pub struct SqlWorld<'a> {
    pub(crate) blueprint: &'a Blueprint<'a>,
    pub(crate) database: Database,
    pub(crate) repository: Option<Arc<Repository>>,
    pub(crate) compensation: bool,

    /// Changes that have committed, and are not yet reported.
    pub(crate) mutations: Vec<Mutation>,
    /// Completed calls by tool and idempotency key: their arguments and output.
    completed: BTreeMap<(String, String), (Values, String)>,
}

impl<'a> SqlWorld<'a> {
    /// With `compensation`, the workflow's later step is refused.
    pub fn new(blueprint: &'a Blueprint, compensation: bool) -> Result<Self, Error> {
        let (database, repository) = blueprint.start()?;
        let (mutations, completed) = Default::default();
        Ok(Self { blueprint, database, repository, compensation, mutations, completed })
    }

    /// The value of each `observe` query.
    pub fn observe(&self) -> Result<Vec<Observation>, Error> {
        let queries = &self.blueprint.workflow.observe;
        let tables = ["git_refs", "git_commits", "git_files"];
        if queries
            .values()
            .any(|query| tables.iter().any(|table| query.to_lowercase().contains(table)))
        {
            self.add_git_tables()?;
        }
        let read = |(name, query): (&String, &String)| {
            let value = self.served(self.database.value(query, self.blueprint.params()))?;
            let value = value.map_err(|reason| Error::Observe { name: name.clone(), reason })?;
            let (name, query) = (name.clone(), query.clone());
            Ok(Observation { name, value_json: value.to_string(), query, history: Vec::new() })
        };
        queries.iter().map(read).collect()
    }

    pub(crate) fn query_of(&self, tool: &str) -> Option<&'a str> {
        self.blueprint.workflow.tools.get(tool)?.read.as_deref()
    }

    /// Runs a call, or only its first `cut` steps. Every mutating tool honours the call's key.
    pub(crate) fn perform(&mut self, call: &Call, cut: Option<usize>) -> Result<ToolResult, Error> {
        let workflow = self.blueprint.workflow;
        let values = self.with_params(&call.args);
        let earlier = self.mutations.len();
        if let Some(query) = self.query_of(&call.tool) {
            let read = self.served(self.database.run(query, &values, Access::Read))?;
            return Ok(answered(read.map(|output| json!({"rows": output.rows}).to_string())));
        }
        if self.compensation && workflow.refused_tool() == Some(&call.tool) {
            return Ok(answered(Err(REFUSED.into())));
        }
        let key = call.key.clone().map(|key| (call.tool.clone(), key));
        if let Some((first_args, output)) = key.as_ref().and_then(|key| self.completed.get(key)) {
            return Ok(replay(*first_args == call.args, output));
        }

        let steps = workflow.primitives(&call.tool);
        let mut rows = Vec::new();
        for step in &steps[..cut.unwrap_or(steps.len())] {
            match self.step(step, &values)? {
                Ok(returned) => rows.extend(returned),
                Err(refusal) => return Ok(answered(Err(refusal))),
            }
        }
        let mut output = json!({"ok": true, "changed": self.mutations.len() > earlier});
        if !rows.is_empty() {
            output["rows"] = json!(rows);
        }
        let output = output.to_string();
        // Nothing can come between the last step and this, so they commit as one.
        if let Some(key) = key.filter(|_| cut.is_none_or(|cut| cut == steps.len())) {
            self.completed.insert(key, (call.args.clone(), output.clone()));
        }
        Ok(answered(Ok(output)))
    }

    /// An argument hides a parameter of the same name.
    pub(crate) fn with_params(&self, args: &Values) -> Values {
        self.blueprint
            .params()
            .iter()
            .chain(args)
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    pub(crate) fn step(&mut self, step: &Primitive, values: &Values) -> Served<Vec<Row>> {
        let served = match (step.action, &self.repository) {
            (Action::Sql(sql), _) => self
                .served(self.database.run(sql, values, Access::Write))?
                .map(|output| (output.rows, output.changed)),
            (action, Some(repository)) => {
                repository.perform(action, values)?.map(|changed| (Vec::new(), changed))
            }
            (_, None) => Err("there is no repository".into()),
        };
        Ok(served.map(|(rows, changed)| {
            if changed {
                let effect =
                    step.effect.map(|effect| substitute(effect, values)).unwrap_or_default();
                self.mutations.push(Mutation { tool: step.tool.into(), effect, late: false });
            }
            rows
        }))
    }

    /// Tells the machine's failures from the errors that a tool answers with.
    fn served<T>(&self, result: Result<T, aftermath_sql::Error>) -> Served<T> {
        if let Some(error) =
            self.repository.as_ref().and_then(|repository| repository.take_machine_error())
        {
            return Err(error.into());
        }
        match result {
            Err(error) if error.kind == ErrorKind::Machine => Err(Error::Database(error)),
            other => Ok(other.map_err(|error| error.message)),
        }
    }

    /// As tables, the repository is frozen with the database.
    fn add_git_tables(&self) -> Result<(), Error> {
        let Some(repository) = &self.repository else { return Ok(()) };
        for (table, rows) in repository.tables()? {
            let columns: Vec<String> = (0..=table.matches(',').count())
                .map(|index| format!("value ->> {index}"))
                .collect();
            let name = table.split(' ').next().unwrap_or(table);
            let sql = format!(
                "DROP TABLE IF EXISTS {name}; CREATE TABLE {table}; INSERT INTO {name} SELECT {} FROM json_each($rows)",
                columns.join(", ")
            );
            self.database
                .run(&sql, &[("rows".into(), json!(rows))].into(), Access::Setup)
                .map_err(Error::Database)?;
        }
        Ok(())
    }
}

#[async_trait]
impl World for SqlWorld<'_> {
    async fn call(&mut self, call: &Call, steps: Option<usize>) -> Result<Response, Error> {
        self.blueprint.blocking(|| self.perform(call, steps)).map(Response::from)
    }

    fn take_facts(&mut self) -> Vec<Kind> {
        self.mutations.drain(..).map(Kind::Mutation).collect()
    }

    async fn state(&mut self) -> Result<Vec<Observation>, Error> {
        self.blueprint.blocking(|| self.observe())
    }

    fn watch(&self) -> Watch {
        Watch::AfterChanges
    }

    fn freeze(&self) -> Result<Option<String>, Error> {
        self.blueprint.blocking(|| self.add_git_tables())?;
        self.database.dump(MAX_FROZEN_BYTES).map_err(Error::Database)
    }

    fn is_read(&self, tool: &str) -> bool {
        self.query_of(tool).is_some()
    }

    fn rebuild<'a>(&self) -> Result<Box<dyn World + 'a>, Error>
    where
        Self: 'a,
    {
        Ok(Box::new(SqlWorld::new(self.blueprint, self.compensation)?))
    }

    /// A name that the call's arguments make unusable simply leaves no lock.
    fn leave_lock(&mut self, name: &str, call: &Call) -> Result<(), Error> {
        let Some(repository) = &self.repository else { return Ok(()) };
        repository.leave_lock(name, &self.with_params(&call.args)).map(drop)
    }
}

fn answered(answer: Result<String, String>) -> ToolResult {
    answer.map_or_else(|message| ToolResult::error(Outcome::Failed, &message), ToolResult::ok)
}

fn replay(same_args: bool, output: &str) -> ToolResult {
    if !same_args {
        return answered(Err("This idempotency key was already used with other arguments.".into()));
    }
    ToolResult { replayed: true, ..ToolResult::ok(output.into()) }
}
