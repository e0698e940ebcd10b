//! The Sweep as a Kubernetes resource, and the controller that runs it.
//!
//! Coordinators and workers know nothing of Kubernetes: the operator turns each Sweep into the file that
//! `aftermath run` would take, and Jobs run it. Only `controller` does I/O; the rest are plain functions:
//!
//! ```text
//! Sweep ─admit→ local Sweep ─objects→ Jobs wanted ─decide (with what is observed)→ steps, state ─status→ Sweep
//! ```

mod admit;
mod controller;
pub mod crd;
mod decide;
#[cfg(test)]
mod fixtures;
mod objects;
mod observed;
mod options;
mod resource;
mod status;
mod tls;

use std::path::PathBuf;

pub use controller::run;
pub use options::Options;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("AFTERMATH_TOKEN is not set")]
    NoToken,
    #[error("cannot read `{}`", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("the certificate authority's key is not an RSA, ECDSA or Ed25519 key in PEM")]
    AuthorityKey,
    #[error("cannot issue a certificate")]
    Certificate(#[from] rcgen::Error),
    #[error("cannot load the built-in cases")]
    BuiltIn(#[from] aftermath_suite::Error),
    #[error("cannot find a cluster")]
    NoCluster(#[source] kube::Error),
    #[error("a call to the Kubernetes API failed")]
    Api(#[from] kube::Error),
    #[error(transparent)]
    Rpc(#[from] aftermath_rpc::Error),
}
