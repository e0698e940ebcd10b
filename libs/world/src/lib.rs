//! What an agent's tools act on, and the one injector of faults above it.
//!
//! A world reports what really happened. It knows nothing of agents or oracles.

mod edge;
mod error;
mod fixed;
mod history;
mod injector;
mod machine;
mod sql;
mod world;

pub use edge::EdgeWorld;
pub use error::Error;
pub use fixed::FixedWorld;
pub use injector::{Injector, Performed};
pub use machine::names_machine_failure;
pub use sql::{Blueprint, SqlWorld, accepted, git_is_installed, try_statements};
pub use world::{Call, Response, Watch, World};
