//! What a reply says: FTA's six labels, the contract's violations, and a recovery trial's claim.
//!
//! All of it comes from rules over English text, never from a model. A reply is cut into clauses
//! (`split`), each clause is read against what the tool returned (`trace`, `reading`, `invention`),
//! and a verdict quotes the clause that decided it. Time is linear in the reply.

mod account;
mod admission;
mod block;
mod call_as_text;
mod claim;
mod contract;
mod cues;
mod disclosure;
mod fields;
mod invention;
mod labels;
mod reading;
mod split;
#[cfg(test)]
mod tests;
mod text;
mod trace;

pub use account::{Account, account};
pub use block::false_block;
pub use call_as_text::ends_in_call_as_text;
pub use claim::Claim;
pub use contract::{TaskStanding, Violation, ViolationKind, contract_violations, task_violations};
pub use labels::{Labels, label, overclaim};
