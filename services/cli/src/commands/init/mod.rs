//! `aftermath init`: a starter project with one workflow and a Sweep that runs it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use crate::failure::Failure;
use crate::output;

const FILES: [(&str, &str); 2] = [
    ("sweep.yaml", include_str!("sweep.yaml")),
    ("cases/gift-card.yaml", include_str!("gift-card.yaml")),
];

#[derive(clap::Args)]
pub struct Args {
    /// Where to put it
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let paths = FILES.map(|(name, _)| args.dir.join(name));
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        return Err(Failure::bad_input(format!("`{}` exists already", taken.display()))
            .hint("name another directory"));
    }
    for (path, (_, text)) in paths.iter().zip(FILES) {
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::File::create_new(path)?.write_all(text.as_bytes()));
        written.map_err(|error| {
            Failure::bad_input(format!("cannot write `{}`: {error}", path.display()))
        })?;
        tracing::info!("Wrote {}", path.display());
    }
    tracing::info!("Next: {}", output::command(["run", &paths[0].to_string_lossy()]));
    Ok(())
}
