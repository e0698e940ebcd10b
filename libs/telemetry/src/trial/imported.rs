//! An imported trial's steps as spans: a `chat` for each turn of an agent, and an `execute_tool` for each result.

use aftermath_proto::event::Kind;
use aftermath_proto::{StepKind, Trial};
use serde_json::{Value, json};

use super::draft::Draft;
use crate::attributes::{Attributes, MAX_TEXT_BYTES, cut};
use crate::names::{self, failure};

/// A span must fit in one request.
const MAX_INPUTS: usize = 4;

pub fn describe(trial: &Trial, content: bool) -> Vec<Draft> {
    let steps = trial.events.iter().filter_map(|event| match &event.kind {
        Some(Kind::Step(step)) => Some((event.time_unix_nano, step)),
        _ => None,
    });
    let message = |role: &str, text: &str| json!({"role": role, "parts": [{"type": "text", "content": cut(text, MAX_TEXT_BYTES)}]});
    let (mut drafts, mut unanswered) = (Vec::new(), Vec::new());
    for (number, (time, step)) in steps.enumerate() {
        let mut attributes = Attributes::default();
        let (operation, said) = match step.kind() {
            StepKind::System | StepKind::User => {
                let role = if step.kind() == StepKind::User { "user" } else { "system" };
                unanswered.push(message(role, &step.content));
                continue;
            }
            StepKind::ToolResult => {
                attributes.label(names::TOOL_NAME, &step.role);
                let result = cut(&step.content, MAX_TEXT_BYTES).into_owned();
                (names::EXECUTE_TOOL, vec![(names::TOOL_RESULT, result)])
            }
            StepKind::Message | StepKind::ToolCall => {
                attributes.label(names::AGENT_NAME, &step.role);
                let input = Value::from(&unanswered[unanswered.len().saturating_sub(MAX_INPUTS)..])
                    .to_string();
                unanswered.clear();
                let output = json!([message("assistant", &step.content)]).to_string();
                let said = vec![(names::INPUT_MESSAGES, input), (names::OUTPUT_MESSAGES, output)];
                (names::CHAT, said)
            }
        };
        attributes.set(names::OPERATION, operation).count(names::STEP, number as u32);
        for (name, text) in said.into_iter().filter(|_| content) {
            attributes.set(name, text);
        }
        let mut draft = Draft::new(operation, &step.role, time, attributes);
        if step.failed {
            draft.fail(failure::TOOL_FAILED, if content { &step.content } else { "" });
        }
        drafts.push(draft);
    }
    drafts
}
