//! Bearer tokens. A server's own token opens everything, and derives narrower ones that need no storing.

use std::fmt;

use tonic::Status;
use tonic::metadata::MetadataMap;

use crate::Error;

const DERIVATION: &str = "aftermath scoped token v1";

#[derive(Clone)]
pub struct Token(String);

/// What a caller's token opens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant {
    Everything,
    /// One name, and the names below it.
    Scope(String),
}

impl Token {
    pub fn new(text: &str) -> Result<Self, Error> {
        // Secrets made from files usually end in a newline.
        let text = text.trim();
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::BadToken);
        }
        Ok(Self(text.into()))
    }

    pub fn random() -> Self {
        Self(uuid::Uuid::new_v4().simple().to_string())
    }

    /// A token that the server with this one accepts for `scope` alone, such as `team-a` or `team-a/nightly`.
    pub fn scoped(&self, scope: &str) -> Self {
        let key = blake3::derive_key(DERIVATION, self.0.as_bytes());
        Self(format!(
            "{scope}:{}",
            hex::encode(blake3::keyed_hash(&key, scope.as_bytes()).as_bytes())
        ))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Checks the token that a call presents.
    pub fn admit(&self, metadata: &MetadataMap) -> Result<Grant, Status> {
        let presented = metadata
            .get("authorization")
            .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        let presented = presented.ok_or_else(|| {
            Status::unauthenticated("this server needs a token, and the call has none")
        })?;
        match presented.rsplit_once(':') {
            _ if self.matches(presented) => Ok(Grant::Everything),
            Some((scope, _)) if self.scoped(scope).matches(presented) => {
                Ok(Grant::Scope(scope.into()))
            }
            _ => Err(Status::unauthenticated("the token is wrong for this server")),
        }
    }

    /// BLAKE3's hashes compare in constant time.
    fn matches(&self, presented: &str) -> bool {
        blake3::hash(self.0.as_bytes()) == blake3::hash(presented.as_bytes())
    }
}

impl Grant {
    /// A server without a token is on loopback, and open.
    pub fn of(token: Option<&Token>, metadata: &MetadataMap) -> Result<Self, Status> {
        token.map_or(Ok(Self::Everything), |token| token.admit(metadata))
    }

    pub fn covers(&self, name: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Scope(scope) => name
                .strip_prefix(scope.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admit(server: &Token, presented: &str) -> Option<Grant> {
        let mut metadata = MetadataMap::new();
        metadata.insert("authorization", format!("Bearer {presented}").parse().unwrap());
        server.admit(&metadata).ok()
    }

    #[test]
    fn a_scoped_token_opens_its_scope_and_cannot_be_widened() {
        let server = Token::random();
        let narrow = server.scoped("team/a");
        let grant = admit(&server, narrow.reveal()).unwrap();
        assert_eq!(
            ["team/a", "team/a/x", "team/ab", "team"].map(|name| grant.covers(name)),
            [true, true, false, false]
        );
        assert_eq!(admit(&server, &narrow.reveal().replace("team/a", "team")), None);
        assert_eq!(admit(&server, narrow.scoped("team").reveal()), None);
        assert_eq!(admit(&Token::random(), narrow.reveal()), None);
        assert_eq!(admit(&server, server.reveal()), Some(Grant::Everything));
        assert!(server.admit(&MetadataMap::new()).is_err());
    }
}
