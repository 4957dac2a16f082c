//! Why a call failed, in words that say what to do next.

use serde::{Deserialize, Serialize};

/// The result of a tool.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The text gives the cause and the next step.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Error {
    /// An argument cannot be used as it is.
    #[error("{0}")]
    Argument(String),
    /// Nothing is at the path.
    #[error("{0}")]
    NotFound(String),
    /// The settings do not allow the path or URL.
    #[error("{0}")]
    Refused(String),
    /// The system would not let the file be read.
    #[error("{0}")]
    Unreadable(String),
    /// The file has no bytes.
    #[error("The file is empty (0 bytes). Ask for a new copy.")]
    Empty,
    /// The file is of another kind, which this names.
    #[error("The file is not a PDF: it seems to be {0}. Open it with a tool for that format.")]
    NotPdf(String),
    /// The file ends before a PDF does.
    #[error("The PDF is truncated: its end is missing, as after a broken download. Get it again.")]
    Truncated,
    /// The file's structure cannot be recovered.
    #[error("The PDF is damaged beyond repair. Ask for a new copy.")]
    Damaged,
    /// A password is needed and none was given.
    #[error(
        "The PDF needs a password. Ask the user for it and pass it as `password`, or have them \
         set MCP_PDF_PASSWORD."
    )]
    PasswordNeeded,
    /// The password does not open the file.
    #[error(
        "The password is wrong. Ask the user for the right one and pass it as `password`; letter \
         case matters."
    )]
    PasswordWrong,
    /// The file is locked by something other than a password.
    #[error("The PDF is locked by a certificate or DRM, not a password. Ask for an unlocked copy.")]
    Locked,
    /// The file changed during the call.
    #[error("The file changed while it was being read. Repeat the call.")]
    Changed,
    /// The time ran out before there was anything to return.
    #[error("The server ran out of time before it had anything to return. Repeat the call.")]
    OutOfTime,
    /// PDFium failed on this file.
    #[error("The PDF engine {0} on this file, which is probably damaged. Ask for a new copy.")]
    Engine(Fault),
    /// The machine or the set-up is at fault.
    #[error("{0}")]
    Setup(String),
}

/// How a worker ended in the middle of a job.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Fault {
    /// It crashed or was killed.
    #[error("crashed")]
    Crash,
    /// It passed the time limit.
    #[error("passed its time limit")]
    Time,
    /// It passed the memory limit.
    #[error("passed its memory limit")]
    Memory,
}

impl Error {
    /// The system's refusal to read `path`.
    pub(crate) fn reading(path: &std::path::Path, error: &std::io::Error) -> Self {
        let path = crate::wording::path(path);
        Self::Unreadable(match error.kind() {
            std::io::ErrorKind::NotFound => return Self::Changed,
            std::io::ErrorKind::PermissionDenied => {
                format!("No permission to read {path}. Ask the user to grant it, or for a copy.")
            }
            _ => format!("Could not read {path}: {error}."),
        })
    }

    /// The cause without the next step, for lists of files.
    pub fn cause(&self) -> String {
        let text = self.to_string();
        text.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned()
    }
}
