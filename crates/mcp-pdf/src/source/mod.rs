//! From a `file_path` as somebody typed it to an allowed, identified file or folder.

mod address;
mod download;
mod identity;
mod local;
mod typed;

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use download::FOLDER as DOWNLOADS;
pub(crate) use identity::Identity;
pub(crate) use local::Listing;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::wording;

const ATTACHMENT: &str = "#attachment=";

/// A file that may be read, in the state in which it was found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    #[serde(with = "any_path")]
    pub path: PathBuf,
    pub identity: Identity,
    /// The names of the embedded files that lead from the file to the document.
    pub attachments: Vec<String>,
    /// The path or URL to show.
    pub name: String,
}

/// What a `file_path` names.
pub(crate) enum Location {
    File(Source),
    Folder(PathBuf),
}

/// The places that the settings allow.
pub(crate) struct Sources {
    pub local: local::Local,
    downloads: download::Downloads,
}

impl Sources {
    pub fn new(settings: &Settings) -> Result<Self> {
        let downloads = download::Downloads::new(settings);
        Ok(Self { local: local::Local::new(settings)?, downloads })
    }

    pub fn locate(&self, file_path: &str, call: &Call) -> Result<Location> {
        // A file's own name may hold what looks like an attachment's.
        let whole = typed::unquoted(file_path);
        let is_name = whole.contains(ATTACHMENT) && self.local.find(whole).is_ok();
        let mut parts = whole.splitn(if is_name { 1 } else { usize::MAX }, ATTACHMENT);
        let outer = typed::unquoted(parts.next().unwrap_or_default());
        let mut source = match url::Url::parse(outer) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => {
                let path = self.downloads.fetch(&url, call)?;
                Source { name: download::shown(&url), ..Source::at(path)? }
            }
            _ => match self.local.find(outer)? {
                path if path.is_dir() => return Ok(Location::Folder(path)),
                path => Source::at(path)?,
            },
        };
        for name in parts {
            source.name += &format!("{ATTACHMENT}{}", wording::name(name, 255));
            source.attachments.push(name.to_owned());
        }
        Ok(Location::File(source))
    }
}

impl Source {
    /// The file at a path that is allowed.
    pub fn at(path: PathBuf) -> Result<Self> {
        let file = fs::metadata(&path).map_err(|error| Error::reading(&path, &error))?;
        let name = wording::path(&path);
        if !file.is_file() {
            let what = "is not a regular file but a device, pipe or socket. Give the path of a PDF";
            return Err(Error::Unreadable(format!("{name} {what}.")));
        }
        Ok(Self { path, identity: Identity::of(&file), attachments: Vec::new(), name })
    }

    /// Opens the file, if it is still the one that was found.
    pub fn open(&self) -> Result<File> {
        let file = File::open(&self.path).map_err(|error| Error::reading(&self.path, &error))?;
        let same = file.metadata().is_ok_and(|file| Identity::of(&file) == self.identity);
        same.then_some(file).ok_or(Error::Changed)
    }

    /// Fails if the file is no longer the one that was found.
    pub fn check(&self) -> Result<()> {
        let same = fs::metadata(&self.path).is_ok_and(|file| Identity::of(&file) == self.identity);
        same.then_some(()).ok_or(Error::Changed)
    }
}

/// A hash of a file's bytes, the same on every machine.
pub(crate) fn content_hash(file: File) -> io::Result<u64> {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 17, file), &mut hash)?;
    Ok(hash.digest())
}

/// Paths as the system's own strings, since serde's form of a path refuses what is not UTF-8.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(from).map(PathBuf::from)
    }
}
