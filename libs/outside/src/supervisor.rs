//! The parent of one outside program, in a process of its own.
//!
//! Every orphan of the program is handed to it, so it finds those that left the process group too. It also outlives a
//! worker that is killed, for long enough to end them all.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::time::Duration;
use std::{fs, io};

use aftermath_spec::Command;
use rustix::process::{self, Pid, Signal, WaitOptions};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{Instant, sleep};

/// The supervisor's exit status when the program succeeded, but left processes running.
pub(crate) const LEFT_CHILDREN: u8 = 251;
/// The last bytes on standard error once the program has ended by itself. Without them, the status is not its own.
pub(crate) const END_MARK: &[u8] = b"\0\n";
/// How long processes that are left running get to end by themselves, as a stdio server does once its input closes.
const GRACE: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(50);

/// Runs the command on this process's standard streams. Returns its exit status as a shell would give it.
pub async fn supervise(command: &Command, worker: i32) -> io::Result<u8> {
    let Some(status) = watch(command, worker).await? else {
        return Ok(128 + Signal::KILL.as_raw() as u8);
    };
    // A worker that has stopped reading has no use for it.
    drop(io::stderr().write_all(END_MARK));
    Ok(status)
}

/// `None` if the program had to be ended.
async fn watch(command: &Command, worker: i32) -> io::Result<Option<u8>> {
    process::set_child_subreaper(Some(process::getpid()))?;
    let (mut ended, mut told) = (signal(SignalKind::child())?, signal(SignalKind::terminate())?);
    let mut program = std::process::Command::new(command.program());
    let program = Pid::from_child(&program.args(command.arguments()).process_group(0).spawn()?);
    let mut exit: Option<(u8, Instant)> = None;
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((pid, status))) => {
                let code = status.exit_status().or(status.terminating_signal().map(|n| 128 + n));
                exit = exit
                    .or(code.filter(|_| pid == program).map(|code| (code as u8, Instant::now())));
                continue;
            }
            Ok(None) => {}
            Err(_no_children) => return Ok(exit.map(|(code, _)| code)),
        }
        let is_over = exit.is_some_and(|(code, at)| code != 0 || at.elapsed() > GRACE);
        if is_over || Pid::as_raw(process::getppid()) != worker {
            break;
        }
        tokio::select! {
            _ = told.recv() => break,
            _ = ended.recv() => {}
            () = sleep(TICK) => {}
        }
    }
    // The group's id cannot be used again while it has a member, and the rest are found one generation at a time.
    if exit.is_none() {
        let _ = process::kill_process_group(program, Signal::KILL);
    }
    end_descendants().await?;
    Ok(exit.map(|(code, _)| if code == 0 { LEFT_CHILDREN } else { code }))
}

async fn end_descendants() -> io::Result<()> {
    loop {
        for child in children()? {
            // It may have ended by itself just now.
            let _ = process::kill_process(child, Signal::KILL);
        }
        match std::iter::repeat_with(|| process::wait(WaitOptions::NOHANG))
            .find(|waited| !matches!(waited, Ok(Some(_))))
        {
            Some(Ok(None)) => sleep(Duration::from_millis(2)).await,
            _ => return Ok(()),
        }
    }
}

fn children() -> io::Result<Vec<Pid>> {
    let parent_line = format!("PPid:\t{}", std::process::id());
    let child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read(entry.path().join("status")).ok()?;
        status
            .split(|byte| *byte == b'\n')
            .any(|line| line == parent_line.as_bytes())
            .then_some(pid)
    };
    Ok(fs::read_dir("/proc")?.flatten().filter_map(child).collect())
}
