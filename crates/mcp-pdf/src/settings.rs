//! What the person who runs the server decides.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// How a [`Reader`](crate::Reader) works and what it may reach.
#[derive(Clone)]
pub struct Settings {
    /// Who reads the replies.
    pub audience: Audience,
    /// The folder that relative paths start from, in place of the working directory.
    pub workspace: Option<PathBuf>,
    /// The only folders that may be read; any, if empty.
    pub allow: Vec<PathBuf>,
    /// The hosts that may be fetched from; `*` is any public host.
    pub allow_url: Vec<String>,
    /// The Tesseract program, or `None` for no OCR.
    pub tesseract: Option<PathBuf>,
    /// Where pages and downloads are kept between runs, or `None` to keep them nowhere.
    pub cache: Option<PathBuf>,
    /// The password to try when a call gives none.
    pub password: Option<String>,
    /// A program, and its arguments, that calls [`worker_main`](crate::worker_main); this
    /// executable if empty.
    pub worker: Vec<OsString>,
    /// Bounds on time, memory and disk.
    pub limits: Limits,
}

/// Who reads the replies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    /// A model: replies are bounded, and paths and URLs are not taken on trust.
    Agent,
    /// A person at a command line: replies are whole, and what they type is allowed.
    Person {
        /// Whether matches are shown in colour.
        colour: bool,
    },
}

/// Bounds on time, memory and disk.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How long a tool works before it answers with what it has.
    pub call_time: Duration,
    /// The CPU time that one page may take; on the clock, it may take twice this.
    pub page_time: Duration,
    /// How long an unused worker lives.
    pub idle_time: Duration,
    /// The bytes that one worker may hold.
    pub worker_memory: u64,
    /// The bytes of pages kept in memory.
    pub cache_memory: usize,
    /// The bytes of pages kept on disk.
    pub cache_disk: u64,
    /// The bytes of one download.
    pub download: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let named = std::env::var_os("MCP_PDF_TESSERACT").filter(|path| !path.is_empty());
        Self {
            audience: Audience::Agent,
            workspace: None,
            allow: Vec::new(),
            allow_url: Vec::new(),
            tesseract: Some(named.unwrap_or("tesseract".into()).into()),
            cache: crate::folders::default_cache_folder(),
            password: None,
            worker: Vec::new(),
            limits: Limits::default(),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            // Leaves time to finish and send a reply within 25 s.
            call_time: Duration::from_secs(22),
            page_time: Duration::from_secs(8),
            idle_time: Duration::from_secs(20),
            worker_memory: 1 << 30,
            cache_memory: 48 << 20,
            cache_disk: 1 << 30,
            download: 256 << 20,
        }
    }
}
