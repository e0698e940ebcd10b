//! Aftermath's tables, JSON, CSV and timelines.
