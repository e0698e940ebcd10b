//! The user's MCP server as one trial's world, behind a proxy that injects the fault.
//!
//! A proxy cannot see what a server deduplicated, so effects come only from the world's own read-back.

mod commands;
mod connection;
mod ledger;

use aftermath_agent::Call;
use aftermath_proto::StateHistory;
use aftermath_proto::event::Kind;
use aftermath_proto::{Fault, Mutation, Observation, Outcome};
use aftermath_spec::workflow::{Aim, OutsideWorld};
use aftermath_spec::{Boundary, Command, Values, Variant, suggest};
use aftermath_world::{Performed, fault_result};
use connection::Connection;
use ledger::Ledger;
use rmcp::model::CallToolRequestParams;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

use crate::program::TrialSite;
use crate::tools::from_native;
use crate::{Error, NativeResult, Site, Toolset};

/// It must be opened before it is called, and closed whatever came of that.
pub struct World<'a> {
    spec: &'a OutsideWorld,
    place: TrialSite,
    /// Taken when it fires, unless it persists.
    aim: Option<Aim>,
    connection: Option<Connection>,
    ledger: Ledger,
    history: StateHistory,
    /// Effects that were listed, and are not yet reported.
    mutations: Vec<Mutation>,
    /// What was there before the trial is known, so any other effect is the trial's.
    is_open: bool,
    native: Option<NativeResult>,
}

impl<'a> World<'a> {
    pub fn new(
        spec: &'a OutsideWorld,
        site: &Site,
        params: &Values,
        aim: Option<Aim>,
    ) -> Result<Self, Error> {
        let place = site.for_trial(params)?;
        Ok(Self {
            spec,
            place,
            aim,
            connection: None,
            ledger: Ledger::default(),
            history: StateHistory::default(),
            mutations: Vec::new(),
            is_open: false,
            native: None,
        })
    }

    /// Sets the world up. The server must have `target`, the tool at which the workflow aims its faults.
    pub async fn open(&mut self, target: &str) -> Result<Toolset, Error> {
        self.run("setup", self.spec.setup.as_ref()).await?;
        let (connection, tools) = Connection::open(self.spec, &self.place).await?;
        self.connection = Some(connection);
        let names = || tools.iter().map(|tool| &*tool.name);
        let mut named = self.spec.keys.keys().map(String::as_str).chain([target]);
        if let Some(tool) = named.find(|name| names().all(|known| known != *name)) {
            return Err(Error::NoSuchTool { tool: tool.into(), remedy: suggest(tool, names()) });
        }
        // What is there before the first call is not this trial's doing.
        self.read_effects("").await?;
        self.mutations.clear();
        self.is_open = true;
        self.note_state().await;
        Ok(Toolset::of_server(tools, &self.spec.keys))
    }

    pub async fn call(&mut self, call: &Call) -> Result<Performed, Error> {
        let fault = self.aim.as_ref().filter(|aim| aim.tool == call.tool).map(|aim| aim.fault);
        let mut performed = Performed::default();
        self.history.count_call();
        if fault.is_none_or(|fault| fault.boundary != Boundary::BeforeMutation) {
            let native = self.forward(call).await?;
            performed.result = from_native(&native);
            self.read_effects(&call.tool).await?;
            self.note_state().await;
            performed.mutations = std::mem::take(&mut self.mutations);
            self.native = Some(native);
        }
        // A call that the server refused has not reached the boundary, so the fault stays armed.
        if let Some(fault) = fault.filter(|_| performed.result.outcome() == Outcome::Ok) {
            self.aim.take_if(|_| fault.variant != Variant::Persistent);
            self.native = None;
            performed.fault = Some(Fault { boundary: fault.to_string() });
            performed.restarts_caller = fault.boundary == Boundary::BeforeCheckpoint;
            if !performed.restarts_caller {
                performed.result = fault_result(fault.variant);
            }
        }
        Ok(performed)
    }

    pub fn take_native_result(&mut self) -> Option<NativeResult> {
        self.native.take()
    }

    /// The effects that no call has reported, and the end state. If one cannot be read, the other still is.
    pub async fn observe(&mut self) -> (Vec<Kind>, Result<(), Error>) {
        if !self.is_open {
            return (Vec::new(), Ok(()));
        }
        let listed = self.read_effects("").await;
        let mut facts = Vec::from_iter(self.mutations.drain(..).map(Kind::Mutation));
        let observed = self.read_state().await.map(|state| {
            self.history.note(Some(state.clone()));
            facts.extend(state.into_iter().map(|(name, value_json)| {
                let history = self.history.take(&name);
                Kind::Observation(Observation { name, value_json, query: String::new(), history })
            }));
        });
        (facts, listed.and(observed))
    }

    pub async fn close(&mut self) -> Result<(), Error> {
        if let Some(connection) = self.connection.take() {
            connection.close().await;
        }
        self.run("teardown", self.spec.teardown.as_ref()).await.map(drop)
    }

    async fn forward(&mut self, call: &Call) -> Result<NativeResult, Error> {
        let key = self.spec.keys.get(&call.tool).cloned().zip(call.key.clone().map(Value::from));
        let arguments = call.args.clone().into_iter().chain(key).collect();
        let connection =
            self.connection.as_mut().ok_or_else(|| Error::Connect("it is closed".into()))?;
        connection
            .call(CallToolRequestParams::new(call.tool.clone()).with_arguments(arguments))
            .await
    }

    async fn read_effects(&mut self, tool: &str) -> Result<(), Error> {
        let listing = self.run("effects", Some(&self.spec.effects)).await?.unwrap_or_default();
        let mutation = |effect| Mutation { tool: tool.into(), effect, late: false };
        self.ledger.read(&listing, |effect| self.mutations.push(mutation(effect)))
    }

    /// `state` need only work at the end, so a failure here leaves a gap and no error.
    async fn note_state(&mut self) {
        let state = self.read_state().await.ok();
        self.history.note(state);
    }

    /// Each value, as JSON.
    async fn read_state(&self) -> Result<BTreeMap<String, String>, Error> {
        let Some(printed) = self.run("state", self.spec.state.as_ref()).await? else {
            return Ok(BTreeMap::new());
        };
        let state: Map<String, Value> = serde_json::from_str(&printed).map_err(|error| {
            Error::Command { role: "state", what: format!("did not print a JSON object: {error}") }
        })?;
        Ok(state.into_iter().map(|(name, value)| (name, value.to_string())).collect())
    }

    async fn run(
        &self,
        role: &'static str,
        command: Option<&Command>,
    ) -> Result<Option<String>, Error> {
        let Some(command) = command else { return Ok(None) };
        commands::run(&self.place.site, role, command, self.spec.timeout()).await.map(Some)
    }
}
