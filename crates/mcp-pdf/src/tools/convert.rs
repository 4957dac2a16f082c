//! Writes a Markdown file for each PDF in a folder.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::arguments::{Format, ReadArgs};
use super::{Reader, read};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::source::{Listing, Location, Source};
use crate::store::Document;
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
                Location::File(source) => alone(source)?,
            };
            let extension = if args.format == Some(Format::Text) { "txt" } else { "md" };
            let mut taken = HashSet::new();
            let jobs = listing.files.iter().map(|(shown, real)| {
                let mirrored = out.join(shown.strip_prefix(&root).unwrap_or(shown));
                (wording::path(shown), real, target(&mirrored, extension, &mut taken))
            });
            let jobs: Vec<_> = jobs.collect();
            let done = call.counter(jobs.len());
            let converted = call.map(&jobs, |(name, real, target)| {
                let outcome = self.convert_file(real, target, args, force, call);
                done(1);
                Converted { name: name.clone(), outcome }
            });
            let closed = listing.closed.iter().map(|(path, why)| Converted {
                name: wording::path(path),
                outcome: Err(Error::Unreadable(why.clone())),
            });
            Ok(converted.into_iter().chain(closed).collect())
        })
    }

    fn convert_file(
        &self,
        path: &Path,
        target: &Path,
        args: &ReadArgs,
        force: bool,
        call: &Call,
    ) -> Result<bool> {
        let shown = wording::path(target);
        if !force && target.exists() {
            return Err(Error::Argument(format!("{shown} exists. Pass --force to replace it.")));
        }
        let read = |document: &Document, call: &Call| read::run(self, document, args, call);
        let reply = self.visit(path, &args.password, call, read)?;
        save(target, &reply.text)
            .map_err(|error| Error::Setup(format!("Could not write {shown}: {error}.")))?;
        Ok(!reply.incomplete)
    }
}

/// One file as the listing of its folder; a download goes by the last part of its URL.
fn alone(source: Source) -> Result<(PathBuf, Listing)> {
    if !source.attachments.is_empty() {
        return Err(Error::Argument(
            "--out-dir takes a PDF or a folder, not an attachment.".into(),
        ));
    }
    let url = url::Url::parse(&source.name).ok().filter(|url| url.scheme().starts_with("http"));
    let shown = match url {
        Some(url) => Path::new(url.path()).file_name().unwrap_or("download".as_ref()).into(),
        None => source.path.clone(),
    };
    let root = shown.parent().unwrap_or(&shown).to_owned();
    Ok((root, Listing { files: vec![(shown, source.path)], closed: Vec::new() }))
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
