//! An outside world's set-up, read-back and tear-down commands.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::Stdio;
use std::time::Duration;

use aftermath_spec::Command;
use rustix::process::{Pid, Signal};

use crate::program::{Log, cannot_start, check_disk, exit_code};
use crate::{Error, Site};

const MAX_OUTPUT_BYTES: u64 = 16 << 20;

/// Returns what it printed. It is not supervised, and writes to files, so that a set-up can leave a server running.
pub(super) async fn run(
    site: &Site,
    role: &'static str,
    command: &Command,
    timeout: Duration,
) -> Result<String, Error> {
    let failed = |what: String| Error::Command { role, what };
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = site
        .command(site.locate(command)?)
        .args(command.arguments())
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?)
        .kill_on_drop(true)
        .spawn()
        .map_err(|source| cannot_start(command, source))?;
    let Ok(status) = tokio::time::timeout(timeout, child.wait()).await else {
        if let Some(group) = child.id().and_then(|id| Pid::from_raw(id as i32)) {
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
        return Err(failed(format!("did not end within {timeout:?}; raise `world.timeout`")));
    };
    let code = exit_code(status?);
    if code != 0 {
        let mut log = Log::default();
        errors.rewind()?;
        log.read(tokio::fs::File::from_std(errors), MAX_OUTPUT_BYTES).await;
        return Err(failed(format!("exited with {code}{}", log.last_words())));
    }
    check_disk()?;
    if output.metadata()?.len() > MAX_OUTPUT_BYTES {
        return Err(failed(format!("printed over {} MiB", MAX_OUTPUT_BYTES >> 20)));
    }
    Ok(text(&mut output)?)
}

fn text(file: &mut File) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(aftermath_spec::text::decode(&bytes))
}
