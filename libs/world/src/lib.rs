//! The services that a workflow's tools act on: a SQLite database and, if declared, a git repository.
//!
//! The world injects the fault and reports what really happened. It knows nothing of agents or oracles.

mod blueprint;
mod check;
mod edge;
mod fault;
mod git;
mod git_policy;
mod machine;
mod world;

pub use blueprint::Blueprint;
pub use check::try_statements;
pub use edge::EdgeWorld;
pub use fault::fault_result;
pub use git::is_installed as git_is_installed;
pub use machine::names_machine_failure;
pub use world::{Performed, World};

/// A failure of the machine or of the workflow itself. A tool's own error is a result, never this.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot build the world: {0}")]
    Build(#[source] aftermath_sql::Error),
    #[error("step {index} of `repo` failed: {reason}")]
    BuildRepo { index: usize, reason: String },
    #[error("cannot observe `{name}`: {reason}")]
    Observe { name: String, reason: String },
    #[error("the database failed: {0}")]
    Database(#[source] aftermath_sql::Error),
    #[error("cannot use git: {0}")]
    Git(#[from] std::io::Error),
}
