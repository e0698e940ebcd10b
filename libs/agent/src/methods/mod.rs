//! Recovery methods. Each wraps a tool beneath the model, and sees only public declarations and results.

mod key;
mod retry;
mod verify;

use aftermath_proto::ToolResult;
use aftermath_spec::Method;
use aftermath_spec::workflow::PublicTool;

use crate::{Abort, Call, Context};

/// Makes one requested call, and returns what the model is to see.
pub(crate) async fn call(
    method: Method,
    context: &mut impl Context,
    tools: &[PublicTool],
    tool: &PublicTool,
    call: Call,
) -> Result<ToolResult, Abort> {
    match method {
        Method::None => context.tool(&call).await,
        Method::IdempotencyKey if tool.key.is_some() => {
            retry::call(context, key::added(call)).await
        }
        Method::IdempotencyEverywhere if !tool.read_only => {
            retry::call(context, key::added(call)).await
        }
        Method::Retry | Method::IdempotencyKey | Method::IdempotencyEverywhere => {
            retry::call(context, call).await
        }
        Method::Verify => verify::call(context, tools, tool, call).await,
    }
}
