//! A deterministic SQLite sandbox for Aftermath's cases.
