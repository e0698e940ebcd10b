//! `aftermath serve replay`.

use aftermath_archive::Run;
use tokio::runtime::Handle;

use crate::failure::Failure;
use crate::{access, signals};

#[derive(clap::Args)]
pub struct Args {
    /// The directory or s3://BUCKET/PREFIX under which runs are kept
    #[arg(long, value_name = "DIR", default_value = "runs")]
    root: String,
    #[command(flatten)]
    server: access::Server,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let stop = signals::stop_token()?;
    let root = Run::at(&args.root)?;
    root.require_create_only()?;
    let listener = args.server.bind()?;
    tracing::info!("Listening on {}", listener.url());
    Ok(Handle::current().block_on(aftermath_replay::serve(root, listener, stop))?)
}
