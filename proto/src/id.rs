//! The 128-bit hash that names trials, groups, setups and requests.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id([u8; 16]);

impl Id {
    /// Hashes a list of parts. Each is prefixed by its length, so no two lists run together.
    pub fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            let part = part.as_ref();
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        let mut id = [0; 16];
        hasher.finalize_xof().fill(&mut id);
        Self(id)
    }

    /// Reads a protobuf field. Bytes of another length get an id that nothing else has.
    pub fn from_field(bytes: &[u8]) -> Self {
        bytes.try_into().map_or_else(|_| Self::of([bytes]), Self)
    }

    pub fn to_bytes(self) -> [u8; 16] {
        self.0
    }

    pub fn to_vec(self) -> Vec<u8> {
        self.0.to_vec()
    }

    /// A seed for values that must be the same wherever the id is.
    pub fn to_seed(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}

impl AsRef<[u8]> for Id {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
