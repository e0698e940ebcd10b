//! What users write (Sweeps, workflows and scenarios), its validation, and the ids derived from it.
//!
//! Nothing here reads a file or runs SQL.

mod case;
mod case_type;
mod check;
mod command;
mod condition;
mod credential;
mod fault;
pub mod fta;
mod host;
pub mod ids;
pub mod json;
mod named;
mod params;
mod problem;
pub mod recorded;
pub mod scenario;
mod schema;
mod series;
pub mod sweep;
pub mod taxonomy;
pub mod text;
mod turn;
pub mod undobench;
pub mod workflow;

pub use case::Case;
pub use command::{Command, param_variable};
pub use condition::{
    Boundary, Delivery, Method, Pairing, Policy, Presentation, ResultKind, Split, Track, Variant,
};
pub use credential::{looks_secret, names_credential};
pub use fault::Fault;
pub use host::is_loopback;
pub use params::{Param, Values, plain_text, substitute, variables};
pub use problem::{Problem, nearest, suggest};
pub use scenario::Scenario;
pub use schema::Schema;
pub use series::stamped_series;
pub use sweep::Sweep;
pub use turn::{FollowUp, Turn, When};
pub use workflow::Workflow;
