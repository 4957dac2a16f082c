//! Makes a document's index from its pages, and keeps those worth keeping.

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::cache::{Bytes, Shelf, Slot};
use super::{Document, Ocr};
use crate::call::Call;
use crate::encode;
use crate::error::Result;
use crate::page::{Page, PageNumber};
use crate::search::{Builder, Folding, Gap, Index};

/// The pages that OCR has read.
type Recognised = BTreeMap<PageNumber, Page>;

impl Document<'_> {
    /// An encoded [`Index`] of these pages, or of all, as far as time allows.
    pub fn index(
        &self,
        folding: Folding,
        only: Option<&[PageNumber]>,
        ocr: Ocr,
        call: &Call,
    ) -> Result<Bytes> {
        let index = |recognised: &Recognised| match only {
            Some(numbers) => self.build(folding, numbers, recognised, call),
            None => self.whole(folding, recognised, call),
        };
        let plain = index(&Recognised::new())?;
        let gaps = Index::gaps_of(&plain)?.into_iter();
        let unread: Vec<_> = gaps.filter(|(_, gap)| *gap == Gap::Unread).map(|gap| gap.0).collect();
        let read = only.map_or(self.summary.pages, <[_]>::len);
        let progress = |done, of| (call.progress)(read + done, read + of);
        let pages = self.recognised(&unread, ocr, &Call { progress: &progress, ..*call })?;
        let recognised: Recognised =
            unread.into_iter().zip(pages).filter_map(|(at, page)| Some((at, page?))).collect();
        if recognised.is_empty() { Ok(plain) } else { index(&recognised) }
    }

    /// The index of every page, which is kept if making it again would give the same.
    fn whole(&self, folding: Folding, recognised: &Recognised, call: &Call) -> Result<Bytes> {
        let slot = Slot::Index(folding, xxh3_64(&encode(recognised)));
        if let Some(bytes) = self.get(slot) {
            return Ok(bytes);
        }
        let bytes = self.build(folding, &self.numbers(), recognised, call)?;
        if call.is_over() || !self.store.faults(self.key).is_empty() {
            return Ok(bytes);
        }
        let (entry, shelf) = ([(slot, bytes.clone())], self.shelf());
        if folding == Folding::Loose {
            self.store.cache.put(&shelf, &entry);
        } else if shelf.near {
            // The rarer foldings are quickly made from the pages, and would triple the disk's load.
            self.store.cache.put(&Shelf { lasting: false, ..shelf }, &entry);
        }
        Ok(bytes)
    }

    fn build(
        &self,
        folding: Folding,
        numbers: &[PageNumber],
        recognised: &Recognised,
        call: &Call,
    ) -> Result<Bytes> {
        let mut builder = Builder::new(folding);
        self.each_page(numbers, call, |number, page| {
            builder.add(number, recognised.get(&number).or(page.as_ref()));
            Ok(())
        })?;
        Ok(Arc::new(encode(&builder.finish())))
    }
}
