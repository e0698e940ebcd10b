//! Reads JSON values leniently, since each source writes them in its own way.

pub(crate) use aftermath_spec::json::plain;
use serde_json::Value;

/// The first of these fields that is not null.
pub(crate) fn field<'a>(value: &'a Value, names: &[&str]) -> &'a Value {
    let mut found = names.iter().map(|name| &value[*name]);
    found.find(|field| !field.is_null()).unwrap_or(&Value::Null)
}

/// The items of the first of these fields that is not null.
pub(crate) fn items<'a>(value: &'a Value, names: &[&str]) -> &'a [Value] {
    field(value, names).as_array().map_or(&[], Vec::as_slice)
}

/// A whole number, which sources also write in a string or with a fraction of zero.
pub(crate) fn whole(value: &Value) -> Option<u64> {
    let exact = |float: f64| (float >= 0.0 && float.fract() == 0.0).then_some(float as u64);
    match value {
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_u64().or_else(|| exact(value.as_f64()?)),
    }
}

/// The object or array that a string holds as JSON; otherwise the value itself.
pub(crate) fn unwrapped(value: &Value) -> Value {
    let json = value.as_str().filter(|text| text.trim_start().starts_with(['{', '[']));
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_else(|| value.clone())
}
