//! Ctrl-C and SIGTERM. The first asks for a clean stop; the second ends the process, which the journals survive too.

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::failure::{Exit, Failure};

pub fn stop_token() -> Result<CancellationToken, Failure> {
    let listen = |kind| {
        signal(kind)
            .map_err(|error| Failure::incomplete(format!("cannot listen for signals: {error}")))
    };
    let (mut interrupt, mut terminate) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let stop = CancellationToken::new();
    let stopping = stop.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            if stopping.is_cancelled() {
                std::process::exit(Exit::Incomplete as i32);
            }
            tracing::info!("Stopping. Press Ctrl-C again to stop at once.");
            stopping.cancel();
        }
    });
    Ok(stop)
}
