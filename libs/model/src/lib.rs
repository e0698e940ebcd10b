//! Clients for model servers. One call is one HTTP request: retries, limits and budgets are the caller's.

mod request;

pub use request::{Message, Request, ToolDefinition};
