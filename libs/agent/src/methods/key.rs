//! Idempotency keys, derived from the business step so that a repeat computes the same one.

use aftermath_proto::Id;
use serde_json::json;

use crate::Call;

/// A key that the model chose itself stays.
pub(super) fn added(mut call: Call) -> Call {
    call.key.get_or_insert_with(|| {
        format!("key-{}", Id::of([&call.tool, &json!(call.args).to_string()]))
    });
    call
}
