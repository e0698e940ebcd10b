//! Runs one group: its control, then each fault trial; or its prompt.

mod answers;
mod context;
mod outside;
mod resume;
mod runner;
mod tracks;
mod worlds;

use std::time::SystemTime;

use aftermath_proto::{Attempt, Id};
use aftermath_spec::Case;
use answers::Answers;
pub(crate) use runner::Interruption;
use runner::Runner;

use crate::journals::Handle;
use crate::runtime::Runtime;
use crate::scheduler::Work;

/// The group's attempt; `None` if it was suspended, and lives on in the journal.
pub(crate) async fn run_group(
    runtime: &Runtime,
    work: &Work,
    journal: &Handle,
) -> Result<Option<Attempt>, aftermath_journal::Error> {
    let assignment = &work.assignment;
    let ran = async {
        let unknown = || {
            Interruption::Errored(
                "the worker does not know this group's case, model or condition".into(),
            )
        };
        let group = assignment.group.as_ref().ok_or_else(unknown)?;
        let generated = Case::generated_for(group);
        let case = generated.as_ref().or(runtime.cases.get(&Id::from_field(&group.setup)));
        if let Some(call) = &work.call_in_doubt {
            return Err(Interruption::Errored(format!(
                "a worker ended during a call of `{}`, which may or may not have happened and is not sent again",
                call.tool
            )));
        }
        let agent = runtime.programs.agents.get(group.model_name());
        let model = agent.map_or(Some(group.model_name()), |(_, model)| model.as_deref());
        let model = model.map(|name| runtime.models.get(name).ok_or_else(unknown)).transpose()?;
        let launch = agent.map(|(launch, _)| launch);
        let (evidence, answers) = (work.evidence.as_ref(), Answers::new(work));
        // An outside program's own timeouts run while it waits, so it is never made to wait for older groups.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
        let since_unix_nano = if group.is_outside() { 0 } else { now };
        let runner = Runner {
            runtime,
            group,
            case,
            model,
            launch,
            journal,
            evidence,
            answers,
            earlier: &assignment.earlier,
            since_unix_nano,
        };
        let turns = runner.take_turns().await?;
        runner.run(turns).await.unwrap_or_else(|| Err(unknown()))
    };
    match ran.await {
        Ok((params, trials)) => {
            Ok(Some(assignment.attempt(serde_json::json!(params).to_string(), trials)))
        }
        Err(Interruption::Errored(reason)) => Ok(Some(assignment.errored(&reason))),
        Err(Interruption::Suspended) => Ok(None),
        Err(Interruption::Journal(error)) => Err(error),
    }
}
