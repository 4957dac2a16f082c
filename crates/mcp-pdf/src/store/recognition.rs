//! Puts what OCR reads in the place of the pages that need it.

use xxhash_rust::xxh3::xxh3_64;

use super::cache::Slot;
use super::document::{Document, encoded};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::extract::Tesseract;
use crate::page::{Obstacle, Origin, Page, PageNumber};
use crate::worker::Job;
use crate::{decode, encode};

/// What to do about pages that need OCR.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ocr {
    Skip,
    /// Use what has been read before.
    Cached,
    Run,
}

impl Document<'_> {
    /// Like [`Self::pages`], with OCR for each page that needs it and gets it in time.
    pub fn pages_with(
        &self,
        numbers: &[PageNumber],
        ocr: Ocr,
        call: &Call,
    ) -> Result<Vec<Option<Page>>> {
        let mut pages = self.pages(numbers, call)?;
        let is_unread =
            |at: &usize| matches!(pages[*at], Some(Page { origin: Origin::Unread(..), .. }));
        let unread: Vec<_> = (0..pages.len()).filter(is_unread).collect();
        let wanted: Vec<_> = unread.iter().map(|&at| numbers[at]).collect();
        for (at, page) in unread.into_iter().zip(self.recognised(&wanted, ocr, &call.quiet())?) {
            pages[at] = page.or(pages[at].take());
        }
        Ok(pages)
    }

    /// What OCR makes of each of these pages, where `ocr` and the time allow.
    pub(super) fn recognised(
        &self,
        numbers: &[PageNumber],
        ocr: Ocr,
        call: &Call,
    ) -> Result<Vec<Option<Page>>> {
        if ocr == Ocr::Skip || numbers.is_empty() {
            return Ok(vec![None; numbers.len()]);
        }
        let (tesseract, done) = (self.store.tesseract(), call.counter(numbers.len()));
        let languages = xxh3_64(&encode(&tesseract.as_ref().map(|found| &found.languages)));
        let page = |&number: &PageNumber| {
            let slot = Slot::Recognised(number, languages);
            match self.get(slot) {
                Some(bytes) => decode(&bytes).map(Some),
                None if ocr == Ocr::Run => self.recognise(number, &tesseract, slot, call),
                None => Ok(None),
            }
        };
        call.map(numbers, |number| page(number).inspect(|_| done(1))).into_iter().collect()
    }

    fn recognise(
        &self,
        number: PageNumber,
        tesseract: &Option<Tesseract>,
        slot: Slot,
        call: &Call,
    ) -> Result<Option<Page>> {
        let request = self.request(Job::Ocr(self.job(number), tesseract.clone()));
        let bytes = match self.store.once(&request, call).and_then(encoded) {
            Err(Error::OutOfTime) => return Ok(None),
            Err(Error::Engine(fault)) => {
                return Ok(Some(Page::failed(format!("the PDF engine {fault} on its picture"))));
            }
            bytes => bytes?,
        };
        let page: Page = decode(&bytes)?;
        if !matches!(page.origin, Origin::Unread(_, Some(Obstacle::Failure(_)))) {
            self.put(&[(slot, bytes)])?;
        }
        Ok(Some(page))
    }
}
