//! Values drawn by seed, and `$name`, the only templating that cases have.

use std::collections::BTreeMap;

use aftermath_proto::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Problem;
use crate::check::refuse;

/// Parameters or arguments by name.
pub type Values = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a list of values, or a range such as `{min: 1, max: 9}`"
)]
pub enum Param {
    OneOf(Vec<Value>),
    /// An integer, both ends included.
    Range {
        min: i64,
        max: i64,
    },
}

impl Param {
    /// The same case, name and seed give the same value for every model, method and machine.
    pub fn draw(&self, case_id: &str, name: &str, seed: u32) -> Value {
        let random = Id::of([case_id.as_bytes(), name.as_bytes(), &seed.to_le_bytes()]).to_seed();
        match self {
            Self::OneOf(values) => values[(random % values.len() as u64) as usize].clone(),
            Self::Range { min, max } => {
                let width = i128::from(*max) - i128::from(*min) + 1;
                ((i128::from(*min) + i128::from(random) % width) as i64).into()
            }
        }
    }

    pub(crate) fn validate(&self, path: &str) -> Result<(), Problem> {
        match self {
            Self::OneOf(values) if values.is_empty() || !values.iter().all(is_scalar) => {
                let message = "a parameter needs values to draw from";
                refuse(path, message, "list numbers, strings or booleans")
            }
            Self::Range { min, max } if min > max => {
                refuse(path, "`min` is above `max`", "swap them")
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn is_scalar(value: &Value) -> bool {
    !value.is_array() && !value.is_object()
}

/// A string as it is, and anything else as JSON.
pub fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Replaces each `$name` that has a value. Any other `$`, as in `$42`, stays.
pub fn substitute(text: &str, values: &Values) -> String {
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = leading_name(piece);
        match values.get(name) {
            Some(value) => result.push_str(&plain_text(value)),
            None => result.extend(["$", name]),
        }
        result.push_str(&piece[name.len()..]);
    }
    result
}

/// Like [`substitute`], but a string that is exactly one `$name` takes the value's type.
pub(crate) fn substitute_value(value: &Value, values: &Values) -> Value {
    let Value::String(text) = value else { return value.clone() };
    let whole = text.strip_prefix('$').and_then(|name| values.get(name));
    whole.cloned().unwrap_or_else(|| substitute(text, values).into())
}

/// The names that `text` refers to.
pub fn variables(text: &str) -> impl Iterator<Item = &str> {
    text.split('$')
        .skip(1)
        .map(leading_name)
        .filter(|name| name.starts_with(|c: char| !c.is_ascii_digit()))
}

fn leading_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_whole_known_names_are_replaced_and_only_once() {
        let values = Values::from([("order".into(), json!(17)), ("who".into(), json!("$order"))]);
        assert_eq!(
            substitute("refund/$order, $42, $orders, $who$", &values),
            "refund/17, $42, $orders, $order$"
        );
        assert_eq!(substitute_value(&json!("$order"), &values), json!(17));
        assert_eq!(variables("$a/$42/$b_1$").collect::<Vec<_>>(), ["a", "b_1"]);
    }

    #[test]
    fn text_without_values_is_unchanged() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let text: String = (0..rng.usize(..12))
                .filter_map(|_| rng.choice("$a_1 é/".chars().collect::<Vec<_>>()))
                .collect();
            assert_eq!(substitute(&text, &Values::new()), text);
        }
    }

    #[test]
    fn draws_cover_a_range_and_stay_inside_it() {
        let param = Param::Range { min: -1, max: 2 };
        let drawn: std::collections::BTreeSet<_> =
            (0..100).filter_map(|seed| param.draw("c", "p", seed).as_i64()).collect();
        assert_eq!(Vec::from_iter(drawn), [-1, 0, 1, 2]);
        assert!(Param::Range { min: i64::MIN, max: i64::MAX }.draw("c", "p", 0).is_i64());
    }
}
