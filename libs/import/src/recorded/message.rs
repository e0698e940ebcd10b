//! A chat message, in the shapes of OpenAI, Anthropic, Gemini and the GenAI conventions.

use aftermath_proto::Outcome;
use aftermath_spec::ids::canonical_json;
use aftermath_spec::plain_text;
use serde_json::Value;

use crate::value::{field, items, plain, unwrapped};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Message {
    pub role: String,
    pub name: String,
    pub text: String,
    pub calls: Vec<Call>,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Call {
    pub id: String,
    pub tool: String,
    pub arguments: String,
}

/// A tool's.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Answer {
    pub id: String,
    pub tool: String,
    pub text: String,
    pub is_error: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Author {
    System,
    User,
    Agent,
    Tool,
}

const CALL_ID: [&str; 5] = ["tool_call_id", "tool_use_id", "call_id", "toolCallId", "id"];
const TOOL: [&str; 3] = ["name", "tool.name", "toolName"];

impl Author {
    pub fn of(role: &str) -> Self {
        match role.trim().to_lowercase().as_str() {
            "system" | "developer" => Self::System,
            "user" | "human" => Self::User,
            "tool" | "function" | "tool-response" => Self::Tool,
            _ => Self::Agent,
        }
    }
}

impl Message {
    /// `role` stands if the message names none.
    pub fn read(value: &Value, role: &str) -> Self {
        let role = value["role"].as_str().unwrap_or(role).into();
        let mut message = Self { role, name: plain(&value["name"]), ..Self::default() };
        let content = field(value, &["content", "parts", "contents", "refusal"]);
        if value["role"].is_null() && content.is_null() && value["tool_calls"].is_null() {
            // A bare text, or an item of OpenAI's Responses.
            message.add(value);
        } else {
            message.add(content);
        }
        let single = Some(&value["function_call"]).filter(|call| call.is_object());
        message.calls.extend(items(value, &["tool_calls"]).iter().chain(single).map(Call::read));
        if message.author() == Author::Tool && message.answers.is_empty() {
            message.answers.push(Answer {
                id: plain(field(value, &CALL_ID)),
                tool: message.name.clone(),
                text: std::mem::take(&mut message.text),
                is_error: value["is_error"] == true || value["status"] == "error",
            });
        }
        message
    }

    /// Reads a list of messages, or a single one, from JSON or from a string that holds it.
    pub fn read_all(value: &Value, role: &str) -> Vec<Self> {
        match unwrapped(value) {
            Value::Null => Vec::new(),
            Value::Array(all) if all.iter().any(|item| !item["role"].is_null()) => {
                all.iter().map(|item| Self::read(item, role)).collect()
            }
            one => vec![Self::read(&one, role)],
        }
    }

    pub fn author(&self) -> Author {
        Author::of(&self.role)
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
            && self.calls.is_empty()
            && self.answers.iter().all(|answer| answer.text.is_empty())
    }

    fn add(&mut self, part: &Value) {
        let call = field(part, &["function_call", "functionCall"]);
        let response = field(part, &["function_response", "functionResponse"]);
        match (part, part["type"].as_str().unwrap_or_default()) {
            (Value::Array(parts), _) => parts.iter().for_each(|part| self.add(part)),
            (_, "tool_call" | "tool_use" | "function_call" | "tool-call") => {
                self.calls.push(Call::read(part))
            }
            (_, "tool_call_response" | "tool_result" | "function_call_output" | "tool-result") => {
                self.answers.push(Answer::read(part))
            }
            _ if part["tool.name"].is_string() => self.calls.push(Call::read(part)),
            _ if call.is_object() => self.calls.push(Call::read(call)),
            _ if response.is_object() => self.answers.push(Answer::read(response)),
            (_, kind @ ("image" | "image_url" | "input_image" | "input_audio" | "blob")) => {
                self.say(&format!("[{kind}]"))
            }
            _ => match field(part, &["text", "content", "thinking"]) {
                Value::String(text) => self.say(text),
                _ => self.say(&plain(part)),
            },
        }
    }

    fn say(&mut self, text: &str) {
        if !self.text.is_empty() && !text.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(text);
    }
}

impl Call {
    fn read(value: &Value) -> Self {
        let function = value.get("function").filter(|inner| inner.is_object()).unwrap_or(value);
        Self {
            id: plain(field(value, &CALL_ID)),
            tool: plain(field(function, &TOOL)),
            arguments: plain(field(function, &["arguments", "args", "input", "tool.args"])),
        }
    }

    /// Equal for two records of one call, however each spaced or ordered its arguments.
    pub fn identity(&self) -> String {
        format!("{} {}", self.tool, canonical_json(unwrapped(&self.arguments.as_str().into())))
    }
}

impl Answer {
    fn read(value: &Value) -> Self {
        let mut said = Message::default();
        match field(value, &["response", "result", "content", "output"]) {
            Value::Array(parts) if parts.iter().all(|part| part["type"].is_string()) => {
                parts.iter().for_each(|part| said.add(part))
            }
            other => said.text = plain(other),
        }
        Self {
            id: plain(field(value, &CALL_ID)),
            tool: plain(field(value, &TOOL)),
            text: said.text,
            is_error: value["is_error"] == true,
        }
    }

    pub fn failed(&self) -> bool {
        self.is_error
            || Outcome::of_text(&plain_text(&unwrapped(&self.text.as_str().into()))) != Outcome::Ok
    }
}

pub(crate) fn is_message(value: &Value) -> bool {
    let has = |name: &&str| value.get(*name).is_some();
    value["role"].is_string() && ["content", "parts", "tool_calls"].iter().any(has)
}
