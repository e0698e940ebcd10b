//! Values between JSON and SQLite.

use rusqlite::types::{Value as Sql, ValueRef};
use serde_json::Value as Json;

pub(crate) fn to_sql(value: &Json) -> Sql {
    match value {
        Json::Null => Sql::Null,
        Json::Bool(flag) => Sql::Integer((*flag).into()),
        Json::Number(number) => number
            .as_i64()
            .map(Sql::Integer)
            .or(number.as_f64().map(Sql::Real))
            .unwrap_or(Sql::Null),
        Json::String(text) => Sql::Text(text.clone()),
        nested => Sql::Text(nested.to_string()),
    }
}

pub(crate) fn to_json(value: ValueRef) -> Json {
    match value {
        ValueRef::Null => Json::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into(),
        ValueRef::Blob(bytes) => hex::encode(bytes).into(),
    }
}

pub(crate) fn to_text(value: ValueRef) -> String {
    match to_json(value) {
        Json::String(text) => text,
        other => other.to_string(),
    }
}
