//! Clients for model servers. One call is one HTTP request: retries, limits and budgets are the caller's.

mod client;
mod complaint;
mod cost;
mod endpoint;
mod failure;
mod json;
mod needs;
mod portable;
mod probe;
mod redact;
mod relay;
mod reply;
mod request;
mod retry_after;
#[cfg(test)]
mod tests;
mod wire;

pub use client::{Client, http_client};
pub use endpoint::{Api, Endpoint, Header, SetupError};
pub use failure::{Cause, Failure, FailureKind};
pub use needs::Needs;
pub use probe::{probe_request, staged_probe_request};
pub use redact::{REDACTED, Redactor};
pub use relay::{Relayed, RelayedAnswer, error_body};
pub use request::{Message, Request, ToolDefinition, estimated_tokens};
