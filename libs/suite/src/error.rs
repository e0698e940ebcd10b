//! A mistake in a user's file, with its place and its remedy.

use std::fmt;
/// Bad input: where, what, and how to fix it. It never quotes a line, which might hold a key.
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

    pub(crate) fn at(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}
