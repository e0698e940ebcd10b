//! Exports to collectors on loopback, and checks what they received.

mod backend;
mod content;
mod delivery;
mod fixtures;
mod services;
mod structure;
