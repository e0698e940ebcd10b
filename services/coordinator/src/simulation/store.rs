//! Storage in memory, as one coordinator reaches it.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard};

use aftermath_archive::Store;

use super::bugs::{Bug, is_planted};

#[derive(Clone, Default)]
pub struct Memory {
    files: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    connection: Arc<Mutex<Connection>>,
}

#[derive(Default)]
pub struct Connection {
    /// What goes wrong, after how many more writes.
    pub mishap: Option<(Mishap, u32)>,
    /// Listings lack this many of the newest commits, as if they had been read that much earlier.
    pub lag: usize,
    last_commit: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    Fails,
    LandsAndFails,
    /// The answer is lost, and the client's second try finds the name taken.
    LandsTwice,
}

impl Memory {
    pub fn connect(&self) -> Self {
        Self { files: self.files.clone(), connection: Arc::default() }
    }

    pub fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap()
    }

    /// Someone else has committed since this connection did.
    pub fn is_superseded(&self) -> bool {
        let files = self.files.lock().unwrap();
        let newest = files.keys().take_while(|name| name.starts_with("commits/")).last();
        newest != self.connection().last_commit.as_ref()
    }
}

impl Store for Memory {
    fn address(&self) -> String {
        "memory".into()
    }

    fn get(&self, name: &str) -> io::Result<Vec<u8>> {
        self.files.lock().unwrap().get(name).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn create(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let (mut files, mut connection) = (self.files.lock().unwrap(), self.connection());
        let mishap = connection.mishap.take_if(|(_, left)| *left == 0).map(|(mishap, _)| mishap);
        connection.mishap.iter_mut().for_each(|(_, left)| *left -= 1);
        if name.starts_with("commits/") {
            connection.last_commit = Some(name.into());
        }
        if files.contains_key(name) && !is_planted(Bug::CommitsOverwrite) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        if mishap != Some(Mishap::Fails) {
            files.insert(name.into(), bytes.into());
        }
        match mishap {
            None => Ok(()),
            Some(Mishap::LandsTwice) => Err(ErrorKind::AlreadyExists.into()),
            Some(Mishap::Fails | Mishap::LandsAndFails) => Err(ErrorKind::TimedOut.into()),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let files = self.files.lock().unwrap();
        let inside = |name: &String| Some(name.strip_prefix(folder)?.strip_prefix('/')?.to_owned());
        let mut names: Vec<String> = files.keys().filter_map(inside).collect();
        names.truncate(names.len().saturating_sub(self.connection().lag));
        Ok(names)
    }
}
