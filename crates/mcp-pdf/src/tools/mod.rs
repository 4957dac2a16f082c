//! The four tools, from their arguments to their replies.

mod arguments;
mod background;
mod budget;
mod convert;
mod cursor;
mod heads;
mod hits;
mod info;
mod notes;
mod outline;
mod plan;
mod read;
mod search;
mod selection;
mod titles;
mod view;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub use arguments::{Format, InfoArgs, Mode, ReadArgs, SearchArgs, ViewArgs};
pub use convert::Converted;
pub use selection::{Pages, Region};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::extract::Picture;
use crate::settings::{Audience, Settings};
use crate::source::{Location, Source, Sources};
use crate::store::{Document, Store};
use crate::wording;

/// The PDF tools, with their workers and caches. Clones share them. Every method blocks.
#[derive(Clone)]
pub struct Reader(Arc<Shared>);

struct Shared {
    settings: Settings,
    sources: Sources,
    store: Store,
    /// Counts the sweeps of folders, so that background work ends when a newer one starts.
    sweeps: AtomicU64,
}

/// What a tool says.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// Its words.
    pub text: String,
    /// The images that go with them.
    pub pictures: Vec<Picture>,
    /// How many matches a search found.
    pub matches: usize,
    /// Whether some file or page could not be read or searched, which the text names.
    pub incomplete: bool,
}

impl Reader {
    /// Checks the settings. It starts no process and opens no cache until one is needed.
    pub fn new(settings: Settings) -> Result<Self> {
        let (sources, store) = (Sources::new(&settings)?, Store::new(&settings));
        Ok(Self(Arc::new(Shared { settings, sources, store, sweeps: AtomicU64::new(0) })))
    }

    /// What it was made with.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Describes a PDF, or lists those in a folder.
    pub fn info(&self, args: &InfoArgs, call: &Call) -> Result<Reply> {
        self.at(&args.file_path, call, |location| info::run(self, location, args, call))
    }

    /// Reads pages as Markdown or plain text.
    pub fn read(&self, args: &ReadArgs, call: &Call) -> Result<Reply> {
        self.at(&args.file_path, call, |location| {
            read::run(self, &self.open(file(location)?, &args.password, true, call)?, args, call)
        })
    }

    /// Searches a PDF, or those in a folder.
    pub fn search(&self, args: &SearchArgs, call: &Call) -> Result<Reply> {
        self.at(&args.file_path, call, |location| search::run(self, location, args, call))
    }

    /// Draws a page or a region of one.
    pub fn view(&self, args: &ViewArgs, call: &Call) -> Result<Reply> {
        self.at(&args.file_path, call, |location| {
            // A picture needs no profile, and so no second worker.
            let alone = Call { lanes: 1, ..*call };
            view::run(&self.open(file(location)?, &args.password, true, &alone)?, args, call)
        })
    }

    /// The PDFs and folders whose paths start with what has been typed.
    pub fn complete(&self, typed: &str) -> Vec<String> {
        self.0.sources.local.complete(typed)
    }

    /// Starts a worker and has it load PDFium, to see that it can.
    pub fn check_engine(&self) -> Result<()> {
        self.0.store.check()
    }

    /// The languages that Tesseract has, or `None` if it is missing or OCR is off.
    pub fn ocr_languages(&self) -> Option<Vec<String>> {
        self.0.store.tesseract().map(|tesseract| tesseract.languages)
    }

    /// Works on what a path names, and then tidies the cache.
    fn at<T>(
        &self,
        file_path: &str,
        call: &Call,
        work: impl FnOnce(Location) -> Result<T>,
    ) -> Result<T> {
        let location = self.0.sources.locate(file_path, call);
        let thorough = matches!(location, Ok(Location::Folder(_)) | Err(Error::NotFound(_)));
        let result = location.and_then(work);
        self.0.store.cache.tidy(thorough);
        result
    }

    fn open(
        &self,
        source: Source,
        password: &Option<String>,
        near: bool,
        call: &Call,
    ) -> Result<Document<'_>> {
        let password = password
            .as_ref()
            .filter(|given| !given.is_empty())
            .or(self.settings().password.as_ref());
        self.0.store.open(source, password.map(String::as_str), near, call)
    }

    /// Works on each file of a folder, side by side, as far as time allows.
    fn sweep<T: Send>(
        &self,
        files: &[(PathBuf, PathBuf)],
        password: &Option<String>,
        call: &Call,
        work: impl Fn(&Document, &Call) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let done = call.counter(files.len());
        call.map(files, |(_, path)| {
            if call.is_over() {
                return Err(Error::OutOfTime);
            }
            let result = self.visit(path, password, call, &work);
            done(1);
            result
        })
    }

    /// Works on one file among many.
    fn visit<T>(
        &self,
        path: &Path,
        password: &Option<String>,
        call: &Call,
        work: impl FnOnce(&Document, &Call) -> Result<T>,
    ) -> Result<T> {
        let document = self.open(Source::at(path.into())?, password, false, call)?;
        // A file stays with one worker, unless it is so long that the others would idle.
        let lanes = if document.summary.pages > LONG_DOCUMENT { call.lanes } else { 1 };
        work(&document, &Call { lanes, ..call.quiet() })
    }

    /// Why OCR cannot be had, and how to get it.
    pub fn lack_of_ocr(&self) -> &'static str {
        match self.settings().tesseract {
            None => "OCR is off (start the server without `--ocr off`)",
            Some(_) => {
                "Tesseract is not installed (apt install tesseract-ocr, brew install tesseract, or \
                 winget install tesseract-ocr.tesseract)"
            }
        }
    }

    /// The tokens that a reply may have.
    fn budget(&self, asked: Option<u32>) -> usize {
        match (asked, self.settings().audience) {
            (Some(tokens), _) => tokens as usize,
            (None, Audience::Agent) => budget::USUAL,
            (None, Audience::Person { .. }) => usize::MAX,
        }
    }
}

/// Pages enough to be worth opening a document in every worker.
const LONG_DOCUMENT: usize = 200;

fn file(location: Location) -> Result<Source> {
    match location {
        Location::File(source) => Ok(source),
        Location::Folder(path) => Err(Error::Argument(format!(
            "{} is a folder, not a file. List its PDFs with get_pdf_info, or search them all with \
             search_in_pdf.",
            wording::path(&path)
        ))),
    }
}

/// An optional text, where clients send an empty one to mean none.
fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
