//! A scratch repository, driven by the real `git`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{fs, io};

use aftermath_spec::workflow::{Action, FileEdit};
use aftermath_spec::{Values, substitute};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::git_policy::{CHANGES, QUERIES, permit, permit_lock, permit_path};
use crate::error::Served;
use crate::machine::names_machine_failure;

/// Commit ids depend on these, so they are fixed.
const ENVIRONMENT: [(&str, &str); 11] = [
    ("GIT_AUTHOR_NAME", "Agent"),
    ("GIT_AUTHOR_EMAIL", "agent@example.com"),
    ("GIT_AUTHOR_DATE", "2030-01-07T09:00:00Z"),
    ("GIT_COMMITTER_NAME", "Agent"),
    ("GIT_COMMITTER_EMAIL", "agent@example.com"),
    ("GIT_COMMITTER_DATE", "2030-01-07T09:00:00Z"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_EDITOR", ":"),
    ("LC_ALL", "C"),
    ("TZ", "UTC"),
];
const SETTINGS: [&str; 4] =
    ["maintenance.auto=false", "gc.auto=0", "core.fsync=none", "protocol.allow=never"];

/// Given a bare name and a cleared environment, `Command` forks the whole worker, which is several times slower.
static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| which::which("git").ok());

/// A table's name with its columns, and its rows.
type Table = (&'static str, Vec<Vec<String>>);

pub(crate) struct Repository {
    dir: TempDir,
    /// SQLite reduces a function's error to text, so one that is the machine's waits here.
    machine_error: Mutex<Option<io::Error>>,
}

pub fn is_installed() -> bool {
    PROGRAM.is_some()
}

impl Repository {
    pub fn init() -> io::Result<Self> {
        let repository = Self::empty()?;
        repository.git(&["init", "-q", "--template=", "-b", "main"])?.map_err(io::Error::other)?;
        Ok(repository)
    }

    pub fn copy(&self) -> io::Result<Self> {
        let copy = Self::empty()?;
        for entry in WalkDir::new(self.dir.path()).min_depth(1) {
            let entry = entry?;
            let target = copy
                .dir
                .path()
                .join(entry.path().strip_prefix(self.dir.path()).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir(target)?;
            } else {
                fs::copy(entry.path(), target)?;
            }
        }
        Ok(copy)
    }

    /// Runs a step, and says whether it changed a file or a ref.
    pub fn perform(&self, action: Action, values: &Values) -> Served<bool> {
        match action {
            Action::Git(args) => {
                let args: Vec<String> = args.iter().map(|arg| substitute(arg, values)).collect();
                if let Err(refusal) = permit(&args, &CHANGES) {
                    return Ok(Err(refusal));
                }
                let before = self.refs()?;
                let ran = self.git(&args)?;
                let changed = self.refs()? != before;
                Ok(ran.map(|_| changed))
            }
            Action::Write(edit) => self.edit(edit, values, false),
            Action::Append(edit) => self.edit(edit, values, true),
            Action::Unlock(name) => {
                self.with_lock_file(name, values, |path| match fs::remove_file(path) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
                    removed => removed.map(|()| true),
                })
            }
            Action::Sql(_) | Action::Call(_) => {
                Ok(Err("this step does not act on a repository".into()))
            }
        }
    }

    /// The `git(...)` function of SQL.
    pub fn query(&self, args: &[String]) -> Result<String, String> {
        permit(args, &QUERIES)?;
        self.for_sql(self.git(args))
    }

    /// Leaves a lock file, as a git process does that is killed while it holds one.
    pub fn leave_lock(&self, name: &str, values: &Values) -> Served<bool> {
        self.with_lock_file(name, values, |path| write_file(path, b"").map(|()| true))
    }

    /// The `git_locks()` function of SQL.
    pub fn locks(&self) -> Result<String, String> {
        let files = self.for_sql(files_below(&self.dir.path().join(".git"), "objects").map(Ok))?;
        let locks = files.into_iter().map(|(name, _)| name).filter(|name| name.ends_with(".lock"));
        Ok(Vec::from_iter(locks).join("\n"))
    }

    /// The repository as rows.
    pub fn tables(&self) -> io::Result<[Table; 3]> {
        let texts = |files: Vec<(String, Vec<u8>)>| {
            files
                .into_iter()
                .map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned()))
        };
        let refs = texts(self.refs()?)
            .filter(|(name, _)| !name.ends_with(".lock"))
            .map(|(name, id)| vec![name, id.trim().into()]);
        let files =
            texts(files_below(self.dir.path(), ".git")?).map(|(path, text)| vec![path, text]);
        let log = self
            .git(&["log", "--all", "--topo-order", "--format=%H%x09%P%x09%s."])?
            .map_err(io::Error::other)?;
        // The full stop keeps an empty last field from being trimmed away.
        let commits = log
            .lines()
            .filter_map(|line| line.strip_suffix('.'))
            .map(|line| line.splitn(3, '\t').map(String::from).collect());
        Ok([
            ("git_refs (name, id)", refs.collect()),
            ("git_commits (id, parents, subject)", commits.collect()),
            ("git_files (path, text)", files.collect()),
        ])
    }

    pub fn take_machine_error(&self) -> Option<io::Error> {
        self.machine_error.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn for_sql<T>(&self, result: io::Result<Result<T, String>>) -> Result<T, String> {
        result.unwrap_or_else(|error| {
            let message = error.to_string();
            *self.machine_error.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
            Err(message)
        })
    }

    fn with_lock_file(
        &self,
        name: &str,
        values: &Values,
        act: impl FnOnce(&Path) -> io::Result<bool>,
    ) -> Served<bool> {
        let name = substitute(name, values);
        match permit_lock(&name) {
            Ok(()) => blame_name(&name, act(&self.dir.path().join(".git").join(&name))),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    /// Git prints real paths, and this one must be recognised in its messages, which have to be the same in every trial.
    fn empty() -> io::Result<Self> {
        Ok(Self {
            dir: TempDir::with_prefix_in("aftermath-git-", std::env::temp_dir().canonicalize()?)?,
            machine_error: Mutex::default(),
        })
    }

    fn edit(&self, edit: &FileEdit, values: &Values, append: bool) -> Served<bool> {
        let relative = substitute(&edit.path, values);
        if let Err(refusal) = permit_path(&relative) {
            return Ok(Err(refusal));
        }
        let path = self.dir.path().join(&relative);
        let old = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return blame_name(&relative, Err(error)),
            Ok(old) => Some(old),
        };
        let mut new = old.clone().filter(|_| append).unwrap_or_default();
        new.extend(substitute(&edit.text, values).into_bytes());
        blame_name(&relative, write_file(&path, &new).map(|()| old != Some(new)))
    }

    /// Refs are never packed here, so reading their files saves starting git twice more for each step.
    fn refs(&self) -> io::Result<Vec<(String, Vec<u8>)>> {
        let mut files = files_below(&self.dir.path().join(".git"), "objects")?;
        files.retain(|(name, _)| name == "HEAD" || name.starts_with("refs/"));
        Ok(files)
    }

    fn git(&self, args: &[impl AsRef<str>]) -> io::Result<Result<String, String>> {
        let mut command =
            Command::new(PROGRAM.as_ref().ok_or_else(|| io::Error::other("it is not installed"))?);
        command
            .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .args(args.iter().map(AsRef::as_ref));
        command
            .env_clear()
            .envs(ENVIRONMENT)
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        // Ctrl-C is for us. Reaching git, it would look like a tool's error.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let output = command.current_dir(self.dir.path()).stdin(Stdio::null()).output()?;
        let text = |bytes| {
            String::from_utf8_lossy(bytes)
                .trim_end()
                .replace(&*self.dir.path().to_string_lossy(), ".")
        };
        let complaint =
            || text(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
        match output.status.code() {
            Some(code @ (0..=125 | 128 | 129))
                if !self.blames_machine(&text(&output.stderr), args)? =>
            {
                Ok(if code == 0 { Ok(text(&output.stdout)) } else { Err(complaint()) })
            }
            _ => {
                Err(io::Error::other(format!("git ended with {}: {}", output.status, complaint())))
            }
        }
    }

    /// Git has no status for this, and may even exit with 0. What the caller or a commit says does not count.
    fn blames_machine(&self, errors: &str, args: &[impl AsRef<str>]) -> io::Result<bool> {
        let is_gits_own = |line: &&str| {
            ["fatal: ", "error: ", "warning: "].iter().any(|start| line.starts_with(start))
                && !["error: could not apply", "error: could not revert"]
                    .iter()
                    .any(|start| line.starts_with(start))
        };
        let own = Vec::from_iter(errors.lines().filter(is_gits_own)).join("\n");
        let says =
            |test: fn(&str) -> bool| test(&own) && !args.iter().any(|arg| test(arg.as_ref()));
        // Some failed writes come with no cause. A lock file that a fault left is the only one that is the world's.
        Ok(says(names_machine_failure)
            || says(names_failed_write) && self.locks().map_err(io::Error::other)?.is_empty())
    }
}

fn names_failed_write(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["unable to", "failed to", "cannot", "could not", "couldn't"]
        .iter()
        .any(|failed| text.contains(&format!("{failed} write")))
}

/// Each file's path from `root` and its content, in order, leaving out one folder.
fn files_below(root: &Path, without: &str) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() > 1 || entry.file_name() != without) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root).map_err(io::Error::other)?;
            files.push((name.to_string_lossy().into_owned(), fs::read(entry.path())?));
        }
    }
    Ok(files)
}

fn write_file(path: &Path, content: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content))
}

/// Tells an error that a bad name causes, which is the caller's, from the machine's.
fn blame_name(name: &str, result: io::Result<bool>) -> Served<bool> {
    use io::ErrorKind::{
        AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory,
    };
    let of_the_name = [AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory];
    match result {
        Err(error) if of_the_name.contains(&error.kind()) => {
            Ok(Err(format!("`{name}` cannot be a file")))
        }
        other => Ok(Ok(other?)),
    }
}
