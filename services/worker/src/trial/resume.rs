//! Takes a stateless outside agent's conversation up again after its last finished turn.
//!
//! The agent is not driven again. A built-in world is deterministic, so the recorded calls alone bring it back. An
//! outside world cannot be: its server may have ended with the worker, and another trial's `setup` may have reset it.

use aftermath_agent::{Abort, Call, Context};
use aftermath_model::REDACTED;
use aftermath_outside::{FinishedTurn, Host};
use aftermath_proto::event::Kind;
use aftermath_proto::{Source, Trial};

use super::answers::reused;
use super::context::TrialContext;
use super::runner::Runner;

impl Runner<'_> {
    /// The turns that the trial finished in the earlier attempt that came furthest.
    pub(super) fn finished_turns(&self, trial: &Trial) -> Vec<FinishedTurn> {
        let can_resume = self.launch.is_some_and(|launch| launch.agent.stateless)
            && !self.group.has_outside_world();
        let attempts = self.earlier.iter().filter(|own| can_resume && own.id == trial.id);
        attempts.map(finished_turns).max_by_key(Vec::len).unwrap_or_default()
    }
}

impl TrialContext<'_> {
    pub(super) async fn restore(&mut self, facts: &[Kind]) -> Result<(), Abort> {
        for fact in facts {
            match fact {
                // The call records its own changes, fault and result.
                Kind::ToolCall(made) => {
                    let call = Call {
                        request_id: made.request_id.clone(),
                        tool: made.tool.clone(),
                        args: serde_json::from_str(&made.arguments_json).map_err(|error| {
                            Abort::Failed(format!("a journalled call is damaged: {error}"))
                        })?,
                        key: Some(made.idempotency_key.clone()).filter(|key| !key.is_empty()),
                        by_method: made.by_method,
                    };
                    if let Err(failed @ Abort::Failed(_)) = self.tool(&call).await {
                        return Err(failed);
                    }
                }
                Kind::Fault(fault) if fault.is_of_model() => _ = self.faults_model_call(),
                Kind::ModelCall(call) => {
                    self.step += 1;
                    self.record(Kind::ModelCall(reused(call, Source::EarlierAttempt)));
                }
                Kind::Shown(_) | Kind::Restart(_) | Kind::Exit(_) | Kind::Planted(_) => {
                    self.record(fact.clone());
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// It stops where a secret was masked, since the world or the history would come back otherwise than it was.
fn finished_turns(trial: &Trial) -> Vec<FinishedTurn> {
    let is_whole = |fact: &&Kind| match fact {
        Kind::ToolCall(call) => {
            !call.arguments_json.contains(REDACTED) && !call.idempotency_key.contains(REDACTED)
        }
        Kind::Reply(reply) => !reply.text.contains(REDACTED),
        _ => true,
    };
    let (mut turns, mut facts) = (Vec::new(), Vec::new());
    for fact in trial.facts().take_while(is_whole).cloned() {
        match fact {
            Kind::Reply(reply) => {
                turns.push(FinishedTurn { facts: std::mem::take(&mut facts), reply });
            }
            other => facts.push(other),
        }
    }
    turns
}
