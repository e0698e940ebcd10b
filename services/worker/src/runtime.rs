//! All that a trial needs from its sweep: the cases, and a way to ask each model.

use std::collections::BTreeMap;

use aftermath_model::{Client, Endpoint};
use aftermath_proto::{DescribeResponse, Id, Subject};
use aftermath_spec::sweep::{Model, ReferenceAgent};
use aftermath_spec::{Case, Sweep, ids};

use crate::caller::{Caller, api};
use crate::meter::Meter;
use crate::permits::Permits;
use crate::programs::Programs;
use crate::{Environment, Error};

pub(crate) struct Runtime {
    pub sweep: Sweep,
    /// By setup.
    pub cases: BTreeMap<Id, Case>,
    /// By name.
    pub models: BTreeMap<String, (Subject, Backend)>,
    pub programs: Programs,
    pub permits: Permits,
    pub meter: Meter,
}

pub(crate) enum Backend {
    /// A script needs no permit unless the Sweep gives it limits.
    Script {
        agent: ReferenceAgent,
        limited: bool,
    },
    Server(Box<Caller>),
}

impl Runtime {
    pub fn new(description: &DescribeResponse, environment: &Environment) -> Result<Self, Error> {
        let sweep: Sweep = serde_json::from_str(&description.sweep_json)?;
        let cases = description.cases.iter().map(Case::thaw).collect::<Result<Vec<_>, _>>()?;
        let (permits, meter) = (Permits::default(), Meter::new());
        let mut models = BTreeMap::new();
        for model in &sweep.spec.models {
            let backend = match client(model, environment)? {
                Some(client) => Backend::Server(Box::new(Caller {
                    model: model.clone(),
                    client,
                    permits: permits.clone(),
                    meter: meter.clone(),
                })),
                None => Backend::Script {
                    agent: model.model.parse().map_err(|_| {
                        Error::Refused(format!("it has no reference agent `{}`", model.model))
                    })?,
                    limited: model.limits != Default::default(),
                },
            };
            models.insert(model.name.clone(), (ids::subject(model), backend));
        }
        let directory = description.directory.as_ref();
        let programs = Programs::new(&sweep.spec, &cases, directory, environment, &permits.closed);
        Ok(Self {
            programs: programs.map_err(|unstartable| unstartable.error)?,
            sweep,
            cases: cases.into_iter().map(|case| (case.setup(), case)).collect(),
            models,
            permits,
            meter,
        })
    }
}

/// Finds a missing key or a bad setting without making a call.
pub fn check_model(model: &Model, environment: &Environment) -> Result<(), Error> {
    client(model, environment).map(drop)
}

fn client(model: &Model, environment: &Environment) -> Result<Option<Client>, Error> {
    let Some(api) = api(model) else { return Ok(None) };
    let key = model.key_variable().map(|variable| environment.read(variable)).transpose()?;
    let endpoint = Endpoint {
        api,
        model: model.model.clone(),
        base_url: model.base_url.clone(),
        key,
        params: model.params.clone(),
    };
    Client::new(endpoint)
        .map(Some)
        .map_err(|source| Error::Model { model: model.name.clone(), source })
}
