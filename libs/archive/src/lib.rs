//! Aftermath's frozen runs: commits and hashed segments.
