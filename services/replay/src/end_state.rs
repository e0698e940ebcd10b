//! Answers the `observe` queries that were added or changed after a trial ran, from its frozen database.

use std::borrow::Cow;

use aftermath_proto::event::Kind;
use aftermath_proto::{Attempt, Event, Observation, Trial};
use aftermath_spec::{Case, Problem, Values};
use aftermath_sql::{Access, Database};

/// The attempt with an observation for each of the case's queries as it stands now.
pub(crate) fn with_current_observations<'a>(
    attempt: &'a Attempt,
    case: &Case,
) -> Result<Cow<'a, Attempt>, Problem> {
    let mut current = Cow::Borrowed(attempt);
    let Case::Workflow(workflow) = case else { return Ok(current) };
    let has_state = |trial: &Trial| trial.error().is_none() || end_state(trial).is_some();
    for (index, trial) in attempt.trials.iter().enumerate().filter(|(_, trial)| has_state(trial)) {
        let is_answered = |name: &String, query: &String| {
            trial.facts().any(|fact| matches!(fact, Kind::Observation(seen) if seen.name == *name && seen.query == *query))
        };
        let mut database = None;
        for (name, query) in
            workflow.observe.iter().filter(|(name, query)| !is_answered(name, query))
        {
            let problem = |reason: String| {
                let remedy = "query the world's tables or, for a repository, `git_refs`, `git_commits` and `git_files`";
                let message =
                    format!("`{name}` cannot be answered from the frozen end state: {reason}");
                Problem::new(format!("observe/{name}"), message, remedy)
            };
            let database = match &database {
                Some(database) => database,
                None => database.insert(thaw(trial).map_err(problem)?),
            };
            let params: Values = serde_json::from_str(&attempt.params_json).unwrap_or_default();
            let value_json =
                database.value(query, &params).map_err(|error| problem(error.message))?.to_string();
            let (name, query) = (name.clone(), query.clone());
            let seen = Observation { history: Vec::new(), name, value_json, query };
            let events = &mut current.to_mut().trials[index].events;
            // Of two observations with one name, the later counts.
            events.push(Event { time_unix_nano: 0, kind: Some(Kind::Observation(seen)) });
        }
    }
    Ok(current)
}

fn end_state(trial: &Trial) -> Option<&str> {
    trial.facts().rev().find_map(|fact| match fact {
        Kind::EndState(frozen) => Some(&*frozen.sql),
        _ => None,
    })
}

fn thaw(trial: &Trial) -> Result<Database, String> {
    let sql = end_state(trial).ok_or("its world was too large to freeze")?;
    let database = Database::open(0).map_err(|error| error.message)?;
    database.run(sql, &Values::new(), Access::Setup).map_err(|error| error.message)?;
    Ok(database)
}
