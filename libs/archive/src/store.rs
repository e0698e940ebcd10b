//! The little that a run needs from its storage.

use std::io;

/// Files named like `commits/0000000003`. They are written once and never change.
pub trait Store: Send + Sync {
    /// Where the run is, as a user would write it.
    fn address(&self) -> String;

    /// Fails with [`io::ErrorKind::NotFound`] if there is no such file.
    fn get(&self, name: &str) -> io::Result<Vec<u8>>;

    /// Makes the whole file durable, or none of it. Fails with [`io::ErrorKind::AlreadyExists`] if the name is taken.
    fn create(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// The names inside a folder, in any order; none if it does not exist.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;
}
