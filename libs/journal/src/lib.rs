//! A durable append-only journal on sled.
