//! Encoded results by document and slot, in memory and on disk, each bounded.

use std::sync::{Arc, Mutex};

use lru::LruCache;
use serde::Serialize;

use super::disk::Disk;
use crate::page::PageNumber;
use crate::settings::Settings;
use crate::source::Source;
use crate::{encode, lock};

/// What an entry takes in memory beside its bytes.
const OVERHEAD: usize = 160;

pub(crate) type Bytes = Arc<Vec<u8>>;

/// One of the things that are kept about a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) enum Slot {
    Info,
    ContentHash,
    Page(PageNumber),
    /// A page as OCR read it with a set of languages, given by its hash.
    Recognised(PageNumber, u64),
    /// The text folded one way for search, with the pages read by OCR that have this hash.
    Index(crate::search::Folding, u64),
}

/// Where one document's entries go.
pub(super) struct Shelf<'a> {
    /// A hash of the file's identity, this build, and the password if it took one.
    pub key: u128,
    pub source: &'a Source,
    /// Whether they may be written to disk.
    pub lasting: bool,
    /// Whether what is on disk is kept in memory too, which would be no use to a sweep of a folder.
    pub near: bool,
}

pub(crate) struct Cache {
    memory: Mutex<Memory>,
    most_memory: usize,
    disk: Option<Disk>,
}

struct Memory {
    entries: LruCache<(u128, Slot), Bytes>,
    size: usize,
}

impl Cache {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            memory: Mutex::new(Memory { entries: LruCache::unbounded(), size: 0 }),
            most_memory: settings.limits.cache_memory,
            disk: settings
                .cache
                .clone()
                .map(|folder| Disk::new(folder, settings.limits.cache_disk)),
        }
    }

    pub(super) fn get(&self, shelf: &Shelf, slot: Slot) -> Option<Bytes> {
        let disk = self.disk.as_ref().filter(|_| shelf.lasting);
        if let Some(bytes) = lock(&self.memory).entries.get(&(shelf.key, slot)) {
            return Some(bytes.clone());
        }
        let bytes = Arc::new(disk?.get(shelf.key, &encode(&slot))?);
        if shelf.near {
            self.remember(shelf.key, slot, &bytes);
        }
        Some(bytes)
    }

    pub(super) fn put(&self, shelf: &Shelf, entries: &[(Slot, Bytes)]) {
        let disk = self.disk.as_ref().filter(|_| shelf.lasting && !entries.is_empty());
        let rows: Vec<_> = entries.iter().map(|(slot, bytes)| (encode(slot), &bytes[..])).collect();
        let written = disk.is_some_and(|disk| disk.put(shelf.key, shelf.source, &rows));
        if shelf.near || !written {
            entries.iter().for_each(|(slot, bytes)| self.remember(shelf.key, *slot, bytes));
        }
    }

    /// Notes that a document was used, so that others leave the disk before it.
    pub(super) fn touch(&self, key: u128) {
        self.disk.iter().for_each(|disk| disk.touch(key));
    }

    /// Records what was used, and drops what has changed, gone or no longer fits; `thorough`
    /// looks at every file now, and not only if that is due.
    pub fn tidy(&self, thorough: bool) {
        self.disk.iter().for_each(|disk| disk.tidy(thorough));
    }

    fn remember(&self, key: u128, slot: Slot, bytes: &Bytes) {
        if bytes.len() > self.most_memory / 2 && self.disk.is_some() {
            return;
        }
        let mut memory = lock(&self.memory);
        let replaced = memory.entries.put((key, slot), bytes.clone());
        memory.size += bytes.len() + OVERHEAD;
        memory.size -= replaced.map_or(0, |old| old.len() + OVERHEAD);
        while memory.size > self.most_memory
            && let Some((_, old)) = memory.entries.pop_lru()
        {
            memory.size -= old.len() + OVERHEAD;
        }
    }
}
