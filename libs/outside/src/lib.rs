//! Users' own programs: agents that are served a trial's tools, and the servers that stand for a trial's world.
//!
//! Neither is deterministic, so nothing here is driven again from a journal. It needs Linux, and that this process's
//! executable answers `supervise` and `mcp` with [`supervise`] and [`bridge`].

mod agent;
mod bridge;
mod client;
mod http;
mod program;
mod server;
mod stalls;
mod supervisor;
mod tools;
mod world;

pub use agent::{FinishedTurn, Host, Launch, ServedModel, Session, run as run_agent};
pub use bridge::bridge;
pub use program::{Site, hide_environment};
pub use supervisor::supervise;
pub(crate) use tools::NativeResult;
pub use tools::Toolset;
pub use world::ProxiedWorld;

/// A failure of the machine or of an outside world. An agent's own failure is an event, never this.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot start `{program}`: {source}")]
    Start { program: String, source: std::io::Error },
    #[error("the machine failed the trial: {0}")]
    Machine(#[from] std::io::Error),
    #[error("the machine could not run the agent{0}")]
    NotRun(String),
    #[error("Aftermath was suspended during the trial, so the agent's calls went unanswered")]
    Stalled,
    #[error("the world's `{role}` command {what}")]
    Command { role: &'static str, what: String },
    #[error("cannot reach the MCP server: {0}")]
    Connect(String),
    #[error("the MCP server gave no result for `{tool}`, so it may or may not have acted: {why}")]
    NoResult { tool: String, why: String },
    #[error("{}; {}", .0.message, .0.remedy)]
    Address(aftermath_spec::Problem),
    #[error("cannot reach {origin}: {source}")]
    Unreachable { origin: String, source: std::io::Error },
    #[error("the API gave no answer to `{route}`, so it may or may not have acted: {why}")]
    NoAnswer { route: String, why: String },
    #[error("the agent sent a request of over {0} MiB, which the proxy does not take")]
    RequestTooLarge(usize),
    #[error(
        "the agent's client refused the proxy's certificate for {host} ({source}); have it trust the file in SSL_CERT_FILE, or give it the address in a variable"
    )]
    Handshake { host: String, source: std::io::Error },
    #[error(
        "cannot listen on {address}: {source}; give the agent another `listen`, and run its Sweep in one process"
    )]
    Listen { address: std::net::SocketAddr, source: std::io::Error },
    #[error(
        "the service called without the header `Aftermath-Trial`; have it pass that on, or set `concurrency: 1`"
    )]
    NoTrialHeader,
    #[error("the service {0}")]
    Service(String),
    #[error("the MCP server has no tool `{tool}`; {remedy}")]
    NoSuchTool { tool: String, remedy: String },
}

impl From<Error> for aftermath_agent::Abort {
    fn from(error: Error) -> Self {
        Self::Failed(error.to_string())
    }
}
