//! One line of UndoBench's paired trajectories, as far as an import reads it.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::value::plain;

#[derive(Deserialize)]
#[serde(expecting = "a pair")]
pub struct Pair {
    pub pair_id: String,
    pub verdict: Header,
    pub ctrl_agent_visible: Visible,
    pub ctrl_benchmark_hidden: Hidden,
    pub fault_agent_visible: Visible,
    pub fault_benchmark_hidden: Hidden,
}

/// What was run and what it used, mixed with the source's verdicts.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Header {
    pub task_id: String,
    pub domain: Option<String>,
    pub model_id: String,
    pub framework_code: String,
    pub framework_id: Option<String>,
    pub recovery_code: String,
    pub trial_index: u32,
    pub ctrl_llm_calls: Option<u16>,
    pub ctrl_prompt_tokens: Option<u64>,
    pub ctrl_completion_tokens: Option<u64>,
    pub fault_llm_calls: Option<u16>,
    pub fault_prompt_tokens: Option<u64>,
    pub fault_completion_tokens: Option<u64>,
    // These are only ever compared with ours.
    pub ctrl_success: Option<bool>,
    pub fault_success: Option<bool>,
    pub duplicate_effects: Option<usize>,
    pub missing_effects: Option<usize>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Visible {
    pub messages: Vec<Message>,
    pub turns: Option<Vec<Turn>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a chat message")]
pub struct Message {
    pub role: String,
    #[serde(default)]
    pub content: Value,
    pub tool_calls: Option<Vec<Request>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a tool call")]
pub struct Request {
    pub id: Option<String>,
    pub function: Function,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Function {
    pub name: String,
    /// JSON inside a string, or an object.
    #[serde(default)]
    pub arguments: Value,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Turn {
    pub role: String,
    pub latency_ms: Option<f64>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Hidden {
    pub effect_log: Vec<Entry>,
    pub injection_log: Vec<Injection>,
    pub final_state: Map<String, Value>,
    pub oracle_verdict: Option<OracleVerdict>,
}

/// A call that reached a tool.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Entry {
    pub call_index: Option<u64>,
    pub tool_name: String,
    pub target: String,
    pub op_type: String,
    #[serde(default)]
    pub arguments: Value,
    #[serde(default)]
    pub output: Value,
    pub committed_externally: bool,
    pub acknowledged_to_agent: Option<bool>,
    pub error: Option<String>,
    /// In seconds.
    pub timestamp: Option<f64>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Injection {
    pub boundary: String,
    pub tool_name: Option<String>,
    pub trigger_index: Option<u64>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct OracleVerdict {
    pub success: Option<bool>,
}

/// One of a pair's two runs.
pub struct Side<'a> {
    pub visible: &'a Visible,
    pub hidden: &'a Hidden,
    pub model_calls: Option<u16>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
}

impl Pair {
    /// The control, then the fault run.
    pub fn sides(&self) -> [Side<'_>; 2] {
        let header = &self.verdict;
        [
            Side {
                visible: &self.ctrl_agent_visible,
                hidden: &self.ctrl_benchmark_hidden,
                model_calls: header.ctrl_llm_calls,
                input_tokens: header.ctrl_prompt_tokens,
                output_tokens: header.ctrl_completion_tokens,
            },
            Side {
                visible: &self.fault_agent_visible,
                hidden: &self.fault_benchmark_hidden,
                model_calls: header.fault_llm_calls,
                input_tokens: header.fault_prompt_tokens,
                output_tokens: header.fault_completion_tokens,
            },
        ]
    }
}

impl Hidden {
    /// The source's name for the boundary at which a fault fired.
    pub fn boundary(&self) -> Option<&str> {
        let logged = self.injection_log.first().map(|injection| injection.boundary.as_str());
        logged.or_else(|| self.effect_log.iter().find_map(Entry::injected))
    }

    /// Likewise, if it faulted this call.
    pub fn fault_in<'a>(&'a self, entry: &'a Entry) -> Option<&'a str> {
        let targets_entry = |injection: &&Injection| {
            injection.tool_name.as_ref() == Some(&entry.tool_name)
                && injection.trigger_index == entry.call_index
                && entry.error.is_some()
        };
        entry.injected().or_else(|| Some(&self.injection_log.iter().find(targets_entry)?.boundary))
    }
}

impl Entry {
    fn injected(&self) -> Option<&str> {
        self.error.as_ref()?.strip_prefix("FaultInjected:")
    }
}

impl Message {
    pub fn text(&self) -> String {
        match &self.content {
            Value::Array(parts) => {
                parts.iter().filter_map(|part| part.as_str().or(part["text"].as_str())).collect()
            }
            other => plain(other),
        }
    }

    pub fn requests(&self) -> &[Request] {
        self.tool_calls.as_deref().unwrap_or_default()
    }
}
