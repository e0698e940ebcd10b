//! Keeps each answered call's result, and gives it back instead of calling again.
//!
//! It knows only what was acknowledged, so a call in doubt is retried like any other.

use std::collections::BTreeMap;

use aftermath_proto::{Id, Outcome, ToolResult};

use super::{key, retry};
use crate::{Abort, Call, Context};

#[derive(Default)]
pub(crate) struct Journal(BTreeMap<Id, ToolResult>);

impl Journal {
    pub(super) async fn call(
        &mut self,
        context: &mut impl Context,
        call: Call,
    ) -> Result<ToolResult, Abort> {
        let step = key::business_step(&call);
        if let Some(result) = self.0.get(&step) {
            return Ok(result.clone());
        }
        let result = retry::call(context, call).await?;
        if result.outcome() == Outcome::Ok {
            self.0.insert(step, result.clone());
        }
        Ok(result)
    }
}
