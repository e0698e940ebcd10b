//! Tries a workflow out before any model meets it, so that a mistake in the case is never scored as the agent's.

use aftermath_proto::ToolResult;
use aftermath_spec::workflow::{Action, ArgType, PlannedCall, Tool};
use aftermath_spec::{Problem, Values, Workflow};
use aftermath_sql::{Access, ErrorKind};
use serde_json::Value;

use super::blueprint::Blueprint;
use super::git_policy;
use super::world::SqlWorld;
use crate::error::Error;
use crate::world::Call;

/// Runs the plan, every statement of every tool, and every observation. The workflow must be valid.
pub fn try_statements(workflow: &Workflow) -> Result<(), Problem> {
    let blueprint = Blueprint::new(workflow, 0)?;
    let calls = workflow.planned_calls(blueprint.params());
    let world_after = |done: usize| {
        let mut world = SqlWorld::new(&blueprint, false)?;
        calls[..done].iter().try_for_each(|call| world.call_planned(call).map(drop)).map(|()| world)
    };
    for (name, tool) in &workflow.tools {
        let Err((problem, kind)) = try_tool(&mut world_after(0)?, workflow, name, tool) else {
            continue;
        };
        // A tool may use a table that a planned call creates.
        let works_later = |done| {
            world_after(done)
                .is_ok_and(|mut world| try_tool(&mut world, workflow, name, tool).is_ok())
        };
        if kind != ErrorKind::Invalid || !(1..=calls.len()).any(works_later) {
            return Err(problem);
        }
    }
    for name in workflow.faults.during_mutation.iter().flat_map(|custom| &custom.leaves) {
        git_policy::permit_lock(name).map_err(|why| {
            Problem::new("faults/during-mutation/leaves", why, "name one like `index.lock`")
        })?;
    }
    // A trial can end before its first call, too.
    [0, calls.len()]
        .into_iter()
        .try_for_each(|done| world_after(done)?.observe().map(drop).map_err(Problem::from))
}

/// A call as a workflow writes it. What goes wrong is a mistake in that workflow.
pub fn accepted(
    workflow: &Workflow,
    PlannedCall { tool, args }: &PlannedCall,
) -> Result<Call, Problem> {
    let accepted = workflow.tools[tool].public(tool).accept(args.clone());
    let (args, key) =
        accepted.map_err(|why| Problem::new("plan", why, "match the tool's `args`"))?;
    Ok(Call { tool: tool.clone(), args, key })
}

impl SqlWorld<'_> {
    pub fn call_planned(&mut self, call: &PlannedCall) -> Result<ToolResult, Problem> {
        self.perform(&accepted(self.blueprint.workflow, call)?, None)
            .map_err(|error| Problem { path: format!("tools/{}", call.tool), ..error.into() })
    }
}

/// Runs a tool's SQL with made-up arguments. The data may refuse them; anything else is the workflow's mistake.
fn try_tool(
    world: &mut SqlWorld,
    workflow: &Workflow,
    name: &str,
    tool: &Tool,
) -> Result<(), (Problem, ErrorKind)> {
    let args = sample_args(workflow, name, tool, &world.with_params(&Values::new()));
    let values = world.with_params(&args);
    let sql_failed =
        |path: String| move |error: aftermath_sql::Error| (sql_problem(&path, &error), error.kind);
    let try_sql =
        |world: &SqlWorld, sql, access, path| match world.database.run(sql, &values, access) {
            Err(error) if error.kind != ErrorKind::Refused => Err(sql_failed(path)(error)),
            _ => Ok(()),
        };
    if let Some(query) = &tool.read {
        return try_sql(world, query, Access::Read, format!("tools/{name}/read"));
    }
    for (index, (action, _)) in tool.actions().into_iter().enumerate() {
        let path = tool.step_path(name, index);
        match action {
            Action::Sql(sql) if tool.steps.is_empty() => try_sql(world, sql, Access::Write, path)?,
            Action::Sql(sql) => try_sql(world, sql, Access::Write, format!("{path}/sql"))?,
            Action::Call(callee) => {
                // Later steps may need what these make. Their own mistakes are found under their own tool.
                for step in workflow
                    .primitives(callee)
                    .iter()
                    .filter(|step| matches!(step.action, Action::Sql(_)))
                {
                    drop(world.step(step, &values));
                }
            }
            other => git_policy::permit_step(other)
                .map_err(|why| (Problem::new(path, why, REPO_REMEDY), ErrorKind::Forbidden))?,
        }
    }
    let Some(verify) = &tool.verify else { return Ok(()) };
    let query = workflow.tools[&verify.call].read.as_deref().unwrap_or_default();
    let columns =
        world.database.columns(query).map_err(sql_failed(format!("tools/{}/read", verify.call)))?;
    for (field, condition) in [("done", Some(&verify.done)), ("partial", verify.partial.as_ref())] {
        let Some(condition) = condition else { continue };
        aftermath_sql::check_condition(condition, &columns, &args).map_err(|error| {
            let remedy = format!(
                "use this tool's `$arguments` and the columns of `{}`: {}",
                verify.call,
                columns.join(", ")
            );
            let path = format!("tools/{name}/verify/{field}");
            (Problem::new(path, format!("bad condition: {error}"), remedy), error.kind)
        })?;
    }
    Ok(())
}

/// The plan's values where it has them, since some SQL only works on real ones.
fn sample_args(workflow: &Workflow, name: &str, tool: &Tool, params: &Values) -> Values {
    let mut calls = workflow.planned_calls(params);
    calls.sort_by_key(|call| call.tool != name);
    let sample = |(arg, kind): (&String, &ArgType)| {
        let planned = calls.iter().find_map(|call| kind.coerce(call.args.get(arg)?));
        let made_up = if *kind == ArgType::String { Value::from("1") } else { Value::from(1) };
        (arg.clone(), planned.unwrap_or(made_up))
    };
    tool.args.iter().map(sample).collect()
}

const REPO_REMEDY: &str =
    "keep to the git commands, options and paths that the workflow reference lists";

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Build(error) | Error::Database(error) => sql_problem("world", &error),
            Error::BuildRepo { index, reason } => {
                let message = format!("this step failed: {reason}");
                Problem::new(format!("repo/{index}"), message, REPO_REMEDY)
            }
            Error::Observe { name, reason } => {
                let remedy = "write a query that gives one value, wherever the trial stops";
                Problem::new(format!("observe/{name}"), format!("bad SQL: {reason}"), remedy)
            }
            Error::Git(_) | Error::Unsupported | Error::Other(_) => {
                let remedy = "install git 2.28 or later, or leave this workflow out";
                Problem::new("repo", error.to_string(), remedy)
            }
        }
    }
}

fn sql_problem(path: &str, error: &aftermath_sql::Error) -> Problem {
    let remedy = match error.kind {
        ErrorKind::Forbidden => {
            "a case's SQL cannot attach files, change settings or end a step's transaction, and `read` cannot write"
        }
        ErrorKind::Runaway | ErrorKind::Machine => {
            "make sure that it ends, and keep each result under 16 MiB"
        }
        ErrorKind::Invalid | ErrorKind::Refused => {
            "correct it as SQLite SQL; `$name` is an argument of the tool or one of `params`"
        }
    };
    Problem { line_in_value: error.line, ..Problem::new(path, format!("bad SQL: {error}"), remedy) }
}
