//! Why a handler gave no result.

use std::fmt::Display;

use serde_json::Value;

/// What handlers return when they can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A handler's failure. `?` makes one from anything that implements [`Display`].
///
/// From a tool it becomes a result with `isError`, which the model reads, so the message should
/// give the cause and the next step. From a prompt or a resource it becomes a JSON-RPC error.
///
/// That conversion is why this type is not itself `Display`: use [`Error::message`].
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    pub(crate) data: Option<Value>,
}

/// The sorts of [`Error`], for a hook that logs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The handler or the hook returned an error of its own.
    Failed,
    /// The arguments, or an answer from the client, were not what the handler takes.
    InvalidArguments,
    /// The resource does not exist.
    NotFound,
    /// The handler asked the client something, and will run again with the answer.
    InputRequired,
    /// The handler asked something that this client cannot answer.
    MissingCapability,
    /// The client cancelled the request or went away.
    Cancelled,
    /// The handler panicked.
    Panicked,
}

impl Error {
    /// A failure with this message.
    pub fn new(message: impl Display) -> Self {
        Self::of(ErrorKind::Failed, message.to_string())
    }

    /// The arguments have the right types but cannot be used.
    pub fn invalid_arguments(message: impl Display) -> Self {
        Self::of(ErrorKind::InvalidArguments, message.to_string())
    }

    /// The URI fits a resource template, but nothing is there.
    pub fn not_found() -> Self {
        Self::of(ErrorKind::NotFound, "Resource not found")
    }

    /// Which sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the client is told.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn of(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), data: None }
    }
}

impl<E: Display> From<E> for Error {
    fn from(error: E) -> Self {
        // The alternate form is how anyhow and eyre include an error's causes.
        Self::of(ErrorKind::Failed, format!("{error:#}"))
    }
}
