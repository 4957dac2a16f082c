//! Pages from memory, else from disk, else from a worker.

mod cache;
mod disk;
mod document;
mod indexing;
mod recognition;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, io};

pub(crate) use cache::Bytes;
pub(crate) use document::Document;
pub(crate) use recognition::Ocr;

use crate::call::Call;
use crate::error::{Error, Fault, Result};
use crate::extract::Tesseract;
use crate::page::PageNumber;
use crate::settings::{Limits, Settings};
use crate::worker::{Job, Pool, Reply, Request, Stop, Target};
use crate::{lock, source};

/// So that a language pack that was just installed is noticed without a restart.
const TESSERACT_KNOWN_FOR: Duration = Duration::from_secs(10);
/// A page that ended a worker is tried again after this, in case the machine was at fault.
const FAULT_KNOWN_FOR: Duration = Duration::from_secs(300);

pub(crate) struct Store {
    pub cache: cache::Cache,
    pool: Pool,
    limits: Limits,
    tesseract: Option<PathBuf>,
    found: Mutex<Option<(Instant, Option<Tesseract>)>>,
    faults: Mutex<Vec<Known>>,
}

/// A page on which a worker died.
struct Known {
    document: u128,
    page: PageNumber,
    fault: Fault,
    since: Instant,
}

/// Deletes the pages and downloads kept in a cache folder, and returns how many bytes that freed.
pub fn clear_cache(folder: &Path) -> io::Result<u64> {
    let downloads = fs::read_dir(folder.join(source::DOWNLOADS)).into_iter().flatten().flatten();
    let files: Vec<_> = downloads.map(|entry| entry.path()).chain(disk::files(folder)).collect();
    let size =
        || files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum::<u64>();
    let before = size();
    // A running server keeps the database open, so its text is erased before it is unlinked.
    disk::erase(folder);
    for path in files.iter().filter(|path| path.exists()) {
        fs::remove_file(path)?;
    }
    Ok(before - size())
}

impl Store {
    pub fn new(settings: &Settings) -> Self {
        Self {
            cache: cache::Cache::new(settings),
            pool: Pool::new(settings.clone()),
            limits: settings.limits,
            tesseract: settings.tesseract.clone(),
            found: Mutex::default(),
            faults: Mutex::default(),
        }
    }

    pub fn tesseract(&self) -> Option<Tesseract> {
        let mut found = lock(&self.found);
        if found.as_ref().is_none_or(|(when, _)| when.elapsed() > TESSERACT_KNOWN_FOR) {
            *found = Some((Instant::now(), Tesseract::find(self.tesseract.as_ref()?)));
        }
        found.as_ref()?.1.clone()
    }

    /// Starts a worker and has it load PDFium.
    pub fn check(&self) -> Result<()> {
        let target = Target { source: source::Source::default(), password: None };
        self.once(&self.request(target, Job::Check), &Call::default()).map(drop)
    }

    fn request(&self, target: Target, job: Job) -> Request {
        let Limits { page_time, worker_memory: memory, .. } = self.limits;
        Request { target, job, avoid: Vec::new(), page_time, memory }
    }

    /// The one result of a job, tried again in a new worker if the first crashed, which may
    /// not be the job's fault.
    fn once(&self, request: &Request, call: &Call) -> Result<Option<Reply>> {
        let attempt = |fresh| {
            let mut last = None;
            self.pool.run(request, fresh, call, &mut |reply| last = Some(reply)).map(|()| last)
        };
        let result = match attempt(false) {
            Err(Stop::Died(Fault::Crash, _)) => attempt(true),
            result => result,
        };
        result.map_err(|stop| match stop {
            Stop::Died(fault, _) => Error::Engine(fault),
            Stop::Failed(error) => error,
        })
    }

    fn faults(&self, document: u128) -> Vec<(PageNumber, Fault)> {
        let mut faults = lock(&self.faults);
        faults.retain(|known| known.since.elapsed() < FAULT_KNOWN_FOR);
        faults
            .iter()
            .filter(|known| known.document == document)
            .map(|k| (k.page, k.fault))
            .collect()
    }

    fn blame(&self, document: u128, page: PageNumber, fault: Fault) {
        lock(&self.faults).push(Known { document, page, fault, since: Instant::now() });
    }
}
