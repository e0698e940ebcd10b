//! Messages as steps, for traces and trajectories alike.

use aftermath_diagnose::said;
use aftermath_proto::{Step, StepKind};

use super::message::{Answer, Call};

/// An agent's turn: its words, then its calls.
pub(super) fn turn(role: &str, text: &str, calls: &[Call]) -> Step {
    let Some(first) = calls.first() else { return said(role, StepKind::Message, text) };
    let words = Some(text.trim_end().to_owned()).filter(|words| !words.is_empty());
    let calls = calls.iter().map(|call| format!("{}({})", call.tool, call.arguments));
    let content = words.into_iter().chain(calls).collect::<Vec<_>>().join("\n");
    Step { tool: first.tool.clone(), ..said(role, StepKind::ToolCall, &content) }
}

pub(super) fn answered(answer: &Answer) -> Step {
    let role = if answer.tool.is_empty() { "tool" } else { &answer.tool };
    Step {
        tool: answer.tool.clone(),
        failed: answer.failed(),
        ..said(role, StepKind::ToolResult, &answer.text)
    }
}

/// Frameworks hand over by calling a tool such as `transfer_to_billing`. Its target is whichever agent acts next.
pub(super) fn mark_transfers(steps: &mut [(u64, Step)]) {
    let mut transfer: Option<usize> = None;
    for number in 0..steps.len() {
        let step = &steps[number].1;
        if !matches!(step.kind(), StepKind::Message | StepKind::ToolCall) {
            continue;
        }
        let (role, tool) = (step.role.clone(), step.tool.to_lowercase());
        if let Some((_, earlier)) = transfer.map(|number| &mut steps[number])
            && earlier.role != role
            && earlier.handoff_to.is_empty()
        {
            earlier.handoff_to = role;
        }
        let verbs = ["transfer_to", "transfer_back", "handoff", "hand_off", "delegate"];
        transfer = verbs.iter().any(|verb| tool.starts_with(verb)).then_some(number);
    }
}

/// The user's first words.
pub(super) fn request(steps: &[(u64, Step)]) -> Option<String> {
    let (_, first) = steps.iter().find(|(_, step)| step.kind() == StepKind::User)?;
    Some(first.content.trim().into())
}
