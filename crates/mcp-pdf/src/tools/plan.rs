//! Which pages and blocks a read covers, and fetching them a batch at a time.

use std::collections::HashMap;

use super::arguments::ReadArgs;
use super::given;
use super::outline::{Outline, Section};
use super::selection::Pages;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::page::{Block, Body, Origin, Page, PageNumber};
use crate::store::{Document, Ocr};

/// What is to be read.
pub(super) struct Plan {
    pub numbers: Vec<PageNumber>,
    from: Option<Section>,
    until: Option<Section>,
}

/// Some pages as the file holds them, and as many as have been needed as OCR reads them.
pub(super) struct Batch<'a> {
    document: &'a Document<'a>,
    plain: HashMap<PageNumber, Page>,
    recognised: HashMap<PageNumber, Page>,
}

impl Plan {
    pub fn new(document: &Document, args: &ReadArgs, call: &Call) -> Result<Self> {
        let chosen = Pages::of(&args.pages, document, call)?;
        let mut plan =
            Self { numbers: chosen.unwrap_or_else(|| document.numbers()), from: None, until: None };
        let Some(query) = given(&args.section) else { return Ok(plan) };
        let (outline, index) = Outline::find(document, query, call)?;
        let (from, until) = (&outline.0[index], outline.next_after(index));
        let mut end = until.and_then(|section| section.page);
        if let (Some(until), Some(last)) = (until, end.filter(|_| end != from.page)) {
            let page = document.pages_with(&[last], Ocr::Run, call)?.pop().flatten();
            let page = page.ok_or(Error::OutOfTime)?;
            let is_known = !matches!(page.origin, Origin::Unread(..) | Origin::Failed(_));
            let is_running = |block: &Block| matches!(block.body, Body::Running(_));
            if is_known && page.blocks[..until.block(&page)].iter().all(is_running) {
                end = last.previous();
            }
        }
        plan.numbers
            .retain(|&number| Some(number) >= from.page && end.is_none_or(|end| number <= end));
        if plan.numbers.is_empty() {
            return Err(Error::Argument(
                "That section is not on those pages. Give `section` or `pages` alone.".into(),
            ));
        }
        Ok(Self { from: Some(from.clone()), until: until.cloned(), ..plan })
    }

    /// The blocks of a page that are to be read.
    pub fn blocks<'a>(&self, number: PageNumber, page: &'a Page) -> &'a [Block] {
        let on_page = |section: &Option<Section>| {
            section.as_ref().filter(|s| s.page == Some(number)).map(|s| s.block(page))
        };
        let start = on_page(&self.from).unwrap_or(0);
        &page.blocks
            [start..on_page(&self.until).filter(|&end| end > start).unwrap_or(page.blocks.len())]
    }
}

impl<'a> Batch<'a> {
    pub fn new(document: &'a Document, numbers: &[PageNumber], call: &Call) -> Result<Self> {
        // Each page's forerunner tells whether a table goes on from it.
        let mut wanted: Vec<_> =
            numbers.iter().flat_map(|&n| n.previous().into_iter().chain([n])).collect();
        wanted.dedup();
        let plain = by_number(&wanted, document.pages(&wanted, call)?);
        Ok(Self { document, plain, recognised: HashMap::new() })
    }

    /// The first of these pages, unless time ran out, and the blocks of the page before it. If it
    /// needs OCR, the others get theirs at the same time.
    pub fn first(
        &mut self,
        ahead: &[PageNumber],
        call: &Call,
    ) -> Result<Option<(&Page, &[Block])>> {
        let found = ahead.first().and_then(|number| self.plain.get_key_value(number));
        let Some((number, page)) = found else { return Ok(None) };
        if matches!(page.origin, Origin::Unread(..)) && !self.recognised.contains_key(number) {
            self.recognised = by_number(ahead, self.document.pages_with(ahead, Ocr::Run, call)?);
        }
        let before = number.previous().and_then(|previous| self.plain.get(&previous));
        let page = self.recognised.get(number).unwrap_or(page);
        Ok(Some((page, before.map_or(&[], |page| &page.blocks))))
    }
}

fn by_number(numbers: &[PageNumber], pages: Vec<Option<Page>>) -> HashMap<PageNumber, Page> {
    numbers.iter().zip(pages).filter_map(|(&number, page)| Some((number, page?))).collect()
}
