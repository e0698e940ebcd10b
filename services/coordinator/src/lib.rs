//! Aftermath's coordinator: leases, limits and commits.
