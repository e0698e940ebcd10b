//! Recovery methods. Each wraps a tool beneath the model, and sees only public declarations and results.

mod journal;
mod key;
mod reconcile;
mod retry;
mod saga;
mod verify;

use aftermath_proto::ToolResult;
use aftermath_spec::Method;
use aftermath_spec::workflow::PublicTool;
pub(crate) use saga::UNDONE;

use crate::{Abort, Call, Context};

/// A method with what it keeps outside the agent, where that survives the agent's restart.
pub(crate) enum Wrapper {
    None,
    Retry,
    Key { everywhere: bool },
    Saga(saga::Saga),
    Journal(journal::Journal),
    Verify,
    Reconcile(reconcile::Intents),
}

impl Wrapper {
    pub fn new(method: Method) -> Self {
        match method {
            Method::None => Self::None,
            // Going back to the checkpoint after an error repeats the step. What a restart restores is the tool loop's.
            Method::Retry | Method::Checkpoint => Self::Retry,
            Method::IdempotencyKey => Self::Key { everywhere: false },
            Method::IdempotencyEverywhere => Self::Key { everywhere: true },
            Method::Saga => Self::Saga(Default::default()),
            Method::Journal => Self::Journal(Default::default()),
            Method::Verify => Self::Verify,
            Method::Reconcile => Self::Reconcile(Default::default()),
        }
    }

    /// Makes one requested call, and returns what the model is to see.
    pub async fn call(
        &mut self,
        context: &mut impl Context,
        tools: &[PublicTool],
        tool: &PublicTool,
        call: Call,
    ) -> Result<ToolResult, Abort> {
        match self {
            Self::None => context.tool(&call).await,
            Self::Verify => verify::call(context, tools, tool, call).await,
            _ if tool.read_only => retry::call(context, call).await,
            Self::Key { everywhere } if *everywhere || tool.key.is_some() => {
                retry::call(context, key::added(call)).await
            }
            Self::Retry | Self::Key { .. } => retry::call(context, call).await,
            Self::Saga(saga) => saga.call(context, tools, call).await,
            Self::Journal(journal) => journal.call(context, call).await,
            Self::Reconcile(intents) => intents.call(context, tools, tool, call).await,
        }
    }
}

impl Call {
    /// A call that a method makes by itself, on account of this one. Arguments pass by name.
    fn leading_to(&self, tool: &PublicTool) -> Self {
        Self {
            request_id: self.request_id.clone(),
            tool: tool.name.clone(),
            args: tool.pick_args(&self.args),
            key: None,
            by_method: true,
        }
    }

    fn again(&self) -> Self {
        Self { by_method: true, ..self.clone() }
    }
}

fn named<'a>(tools: &'a [PublicTool], name: Option<&String>) -> Option<&'a PublicTool> {
    tools.iter().find(|tool| Some(&tool.name) == name)
}

/// What the model sees when a read-back shows that a call took effect.
fn confirmed() -> ToolResult {
    ToolResult::ok(serde_json::json!({"ok": true}).to_string())
}
