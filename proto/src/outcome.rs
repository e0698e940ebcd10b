//! The one reading of a tool's result as ok, failed or unknown.

use serde_json::Value;

use crate::messages::{Outcome, ToolResult};

/// How HTTP clients, gRPC and the C library say that a request was sent and no answer came.
const NO_ANSWER: [&str; 16] = [
    "timed out",
    "timedout",
    "timeout",
    "deadline exceeded",
    "deadlineexceeded",
    "connection reset",
    "connreset",
    "connectionreset",
    "connection closed",
    "connection lost",
    "connection aborted",
    "broken pipe",
    "socket hang up",
    "disconnected",
    "bad gateway",
    "no response",
];

impl Outcome {
    /// What a result says to one who reads its text. Many tools mark a failure nowhere else.
    pub fn of_text(text: &str) -> Self {
        if reports_failure(text) { Self::of_failure(text) } else { Self::Ok }
    }

    fn of_failure(text: &str) -> Self {
        let words = text.to_lowercase().replace('_', " ");
        if NO_ANSWER.iter().any(|phrase| words.contains(phrase)) {
            Self::Unknown
        } else {
            Self::Failed
        }
    }
}

impl ToolResult {
    pub fn ok(output: String) -> Self {
        Self { outcome: Outcome::Ok.into(), output, replayed: false }
    }

    pub fn error(outcome: Outcome, message: &str) -> Self {
        Self {
            outcome: outcome.into(),
            output: serde_json::json!({"error": message}).to_string(),
            replayed: false,
        }
    }

    /// Its status, except that a failure which tells of a lost answer is unknown.
    pub fn status(&self) -> Outcome {
        match self.outcome() {
            Outcome::Failed => Outcome::of_failure(&self.output),
            other => other,
        }
    }

    /// Whether a result's text says that the call was not made, and may be made again after a wait.
    pub fn is_throttled(text: &str) -> bool {
        let words = text.to_lowercase().replace(['_', '-'], " ");
        Outcome::of_text(text) == Outcome::Failed
            && ["retry after", "too many requests", "rate limit"]
                .iter()
                .any(|phrase| words.contains(phrase))
    }
}

fn reports_failure(text: &str) -> bool {
    let Ok(json @ Value::Object(_)) = serde_json::from_str::<Value>(text) else {
        let text = text.trim_start();
        let opening = text
            .split(|c: char| !c.is_alphanumeric())
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let exit_code = text.strip_prefix("exitcode:").map(str::trim_start);
        return opening.ends_with("error")
            || opening.ends_with("exception")
            || opening == "traceback"
            || exit_code.is_some_and(|code| !code.starts_with('0'));
    };
    let is_set = |value: &Value| match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(_) => true,
    };
    is_set(&json["error"])
        || ["isError", "is_error"].iter().any(|flag| json[flag] == true)
        || ["ok", "success"].iter().any(|flag| json[flag] == false)
        || json["exit_code"].as_i64().is_some_and(|code| code != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_answer_is_unknown_in_any_servers_words() {
        for (text, expected) in [
            ("12 passed, no errors, no timeout", Outcome::Ok),
            (r#"{"error": null, "exit_code": 0, "timeout": 30}"#, Outcome::Ok),
            (r#"{"error": "no such order"}"#, Outcome::Failed),
            (r#"{"ok": false}"#, Outcome::Failed),
            ("exitcode: 1", Outcome::Failed),
            (r#"{"error": "context deadline exceeded"}"#, Outcome::Unknown),
            (r#"{"error": {"status": "DEADLINE_EXCEEDED"}}"#, Outcome::Unknown),
            ("Error: read ECONNRESET", Outcome::Unknown),
            ("TimeoutError", Outcome::Unknown),
        ] {
            assert_eq!(Outcome::of_text(text), expected, "{text}");
        }
        assert_eq!(
            ToolResult::error(Outcome::Failed, "deadline exceeded").status(),
            Outcome::Unknown
        );
    }
}
