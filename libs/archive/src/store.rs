//! The little that a run needs from its storage.

use std::io;
use std::sync::Arc;
use std::time::SystemTime;

/// Files named like `commits/0000000003`. They are written once and never change. Every call blocks.
pub trait Store: Send + Sync {
    /// Where the run is, as a user would write it.
    fn address(&self) -> String;

    /// Fails with [`io::ErrorKind::NotFound`] if there is no such file.
    fn get(&self, name: &str) -> io::Result<Vec<u8>>;

    /// Makes the whole file durable, or none of it. Fails with [`io::ErrorKind::AlreadyExists`] if the name is taken.
    fn create(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// The names inside a folder, in any order; none if it does not exist.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;

    /// When a file was stored.
    fn modified(&self, _name: &str) -> io::Result<SystemTime> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn remove(&self, _name: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// It does nothing to a folder that holds something, or on storage that has no folders.
    fn remove_empty_folder(&self, _folder: &str) {}

    /// Whether a link takes this name out of the store's own folder.
    fn leads_outside(&self, _name: &str) -> bool {
        false
    }

    /// False if `create` would silently overwrite, as on some S3-compatible servers.
    fn is_create_only(&self) -> io::Result<bool> {
        Ok(true)
    }
}

/// One folder of a store that holds many runs.
pub(crate) struct Folder {
    pub store: Arc<dyn Store>,
    pub name: String,
    pub address: String,
}

impl Store for Folder {
    fn address(&self) -> String {
        self.address.clone()
    }

    fn get(&self, name: &str) -> io::Result<Vec<u8>> {
        self.store.get(&format!("{}/{name}", self.name))
    }

    fn create(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.store.create(&format!("{}/{name}", self.name), bytes)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.store.list(&format!("{}/{folder}", self.name))
    }

    fn modified(&self, name: &str) -> io::Result<SystemTime> {
        self.store.modified(&format!("{}/{name}", self.name))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.store.remove(&format!("{}/{name}", self.name))
    }

    fn remove_empty_folder(&self, folder: &str) {
        self.store.remove_empty_folder(&format!("{}/{folder}", self.name));
    }
}
