//! Finds out, through a tool's declared read, whether a call took effect.

use aftermath_spec::Values;
use aftermath_spec::workflow::{PublicTool, Verify};
use aftermath_sql::ErrorKind;
use serde_json::Value;

use crate::Abort;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Done,
    Partial,
    Absent,
    Unknown,
}

pub struct ReadBack<'a> {
    verify: &'a Verify,
    pub read: &'a PublicTool,
}

impl<'a> ReadBack<'a> {
    pub fn of(tool: &'a PublicTool, tools: &'a [PublicTool]) -> Option<Self> {
        let verify = tool.verify.as_ref()?;
        Some(Self { verify, read: tools.iter().find(|tool| tool.name == verify.call)? })
    }

    /// Judges the read's output. `args` are those of the call in doubt.
    pub fn finding(&self, output: &str, args: &Values) -> CallState {
        self.try_finding(output, args).unwrap_or(CallState::Unknown)
    }

    /// Like [`Self::finding`], but a failure of the machine errors the trial.
    pub fn try_finding(&self, output: &str, args: &Values) -> Result<CallState, Abort> {
        let output: Value = serde_json::from_str(output).unwrap_or_default();
        let Some(rows) = output["rows"].as_array() else { return Ok(CallState::Unknown) };
        let Some(row) = rows.first().and_then(Value::as_object) else {
            return Ok(CallState::Absent);
        };
        // Half a call can look done, so `partial` goes first.
        for (condition, finding) in [
            (self.verify.partial.as_ref(), CallState::Partial),
            (Some(&self.verify.done), CallState::Done),
        ] {
            match condition.map(|condition| aftermath_sql::holds(condition, row, args)) {
                Some(Ok(true)) => return Ok(finding),
                Some(Err(error)) if error.kind == ErrorKind::Machine => {
                    return Err(Abort::Failed(format!("the database failed: {error}")));
                }
                Some(Err(_)) => return Ok(CallState::Unknown),
                Some(Ok(false)) | None => {}
            }
        }
        Ok(CallState::Absent)
    }
}
