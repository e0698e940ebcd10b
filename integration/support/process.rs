//! The binary as a child process, with a clean environment. It is killed when dropped.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::{assert_contains, wait_for};

pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

pub struct Finished {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Any other program that a test starts.
pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

impl Process {
    /// `prefix` is a command that runs the rest in its own process, or is empty.
    pub(super) fn start(dir: &Path, prefix: &str, args: &str, env: &[(String, String)]) -> Self {
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        let mut words = prefix.split_whitespace().chain([env!("CARGO_BIN_EXE_aftermath")]);
        let child = Command::new(words.next().unwrap())
            .args(words.chain(args.split_whitespace()))
            .current_dir(dir)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("TMPDIR", dir)
            .envs(env.iter().cloned())
            .stdin(Stdio::null())
            .stdout(stdout.reopen().unwrap())
            .stderr(stderr.reopen().unwrap())
            .spawn()
            .unwrap();
        Self { child, stdout, stderr }
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// `kill -9`, for a process that must not have ended by itself.
    #[track_caller]
    pub fn kill(mut self) {
        assert_eq!(self.child.try_wait().unwrap(), None);
    }

    /// Lets it end in good order, with any status.
    pub fn stop(mut self) {
        self.signal("TERM");
        wait_for("the process to end", || self.child.try_wait().unwrap());
    }

    /// Waits for a log line with this start, and returns the rest of it.
    #[track_caller]
    pub fn logged(&self, start: &str) -> String {
        wait_for(start, || {
            let log = fs::read_to_string(&self.stderr).unwrap();
            log.split_inclusive('\n')
                .find_map(|line| Some(line.strip_prefix(start)?.strip_suffix('\n')?.to_owned()))
        })
    }

    /// Waits until it listens, and returns where.
    #[track_caller]
    pub fn url(&self) -> String {
        self.logged("Listening on ")
    }

    #[track_caller]
    pub fn finish(&mut self) -> Finished {
        let status = wait_for("the process to end", || self.child.try_wait().unwrap()).code();
        let [stdout, stderr] =
            [&self.stdout, &self.stderr].map(|file| fs::read_to_string(file).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Finished { status, stdout, stderr }
    }

    #[track_caller]
    pub fn exits(mut self, expected: i32) -> Finished {
        let finished = self.finish();
        assert_eq!(finished.status, Some(expected), "{}", finished.stderr);
        finished
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
        if std::thread::panicking() {
            let log = fs::read_to_string(&self.stderr).unwrap_or_default();
            eprintln!("--- log of process {}:\n{log}", self.child.id());
        }
    }
}

impl Finished {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Standard error must hold all of these.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        assert_contains(&self.stderr, phrases);
        self
    }
}
