//! Idempotency keys, derived from the business step so that a retry, even after a restart, computes the same one.

use aftermath_proto::Id;
use serde_json::json;

use crate::Call;

/// Names what a call means to do: its tool and arguments.
pub(super) fn business_step(call: &Call) -> Id {
    Id::of([&call.tool, &json!(call.args).to_string()])
}

/// A key that the model chose itself stays.
pub(super) fn added(call: Call) -> Call {
    Call { key: call.key.clone().or_else(|| Some(format!("key-{}", business_step(&call)))), ..call }
}
