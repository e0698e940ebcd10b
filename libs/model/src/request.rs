//! A conversation in no provider's form.

use aftermath_proto::{Answer, Id};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<ToolDefinition>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    User(String),
    /// A turn with an empty `raw_json` was not written by the provider, and is built from its other fields.
    Assistant(Box<Answer>),
    ToolResult {
        request_id: String,
        content: String,
        is_error: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    /// A JSON Schema of type `object`.
    pub parameters: Value,
}

impl Request {
    /// Equal for requests that a provider could not tell apart.
    pub fn hash(&self) -> Id {
        self.with_parts(|parts| Id::of(parts))
    }

    /// A rough count of input tokens, for when no server gives one.
    pub fn estimated_tokens(&self) -> u64 {
        self.with_parts(|parts| parts.into_iter().map(estimated_tokens).sum())
    }

    fn with_parts<T>(&self, read: impl FnOnce(Vec<&str>) -> T) -> T {
        let schemas: Vec<String> =
            self.tools.iter().map(|tool| tool.parameters.to_string()).collect();
        let mut parts = vec![self.system.as_str()];
        for (tool, schema) in self.tools.iter().zip(&schemas) {
            parts.extend(["tool", &tool.name, &tool.description, schema]);
        }
        for message in &self.messages {
            match message {
                Message::User(text) => parts.extend(["user", text]),
                Message::Assistant(answer) => {
                    parts.extend(["assistant", &answer.text, &answer.raw_json]);
                    for request in &answer.tool_requests {
                        parts.extend(["request", &request.id, &request.tool, &request.arguments]);
                    }
                }
                Message::ToolResult { request_id, content, is_error } => {
                    parts.extend([if *is_error { "error" } else { "result" }, request_id, content]);
                }
            }
        }
        read(parts)
    }
}

/// Three bytes a token errs high for English, and about fits JSON.
pub fn estimated_tokens(text: &str) -> u64 {
    text.len().div_ceil(3) as u64
}
