//! Writes a Markdown file for each PDF in a folder.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, slice};

use super::arguments::{Format, ReadArgs};
use super::{Reader, read};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::source::{Listing, Location};
use crate::wording;

/// What became of one PDF.
#[derive(Debug)]
pub struct Converted {
    /// Its path, fit to print.
    pub name: String,
    /// Whether every page could be read, or why nothing was written.
    pub outcome: Result<bool>,
}

impl Reader {
    /// Writes `NAME.md` under `out` for the PDF, or each PDF in the folder, that `args` names,
    /// mirroring the tree. A file that is there already is replaced only with `force`.
    pub fn convert(
        &self,
        args: &ReadArgs,
        out: &Path,
        force: bool,
        call: &Call,
    ) -> Result<Vec<Converted>> {
        self.at(&args.file_path, call, |location| {
            let (root, listing) = match location {
                Location::Folder(folder) => {
                    (folder.clone(), self.0.sources.local.list(&folder, call))
                }
                Location::File(source) if source.attachments.is_empty() => {
                    let root = source.path.parent().unwrap_or(&source.path).to_owned();
                    (
                        root,
                        Listing {
                            files: vec![(source.path.clone(), source.path)],
                            closed: Vec::new(),
                        },
                    )
                }
                Location::File(_) => {
                    return Err(Error::Argument(
                        "--out-dir takes a PDF or a folder, not an attachment.".into(),
                    ));
                }
            };
            let extension = if args.format == Some(Format::Text) { "txt" } else { "md" };
            let mut taken = HashSet::new();
            let jobs: Vec<_> = listing
                .files
                .iter()
                .map(|file| {
                    (
                        file,
                        target(
                            &out.join(file.0.strip_prefix(&root).unwrap_or(&file.0)),
                            extension,
                            &mut taken,
                        ),
                    )
                })
                .collect();
            let done = call.counter(jobs.len());
            let converted = call.map(&jobs, |(file, target)| {
                let outcome = match force || !target.exists() {
                    true => self
                        .sweep(
                            slice::from_ref(file),
                            &args.password,
                            &call.quiet(),
                            |document, call| {
                                let reply = read::run(self, document, args, call)?;
                                save(target, &reply.text).map_err(|error| {
                                    Error::Setup(format!(
                                        "Could not write {}: {error}.",
                                        wording::path(target)
                                    ))
                                })?;
                                Ok(!reply.incomplete)
                            },
                        )
                        .remove(0),
                    false => Err(Error::Argument(format!(
                        "{} exists. Pass --force to replace it.",
                        wording::path(target)
                    ))),
                };
                done(1);
                Converted { name: wording::path(&file.0), outcome }
            });
            let closed = listing.closed.iter().map(|(path, why)| Converted {
                name: wording::path(path),
                outcome: Err(Error::Unreadable(why.clone())),
            });
            Ok(converted.into_iter().chain(closed).collect())
        })
    }
}

/// `a.pdf` becomes `a.md`, or `a.pdf.md` if another file has that name in any letter case.
fn target(mirrored: &Path, extension: &str, taken: &mut HashSet<String>) -> PathBuf {
    let is_pdf = mirrored.extension().is_some_and(|own| own.eq_ignore_ascii_case("pdf"));
    let mut name =
        if is_pdf { mirrored.with_extension("") } else { mirrored.to_owned() }.into_os_string();
    while !taken.insert(name.to_string_lossy().to_lowercase()) {
        name.push(".pdf");
    }
    name.push(format!(".{extension}"));
    name.into()
}

/// Writes a whole file or none.
fn save(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    Ok(file.persist(path).map(drop)?)
}
