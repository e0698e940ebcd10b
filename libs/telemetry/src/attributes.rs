//! Attribute lists whose values are bounded in size and typed as backends expect.

use std::borrow::Cow;

use opentelemetry::{Array, KeyValue, Value};
use opentelemetry_proto::tonic::common::v1 as otlp;
use opentelemetry_proto::transform::common::tonic::Attributes as OtlpAttributes;
use serde_json::Value as Json;

/// How much is kept of a message, of a tool's arguments or of its result.
pub const MAX_TEXT_BYTES: usize = 16 << 10;

/// How much is kept of a name or an id. Models write some of them, so they can be any length.
pub const MAX_LABEL_BYTES: usize = 256;

#[derive(Clone, Default)]
pub struct Attributes(Vec<KeyValue>);

impl Attributes {
    pub fn set(&mut self, key: &'static str, value: impl Into<Value>) -> &mut Self {
        self.0.push(KeyValue::new(key, value));
        self
    }

    pub fn optional(&mut self, key: &'static str, value: Option<impl Into<Value>>) -> &mut Self {
        self.0.extend(value.map(|value| KeyValue::new(key, value)));
        self
    }

    /// Sets a name or an id, unless it is empty.
    pub fn label(&mut self, key: &'static str, label: &str) -> &mut Self {
        if label.is_empty() {
            return self;
        }
        self.set(key, cut(label, MAX_LABEL_BYTES).into_owned())
    }

    /// Sets a fault's boundary and, unless it is the plain one, its variant.
    pub fn fault(&mut self, fault: &str) -> &mut Self {
        let (fault, delivery) = fault.split_once('~').unwrap_or((fault, ""));
        self.label(crate::names::DELIVERY, delivery);
        let (boundary, variant) = fault.split_once('+').unwrap_or((fault, ""));
        self.label(crate::names::BOUNDARY, boundary).label(crate::names::VARIANT, variant)
    }

    pub fn text(&mut self, key: &'static str, text: &str) -> &mut Self {
        self.set(key, cut(text, MAX_TEXT_BYTES).into_owned())
    }

    pub fn count(&mut self, key: &'static str, count: impl Into<u64>) -> &mut Self {
        self.set(key, i64::try_from(count.into()).unwrap_or(i64::MAX))
    }

    /// Sets a value from outside this crate, in place of any with the same key. Null sets nothing.
    pub fn json(&mut self, key: &str, json: &Json) {
        let value = match json {
            Json::Null => return,
            Json::Bool(flag) => Some(Value::Bool(*flag)),
            Json::Number(number) => {
                number.as_i64().map(Value::I64).or_else(|| number.as_f64().map(Value::F64))
            }
            Json::String(text) => Some(cut(text, MAX_TEXT_BYTES).into_owned().into()),
            Json::Array(items) => uniform(items).map(Value::Array),
            Json::Object(_) => None,
        };
        let as_text = || cut(&json.to_string(), MAX_TEXT_BYTES).into_owned().into();
        self.0.retain(|known| known.key.as_str() != key);
        self.0.push(KeyValue::new(key.to_owned(), value.unwrap_or_else(as_text)));
    }

    pub fn into_sdk(self) -> Vec<KeyValue> {
        self.0
    }

    pub fn into_otlp(self) -> Vec<otlp::KeyValue> {
        OtlpAttributes::from(self.0).0
    }
}

/// Keeps at most `limit` bytes of `text`, and then says how many are gone.
pub fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let kept = text.floor_char_boundary(limit);
    format!("{}… [{} bytes cut]", &text[..kept], text.len() - kept).into()
}

/// Backends index only arrays whose items have one plain type.
fn uniform(items: &[Json]) -> Option<Array> {
    fn all<T>(items: &[Json], read: impl Fn(&Json) -> Option<T>) -> Option<Vec<T>> {
        items.iter().map(read).collect()
    }
    all(items, |item| Some(cut(item.as_str()?, MAX_TEXT_BYTES).into_owned().into()))
        .map(Array::String)
        .or_else(|| all(items, Json::as_bool).map(Array::Bool))
        .or_else(|| all(items, Json::as_i64).map(Array::I64))
        .or_else(|| all(items, Json::as_f64).map(Array::F64))
}
