//! Aftermath's built-in cases, file loading and planning.
