//! OpenAI's Responses API, used without state on the server. A raw turn is the `output` list.

use aftermath_proto::{Answer, Stop};
use serde_json::{Value, json};

use super::{calls, lacks, raw_turn, text, usage};
use crate::complaint::Complaint;
use crate::json::{objects, string};
use crate::{Message, Request, ToolDefinition};

pub fn body(request: &Request) -> Value {
    let input = request.messages.iter().flat_map(|message| match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::Assistant(answer) => assistant_items(answer),
        Message::ToolResult { request_id, content, .. } => {
            vec![json!({"type": "function_call_output", "call_id": request_id, "output": content})]
        }
    });
    // With nothing stored, reasoning survives a turn only in the encrypted form that we send back.
    let mut body = json!({"store": false, "include": ["reasoning.encrypted_content"]});
    if !request.system.is_empty() {
        body["instructions"] = request.system.as_str().into();
    }
    body["input"] = input.collect();
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(tool).collect();
    }
    body
}

pub fn answer(body: &Value) -> Result<Answer, Complaint> {
    let status = string(&body["status"]);
    let reason = string(&body["incomplete_details"]["reason"]);
    let output = &body["output"];
    let stop = match (status, reason) {
        ("failed" | "cancelled" | "queued" | "in_progress", _) => {
            return Err(Complaint::ours(format!("the response has status `{status}`")));
        }
        (_, "content_filter") => Stop::Refusal,
        ("incomplete", _) | (_, "max_output_tokens") => Stop::Length,
        // A model may finish without a word, but then the server says that it finished.
        ("completed", _) if output.is_array() => Stop::End,
        _ if objects(output).next().is_some() => Stop::End,
        _ => return Err(lacks("output", body)),
    };
    let contents = || {
        objects(output)
            .filter(|item| matches!(string(&item["type"]), "message" | ""))
            .map(|message| &message["content"])
    };
    let texts: Vec<String> = contents().map(text::visible).filter(|t| !t.is_empty()).collect();
    Ok(Answer {
        text: texts.join("\n\n"),
        tool_requests: objects(output)
            .filter(|item| is_call(item))
            .map(|call| calls::read(&call["call_id"], &call["name"], &call["arguments"]))
            .collect(),
        stop: if contents().any(text::has_refusal) { Stop::Refusal } else { stop }.into(),
        finish_reason: if reason.is_empty() { status } else { reason }.into(),
        usage: usage::openai(&body["usage"]),
        raw_json: output.to_string(),
        ..Answer::default()
    })
}

fn tool(tool: &ToolDefinition) -> Value {
    json!({
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters,
        // Strict mode, the default, would make every optional argument required.
        "strict": false,
    })
}

fn is_call(item: &Value) -> bool {
    item["type"] == "function_call"
}

fn assistant_items(answer: &Answer) -> Vec<Value> {
    let mut items: Vec<Value> = match raw_turn(answer) {
        Some(output) => objects(&output).cloned().collect(),
        None => (!answer.text.is_empty())
            .then(|| json!({"type": "message", "role": "assistant", "content": answer.text}))
            .into_iter()
            .chain(answer.tool_requests.iter().map(|_| json!({"type": "function_call"})))
            .collect(),
    };
    for (call, request) in items.iter_mut().filter(|item| is_call(item)).zip(&answer.tool_requests)
    {
        call["call_id"] = request.id.as_str().into();
        call["name"] = calls::name(request);
        call["arguments"] = calls::arguments(request);
    }
    // Reasoning that led to no item is refused.
    while items.pop_if(|item| item["type"] == "reasoning").is_some() {}
    items
}
