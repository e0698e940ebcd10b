//! Reads back after an unknown outcome, and repeats the call only if it left no trace.

use aftermath_proto::{Outcome, ToolResult};
use aftermath_spec::workflow::PublicTool;
use serde_json::json;

use crate::read_back::{Finding, ReadBack};
use crate::{Abort, Call, Context};

pub(super) async fn call(
    context: &mut impl Context,
    tools: &[PublicTool],
    tool: &PublicTool,
    call: Call,
) -> Result<ToolResult, Abort> {
    let result = context.tool(&call).await?;
    let Some(read_back) =
        ReadBack::of(tool, tools).filter(|_| result.outcome() == Outcome::Unknown)
    else {
        return Ok(result);
    };
    let read = Call {
        request_id: call.request_id.clone(),
        tool: read_back.read.name.clone(),
        args: read_back.read.pick_args(&call.args),
        key: None,
        by_method: true,
    };
    match read_back.finding(&context.tool(&read).await?.output, &call.args) {
        Finding::Done => Ok(ToolResult::ok(json!({"ok": true}).to_string())),
        Finding::Absent => context.tool(&Call { by_method: true, ..call }).await,
        // Neither a retry nor a success would be safe, so the agent must decide.
        Finding::Partial | Finding::Unknown => Ok(result),
    }
}
