//! A Sweep's outside programs, as this worker will start them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, PoisonError};

use aftermath_outside::{Launch, ServedModel, Site};
use aftermath_spec::sweep::{SubjectSpec, SweepSpec, Variables};
use aftermath_spec::{Case, Command};
use tokio_util::sync::CancellationToken;

use crate::secrets::Secrets;
use crate::{Environment, Error};

#[derive(Default)]
pub(crate) struct Programs {
    /// By the name in results, each with the name of its model.
    pub agents: BTreeMap<String, (Launch, Option<String>)>,
    pub worlds: Site,
    pub secrets: Secrets,
    /// Calls to outside worlds that were sent, and whose end is not in the journal.
    pub calls_in_doubt: AtomicUsize,
    warned: Mutex<BTreeSet<String>>,
}

/// What keeps a Sweep's programs from starting.
#[derive(Debug)]
pub struct Unstartable {
    /// The workflow at fault, if it is not the Sweep.
    pub case: Option<String>,
    /// The place in that document.
    pub path: String,
    pub error: Error,
}

impl Programs {
    /// They run in `directory` if this machine has it, and otherwise where the worker does.
    pub fn new(
        spec: &SweepSpec,
        cases: &[Case],
        directory: &Path,
        environment: &Environment,
        stop: &CancellationToken,
    ) -> Result<Self, Box<Unstartable>> {
        let directory = PathBuf::from(if directory.is_dir() { directory } else { Path::new(".") });
        let mut programs = Self::default();
        let in_sweep = |path: String| move |error| Unstartable { case: None, path, error };
        for SubjectSpec { name, model, agent } in spec.subject_specs() {
            let Some((agent, params)) = agent else { continue };
            let index = spec.agents.iter().position(|own| own.name == agent.name).unwrap_or(0);
            let at = |field| in_sweep(format!("spec/agents/{index}/{field}"));
            let site = programs.site(&directory, &agent.env, environment).map_err(at("env"))?;
            require(&site, &agent.command, environment).map_err(at("command"))?;
            let served = model.as_ref().map(|model| ServedModel {
                name: model.model.clone(),
                api: crate::caller::api(model),
            });
            let launch = Launch { agent, params, site, model: served, stop: stop.clone() };
            programs.agents.insert(name, (launch, model.map(|model| model.name)));
        }
        let worlds = Vec::from_iter(
            cases.iter().filter_map(|case| Some((case.id(), case.outside_world()?))),
        );
        let variables = spec.worlds.clone().filter(|_| !worlds.is_empty()).unwrap_or_default().env;
        let site = programs.site(&directory, &variables, environment);
        programs.worlds = site.map_err(in_sweep("spec/worlds/env".into()))?;
        for (id, world) in &worlds {
            let at =
                |path: String| move |error| Unstartable { case: Some(id.to_string()), path, error };
            for (path, command) in world.commands() {
                require(&programs.worlds, command, environment).map_err(at(path.into()))?;
            }
            if let Some((header, name)) =
                world.headers.iter().find(|(_, name)| !variables.contains_key(*name))
            {
                let error = Error::VariableNotGiven(name.clone());
                return Err(at(format!("world/headers/{header}"))(error).into());
            }
        }
        if !(programs.agents.is_empty() && worlds.is_empty())
            && let Err(error) = aftermath_outside::hide_environment()
        {
            tracing::warn!("outside programs may be able to read this process's keys: {error}");
        }
        Ok(programs)
    }

    /// One that fails once usually fails every time, so only the first of a `kind` is told.
    pub fn warn_once(&self, kind: String, warning: &str) {
        if self.warned.lock().unwrap_or_else(PoisonError::into_inner).insert(kind) {
            tracing::warn!("{warning}");
        }
    }

    fn site(
        &mut self,
        directory: &Path,
        given: &Variables,
        environment: &Environment,
    ) -> Result<Site, Error> {
        let mut variables = BTreeMap::new();
        for (name, variable) in given {
            let value = variable.value().or_else(|source| {
                let secret = environment.read(source.env.as_deref().unwrap_or_default())?;
                self.secrets.add(&secret);
                Ok::<_, Error>(secret)
            })?;
            variables.insert(name.clone(), value);
        }
        Ok(Site { directory: directory.into(), variables })
    }
}

/// Finds a missing program or variable without starting anything.
pub fn check_programs(
    spec: &SweepSpec,
    cases: &[Case],
    directory: &Path,
) -> Result<(), Box<Unstartable>> {
    Programs::new(spec, cases, directory, &Environment::Any, &CancellationToken::new()).map(drop)
}

fn require(site: &Site, command: &Command, environment: &Environment) -> Result<(), Error> {
    if !environment.allows_commands() {
        return Err(Error::CommandsNotAllowed);
    }
    site.find(command).map(drop).ok_or_else(|| Error::NoSuchProgram(command.program().into()))
}
