//! Repeats a call after any error, as a generic retry wrapper does.

use aftermath_proto::{Outcome, ToolResult};

use crate::{Abort, Call, Context};

const ATTEMPTS: usize = 3;

pub(super) async fn call(context: &mut impl Context, mut call: Call) -> Result<ToolResult, Abort> {
    let mut result = context.tool(&call).await?;
    call.by_method = true;
    for _ in 1..ATTEMPTS {
        if result.outcome() == Outcome::Ok {
            break;
        }
        result = context.tool(&call).await?;
    }
    Ok(result)
}
