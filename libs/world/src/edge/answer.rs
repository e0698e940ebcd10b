//! What an edge tool answers.

use aftermath_proto::Outcome;
use serde_json::{Value, json};

/// What a tool answers, and how long it took.
pub struct Answer {
    pub takes_ms: u64,
    pub outcome: Outcome,
    pub body: Value,
}

impl Answer {
    pub fn ok(takes_ms: u64, body: Value) -> Self {
        Self { takes_ms, outcome: Outcome::Ok, body }
    }

    pub fn error(takes_ms: u64, outcome: Outcome, message: &str) -> Self {
        Self { takes_ms, outcome, body: json!({"error": message}) }
    }
}
