//! What runs inside a trial: the tool loop, the recovery methods and the scripted reference agents.
//!
//! It reaches models and tools only through a [`Context`], and never sees the world, the fault plan or the oracle.

mod context;
pub mod diagnose;
pub mod edge;
pub mod judge;
mod methods;
mod quotation;
mod read_back;
mod recovery;
mod reference;
mod reporting;
mod task;

mod team;
mod tool_loop;

pub use crate::task::Task;
pub use context::{Abort, Call, Context};
pub use read_back::{CallState, ReadBack};
pub use recovery::run as run_recovery;
pub use reference::{Script, ScriptedTeam};
pub use reporting::{
    for_outside_agent as reporting_brief, opening as reporting_request, run as run_reporting,
    shown as shown_result,
};
pub use tool_loop::serve_request;
