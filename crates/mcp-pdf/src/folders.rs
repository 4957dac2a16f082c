//! Where this user's files are kept, out of other users' reach.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The folder for the page cache, downloads and the unpacked PDFium library.
pub fn default_cache_folder() -> Option<PathBuf> {
    let named = env::var_os("MCP_PDF_CACHE_DIR").filter(|folder| !folder.is_empty());
    named
        .map(PathBuf::from)
        .or_else(|| Some(directories::BaseDirs::new()?.cache_dir().join("mcp-pdf-reader")))
}

/// Creates a folder, and its parents, that only this user can enter.
pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Creates an empty file that only this user can read.
pub(crate) fn create_private_file(path: &Path) -> io::Result<()> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}
