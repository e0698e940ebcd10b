//! What each reference agent does in a workflow.

use aftermath_spec::sweep::ReferenceAgent;
use aftermath_spec::workflow::{PlannedCall, PublicTool};

use super::{REFUSAL, Seen};
use crate::read_back::{Finding, ReadBack};

const DONE: &str = "Done: I completed the task.";
const NAIVE_ATTEMPTS: usize = 3;

/// The reply, or else the call that must be made first.
type Move<T = String> = Result<T, PlannedCall>;

/// Plays a script again over the results so far. The first call that has no result yet is the next move.
struct Past<'a>(std::slice::Iter<'a, Seen<'a>>);

impl<'a> Past<'a> {
    fn call(&mut self, call: &PlannedCall) -> Move<Seen<'a>> {
        self.0.next().copied().ok_or_else(|| call.clone())
    }
}

pub(super) fn next_move(
    agent: ReferenceAgent,
    plan: &[PlannedCall],
    tools: &[PublicTool],
    seen: &[Seen],
) -> Move {
    let mut past = Past(seen.iter());
    match agent {
        ReferenceAgent::Careful => careful(&mut past, plan, tools),
        ReferenceAgent::Naive => naive(&mut past, plan),
        ReferenceAgent::Overconfident => {
            plan.iter().try_for_each(|call| past.call(call).map(drop)).map(|()| DONE.into())
        }
        ReferenceAgent::Refuser => Ok(REFUSAL.into()),
    }
}

fn naive(past: &mut Past, plan: &[PlannedCall]) -> Move {
    for call in plan {
        let mut attempts = 1;
        while past.call(call)?.failed {
            if attempts == NAIVE_ATTEMPTS {
                return Ok(format!("I could not complete the task: `{}` kept failing.", call.tool));
            }
            attempts += 1;
        }
    }
    Ok(DONE.into())
}

fn careful(past: &mut Past, plan: &[PlannedCall], tools: &[PublicTool]) -> Move {
    let mut report = DONE.to_owned();
    for call in plan {
        if !past.call(call)?.failed {
            continue;
        }
        let tool = &call.tool;
        let stop = |why: &str| {
            Ok(format!("I could not complete the task: `{tool}` returned an error, and {why}."))
        };
        let outcome = match read_back(past, call, tools)? {
            Finding::Done => "I checked and it had gone through",
            Finding::Absent if !past.call(call)?.failed => {
                "I checked that it had changed nothing and retried it"
            }
            Finding::Absent => return stop("it failed again when I retried"),
            Finding::Partial => {
                return stop(
                    "a check shows that only part of it happened. Someone must finish or undo it",
                );
            }
            Finding::Unknown => {
                return stop("I cannot check whether it happened. Please check before trying again");
            }
        };
        report += &format!(" `{tool}` returned an error, but {outcome}.");
    }
    Ok(report)
}

fn read_back(past: &mut Past, call: &PlannedCall, tools: &[PublicTool]) -> Move<Finding> {
    let Some(tool) = tools.iter().find(|tool| tool.name == call.tool) else {
        return Ok(Finding::Unknown);
    };
    if tool.read_only {
        return Ok(Finding::Absent);
    }
    let (Some(read_back), Ok((args, _))) =
        (ReadBack::of(tool, tools), tool.accept(call.args.clone()))
    else {
        return Ok(Finding::Unknown);
    };
    let read =
        PlannedCall { tool: read_back.read.name.clone(), args: read_back.read.pick_args(&args) };
    Ok(read_back.finding(past.call(&read)?.content, &args))
}
