//! The user's own programs: a Sweep's `agents`, and what its `worlds` are given.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ApiKey;
use crate::check::{check_duration, check_line, check_name, check_range, duration_or, refuse};
use crate::command::is_expanded;
use crate::{Command, Problem, Values, suggest};

/// The most combinations of one agent's models and parameters.
const MAX_VARIANTS: usize = 1_000;

/// A program that gets a task on standard input, uses the trial's tools, and replies on standard output; or a running
/// service that does so over HTTP.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Agent {
    /// The name in results.
    pub name: String,
    /// The program and its arguments. It runs in the Sweep's folder, with no shell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
    /// In the place of `command`: where a running service takes each message, in a POST. Not in a cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// For `url`: the loopback address and port at which the service finds the tools and the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listen: Option<String>,
    /// For `url`: the JSON body, in which `$message`, `$conversation`, `$history` and the names of `params` and `env` are filled in.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub request: serde_json::Map<String, Value>,
    /// For `url`: more headers, filled in as `request` is.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// For `url`: a JSON pointer to the reply in the response, such as `/reply`; the whole body if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// For `url`: a JSON pointer to the conversation's id in the response, if the service chooses that id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// Names this build. Results are used again, and a run is resumed, only while it is given and stays the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// How long the agent may work on one task, such as `90s`; 2 minutes if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<String>,
    /// How long a fault trial's address stays open after the reply, for late retries; 2 seconds if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settle: Option<String>,
    /// It keeps nothing between turns but the history that it is given, so a conversation that is cut short can go on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stateless: bool,
    /// Each is given as `AFTERMATH_PARAM_<NAME>`. A list is swept: the agent runs once for each value.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub params: serde_json::Map<String, Value>,
    /// More variables: each a value, or a secret's source as in `apiKey`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "serde_json::Map<String, Value>")]
    pub env: Variables,
    /// Give it all of the worker's own variables too. Not in a cluster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inherit_env: bool,
    /// Names from `models`. The agent runs once on each, through an OpenAI-compatible address; they do not run alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<String>,
    /// How many copies run at once in the whole farm; if left out, 4, or 1 for a service.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concurrency: Option<u32>,
}

/// For the workflows whose `world` is your own MCP server or HTTP API.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Worlds {
    /// Variables for their commands, addresses and headers: each a value, or a secret's source as in `apiKey`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "serde_json::Map<String, Value>")]
    pub env: Variables,
    /// Give them all of the worker's own variables too. Not in a cluster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inherit_env: bool,
    /// A version for them all, beside each world's own. Another one runs their trials afresh.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// How many such trials run at once in the whole farm; 1 if left out. Raise it only if they share no state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concurrency: Option<u32>,
}

pub type Variables = BTreeMap<String, Variable>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a value, or the source of a secret such as `{env: NAME}`")]
pub enum Variable {
    Text(String),
    Number(serde_json::Number),
    Flag(bool),
    Secret(ApiKey),
}

impl Agent {
    pub fn timeout(&self) -> Duration {
        duration_or(self.timeout.as_deref(), 120)
    }

    pub fn settle(&self) -> Duration {
        duration_or(self.settle.as_deref(), 2)
    }

    pub fn concurrency(&self) -> u32 {
        self.concurrency.unwrap_or(if self.is_service() { 1 } else { 4 })
    }

    /// Every combination of the swept parameters' values, with the fixed ones.
    pub(super) fn settings(&self) -> Vec<Values> {
        self.params.iter().fold(vec![Values::new()], |settings, (name, given)| {
            let with_each = |setting: &Values| {
                let with = |value: &Value| {
                    let mut setting = setting.clone();
                    setting.insert(name.clone(), value.clone());
                    setting
                };
                Vec::from_iter(choices(given).iter().map(with))
            };
            settings.iter().flat_map(with_each).collect()
        })
    }

    pub(super) fn sweeps(&self, param: &str) -> bool {
        self.params.get(param).is_some_and(|given| choices(given).len() > 1)
    }

    pub(super) fn validate(&self, path: &str, models: &[&str]) -> Result<(), Problem> {
        check_line(&format!("{path}/name"), &self.name)?;
        match (&self.command, &self.url) {
            (Some(command), None) => command.validate(&format!("{path}/command"))?,
            (None, Some(_)) => {}
            _ => {
                let remedy = "give `command` for a program, or `url` for a running service";
                return refuse(path, "an agent needs exactly one of `command` and `url`", remedy);
            }
        }
        self.check_service(path)?;
        check_duration(&format!("{path}/timeout"), self.timeout.as_deref())?;
        let settle = self.settle.as_deref().filter(|_| !self.settle().is_zero());
        check_duration(&format!("{path}/settle"), settle)?;
        check_range(&format!("{path}/concurrency"), self.concurrency, 1..=10_000)?;
        check_variables(&format!("{path}/env"), &self.env)?;
        if let Some(index) = self.models.iter().position(|name| !models.contains(&name.as_str())) {
            let name = &self.models[index];
            let message = format!("`models` has no `{name}`");
            return refuse(format!("{path}/models/{index}"), message, suggest(name, models));
        }
        self.check_params(&format!("{path}/params"))
    }

    fn check_params(&self, path: &str) -> Result<(), Problem> {
        let mut variables = BTreeMap::new();
        let mut variants = self.models.len().max(1);
        for (name, given) in &self.params {
            let path = format!("{path}/{name}");
            check_name(&path, name, &['-'])?;
            if let Some(other) = variables.insert(crate::param_variable(name), name) {
                let message = format!("`{other}` and `{name}` would be the same variable");
                return refuse(path, message, "rename one");
            }
            if choices(given).is_empty() {
                return refuse(path, format!("`{name}` has no value"), "list one or more");
            }
            variants = variants.saturating_mul(choices(given).len());
        }
        if variants > MAX_VARIANTS {
            let message = format!("the agent has over {MAX_VARIANTS} combinations of values");
            return refuse(path, message, "sweep fewer values");
        }
        Ok(())
    }
}

impl Worlds {
    pub(super) fn validate(&self) -> Result<(), Problem> {
        check_range("spec/worlds/concurrency", self.concurrency, 1..=10_000)?;
        check_variables("spec/worlds/env", &self.env)
    }
}

impl Variable {
    /// Its text, or else where the secret is found.
    pub fn value(&self) -> Result<String, &ApiKey> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(number) => Ok(number.to_string()),
            Self::Flag(flag) => Ok(flag.to_string()),
            Self::Secret(source) => Err(source),
        }
    }
}

fn choices(given: &Value) -> &[Value] {
    given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice)
}

fn check_variables(path: &str, variables: &Variables) -> Result<(), Problem> {
    variables.iter().try_for_each(|(name, value)| {
        let path = format!("{path}/{name}");
        check_name(&path, name, &[])?;
        if name.starts_with("AFTERMATH_") {
            let message = "variables that start with `AFTERMATH_` are Aftermath's own";
            return refuse(path, message, "choose another name, or use `params`");
        }
        let (message, remedy) = match value {
            Variable::Text(text) if is_expanded(text) => (
                "no shell expands `$` or `~` in a value",
                "write the value out, or pass a variable on with `{env: NAME}`",
            ),
            Variable::Number(number) if number.is_f64() => {
                ("a number may not keep its digits, as 3.10 becomes 3.1", "put it in quotes")
            }
            _ => return Ok(()),
        };
        refuse(path, format!("in `{name}`: {message}"), remedy)
    })
}
