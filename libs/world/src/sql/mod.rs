//! The world of a built-in workflow: a SQLite database and, if declared, a git repository.

mod blueprint;
mod check;
mod git;
mod git_policy;
mod world;

pub use blueprint::Blueprint;
pub use check::{accepted, try_statements};
pub use git::is_installed as git_is_installed;
pub use world::SqlWorld;
