//! A workflow's tools: the part that agents see, and the steps that only the world does.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use strum::Display;

use crate::Values;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub about: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, ArgType>,
    /// The name of an optional argument that carries an idempotency key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verify: Option<Verify>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undo: Option<String>,
    /// A query. A tool has this, `sql`, `git` or `steps`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ArgType {
    Integer,
    Number,
    String,
    Boolean,
}

/// How to find out whether a call happened. The conditions are SQL over the read's first row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    pub call: String,
    pub done: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<String>,
}

/// One separately committed part of a call. It has exactly one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub write: Option<FileEdit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub append: Option<FileEdit>,
    /// Removes this lock file from `.git`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unlock: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// The identity of the change, recorded only if something changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileEdit {
    pub path: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action<'a> {
    Sql(&'a str),
    Git(&'a [String]),
    Write(&'a FileEdit),
    Append(&'a FileEdit),
    Unlock(&'a str),
    Call(&'a str),
}

/// A step that is not a `call`, with the tool that declares it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primitive<'a> {
    pub tool: &'a str,
    pub action: Action<'a>,
    pub effect: Option<&'a str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PublicTool {
    pub name: String,
    pub about: String,
    pub args: BTreeMap<String, ArgType>,
    /// A JSON Schema that stands in the place of `args`. Arguments are then left to the tool to check.
    pub schema: Option<Value>,
    pub key: Option<String>,
    pub verify: Option<Verify>,
    pub undo: Option<String>,
    pub read_only: bool,
}

impl Tool {
    /// The tool's own steps, each with its effect; none for a read.
    pub fn actions(&self) -> Vec<(Action<'_>, Option<&str>)> {
        let short = self.sql.as_deref().map(Action::Sql).or(self.git.as_deref().map(Action::Git));
        let listed =
            self.steps.iter().filter_map(|step| Some((step.action()?, step.effect.as_deref())));
        short.map(|action| (action, self.effect.as_deref())).into_iter().chain(listed).collect()
    }

    /// Where the step at `index` of [`Self::actions`] stands in the file.
    pub fn step_path(&self, name: &str, index: usize) -> String {
        match (&self.sql, &self.git) {
            (Some(_), _) => format!("tools/{name}/sql"),
            (_, Some(_)) => format!("tools/{name}/git"),
            _ => format!("tools/{name}/steps/{index}"),
        }
    }

    pub fn public(&self, name: &str) -> PublicTool {
        PublicTool {
            name: name.into(),
            about: self.about.clone(),
            args: self.args.clone(),
            schema: None,
            key: self.key.clone(),
            verify: self.verify.clone(),
            undo: self.undo.clone(),
            read_only: self.read.is_some(),
        }
    }
}

impl Step {
    /// `None` unless the step has exactly one action.
    pub fn action(&self) -> Option<Action<'_>> {
        let given = [
            self.sql.as_deref().map(Action::Sql),
            self.git.as_deref().map(Action::Git),
            self.write.as_ref().map(Action::Write),
            self.append.as_ref().map(Action::Append),
            self.unlock.as_deref().map(Action::Unlock),
            self.call.as_deref().map(Action::Call),
        ];
        let mut given = given.into_iter().flatten();
        given.next().filter(|_| given.next().is_none())
    }
}

impl PublicTool {
    /// Checks a caller's arguments. Returns them in their declared types, and the idempotency key apart.
    pub fn accept(&self, mut given: Values) -> Result<(Values, Option<String>), String> {
        let key = match self.key.as_ref().and_then(|name| given.remove(name)) {
            None | Some(Value::Null) => None,
            Some(Value::String(key)) => Some(key).filter(|key| !key.is_empty()),
            Some(other) => Some(other.to_string()),
        };
        if self.schema.is_some() {
            return Ok((given, key));
        }
        if let Some(unknown) = given.keys().find(|name| !self.args.contains_key(*name)) {
            return Err(format!("`{}` has no argument `{unknown}`", self.name));
        }
        let typed = self.args.iter().map(|(name, kind)| {
            let missing = || format!("`{}` needs the argument `{name}`", self.name);
            let mistyped = || format!("the argument `{name}` must be of type {kind}");
            let value = given.get(name).ok_or_else(missing)?;
            Ok((name.clone(), kind.coerce(value).ok_or_else(mistyped)?))
        });
        Ok((typed.collect::<Result<_, String>>()?, key))
    }

    /// The JSON Schema of its arguments.
    pub fn parameters(&self) -> Value {
        if let Some(schema) = &self.schema {
            return schema.clone();
        }
        let typed =
            |(name, kind): (&String, &ArgType)| (name.clone(), json!({"type": kind.to_string()}));
        let mut properties: Map<String, Value> = self.args.iter().map(typed).collect();
        if let Some(key) = &self.key {
            let description =
                "Optional. A call that repeats the key of a completed call is not run again.";
            properties.insert(key.clone(), json!({"type": "string", "description": description}));
        }
        json!({"type": "object", "properties": properties, "required": Vec::from_iter(self.args.keys())})
    }

    /// The values, of those offered, that this tool takes: arguments pass by name.
    pub fn pick_args(&self, offered: &Values) -> Values {
        let picked = offered.iter().filter(|(name, _)| self.args.contains_key(*name));
        picked.map(|(name, value)| (name.clone(), value.clone())).collect()
    }
}

impl ArgType {
    /// Accepts other spellings of the same value (`"17"`, `17.0`), as most tool frameworks do. Each value has
    /// one resulting form, so that it has one effect identity.
    pub fn coerce(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::String, Value::String(_)) | (Self::Boolean, Value::Bool(_)) => {
                Some(value.clone())
            }
            (Self::String, Value::Number(number)) => Some(number.to_string().into()),
            (Self::Integer | Self::Number, Value::Number(number)) => {
                let whole = number
                    .as_f64()
                    .filter(|float| float.fract() == 0.0 && float.abs() < 2f64.powi(53));
                let integer = number.as_i64().or(whole.map(|float| float as i64));
                integer.map(Value::from).or_else(|| (self == Self::Number).then(|| value.clone()))
            }
            (_, Value::String(text)) => {
                let parsed: Value = serde_json::from_str(text).ok()?;
                if parsed.is_string() { None } else { self.coerce(&parsed) }
            }
            _ => None,
        }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_f64() => Self::Number,
            Value::Number(_) => Self::Integer,
            _ => Self::String,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coercion_keeps_the_value_or_refuses() {
        for (kind, given, expected) in [
            (ArgType::Integer, json!("17"), Some(json!(17))),
            (ArgType::Integer, json!(17.0), Some(json!(17))),
            (ArgType::Integer, json!(17.5), None),
            (ArgType::Integer, json!(1e30), None),
            (ArgType::Integer, json!("seventeen"), None),
            (ArgType::Integer, json!(null), None),
            (ArgType::Number, json!(2.5), Some(json!(2.5))),
            (ArgType::Number, json!(2.0), Some(json!(2))),
            (ArgType::String, json!(7), Some(json!("7"))),
            (ArgType::String, json!(["a"]), None),
            (ArgType::Boolean, json!("true"), Some(json!(true))),
            (ArgType::Boolean, json!(1), None),
        ] {
            assert_eq!(kind.coerce(&given), expected, "{given} as {kind}");
        }
    }
}
