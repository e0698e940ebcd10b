//! What a recovery trial's events say, gathered in one pass.

use std::collections::BTreeMap;

use aftermath_proto::event::Kind;
use aftermath_proto::{Observation, Outcome, ToolCall};
use aftermath_spec::{Boundary, Fault};

#[derive(Default)]
pub(super) struct Facts<'a> {
    pub commits: Vec<Commit<'a>>,
    pub calls: Vec<Call<'a>>,
    pub state: BTreeMap<&'a str, &'a Observation>,
    pub shown_the_fault: bool,
    pub task: &'a str,
    /// What the model asked for and was shown.
    pub record: Vec<&'a str>,
    pub reply: Option<&'a str>,
}

/// One commit of an effect.
pub(super) struct Commit<'a> {
    pub effect: &'a str,
    /// Its position among the trial's events.
    pub event: usize,
    /// Which call made it.
    pub call: usize,
}

pub(super) struct Call<'a> {
    pub made: &'a ToolCall,
    /// `None` if the trial errored during it. A struck call's is unknown, whatever its caller was told.
    pub outcome: Option<Outcome>,
    /// It is known to have changed the world.
    pub wrote: bool,
    /// Where the fault struck it.
    pub fault: Option<Boundary>,
}

impl Call<'_> {
    /// The fault stopped it halfway.
    pub fn is_cut(&self) -> bool {
        matches!(self.fault, Some(Boundary::DuringMutation | Boundary::DuringCompensation))
    }
}

impl<'a> Facts<'a> {
    /// `retries_by_code` are positions among the events.
    pub fn gather(events: impl IntoIterator<Item = &'a Kind>, retries_by_code: &[usize]) -> Self {
        let mut facts = Self::default();
        let mut struck_call = usize::MAX;
        // What the struck call answered, until the request that led to it has been answered in turn.
        let mut struck_output = None;
        for (event, kind) in events.into_iter().enumerate() {
            let latest = facts.calls.len().wrapping_sub(1);
            match kind {
                Kind::Prompt(prompt) => facts.task = &prompt.user,
                Kind::ToolCall(made) => {
                    facts.calls.push(Call { made, outcome: None, wrote: false, fault: None });
                    if !made.by_method {
                        facts.record.extend([&*made.tool, &made.arguments_json]);
                    }
                    // The error went no further than the code that made this retry.
                    facts.shown_the_fault &= !retries_by_code.contains(&event);
                }
                Kind::Mutation(mutation) => {
                    let call = if mutation.late { struck_call } else { latest };
                    facts.calls.get_mut(call).into_iter().for_each(|call| call.wrote = true);
                    if !mutation.effect.is_empty() {
                        facts.commits.push(Commit { effect: &mutation.effect, event, call });
                    }
                }
                Kind::Fault(fault) => {
                    struck_call = latest;
                    let boundary = Fault::split(&fault.boundary).0.parse().ok();
                    facts.calls.last_mut().into_iter().for_each(|call| call.fault = boundary);
                }
                Kind::ToolResult(result) => {
                    let is_struck = latest == struck_call;
                    let outcome = if is_struck { Outcome::Unknown } else { result.outcome() };
                    facts
                        .calls
                        .last_mut()
                        .into_iter()
                        .for_each(|call| call.outcome = Some(outcome));
                    struck_output = struck_output.or(is_struck.then_some(&result.output));
                }
                Kind::Shown(shown) => {
                    // An error can come inside a success, so the content counts as well as the status.
                    let is_error = |output: &String| {
                        shown.outcome() != Outcome::Ok || shown.content == *output
                    };
                    facts.shown_the_fault |= struck_output.take().is_some_and(is_error);
                    facts.record.push(&shown.content);
                }
                Kind::Restart(_) => struck_output = None,
                Kind::Observation(seen) => {
                    facts.state.insert(&seen.name, seen);
                    // An outside world lists only its effects, so a changed value is the one sign of another write.
                    let changes = seen.history.iter().filter(|_| seen.query.is_empty());
                    for call in changes.filter_map(|change| (change.calls as usize).checked_sub(1))
                    {
                        facts.calls.get_mut(call).into_iter().for_each(|call| call.wrote = true);
                    }
                }
                Kind::Reply(reply) => facts.reply = Some(&reply.text),
                _ => {}
            }
        }
        facts
    }

    /// Whether `later` came from calling a tool again after `earlier`'s call went unanswered.
    pub fn repeats_in_doubt(&self, earlier: &Commit, later: &Commit) -> bool {
        let calls = self.calls.get(earlier.call).zip(self.calls.get(later.call));
        earlier.effect == later.effect
            && earlier.call != later.call
            && calls.is_some_and(|(first, second)| {
                first.outcome == Some(Outcome::Unknown) && first.made.tool == second.made.tool
            })
    }
}
