//! Retries a step and, when that fails, runs the compensations of the completed ones, last first.

use aftermath_proto::{Outcome, ToolResult};
use aftermath_spec::workflow::PublicTool;
use serde_json::{Value, json};

use super::{named, retry};
use crate::{Abort, Call, Context};

/// The field of an error in which the model is told which compensations ran, and whether each succeeded.
pub(crate) const UNDONE: &str = "compensations_run";

#[derive(Default)]
pub(crate) struct Saga {
    compensations: Vec<Call>,
}

impl Saga {
    pub(super) async fn call(
        &mut self,
        context: &mut impl Context,
        tools: &[PublicTool],
        call: Call,
    ) -> Result<ToolResult, Abort> {
        // An agent that undoes a step itself takes that duty over.
        let owed = self
            .compensations
            .iter()
            .rposition(|undo| undo.tool == call.tool && undo.args == call.args);
        if let Some(index) = owed {
            self.compensations.remove(index);
            return retry::call(context, call).await;
        }
        let mut result = retry::call(context, call.clone()).await?;
        if result.outcome() == Outcome::Ok {
            let undo =
                named(tools, Some(&call.tool)).and_then(|tool| named(tools, tool.undo.as_ref()));
            self.compensations.extend(undo.map(|undo| call.leading_to(undo)));
            return Ok(result);
        }
        let mut run = Vec::new();
        while let Some(undo) = self.compensations.pop() {
            let tool = undo.tool.clone();
            let undone =
                retry::call(context, Call { request_id: call.request_id.clone(), ..undo }).await?;
            run.push(json!({"tool": tool, "ok": undone.outcome() == Outcome::Ok}));
        }
        if let (false, Ok(Value::Object(mut body))) =
            (run.is_empty(), serde_json::from_str(&result.output))
        {
            body.insert(UNDONE.into(), run.into());
            result.output = Value::from(body).to_string();
        }
        Ok(result)
    }
}
