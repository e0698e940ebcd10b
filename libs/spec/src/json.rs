//! Lenient reading of JSON that other programs wrote.

use serde_json::Value;

/// A string as it is, null as nothing, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    if value.is_null() { String::new() } else { crate::plain_text(value) }
}

/// The items of a list. A lone value stands for a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        lone => std::slice::from_ref(lone),
    }
}
