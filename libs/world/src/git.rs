//! A scratch repository, driven by the real `git`.
//!
//! Arguments come from cases and from models, so only listed commands and options run: none of them can start a
//! program, reach a network, or name a file outside the repository.

use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{fs, io};

use aftermath_spec::workflow::{Action, FileEdit};
use aftermath_spec::{Values, substitute};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::world::Served;

const QUERIES: [&str; 10] = [
    "cat-file",
    "describe",
    "for-each-ref",
    "log",
    "ls-files",
    "ls-tree",
    "rev-list",
    "rev-parse",
    "show",
    "status",
];
const CHANGES: [&str; 12] = [
    "add",
    "branch",
    "checkout",
    "cherry-pick",
    "commit",
    "merge",
    "mv",
    "reset",
    "revert",
    "rm",
    "switch",
    "tag",
];
/// An entry that ends in `=` takes a value.
const OPTIONS: &str = "-- -1 -A -D -a -b -c -d -f -m -p -q -r -x --abbrev-ref --abort --all --allow-empty --contains= --count \
    --ff-only --format= --grep= --hard --max-count= --merged= --message= --name-only --no-edit --no-ff --oneline \
    --points-at= --porcelain --short --soft --sort= --tags --verify";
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
            Action::Sql(_) | Action::Call(_) => {
                Ok(Err("this step does not act on a repository".into()))
            }
        }
    }

    /// The `git(...)` function of SQL.
    pub fn query(&self, args: &[String]) -> Result<String, String> {
        permit(args, &QUERIES)?;
        self.git(args).unwrap_or_else(|error| {
            let message = error.to_string();
            *self.machine_error.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
            Err(message)
        })
    }

    pub fn take_machine_error(&self) -> Option<io::Error> {
        self.machine_error.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn empty() -> io::Result<Self> {
        Ok(Self { dir: TempDir::with_prefix("aftermath-git-")?, machine_error: Mutex::default() })
    }

    fn edit(&self, edit: &FileEdit, values: &Values, append: bool) -> Served<bool> {
        let relative = substitute(&edit.path, values);
        if let Err(refusal) = permit_path(&relative) {
            return Ok(Err(refusal));
        }
        let path = self.dir.path().join(&relative);
        let old = fs::read(&path).ok();
        let mut new = old.clone().filter(|_| append).unwrap_or_default();
        new.extend(substitute(&edit.text, values).into_bytes());
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, &new));
        use io::ErrorKind::{
            AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory,
        };
        match written {
            Ok(()) => Ok(Ok(old != Some(new))),
            Err(error)
                if matches!(
                    error.kind(),
                    AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory
                ) =>
            {
                Ok(Err(format!("`{relative}` cannot be a file")))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Refs are never packed here, so reading their files saves starting git twice more for each step.
    fn refs(&self) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
        let git = self.dir.path().join(".git");
        let mut refs = Vec::new();
        for entry in WalkDir::new(git.join("HEAD"))
            .into_iter()
            .chain(WalkDir::new(git.join("refs")).sort_by_file_name())
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                refs.push((entry.path().to_owned(), fs::read(entry.path())?));
            }
        }
        Ok(refs)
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
            Some(0) => Ok(Ok(text(&output.stdout))),
            Some(_) if !complaint().contains("No space left on device") => Ok(Err(complaint())),
            _ => {
                Err(io::Error::other(format!("git ended with {}: {}", output.status, complaint())))
            }
        }
    }
}

/// Checks a step as far as can be done without running it.
pub(crate) fn permit_step(action: Action) -> Result<(), String> {
    match action {
        Action::Git(args) => permit(args, &CHANGES),
        Action::Write(edit) | Action::Append(edit) => permit_path(&edit.path),
        Action::Sql(_) | Action::Call(_) => Ok(()),
    }
}

fn permit(args: &[String], commands: &[&str]) -> Result<(), String> {
    let command = args.first().map_or("", String::as_str);
    if !commands.contains(&command) {
        return Err(format!("`git {command}` is not allowed here, only {}", commands.join(", ")));
    }
    if args.iter().map(String::len).sum::<usize>() > 65_536
        || args.iter().any(|arg| arg.contains('\0'))
    {
        return Err("git's arguments must be text of at most 64 KiB".into());
    }
    let listed = |arg: &str| {
        OPTIONS
            .split_whitespace()
            .any(|option| arg == option || option.ends_with('=') && arg.starts_with(option))
    };
    match args.iter().find(|arg| arg.starts_with('-') && !listed(arg)) {
        Some(option) => Err(format!("the git option `{option}` is not allowed")),
        None => Ok(()),
    }
}

fn permit_path(path: &str) -> Result<(), String> {
    let inside =
        |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    if !path.is_empty() && Path::new(path).components().all(inside) {
        return Ok(());
    }
    Err(format!("`{path}` is not a path inside the work tree"))
}
