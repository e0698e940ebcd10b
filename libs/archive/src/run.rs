//! Reads a run's files and checks each against its hash.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use aftermath_proto::{Attempt, Commit, SealedCommit};
use prost::Message;

use crate::segment::{self, Flaw};
use crate::{Directory, Error, FORMAT, SegmentRef, Store};

#[derive(Clone)]
pub struct Run {
    store: Arc<dyn Store>,
}

impl Run {
    pub fn new(store: impl Store + 'static) -> Self {
        Self { store: Arc::new(store) }
    }

    pub fn in_directory(dir: impl Into<PathBuf>) -> Self {
        Self::new(Directory::new(dir))
    }

    pub fn address(&self) -> String {
        self.store.address()
    }

    /// One more than the highest commit number, so that a gap shows as a missing commit.
    pub fn commit_count(&self) -> Result<u64, Error> {
        let names = self
            .store
            .list("commits")
            .map_err(|source| Error::Read { file: self.path("commits"), source })?;
        let numbers = names.iter().filter_map(|name| name.parse::<u32>().ok());
        Ok(numbers.max().map_or(0, |last| u64::from(last) + 1))
    }

    /// A commit and its hash. `parent` is the hash of the one before.
    pub fn commit(&self, number: u64, parent: &[u8]) -> Result<(Commit, Vec<u8>), Error> {
        let name = commit_name(number);
        let damaged = |reason: &str| self.damaged(&name, reason);
        let sealed = SealedCommit::decode(self.get(&name)?.as_slice())
            .map_err(|_| damaged("it is not a commit"))?;
        if blake3::hash(&sealed.commit).as_bytes()[..] != sealed.hash {
            return Err(damaged("its hash does not match"));
        }
        let commit =
            Commit::decode(sealed.commit.as_slice()).map_err(|_| damaged("it is not a commit"))?;
        if commit.format > FORMAT {
            return Err(Error::Newer {
                file: self.path(&name),
                what: format!("its format is {}", commit.format),
            });
        }
        if commit.number != number || commit.parent != parent {
            return Err(damaged("it does not follow the commit before it"));
        }
        Ok((commit, sealed.hash))
    }

    pub fn segment(&self, segment: &SegmentRef) -> Result<Vec<Attempt>, Error> {
        let name = segment_name(&segment.hash);
        let bytes = self.get(&name)?;
        if bytes.len() as u64 != segment.size {
            return Err(self.damaged(
                &name,
                &format!("it has {} bytes, and its commit says {}", bytes.len(), segment.size),
            ));
        }
        if blake3::hash(&bytes).as_bytes()[..] != segment.hash {
            return Err(self.damaged(&name, "its hash does not match"));
        }
        segment::decode(&bytes).map_err(|flaw| match flaw {
            Flaw::Malformed(reason) => self.damaged(&name, &reason),
            Flaw::Unknown(_) => Error::Newer { file: self.path(&name), what: flaw.to_string() },
        })
    }

    pub(crate) fn store(&self) -> &dyn Store {
        &*self.store
    }

    pub(crate) fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.address().trim_end_matches('/'))
    }

    fn get(&self, name: &str) -> Result<Vec<u8>, Error> {
        self.store.get(name).map_err(|source| match source.kind() {
            ErrorKind::NotFound => self.damaged(name, "it is missing"),
            _ => Error::Read { file: self.path(name), source },
        })
    }

    fn damaged(&self, name: &str, reason: &str) -> Error {
        Error::Damaged { file: self.path(name), reason: reason.into() }
    }
}

/// Padded, so that names sort as numbers do.
pub(crate) fn commit_name(number: u64) -> String {
    format!("commits/{number:010}")
}

pub(crate) fn segment_name(hash: &[u8]) -> String {
    format!("segments/{}", hex::encode(hash))
}
