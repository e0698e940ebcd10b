//! An agent and its services, as flags name them, made into a Sweep and a workflow.

use std::collections::BTreeMap;

use aftermath_model::Redactor;
use aftermath_spec::{Case, Command, Problem, Sweep, Workflow, looks_secret, plain_text};
use aftermath_suite::{Catalogue, Entry, Plan, Source};
use serde_json::{Map, Value, json};

use super::control;
use crate::failure::Failure;

const WORKFLOW: &str = "explore/task";

type Secrets = BTreeMap<String, String>;

/// The flag that sets each field.
const FLAGS: [(&str, &str); 12] = [
    ("task", "--task"),
    ("world/http", "--upstream"),
    ("world/hosts", "--host"),
    ("world/url", "--mcp"),
    ("world/command", "--mcp"),
    ("world/setup", "--setup"),
    ("world/effects", "--effects"),
    ("world/reads", "--read"),
    ("spec/agents/0/env", "--env"),
    ("spec/agents/0/settle", "--settle"),
    ("spec/agents/0/timeout", "--timeout"),
    ("spec/agents/0/command", "the agent"),
];

#[derive(clap::Args)]
#[group(requires = "task")]
pub struct Target {
    /// What the agent is asked to do. It comes on standard input
    #[arg(long, value_name = "TEXT", requires = "agent")]
    task: Option<String>,
    /// An API, and the variable in which the agent looks for its address
    #[arg(long, value_name = "VARIABLE=URL")]
    upstream: Vec<String>,
    /// A host that is written into the agent. With =URL, that server answers in its place
    #[arg(long, value_name = "HOST")]
    host: Vec<String>,
    /// An MCP server, which the agent finds in AFTERMATH_MCP_URL or AFTERMATH_MCP_COMMAND
    #[arg(long, value_name = "COMMAND_OR_URL")]
    mcp: Option<String>,
    /// Runs before each trial, to reset the services
    #[arg(long, value_name = "COMMAND", value_parser = command)]
    setup: Option<Command>,
    /// Prints every effect so far, one to a line, without ids or times
    #[arg(long, value_name = "COMMAND", value_parser = command)]
    effects: Option<Command>,
    /// A route or a tool that only reads, such as 'POST /search'
    #[arg(long, value_name = "PATTERN")]
    read: Vec<String>,
    /// How long to wait for late calls after the agent's reply [default: 2s]
    #[arg(long, value_name = "DURATION")]
    settle: Option<String>,
    /// How long the agent may take, and so the longest hang [default: 2m]
    #[arg(long, value_name = "DURATION")]
    timeout: Option<String>,
    /// A variable for the agent and the commands, beside those of this shell
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// Names this build of the agent and its services. Only with one is a run resumed
    #[arg(long, value_name = "VERSION")]
    agent_version: Option<String>,
    /// The agent's program and its arguments
    #[arg(last = true)]
    agent: Vec<String>,
}

impl Target {
    pub fn is_given(&self) -> bool {
        self.task.is_some()
    }

    /// Its one workflow has no fault and no expectation yet.
    pub fn plan(&self) -> Result<Plan, Failure> {
        let secrets = self.secrets()?;
        let (sweep, workflow) = (self.sweep()?, self.workflow(&secrets)?);
        self.refuse_written(&secrets)?;
        sweep.validate().map_err(in_flags)?;
        control::expecting(workflow.clone(), vec!["* /*".into()]).validate().map_err(in_flags)?;

        let case = Case::Workflow(Box::new(control::expecting(workflow, Vec::new())));
        let mut catalogue = Catalogue::default();
        catalogue.add(Entry { case, source: Source::new("the flags", ""), built_in: false })?;
        let mut plan = aftermath_eval::plan(sweep, &catalogue).map_err(in_flags)?;
        plan.directory = std::env::current_dir()?;
        let programs =
            aftermath_worker::check_programs(&plan.sweep.spec, &plan.cases, &plan.directory);
        programs.map_err(|found| {
            let remedy = "name an executable on the PATH, or a path such as `./bot`";
            in_flags(Problem::new(found.path, found.error.to_string(), remedy))
        })?;
        Ok(plan)
    }

    /// The variables that look secret, by name.
    fn secrets(&self) -> Result<Secrets, Failure> {
        let given = pairs("--env", "NAME=VALUE", &self.env)?;
        let mut variables = aftermath_worker::own_variables();
        variables.extend(given.into_iter().map(|(name, value)| (name, plain_text(&value))));
        variables.retain(|name, value| !value.is_empty() && looks_secret(name, value));
        Ok(variables)
    }

    /// These flags are kept in the run and written to files, so a secret that a shell put in one would be too.
    fn refuse_written(&self, secrets: &Secrets) -> Result<(), Failure> {
        let line = |command: &Option<Command>| command.as_ref().map(|own| own.0.join(" "));
        let texts = [
            ("--task", self.task.clone()),
            ("--mcp", self.mcp.clone()),
            ("--setup", line(&self.setup)),
            ("--effects", line(&self.effects)),
            ("the agent's command", Some(self.agent.join(" "))),
        ];
        for (flag, text) in texts.into_iter().filter_map(|(flag, text)| Some((flag, text?))) {
            let is_held = |value: &str| {
                let mut masked = text.clone();
                Redactor::new([value]).text(&mut masked);
                masked != text
            };
            if let Some((name, _)) = secrets.iter().find(|(_, value)| is_held(value)) {
                let message = format!(
                    "{flag} holds the value of `{name}`, which looks secret and would be recorded"
                );
                let remedy =
                    format!("have the program read the variable, as `sh -c '... ${name}'` does");
                return Err(Failure::bad_input(message).hint(remedy));
            }
        }
        Ok(())
    }

    fn sweep(&self) -> Result<Sweep, Failure> {
        let env = pairs("--env", "NAME=VALUE", &self.env)?;
        let version = &self.agent_version;
        let agent = json!({"name": "agent", "command": self.agent, "inheritEnv": true, "env": env,
            "version": version, "settle": self.settle, "timeout": self.timeout});
        let spec = json!({"agents": [agent], "workers": 1, "recovery": {"workflows": [WORKFLOW]},
            "worlds": {"inheritEnv": true, "env": env, "version": version}});
        parse(json!({"apiVersion": "aftermath.dev/v1alpha1", "kind": "Sweep",
            "metadata": {"name": "findings"}, "spec": spec}))
    }

    fn workflow(&self, secrets: &Secrets) -> Result<Workflow, Failure> {
        if self.upstream.is_empty() && self.host.is_empty() && self.mcp.is_none() {
            return Err(Failure::bad_input("there is no service to stand before")
                .hint("give `--upstream VARIABLE=URL`, `--host HOST` or `--mcp COMMAND_OR_URL`"));
        }
        let host = |given: &String| match given.split_once('=') {
            Some((host, url)) => (host.into(), url.into()),
            None => (given.clone(), Value::Null),
        };
        let mut http = pairs("--upstream", "VARIABLE=URL", &self.upstream)?;
        for address in http.values_mut() {
            // A webhook's address is its key, so the workflow only names it.
            if let Some((name, _)) = secrets.iter().find(|(_, value)| *address == **value) {
                *address = format!("${name}").into();
            }
        }
        let mut world = json!({
            "http": http,
            "hosts": Map::from_iter(self.host.iter().map(host)),
            "reads": self.read, "setup": self.setup, "effects": self.effects,
        });
        if let Some(server) = &self.mcp {
            if server.starts_with("http://") || server.starts_with("https://") {
                world["url"] = json!(server);
            } else {
                let unfit = |why| Failure::bad_input(format!("--mcp: {why}"));
                world["command"] = json!(command(server).map_err(unfit)?);
            }
        }
        parse(json!({"kind": "Workflow", "id": WORKFLOW, "task": self.task, "world": world,
            "faults": {}, "expect": {}}))
    }
}

fn command(line: &str) -> Result<Command, String> {
    serde_json::from_value(json!(line)).map_err(|error| match shlex::split(line) {
        Some(_) => "no shell runs a command; write \"sh -c '...'\" for one".into(),
        None => error.to_string(),
    })
}

/// A value is never repeated in an error: it may be a key.
fn pairs(flag: &str, form: &str, given: &[String]) -> Result<Map<String, Value>, Failure> {
    let mut pairs = Map::new();
    for pair in given {
        let named = pair.split_once('=').filter(|(name, _)| !name.contains([':', '/']));
        let (name, value) = named.ok_or_else(|| {
            Failure::bad_input(format!("{flag} needs a name and a value"))
                .hint(format!("write {flag} {form}"))
        })?;
        if pairs.insert(name.into(), value.into()).is_some() {
            return Err(
                Failure::bad_input(format!("{flag} names `{name}` twice")).hint("remove one")
            );
        }
    }
    Ok(pairs)
}

fn parse<T: serde::de::DeserializeOwned>(document: Value) -> Result<T, Failure> {
    serde_json::from_value(document).map_err(|error| Failure::bad_input(error.to_string()))
}

fn in_flags(Problem { path, message, remedy, .. }: Problem) -> Failure {
    let flag = FLAGS.iter().find(|(field, _)| path.starts_with(field));
    let message = flag.map_or(message.clone(), |(_, flag)| format!("{flag}: {message}"));
    Failure::bad_input(message).hint(remedy)
}
