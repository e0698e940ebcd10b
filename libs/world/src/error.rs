//! What keeps a world from answering.

/// A failure of the machine or of the workflow itself. A tool's own error is a result, never this.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot build the world: {0}")]
    Build(#[source] aftermath_sql::Error),
    #[error("step {index} of `repo` failed: {reason}")]
    BuildRepo { index: usize, reason: String },
    #[error("cannot observe `{name}`: {reason}")]
    Observe { name: String, reason: String },
    #[error("the database failed: {0}")]
    Database(#[source] aftermath_sql::Error),
    #[error("cannot use git: {0}")]
    Git(#[from] std::io::Error),
    #[error("this world cannot have that fault")]
    Unsupported,
    /// Of a world that another crate implements.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

/// What a step returned, or the error that the service answered with.
pub(crate) type Served<T> = Result<Result<T, String>, Error>;
