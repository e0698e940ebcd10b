//! `aftermath serve operator`.

use aftermath_operator::{Error, Options};
use tokio::runtime::Handle;

use crate::failure::{Failure, chain};
use crate::signals;

pub fn run(options: Options) -> Result<(), Failure> {
    let stop = signals::stop_token()?;
    Handle::current().block_on(aftermath_operator::run(options, stop)).map_err(
        |error| match error {
            Error::Rpc(error) => error.into(),
            Error::NoToken => Failure::bad_input(error.to_string())
                .hint("set it to the token of the replay service that `--archive` names"),
            Error::NoCluster(_) => Failure::bad_input(chain(&error))
                .hint("install the operator with the Helm chart, or set KUBECONFIG"),
            _ => Failure::bad_input(chain(&error)),
        },
    )
}
