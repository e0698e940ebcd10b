//! Aftermath's tools, faults and effects.
