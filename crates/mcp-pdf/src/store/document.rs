//! One open document: its pages and pictures, each made when first asked for.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_128;

use super::Store;
use super::cache::{Bytes, Shelf, Slot};
use crate::call::{Call, cores};
use crate::engine::Bookmark;
use crate::error::{Error, Fault, Result};
use crate::extract::Picture;
use crate::geometry::Rect;
use crate::info::{Info, Summary};
use crate::page::{Page, PageNumber};
use crate::source::{self, Source};
use crate::worker::{Job, PageJob, Reply, Request, Stop, Target, ViewJob};
use crate::{decode, encode};

/// Pages in one job: few enough that other calls soon get their turn, and enough to be worth asking.
const CHUNK: RangeInclusive<usize> = 3..=32;
/// A smaller file is open and studied before a second worker could have started.
const LARGE_FILE: u64 = 200_000;
/// Fewer pages than this are done sooner by one worker than by starting another.
const WORTH_A_WORKER: usize = 24;

pub(crate) struct Document<'a> {
    pub(super) store: &'a Store,
    target: Target,
    pub(super) key: u128,
    near: bool,
    pub summary: Summary,
    encoded_info: Bytes,
    info: OnceLock<Info>,
    /// The bookmarks that lead to each page.
    hints: OnceLock<HashMap<Option<PageNumber>, Vec<Bookmark>>>,
}

impl Store {
    /// Opens a document. `near` keeps what is read from it in memory as well as on disk.
    pub fn open(
        &self,
        source: Source,
        password: Option<&str>,
        near: bool,
        call: &Call,
    ) -> Result<Document<'_>> {
        source.identity.settle();
        // Whoever cannot read the file must not be served its text from the cache.
        source.open()?;
        let target = Target { source, password: password.map(String::from) };
        let key = |password: Option<&str>| {
            let Source { path, identity, attachments, .. } = &target.source;
            xxh3_128(&encode(&(
                env!("MCP_PDF_BUILD"),
                path.as_os_str(),
                identity,
                attachments,
                password,
            )))
        };
        let shelf = |protected: bool| {
            let key = key(password.filter(|_| protected));
            Shelf { key, source: &target.source, lasting: !protected, near }
        };
        let cached = [false, true]
            .iter()
            .find_map(|&protected| self.cache.get(&shelf(protected), Slot::Info));
        let (encoded_info, died) = match &cached {
            Some(bytes) => (bytes.clone(), None),
            None => self.first_look(&target, near, call)?,
        };
        let summary: Summary = decode(&encoded_info)?;
        let shelf = shelf(summary.protected);
        if cached.is_none() {
            target.source.check()?;
            self.cache.put(&shelf, &[(Slot::Info, encoded_info.clone())]);
        }
        let key = shelf.key;
        self.cache.touch(key);
        died.into_iter().for_each(|(page, fault)| self.blame(key, page, fault));
        let (info, hints) = Default::default();
        Ok(Document { store: self, target, key, near, summary, encoded_info, info, hints })
    }

    /// A document's encoded [`Info`]. If it is to be read closely, another worker studies its sample
    /// meanwhile, and the page on which that one passed a limit comes too.
    fn first_look(
        &self,
        target: &Target,
        near: bool,
        call: &Call,
    ) -> Result<(Bytes, Option<(PageNumber, Fault)>)> {
        let study = || match self.pool.run(
            &self.request(target.clone(), Job::Study),
            false,
            call,
            &mut drop,
        ) {
            Err(Stop::Died(fault @ (Fault::Time | Fault::Memory), Some(page))) => {
                Some((page, fault))
            }
            _ => None,
        };
        std::thread::scope(|scope| {
            let pays = near && call.lanes > 1 && target.source.identity.size > LARGE_FILE;
            let studying = pays.then(|| scope.spawn(study));
            let info = encoded(self.once(&self.request(target.clone(), Job::Info), call)?)?;
            Ok((info, studying.and_then(|thread| thread.join().ok()?)))
        })
    }
}

/// Jobs that shrink towards the end, so that the workers finish together.
fn chunks(mut numbers: &[PageNumber], lanes: usize) -> Vec<&[PageNumber]> {
    if lanes <= 1 || numbers.len() <= WORTH_A_WORKER {
        return numbers.chunks(*CHUNK.end()).collect();
    }
    std::iter::from_fn(|| {
        let size = (numbers.len() / (2 * lanes)).clamp(*CHUNK.start(), *CHUNK.end());
        numbers.split_off(..size.min(numbers.len())).filter(|chunk| !chunk.is_empty())
    })
    .collect()
}

pub(super) fn encoded(reply: Option<Reply>) -> Result<Bytes> {
    match reply {
        Some(Reply::Encoded(bytes)) => Ok(Arc::new(bytes)),
        _ => Err(Error::Engine(Fault::Crash)),
    }
}

impl Document<'_> {
    pub fn source(&self) -> &Source {
        &self.target.source
    }

    pub fn info(&self) -> &Info {
        self.info.get_or_init(|| decode(&self.encoded_info).unwrap_or_default())
    }

    /// Every page's number.
    pub fn numbers(&self) -> Vec<PageNumber> {
        (0..self.summary.pages).map(PageNumber::from_index).collect()
    }

    /// A hash of the file's bytes.
    pub fn content_hash(&self) -> Result<u64> {
        if let Some(bytes) = self.get(Slot::ContentHash) {
            return decode(&bytes);
        }
        let source = self.source();
        let hash =
            source::content_hash(source.open()?).map_err(|e| Error::reading(&source.path, &e))?;
        self.put(&[(Slot::ContentHash, Arc::new(encode(&hash)))])?;
        Ok(hash)
    }

    /// Each of these pages as the file holds it, or `None` for one that there was no time for.
    pub fn pages(&self, numbers: &[PageNumber], call: &Call) -> Result<Vec<Option<Page>>> {
        let mut pages = Vec::with_capacity(numbers.len());
        self.each_page(numbers, call, |_, page| {
            pages.push(page);
            Ok(())
        })?;
        Ok(pages)
    }

    /// Hands over each of these pages in order, while workers make the later ones.
    pub fn each_page(
        &self,
        numbers: &[PageNumber],
        call: &Call,
        mut take: impl FnMut(PageNumber, Option<Page>) -> Result<()>,
    ) -> Result<()> {
        let fetch = |chunk: &&[PageNumber]| self.fetch(chunk, call);
        let done = call.counter(numbers.len());
        // One more than there are workers, so that none waits while its pages are being stored.
        let lanes = if call.lanes == cores() { call.lanes + 1 } else { call.lanes };
        Call { lanes, ..*call }.each(&chunks(numbers, call.lanes), fetch, |pages: Result<_>| {
            let pages = pages?;
            done(pages.len());
            pages.into_iter().try_for_each(|(number, bytes)| {
                take(number, bytes.map(|bytes| decode(&bytes)).transpose()?)
            })
        })
    }

    pub fn view(
        &self,
        number: PageNumber,
        region: Rect,
        highlight: Option<&str>,
        most_bytes: usize,
        call: &Call,
    ) -> Result<Picture> {
        let tesseract = highlight.and_then(|_| self.store.tesseract());
        let highlight = highlight.map(String::from);
        let job = ViewJob { page: self.job(number), region, highlight, tesseract, most_bytes };
        let reply = self.store.once(&self.request(Job::View(job)), call);
        self.source().check()?;
        match reply {
            Ok(Some(Reply::Picture(picture))) => Ok(picture),
            Ok(_) => Err(Error::Engine(Fault::Crash)),
            Err(Error::Engine(fault)) => Err(Error::Unreadable(format!(
                "Page {number} cannot be shown: the PDF engine {fault} on it. Other pages may work."
            ))),
            Err(error) => Err(error),
        }
    }

    /// Each of these pages from the cache, or else from a worker as far as time allows.
    fn fetch(
        &self,
        numbers: &[PageNumber],
        call: &Call,
    ) -> Result<Vec<(PageNumber, Option<Bytes>)>> {
        // A page comes from the disk in microseconds, so memory holds only those that it lacks.
        let shelf = Shelf { near: false, ..self.shelf() };
        let cached = |&number| (number, self.store.cache.get(&shelf, Slot::Page(number)));
        let mut pages: Vec<_> = numbers.iter().map(cached).collect();
        // Where a worker crashed once, which may have been no fault of the page.
        let mut suspect = None;
        loop {
            for (blamed, fault) in self.store.faults(self.key) {
                let failed =
                    || Arc::new(encode(&Page::failed(format!("the PDF engine {fault} on it"))));
                if let Some((_, page)) = pages.iter_mut().find(|(number, _)| *number == blamed) {
                    page.get_or_insert_with(failed);
                }
            }
            let wanted: Vec<_> = pages.iter_mut().filter(|(_, page)| page.is_none()).collect();
            if wanted.is_empty() || call.is_over() {
                return Ok(pages);
            }
            let request = self
                .request(Job::Pages(wanted.iter().map(|(number, _)| self.job(*number)).collect()));
            let mut made = Vec::new();
            let result = self.store.pool.run(&request, suspect.is_some(), call, &mut |reply| {
                made.extend(encoded(Some(reply)));
            });
            let entries = wanted
                .into_iter()
                .zip(made)
                .map(|((number, page), bytes)| (Slot::Page(*number), page.insert(bytes).clone()));
            self.source().check()?;
            self.store.cache.put(&shelf, &entries.collect::<Vec<_>>());
            match result {
                Ok(()) | Err(Stop::Failed(Error::OutOfTime)) => return Ok(pages),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Died(Fault::Crash, page)) if suspect != Some(page) => {
                    suspect = Some(page)
                }
                Err(Stop::Died(fault, Some(page))) => self.store.blame(self.key, page, fault),
                Err(Stop::Died(fault, None)) => return Err(Error::Engine(fault)),
            }
        }
    }

    pub(super) fn job(&self, number: PageNumber) -> PageJob {
        let hints = self.hints.get_or_init(|| {
            let mut hints: HashMap<_, Vec<_>> = HashMap::new();
            for bookmark in &self.info().bookmarks {
                hints.entry(bookmark.page).or_default().push(bookmark.clone());
            }
            hints
        });
        PageJob { number, bookmarks: hints.get(&Some(number)).cloned().unwrap_or_default() }
    }

    pub(super) fn request(&self, job: Job) -> Request {
        let avoid = self.store.faults(self.key).into_iter().map(|(page, _)| page).collect();
        Request { avoid, ..self.store.request(self.target.clone(), job) }
    }

    pub(super) fn shelf(&self) -> Shelf<'_> {
        Shelf {
            key: self.key,
            source: self.source(),
            lasting: !self.summary.protected,
            near: self.near,
        }
    }

    pub(super) fn get(&self, slot: Slot) -> Option<Bytes> {
        self.store.cache.get(&self.shelf(), slot)
    }

    /// Keeps what was made from the file, unless the file changed meanwhile.
    pub(super) fn put(&self, entries: &[(Slot, Bytes)]) -> Result<()> {
        self.source().check()?;
        self.store.cache.put(&self.shelf(), entries);
        Ok(())
    }
}
