//! The search for the step and the role that caused a failure. Pure: no clock, network or model.
//!
//! A method is given a [`Trajectory`], from which no label can be reached, and answers with a [`Diagnosis`].

mod evidence;
mod history;
mod method;
mod paired;
mod planted;
pub mod role;
pub mod rules;
mod trajectory;

pub use aftermath_proto::{Candidate, Diagnosis, Stage, Step, StepKind, Trajectory, Upstream};
pub use evidence::{Evidence, abstain, said, stage};
pub use method::Method;
pub use paired::paired;
pub use planted::planted;
pub use trajectory::{step_events, trajectory};
