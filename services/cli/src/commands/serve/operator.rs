//! `aftermath serve operator`.

use aftermath_operator::{Error, Options};
use tokio::runtime::Handle;

use crate::failure::{Failure, chain};
use crate::signals;

pub fn run(options: Options) -> Result<(), Failure> {
    let stop = signals::stop_token()?;
    let ran = Handle::current().block_on(aftermath_operator::run(options, stop));
    ran.map_err(|error| match error {
        Error::Rpc(error) => error.into(),
        _ => Failure {
            remedy: error.remedy().map(String::from),
            ..Failure::bad_input(chain(&error))
        },
    })
}
