//! Finds cases, reads users' files, and turns a Sweep into groups.

mod catalogue;
mod locate;
mod plan;
mod source;

pub use catalogue::{Catalogue, Entry, read_cases};
pub use plan::{Counts, Plan};
pub use source::{Error, Kind, Source};
