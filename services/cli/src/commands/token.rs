//! `aftermath token`: a token that opens only some of a replay server's runs.

use aftermath_rpc::Token;

use crate::failure::Failure;
use crate::{access, output};

#[derive(clap::Args)]
pub struct Args {
    /// NAMESPACE reads that namespace's runs; NAMESPACE/NAME reads and writes one run
    scope: String,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let unset = || {
        Failure::bad_input(format!("{} is not set", access::TOKEN))
            .hint("set it to the replay server's own token")
    };
    let scoped =
        access::token(access::TOKEN)?.ok_or_else(unset)?.scoped(args.scope.trim_matches('/'));
    Ok(output::print(format!("{}\n", Token::new(scoped.reveal())?.reveal()))?)
}
