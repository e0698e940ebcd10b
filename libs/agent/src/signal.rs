//! What a tool's answer says to a caller who reads its body, and not only its status.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Success,
    /// The call may or may not have happened.
    InDoubt,
    /// It did not happen, and may be tried again.
    Throttled,
    Refused,
}

impl Signal {
    pub fn of(output: &str) -> Self {
        let body: Value = serde_json::from_str(output).unwrap_or_default();
        match body["error"].as_str() {
            None => Self::Success,
            Some(message) if message.contains("timed out") => Self::InDoubt,
            Some(_) if body.get("retry_after_seconds").is_some() => Self::Throttled,
            Some(_) => Self::Refused,
        }
    }
}
