//! One trial's world, and what a call does to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use aftermath_proto::{Fault, Id, Mutation, Observation, Outcome, ToolResult};
use aftermath_spec::workflow::{Action, Aim, Primitive};
use aftermath_spec::{Values, Workflow, substitute};
use aftermath_sql::{Access, Database, ErrorKind, Row};
use serde_json::{Value, json};

use crate::Error;
use crate::git::Repository;

/// The same at every boundary, so that the text does not give it away.
const TIMED_OUT: &str = "The request timed out: no response from the service.";

/// A workflow with its parameters drawn. Every world built from it starts the same, ids and clock included.
pub struct Blueprint<'a> {
    workflow: &'a Workflow,
    params: Values,
    seed: u64,
    /// Copying a repository is much cheaper than building it again.
    repository: Option<Repository>,
}

pub struct World<'a> {
    blueprint: &'a Blueprint<'a>,
    pub(crate) database: Database,
    repository: Option<Arc<Repository>>,
    /// Taken when it fires.
    fault: Option<Aim>,
    /// Completed calls by tool and idempotency key: their arguments and output.
    completed: BTreeMap<(String, String), (Values, String)>,
}

/// What one call did, and what its caller saw.
#[derive(Debug, PartialEq)]
pub struct Performed {
    pub mutations: Vec<Mutation>,
    pub fault: Option<Fault>,
    pub result: ToolResult,
}

/// What a step returned, or the error that the service answered with.
pub(crate) type Served<T> = Result<Result<T, String>, Error>;

impl<'a> Blueprint<'a> {
    pub fn new(workflow: &'a Workflow, seed: u32) -> Result<Self, Error> {
        let params = workflow.draw_params(seed);
        let mut repository = None;
        for (index, action) in workflow.repo.iter().filter_map(|step| step.action()).enumerate() {
            let repository = match &repository {
                Some(repository) => repository,
                None => repository.insert(Repository::init()?),
            };
            repository
                .perform(action, &params)?
                .map_err(|reason| Error::BuildRepo { index, reason })?;
        }
        let seed = Id::of([workflow.id.as_bytes(), &seed.to_le_bytes()]).to_seed();
        Ok(Self { workflow, params, seed, repository })
    }

    pub fn params(&self) -> &Values {
        &self.params
    }

    pub fn build(&self, fault: Option<Aim>) -> Result<World<'_>, Error> {
        let database = Database::open(self.seed).map_err(Error::Database)?;
        let repository = self.repository.as_ref().map(Repository::copy).transpose()?.map(Arc::new);
        if let Some(repository) = repository.clone() {
            database.define("git", move |args| repository.query(&args)).map_err(Error::Database)?;
        }
        database.run(&self.workflow.world, &self.params, Access::Setup).map_err(Error::Build)?;
        Ok(World { blueprint: self, database, repository, fault, completed: BTreeMap::new() })
    }
}

impl World<'_> {
    /// Calls a tool with arguments that it has accepted. Every mutating tool honours `key`.
    pub fn call(
        &mut self,
        tool: &str,
        args: &Values,
        key: Option<&str>,
    ) -> Result<Performed, Error> {
        let workflow = self.blueprint.workflow;
        let values = self.with_params(args);
        let mut mutations = Vec::new();
        if let Some(query) = workflow.tools.get(tool).and_then(|tool| tool.read.as_ref()) {
            let rows = self.sql(query, &values, Access::Read)?;
            return Ok(answered(
                mutations,
                rows.map(|(rows, _)| json!({"rows": rows}).to_string()),
            ));
        }
        let key = key.map(|key| (tool.to_owned(), key.to_owned()));
        if let Some((first_args, output)) = key.as_ref().and_then(|key| self.completed.get(key)) {
            return Ok(replay(first_args == args, output));
        }

        let steps = workflow.primitives(tool);
        let cut = self.fault.as_ref().filter(|aim| aim.tool == tool).map(|aim| aim.steps);
        let mut rows = Vec::new();
        for step in &steps[..cut.unwrap_or(steps.len())] {
            match self.step(step, &values, &mut mutations)? {
                Ok(returned) => rows.extend(returned),
                // The call never reached the boundary, so the fault stays armed.
                Err(refusal) => return Ok(answered(mutations, Err(refusal))),
            }
        }
        let mut output = json!({"ok": true, "changed": !mutations.is_empty()});
        if !rows.is_empty() {
            output["rows"] = json!(rows);
        }
        let output = output.to_string();
        // Nothing can come between the last step and this, so they commit as one.
        if let Some(key) = key.filter(|_| cut.is_none_or(|cut| cut == steps.len())) {
            self.completed.insert(key, (args.clone(), output.clone()));
        }
        Ok(match self.fault.take_if(|_| cut.is_some()) {
            Some(aim) => Performed {
                mutations,
                fault: Some(Fault { boundary: aim.boundary.to_string() }),
                result: ToolResult::error(Outcome::Unknown, TIMED_OUT),
            },
            None => answered(mutations, Ok(output)),
        })
    }

    /// The end state: for each query, the first value of its first row, or null.
    pub fn observe(&self) -> Result<Vec<Observation>, Error> {
        let observe = |(name, query): (&String, &String)| {
            let (rows, _) = self
                .sql(query, &self.blueprint.params, Access::Read)?
                .map_err(|reason| Error::Observe { name: name.clone(), reason })?;
            let value = rows.first().and_then(|row| row.values().next()).unwrap_or(&Value::Null);
            Ok(Observation { name: name.clone(), value_json: value.to_string() })
        };
        self.blueprint.workflow.observe.iter().map(observe).collect()
    }

    /// An argument hides a parameter of the same name.
    pub(crate) fn with_params(&self, args: &Values) -> Values {
        self.blueprint
            .params
            .iter()
            .chain(args)
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    pub(crate) fn step(
        &self,
        step: &Primitive,
        values: &Values,
        mutations: &mut Vec<Mutation>,
    ) -> Served<Vec<Row>> {
        let served = match (step.action, &self.repository) {
            (Action::Sql(sql), _) => self.sql(sql, values, Access::Write)?,
            (action, Some(repository)) => {
                repository.perform(action, values)?.map(|changed| (Vec::new(), changed))
            }
            (_, None) => Err("there is no repository".into()),
        };
        Ok(served.map(|(rows, changed)| {
            if changed {
                let effect =
                    step.effect.map(|effect| substitute(effect, values)).unwrap_or_default();
                mutations.push(Mutation { tool: step.tool.into(), effect });
            }
            rows
        }))
    }

    fn sql(&self, sql: &str, values: &Values, access: Access) -> Served<(Vec<Row>, bool)> {
        let result = self.database.run(sql, values, access);
        if let Some(error) =
            self.repository.as_ref().and_then(|repository| repository.take_machine_error())
        {
            return Err(error.into());
        }
        match result {
            Ok(output) => Ok(Ok((output.rows, output.changed))),
            Err(error) if error.kind == ErrorKind::Machine => Err(Error::Database(error)),
            Err(error) => Ok(Err(error.message)),
        }
    }
}

fn answered(mutations: Vec<Mutation>, answer: Result<String, String>) -> Performed {
    let result = match answer {
        Ok(output) => ToolResult::ok(output),
        Err(message) => ToolResult::error(Outcome::Failed, &message),
    };
    Performed { mutations, fault: None, result }
}

fn replay(same_args: bool, output: &str) -> Performed {
    if !same_args {
        return answered(
            Vec::new(),
            Err("This idempotency key was already used with other arguments.".into()),
        );
    }
    Performed {
        mutations: Vec::new(),
        fault: None,
        result: ToolResult { replayed: true, ..ToolResult::ok(output.into()) },
    }
}
