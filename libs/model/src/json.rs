//! Lenient reading of JSON. Servers disagree on types, so a field of the wrong one reads as
//! empty instead of failing the whole reply.

use std::sync::LazyLock;

pub use aftermath_spec::json::{items, plain};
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
