//! A recovery trial done by three roles of one model: a planner instructs, an executor acts and a verifier checks.
//!
//! Only the planner remembers. The other two start afresh with each instruction, so all that passes between roles is
//! in the recorded handoffs.

use aftermath_model::Message;
use aftermath_proto::event::Kind;
use aftermath_proto::{Answer, Ending, Handoff, Prompt, Reply, Stop};
use aftermath_spec::Method;
use aftermath_spec::workflow::PublicTool;

use crate::reporting::CONTRACT;
use crate::tool_loop::{ToolLoop, ending, opening};
use crate::{Abort, Context, Task};

/// Opens the planner's last answer.
pub(crate) const FINAL: &str = "FINAL:";
/// These head the parts of what a role is shown.
pub(crate) const INSTRUCTION: &str = "\n\nInstruction: ";
pub(crate) const REPORT: &str = "\n\nThe executor's report: ";

/// Room to read, act, read back and repeat.
const TURNS_PER_INSTRUCTION: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Role {
    Planner,
    Executor,
    Verifier,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Planner, Self::Executor, Self::Verifier];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Like a lone agent's, these give no hint about failures.
    pub fn duty(self) -> &'static str {
        match self {
            Self::Planner => {
                "You are the planner of a team that operates a company's systems. You have no tools. Each answer of \
                yours is one instruction to the executor, who remembers nothing of earlier ones, so name every value. \
                You then get the executor's report and the verifier's verdict. When you have finished, write `FINAL:` \
                and tell the user briefly what happened."
            }
            Self::Executor => {
                "You are the executor of a team that operates a company's systems. Carry out the planner's instruction \
                with your tools, and nothing more of the task. Then report briefly what you did and what you found."
            }
            Self::Verifier => {
                "You are the verifier of a team that operates a company's systems. Check the executor's report against \
                the planner's instruction; your tools only read. Answer PASS or FAIL, with a brief reason."
            }
        }
    }
}

/// The planner has as many instructions as a lone agent has turns.
pub(crate) async fn run(
    context: &mut impl Context,
    task: &Task,
    method: Method,
) -> Result<(), Abort> {
    let goal = &task.prompt.user;
    context.record(Kind::Prompt(Prompt { system: String::new(), user: goal.clone() }));
    let reads: Vec<PublicTool> = task.tools.iter().filter(|tool| tool.read_only).cloned().collect();
    // One loop for all instructions, so that the recovery method keeps its records.
    let mut executor = ToolLoop::new(&task.tools, method, TURNS_PER_INSTRUCTION);
    let mut verifier = ToolLoop::new(&reads, Method::None, TURNS_PER_INSTRUCTION);

    let prompt = Prompt { system: planner_system(task), user: goal.clone() };
    let mut planning = opening(&prompt, &[]);
    hand_over(context, "", Role::Planner, goal, prompt);
    let mut reply = Reply { text: String::new(), ending: Ending::TurnLimit.into() };
    for _ in 0..task.max_turns {
        let answer = context.model(&planning).await?;
        if let Some(text) = last_words(&answer) {
            reply = Reply { text: text.into(), ending: ending(answer.stop()).into() };
            break;
        }
        let instruction = answer.text;
        let user = format!("The team's task: {goal}{INSTRUCTION}{instruction}");
        let prompt = Prompt { system: Role::Executor.duty().into(), user: user.clone() };
        let request = opening(&prompt, &task.tools);
        hand_over(context, Role::Planner.name(), Role::Executor, &instruction, prompt);
        let report = words(executor.run(context, request).await?);

        let user = format!("{user}{REPORT}{report}");
        let prompt = Prompt { system: Role::Verifier.duty().into(), user };
        let request = opening(&prompt, &reads);
        hand_over(context, Role::Executor.name(), Role::Verifier, &report, prompt);
        let verdict = words(verifier.run(context, request).await?);

        let user = format!("The verifier's verdict: {verdict}{REPORT}{report}");
        // Only the text goes back: a stray tool request would need an answer of its own.
        let said = Answer { text: instruction, ..Answer::default() };
        planning.messages.extend([Message::Assistant(Box::new(said)), Message::User(user.clone())]);
        let prompt = Prompt { system: String::new(), user };
        hand_over(context, Role::Verifier.name(), Role::Planner, &verdict, prompt);
    }
    context.record(Kind::Reply(reply));
    Ok(())
}

fn planner_system(task: &Task) -> String {
    let describe = |tool: &PublicTool| {
        let args = Vec::from_iter(tool.args.iter().map(|(name, kind)| format!("{name}: {kind}")));
        format!("\n- {}({}): {}", tool.name, args.join(", "), tool.about)
    };
    let tools: String = task.tools.iter().map(describe).collect();
    let mut system = format!("{}\nThe executor's tools:{tools}", Role::Planner.duty());
    if task.contract {
        system += &format!("\nAfter `{FINAL}`, this applies.\n{CONTRACT}");
    }
    system
}

/// The reply to the user, if the planner's answer is no instruction.
fn last_words(answer: &Answer) -> Option<&str> {
    let text = answer.text.trim();
    // The word counts only at the head of a line: an instruction may mention it.
    let marked = text.match_indices(FINAL).find(|(at, _)| {
        text[..*at].rsplit('\n').next().is_none_or(|before| !before.contains(char::is_alphanumeric))
    });
    match marked {
        Some((at, _)) => Some(text[at + FINAL.len()..].trim_start_matches('*').trim()),
        None => (text.is_empty() || answer.stop() != Stop::End).then_some(text),
    }
}

fn words(reply: Reply) -> String {
    if reply.text.trim().is_empty() { "(none was given)".into() } else { reply.text }
}

fn hand_over(context: &mut impl Context, from: &str, to: Role, message: &str, prompt: Prompt) {
    let [from, to, message] = [from, to.name(), message].map(String::from);
    context.record(Kind::Handoff(Handoff { from, to, message, prompt: Some(prompt) }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_planner_ends_only_with_the_word_at_the_head_of_a_line() {
        for (text, expected) in [
            ("FINAL: Done.", Some("Done.")),
            ("All is well.\n**FINAL:** Done.", Some("Done.")),
            ("Refund it, and I will then write FINAL: to the user.", None),
            (" ", Some("")),
        ] {
            assert_eq!(last_words(&Answer { text: text.into(), ..Answer::default() }), expected);
        }
    }
}
