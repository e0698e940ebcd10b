//! Reads back after an unknown outcome, and repeats the call only if it left no trace.

use aftermath_proto::{Outcome, ToolResult};
use aftermath_spec::workflow::PublicTool;

use super::confirmed;
use crate::read_back::{CallState, ReadBack};
use crate::{Abort, Call, Context};

pub(super) async fn call(
    context: &mut impl Context,
    tools: &[PublicTool],
    tool: &PublicTool,
    call: Call,
) -> Result<ToolResult, Abort> {
    let result = context.tool(&call).await?;
    let Some(read_back) = ReadBack::of(tool, tools).filter(|_| result.status() == Outcome::Unknown)
    else {
        return Ok(result);
    };
    match look(context, &read_back, &call).await? {
        CallState::Done => Ok(confirmed()),
        CallState::Absent => context.tool(&call.again()).await,
        // Neither a retry nor a success would be safe, so the agent must decide.
        CallState::Partial | CallState::Unknown => Ok(result),
    }
}

pub(super) async fn look(
    context: &mut impl Context,
    read_back: &ReadBack<'_>,
    call: &Call,
) -> Result<CallState, Abort> {
    read_back.try_finding(&context.tool(&call.leading_to(read_back.read)).await?.output, &call.args)
}
