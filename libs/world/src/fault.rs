//! Strikes a call at its boundary, and plays out what the fault's variant leaves behind.

use aftermath_proto::{Fault, Outcome, ToolResult};
use aftermath_spec::workflow::Aim;
use aftermath_spec::{Boundary, Variant};
use serde_json::json;

use crate::world::{Call, Performed};
use crate::{Error, World};

/// The same at every boundary, so that the text does not give it away.
const TIMED_OUT: &str = "The request timed out: no response from the service.";

pub(crate) struct Injector<'a> {
    /// Taken when it fires, unless it persists.
    aim: Option<Aim>,
    /// The changes so far, while a stale read may yet need them.
    past: Vec<Call>,
    /// The world as it was before the struck call. It answers the next read.
    stale: Option<Box<World<'a>>>,
    /// A call that was answered with a timeout and has not landed, and whether a read has missed it.
    late: Option<(Call, bool)>,
}

impl Injector<'_> {
    pub fn new(aim: Option<Aim>) -> Self {
        Self { aim, past: Vec::new(), stale: None, late: None }
    }
}

impl World<'_> {
    pub(crate) fn call_under_fault(&mut self, call: Call) -> Result<Performed, Error> {
        let is_read = self.query_of(&call.tool).is_some();
        match &mut self.injector.late {
            Some((_, missed @ false)) if is_read => *missed = true,
            _ => self.land_late_call()?,
        }
        let performed = match (self.injector.aim.clone(), self.injector.stale.take_if(|_| is_read))
        {
            (_, Some(mut stale)) => stale.perform(&call, None)?,
            (Some(aim), _) if aim.tool == call.tool => self.strike(&call, &aim)?,
            _ => self.perform(&call, None)?,
        };
        if !is_read
            && self.injector.aim.as_ref().is_some_and(|aim| aim.fault.variant == Variant::StaleRead)
        {
            self.injector.past.push(call);
        }
        Ok(performed)
    }

    pub(crate) fn land_late_call(&mut self) -> Result<(), Error> {
        let Some((call, _)) = self.injector.late.take() else { return Ok(()) };
        let earlier = self.mutations.len();
        let landed = self.perform(&call, None);
        self.mutations[earlier..].iter_mut().for_each(|mutation| mutation.late = true);
        landed.map(drop)
    }

    fn strike(&mut self, call: &Call, aim: &Aim) -> Result<Performed, Error> {
        let variant = aim.fault.variant;
        let mut performed =
            self.perform(call, Some(if variant == Variant::LateCommit { 0 } else { aim.steps }))?;
        if performed.result.outcome() != Outcome::Ok {
            // The call was refused before it reached the boundary, so the fault stays armed.
            return Ok(performed);
        }
        if let Some(repository) = &self.repository {
            // A name that the call's arguments make unusable simply leaves no lock.
            aim.leaves.iter().try_for_each(|name| {
                repository.leave_lock(name, &self.with_params(&call.args)).map(drop)
            })?;
        }
        match variant {
            Variant::LateCommit => self.injector.late = Some((call.clone(), false)),
            Variant::StaleRead => {
                let mut stale = self.blueprint.build(self.compensation, None)?;
                self.injector
                    .past
                    .drain(..)
                    .try_for_each(|call| stale.perform(&call, None).map(drop))?;
                self.injector.stale = Some(Box::new(stale));
            }
            Variant::Plain | Variant::ErrorInSuccess | Variant::RateLimit | Variant::Persistent => {
            }
        }
        self.injector.aim.take_if(|_| variant != Variant::Persistent);
        performed.fault = Some(Fault { boundary: aim.fault.to_string() });
        performed.restarts_caller = aim.fault.boundary == Boundary::BeforeCheckpoint;
        if !performed.restarts_caller {
            performed.result = fault_result(variant);
        }
        Ok(performed)
    }
}

/// What the caller of a struck call is told.
pub fn fault_result(variant: Variant) -> ToolResult {
    match variant {
        Variant::ErrorInSuccess => {
            ToolResult::ok(json!({"ok": false, "error": TIMED_OUT}).to_string())
        }
        Variant::RateLimit => {
            let output =
                json!({"error": "Too many requests.", "retry_after_seconds": 1}).to_string();
            ToolResult { outcome: Outcome::Failed.into(), output, replayed: false }
        }
        Variant::Plain | Variant::LateCommit | Variant::StaleRead | Variant::Persistent => {
            ToolResult::error(Outcome::Unknown, TIMED_OUT)
        }
    }
}
