//! Finds cases, reads users' files, and turns a Sweep into groups.

mod catalogue;
mod cut_text;
mod explain;
pub mod generate;
mod locate;
mod plan;
mod records;
mod source;
mod trace;

pub use catalogue::{Catalogue, Entry, is_case_file};
pub use plan::{Counts, Plan, Rounds};
pub use source::{Error, Kind, Source};
