//! Lists and reads the files under one folder: blocking tools, confinement and bounded replies.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::Dir;
use mcp_core::{Error, Server, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_ENTRIES: usize = 500;
const MAX_BYTES: u64 = 32 * 1024;

#[derive(Deserialize, JsonSchema)]
struct Place {
    /// A path from the root folder, which is `.`.
    #[schemars(length(max = 4096))]
    path: String,
    /// Where to go on from, as a reply that was cut short says.
    offset: Option<u64>,
}

/// The explorer server, confined to the folder `root`.
pub fn server(root: &Path) -> io::Result<Server> {
    let dir = Dir::open_ambient_dir(root, cap_std::ambient_authority())?;
    let root = Arc::new(Root { dir, names: [std::path::absolute(root)?, root.canonicalize()?] });
    let (lister, reader) = (root.clone(), root);
    let list = Tool::blocking(
        "list_directory",
        "Lists a folder, marking each entry [DIR] or [FILE].",
        move |place: Place, _| lister.list(&place).map_err(|error| explain(&place, &error)),
    );
    let read = Tool::blocking("read_file", "Reads a text file.", move |place: Place, _| {
        reader.read(&place).map_err(|error| explain(&place, &error))
    });
    Ok(Server::new("explorer", "0.1.0")
        .tool(list.title("List a folder").read_only().open_world(false))
        .tool(read.title("Read a file").read_only().open_world(false)))
}

/// cap-std resolves every path beneath an open folder, so neither `..` nor a link leads out of it,
/// even one that is swapped in while the path is being followed.
struct Root {
    dir: Dir,
    /// The folder's absolute path, as given and with its links resolved.
    names: [PathBuf; 2],
}

impl Root {
    fn relative(&self, place: &Place) -> PathBuf {
        let path = Path::new(&place.path);
        Path::new(".")
            .join(self.names.iter().find_map(|name| path.strip_prefix(name).ok()).unwrap_or(path))
    }

    fn list(&self, place: &Place) -> io::Result<String> {
        let folder = self.relative(place);
        let names = self.dir.read_dir(&folder)?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        let start = place.offset.unwrap_or(0).min(names.len() as u64) as usize;
        let end = names.len().min(start + MAX_ENTRIES);
        let mut lines = Vec::new();
        for name in &names[start..end] {
            let mark = if self.dir.is_dir(folder.join(name)) { "[DIR]" } else { "[FILE]" };
            // A name with a line break in it must not pass for a second entry.
            lines.push(format!(
                "{mark} {}",
                name.to_string_lossy().replace(char::is_control, "\u{fffd}")
            ));
        }
        if lines.is_empty() {
            lines.push(format!("[The folder has {} entries.]", names.len()));
        } else if end < names.len() {
            lines.push(format!("[{} more entries; repeat with offset={end}.]", names.len() - end));
        }
        Ok(lines.join("\n"))
    }

    fn read(&self, place: &Place) -> io::Result<String> {
        let path = self.relative(place);
        // Asked before opening, because opening a pipe would wait for ever.
        let metadata = self.dir.metadata(&path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file; for a folder, use list_directory"));
        }
        let (mut file, mut bytes, start) =
            (self.dir.open(path)?, Vec::new(), place.offset.unwrap_or(0));
        file.seek(SeekFrom::Start(start))?;
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
        // The cut may fall inside a character, which then starts the next part.
        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let slack = if bytes.len() as u64 == MAX_BYTES { 3 } else { 0 };
        if bytes.len() - text.len() > slack || text.contains('\0') {
            return Err(io::Error::other("it is not UTF-8 text"));
        }
        let (end, size) = (start + text.len() as u64, metadata.len());
        Ok(match text {
            "" => format!("[The file has {size} bytes.]"),
            _ if end < size => {
                format!("{text}\n[{} more bytes; repeat with offset={end}.]", size - end)
            }
            _ => text.into(),
        })
    }
}

fn explain(place: &Place, error: &io::Error) -> Error {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "it does not exist; list its folder to see what does".into(),
        io::ErrorKind::NotADirectory => "it is not a folder; for a file, use read_file".into(),
        io::ErrorKind::PermissionDenied => "it is outside the root folder, or is protected".into(),
        _ => error.to_string(),
    };
    Error::new(format_args!("Cannot open {:?}: {reason}.", place.path))
}
