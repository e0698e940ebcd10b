//! Verdicts, labels and statistics. Pure: no clock, network, async runtime or unseeded randomness.

pub mod words;
