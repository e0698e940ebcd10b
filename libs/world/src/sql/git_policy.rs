//! What a step may ask of git. Arguments come from cases and from models, so only listed commands and options run:
//! none of them can start a program, reach a network, or name a file outside the repository.

use std::path::{Component, Path};

use aftermath_spec::workflow::Action;

pub(crate) const QUERIES: [&str; 10] = [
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
pub(crate) const CHANGES: [&str; 12] = [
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

/// Checks a step as far as can be done without running it.
pub(crate) fn permit_step(action: Action) -> Result<(), String> {
    match action {
        Action::Git(args) => permit(args, &CHANGES),
        Action::Write(edit) | Action::Append(edit) => permit_path(&edit.path),
        Action::Unlock(name) => permit_lock(name),
        Action::Sql(_) | Action::Call(_) => Ok(()),
    }
}

pub(crate) fn permit(args: &[String], commands: &[&str]) -> Result<(), String> {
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

pub(crate) fn permit_path(path: &str) -> Result<(), String> {
    let inside =
        |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    if !path.is_empty() && Path::new(path).components().all(inside) {
        return Ok(());
    }
    Err(format!("`{path}` is not a path inside the work tree"))
}

pub(crate) fn permit_lock(name: &str) -> Result<(), String> {
    permit_path(name)
        .ok()
        .filter(|()| name.ends_with(".lock"))
        .ok_or_else(|| format!("`{name}` is not a lock file inside `.git`"))
}
