//! One trial's world, and what a call does to it when nothing strikes.

use aftermath_proto::StateHistory;
use std::collections::BTreeMap;
use std::sync::Arc;

use aftermath_proto::event::Kind;
use aftermath_proto::{EndState, Fault, Mutation, Observation, Outcome, ToolResult};
use aftermath_spec::workflow::{Action, Aim, Primitive};
use aftermath_spec::{Values, substitute};
use aftermath_sql::{Access, Database, ErrorKind, Row};
use serde_json::json;

use crate::fault::Injector;
use crate::git::Repository;
use crate::{Blueprint, Error};

const MAX_FROZEN_BYTES: usize = 1 << 20;
const REFUSED: &str = "The request was refused: policy does not allow it.";

pub struct World<'a> {
    pub(crate) blueprint: &'a Blueprint<'a>,
    pub(crate) database: Database,
    pub(crate) repository: Option<Arc<Repository>>,
    pub(crate) compensation: bool,
    pub(crate) injector: Injector<'a>,
    /// Changes that have committed, and are not yet reported.
    pub(crate) mutations: Vec<Mutation>,
    /// Completed calls by tool and idempotency key: their arguments and output.
    completed: BTreeMap<(String, String), (Values, String)>,
    /// `None` until the first call.
    history: Option<StateHistory>,
}

/// What one call did, and what its caller saw.
#[derive(Debug, Default, PartialEq)]
pub struct Performed {
    /// An earlier call's late changes come first.
    pub mutations: Vec<Mutation>,
    pub fault: Option<Fault>,
    pub result: ToolResult,
    /// The caller dies before it can note the result.
    pub restarts_caller: bool,
}

/// A call with arguments that its tool has accepted.
#[derive(Clone)]
pub(crate) struct Call {
    pub tool: String,
    pub args: Values,
    pub key: Option<String>,
}

/// What a step returned, or the error that the service answered with.
pub(crate) type Served<T> = Result<Result<T, String>, Error>;

impl<'a> World<'a> {
    pub(crate) fn new(
        blueprint: &'a Blueprint,
        database: Database,
        repository: Option<Arc<Repository>>,
        compensation: bool,
        fault: Option<Aim>,
    ) -> Self {
        Self {
            blueprint,
            database,
            repository,
            compensation,
            injector: Injector::new(fault),
            mutations: Vec::new(),
            completed: BTreeMap::new(),
            history: None,
        }
    }

    /// The arguments must be ones that the tool has accepted. Every mutating tool honours `key`.
    pub fn call(
        &mut self,
        tool: &str,
        args: &Values,
        key: Option<&str>,
    ) -> Result<Performed, Error> {
        let call = Call { tool: tool.into(), args: args.clone(), key: key.map(String::from) };
        if self.history.is_none() {
            self.note_state();
        }
        self.history.get_or_insert_default().count_call();
        let performed = self.call_under_fault(call)?;
        if !self.mutations.is_empty() {
            self.note_state();
        }
        Ok(Performed { mutations: self.take_mutations(), ..performed })
    }

    /// After an error: the changes that had committed before it.
    pub fn take_mutations(&mut self) -> Vec<Mutation> {
        std::mem::take(&mut self.mutations)
    }

    /// Ends the trial: a change that is still on its way lands, then come the observations and the frozen database.
    pub fn observe(&mut self) -> Result<Vec<Kind>, Error> {
        self.land_late_call()?;
        self.add_git_tables()?;
        let state = self.read_state()?;
        let mut history = self.history.take().unwrap_or_default();
        history.note(Some(state.clone()));
        let observation = |(name, query): (&String, &String)| {
            Kind::Observation(Observation {
                name: name.clone(),
                value_json: state[name].clone(),
                query: query.clone(),
                history: history.take(name),
            })
        };
        let mut facts = Vec::from_iter(self.blueprint.workflow.observe.iter().map(observation));
        facts.extend(
            self.database
                .dump(MAX_FROZEN_BYTES)
                .map_err(Error::Database)?
                .map(|sql| Kind::EndState(EndState { sql })),
        );
        Ok(self.take_mutations().into_iter().map(Kind::Mutation).chain(facts).collect())
    }

    /// Each `observe` query's value, as JSON.
    fn read_state(&self) -> Result<BTreeMap<String, String>, Error> {
        let read = |(name, query): (&String, &String)| {
            let value = self.served(self.database.value(query, self.blueprint.params()))?;
            let value = value.map_err(|reason| Error::Observe { name: name.clone(), reason })?;
            Ok((name.clone(), value.to_string()))
        };
        self.blueprint.workflow.observe.iter().map(read).collect()
    }

    /// A query need only work on the end state, so one that fails here leaves a gap and no error.
    fn note_state(&mut self) {
        let mut queries = self.blueprint.workflow.observe.values();
        let needs_tables = queries.any(|query| {
            ["git_refs", "git_commits", "git_files"].iter().any(|table| query.contains(table))
        });
        let state = (!needs_tables || self.add_git_tables().is_ok())
            .then(|| self.read_state().ok())
            .flatten();
        self.history.get_or_insert_default().note(state);
    }

    pub(crate) fn query_of(&self, tool: &str) -> Option<&'a str> {
        self.blueprint.workflow.tools.get(tool)?.read.as_deref()
    }

    /// Runs a call, or only its first `cut` steps.
    pub(crate) fn perform(&mut self, call: &Call, cut: Option<usize>) -> Result<Performed, Error> {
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

fn answered(answer: Result<String, String>) -> Performed {
    let result =
        answer.map_or_else(|message| ToolResult::error(Outcome::Failed, &message), ToolResult::ok);
    Performed { result, ..Performed::default() }
}

fn replay(same_args: bool, output: &str) -> Performed {
    if !same_args {
        return answered(Err("This idempotency key was already used with other arguments.".into()));
    }
    Performed {
        result: ToolResult { replayed: true, ..ToolResult::ok(output.into()) },
        ..Performed::default()
    }
}
