//! Tries a workflow out before any model meets it, so that a mistake in the case is never scored as the agent's.

use aftermath_proto::{Mutation, Observation, Outcome};
use aftermath_spec::workflow::{Action, ArgType, Primitive, Tool};
use aftermath_spec::{Problem, Values, Workflow};
use aftermath_sql::{Access, ErrorKind};
use serde_json::Value;

use crate::{Blueprint, Error, World, git};

/// What the plan did when nothing went wrong around it.
pub struct Rehearsal {
    pub params: Values,
    pub mutations: Vec<Mutation>,
    pub observations: Vec<Observation>,
    /// The first planned call that a tool answered with an error.
    pub refused: Option<Problem>,
}

/// Runs the plan, and every statement of every tool. The workflow must be valid.
pub fn rehearse(workflow: &Workflow) -> Result<Rehearsal, Problem> {
    let blueprint = Blueprint::new(workflow, 0).map_err(problem)?;
    let build = || blueprint.build(None).map_err(problem);
    let mut world = build()?;
    // A tool may use a table that an earlier call creates, so one that fails now is tried again after each call.
    let mut failing: Vec<_> = workflow.tools.iter().collect();
    let mut first_problems = Vec::new();
    let mut mutations = Vec::new();
    let mut refused = None;
    let calls = workflow.planned_calls(blueprint.params());
    for done in 0..=calls.len() {
        let mut still_failing = Vec::new();
        for (name, tool) in failing {
            let mut scratch = build()?;
            for call in &calls[..done] {
                perform(&mut scratch, workflow, &call.tool, &call.args)?;
            }
            match try_tool(&scratch, workflow, name, tool) {
                Ok(()) => {}
                Err((problem, ErrorKind::Invalid)) => {
                    first_problems.push((name, problem));
                    still_failing.push((name, tool));
                }
                Err((problem, _)) => return Err(problem),
            }
        }
        failing = still_failing;
        let Some(call) = calls.get(done) else { break };
        let performed = perform(&mut world, workflow, &call.tool, &call.args)?;
        mutations.extend(performed.mutations);
        if performed.result.outcome() != Outcome::Ok && refused.is_none() {
            let message =
                format!("`{}` answers the plan with {}", call.tool, performed.result.output);
            refused =
                Some(Problem::new(format!("plan/{done}"), message, "mend the plan or the tool"));
        }
    }
    if let Some((_, problem)) = first_problems
        .into_iter()
        .find(|(name, _)| failing.iter().any(|(failed, _)| failed == name))
    {
        return Err(problem);
    }
    let observations = world.observe().map_err(problem)?;
    Ok(Rehearsal { params: blueprint.params().clone(), mutations, observations, refused })
}

fn perform(
    world: &mut World,
    workflow: &Workflow,
    tool: &str,
    args: &Values,
) -> Result<crate::Performed, Problem> {
    let accepted = workflow.tools[tool].public(tool).accept(args.clone());
    let (args, key) =
        accepted.map_err(|why| Problem::new("plan", why, "match the tool's `args`"))?;
    world
        .call(tool, &args, key.as_deref())
        .map_err(|error| Problem { path: format!("tools/{tool}"), ..problem(error) })
}

/// Runs a tool's SQL with made-up arguments. The data may refuse them; anything else is the workflow's mistake.
fn try_tool(
    world: &World,
    workflow: &Workflow,
    name: &str,
    tool: &Tool,
) -> Result<(), (Problem, ErrorKind)> {
    let args = sample_args(workflow, name, tool, &world.with_params(&Values::new()));
    let values = world.with_params(&args);
    let sql_failed =
        |path: String| move |error: aftermath_sql::Error| (sql_problem(&path, &error), error.kind);
    let try_sql = |sql, access, path| match world.database.run(sql, &values, access) {
        Err(error) if error.kind != ErrorKind::Refused => Err(sql_failed(path)(error)),
        _ => Ok(()),
    };
    if let Some(query) = &tool.read {
        return try_sql(query, Access::Read, format!("tools/{name}/read"));
    }
    for (index, (action, _)) in tool.actions().into_iter().enumerate() {
        let path = tool.step_path(name, index);
        match action {
            Action::Sql(sql) if tool.steps.is_empty() => try_sql(sql, Access::Write, path)?,
            Action::Sql(sql) => try_sql(sql, Access::Write, format!("{path}/sql"))?,
            Action::Call(callee) => {
                // Later steps may need what these make. Their own mistakes are found under their own tool.
                for step in workflow
                    .primitives(callee)
                    .iter()
                    .filter(|step: &&Primitive| matches!(step.action, Action::Sql(_)))
                {
                    drop(world.step(step, &values, &mut Vec::new()));
                }
            }
            other => git::permit_step(other)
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
            (
                Problem::new(
                    format!("tools/{name}/verify/{field}"),
                    format!("bad condition: {error}"),
                    remedy,
                ),
                error.kind,
            )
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

fn problem(error: Error) -> Problem {
    match error {
        Error::Build(error) | Error::Database(error) => sql_problem("world", &error),
        Error::BuildRepo { index, reason } => Problem::new(
            format!("repo/{index}"),
            format!("this step failed: {reason}"),
            REPO_REMEDY,
        ),
        Error::Observe { name, reason } => Problem::new(
            format!("observe/{name}"),
            format!("bad SQL: {reason}"),
            "write a query that gives one value",
        ),
        Error::Git(_) => Problem::new(
            "repo",
            error.to_string(),
            "install git 2.28 or later, or leave this workflow out",
        ),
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
