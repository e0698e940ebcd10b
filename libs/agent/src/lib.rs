//! Aftermath's tool loop, recovery methods and reference agents.
