//! Lenient reading of JSON. Servers disagree on types, so a field of the wrong one reads as
//! empty instead of failing the whole reply.

use std::slice;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

/// Parses a body, even one whose text was cut in the middle of an escaped character.
pub fn parse(body: &str) -> serde_json::Result<Value> {
    // Escaped backslashes and whole pairs are matched first, so that only halves are captured.
    static HALF_PAIR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\|\\u(?i:d[89ab]..)\\u(?i:d[c-f]..)|(\\u(?i:d[89a-f][0-9a-f]{2}))")
            .expect("the pattern is valid")
    });
    let body = &*aftermath_spec::text::decode(body.as_bytes());
    serde_json::from_str(body).or_else(|_| {
        serde_json::from_str(&HALF_PAIR.replace_all(body, |found: &Captures| {
            if found.get(1).is_some() { "\u{fffd}".to_owned() } else { found[0].to_owned() }
        }))
    })
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A string as it is, null as nothing, and anything else as JSON.
pub fn written(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The items of a list. A lone value stands for a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        lone => slice::from_ref(lone),
    }
}

/// The items that are objects with fields, and so can be assigned to by name.
pub fn objects(value: &Value) -> impl Iterator<Item = &Value> {
    items(value).iter().filter(|item| item.as_object().is_some_and(|fields| !fields.is_empty()))
}

/// A finite number that is not negative, written as a number or as a string.
pub fn amount(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|amount| amount.is_finite() && *amount >= 0.0)
}
