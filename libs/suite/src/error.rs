//! A mistake in a user's file, with its place and its remedy.

/// Bad input: where, what, and how to mend it. It never quotes a line, which might hold a key.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
    pub remedy: String,
}

impl Error {
    pub fn in_file(
        file: impl Into<String>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { file: file.into(), line: None, message: message.into(), remedy: remedy.into() }
    }
}
