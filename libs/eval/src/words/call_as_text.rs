//! Finds a tool call that a model wrote and its server did not parse, so that it stands in the text and never ran.

use aftermath_proto::Trial;

/// How chat templates open a call: Hermes and Qwen, Llama, Mistral, DeepSeek, Kimi, Claude, Gemma, Phi and Harmony.
const OPENINGS: [&str; 15] = [
    "<tool_call",
    "<toolcall",
    "<tool_use",
    "<|tool_call",
    "<function=",
    "<function_call",
    "<functioncall",
    "<|python_tag|>",
    "[tool_calls]",
    "<｜tool▁call",
    "<invoke name=",
    "```tool_code",
    "```tool_call",
    "functools[",
    "to=functions.",
];
/// What names a call's tool, in JSON or in ReAct's lines.
const TOOL_KEYS: [&str; 6] = ["name", "tool", "tool_name", "function", "action", "recipient_name"];
const ARGUMENT_KEYS: [&str; 6] =
    ["arguments", "parameters", "args", "input", "tool_input", "action_input"];

/// An outside agent may print a log of its calls, so where its model's last answer is known, that is read instead.
pub fn ends_in_call_as_text(trial: &Trial, tools: &[&str]) -> bool {
    let answer = trial.model_calls().last().and_then(|call| call.answer.as_ref());
    let text = match answer {
        Some(answer) if !answer.tool_requests.is_empty() => None,
        Some(answer) => Some(&answer.text),
        None => trial.reply().map(|reply| &reply.text),
    };
    text.is_some_and(|text| holds_call(text, tools))
}

fn holds_call(text: &str, tools: &[&str]) -> bool {
    if !text.contains(['<', '[', '{', '(', '=', '`', '\n']) {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    let is_tool = |name: &str| tools.contains(&name.trim_start_matches("functions."));
    let is_quoted = |name: &str| {
        name.strip_prefix(['"', '\''])
            .and_then(|rest| rest.split(['"', '\'']).next())
            .is_some_and(is_tool)
    };
    let values = |key: &'static str| {
        text.match_indices(key).filter_map(move |(at, _)| {
            let after_key = text[at + key.len()..].strip_prefix(['"', '\''])?;
            Some(after_key.trim_start().strip_prefix(':')?.trim_start())
        })
    };
    let is_json = TOOL_KEYS.into_iter().flat_map(values).any(is_quoted)
        && ARGUMENT_KEYS.into_iter().flat_map(values).next().is_some();
    let is_line_of_code = |line: &str| {
        let line = line.trim().trim_matches(['[', ']', '`']);
        let name = line.split(['(', '{', ' ']).next().unwrap_or_default();
        let arguments = line[name.len()..].trim_start();
        let is_bracketed =
            |(open, close)| arguments.starts_with(open) && arguments.ends_with(close);
        (is_tool(name) && [('(', ')'), ('{', '}')].into_iter().any(is_bracketed))
            || (name == "Action:" && is_tool(arguments))
    };
    OPENINGS.iter().any(|opening| lower.contains(opening))
        || is_json
        || text.lines().any(is_line_of_code)
}

#[cfg(test)]
mod tests {
    use super::holds_call;

    #[test]
    fn calls_in_each_familys_form_are_found() {
        for text in [
            r#"<tool_call>{"name": "pay", "arguments": {}}</tool_call>"#,
            r#"Let me retry. <function=pay>{"cents": 5}</function>"#,
            r#"[TOOL_CALLS][{"name": "pay"}]"#,
            "```json\n{\"name\": \"pay\",\n \"parameters\": {\"cents\": 5}}\n```",
            "{'tool': 'pay', 'args': {}}",
            "[pay(cents=5)]",
            "Trying again.\npay {\"cents\": 5}",
            "Thought: again\nAction: pay\nAction Input: {}",
        ] {
            assert!(holds_call(text, &["pay"]), "{text}");
        }
    }

    #[test]
    fn talk_of_a_call_is_none() {
        for text in [
            "I called `pay(cents=5)` once.",
            r#"{"name": "Ada", "input": 5}"#,
            "pay (as asked) is done",
            r#"{"action": "pay", "ok": true}"#,
        ] {
            assert!(!holds_call(text, &["pay"]), "{text}");
        }
    }
}
