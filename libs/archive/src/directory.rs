//! A run in a local directory.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Store;

pub struct Directory {
    root: PathBuf,
}

impl Directory {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }
}

impl Store for Directory {
    fn address(&self) -> String {
        self.root.display().to_string()
    }

    fn get(&self, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.root.join(name))
    }

    fn create(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = std::path::absolute(self.root.join(name))?;
        let folder = path.parent().unwrap_or(&self.root);
        create_dir_durably(folder)?;
        // `File::create_new`, unlike a temporary file's default, leaves the run readable by the user's group.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_data()?;
        draft.persist_noclobber(&path)?;
        File::open(folder)?.sync_all()
    }

    fn modified(&self, name: &str) -> io::Result<SystemTime> {
        fs::metadata(self.root.join(name))?.modified()
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.root.join(name))
    }

    fn remove_empty_folder(&self, folder: &str) {
        drop(fs::remove_dir(self.root.join(folder)));
    }

    fn leads_outside(&self, name: &str) -> bool {
        let (root, target) = (self.root.canonicalize(), self.root.join(name).canonicalize());
        !root.is_ok_and(|root| target.is_ok_and(|target| target.starts_with(root)))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        match fs::read_dir(self.root.join(folder)) {
            Ok(entries) => {
                entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
            }
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }
}

fn create_dir_durably(dir: &Path) -> io::Result<()> {
    let Some(parent) = dir.parent().filter(|_| !dir.is_dir()) else { return Ok(()) };
    if !parent.exists() {
        create_dir_durably(parent)?;
    }
    // The error must not read as "this file's name is taken".
    fs::create_dir_all(dir).map_err(io::Error::other)?;
    File::open(parent)?.sync_all()
}
