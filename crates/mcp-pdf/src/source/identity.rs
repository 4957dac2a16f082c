//! What tells one state of a file from every other.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// File times move in steps of up to this, so a second write this soon would look like none.
const CLOCK_STEP: Duration = Duration::from_millis(16);

/// A file as it is now. Any write changes it, even one that restores the size and modified time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub size: u64,
    modified: Duration,
    changed: Duration,
    device: u64,
    inode: u64,
}

impl Identity {
    pub fn of(file: &Metadata) -> Self {
        let modified = since_epoch(file.modified().ok());
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let changed = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
            Self { size: file.len(), modified, changed, device: file.dev(), inode: file.ino() }
        }
        #[cfg(not(unix))]
        {
            let changed = since_epoch(file.created().ok());
            Self { size: file.len(), modified, changed, device: 0, inode: 0 }
        }
    }

    /// Waits until a further write would show as another identity.
    pub fn settle(&self) {
        let age = since_epoch(Some(SystemTime::now())).abs_diff(self.changed.max(self.modified));
        std::thread::sleep(CLOCK_STEP.saturating_sub(age));
    }
}

fn since_epoch(time: Option<SystemTime>) -> Duration {
    time.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}
