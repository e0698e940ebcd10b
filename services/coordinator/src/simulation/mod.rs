//! Runs real coordinators and workers over a simulated clock, network, store and journal, under seeded schedules of faults.
//!
//! The coordinators' handlers, leases, limits, committer and archive are the shipped code, and so are the workers'
//! scheduler and recovery. A group is only a series of model calls.

mod audit;
mod bugs;
mod faults;
mod handlers;
mod model_calls;
mod network;
mod node;
mod store;
mod sweep;
mod tests;
mod worker;
mod world;
