//! Which pages and blocks a read covers, and fetching them in order.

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

impl Plan {
    pub fn new(document: &Document, args: &ReadArgs, call: &Call) -> Result<Self> {
        let chosen = Pages::of(&args.pages, document, call)?;
        let mut plan =
            Self { numbers: chosen.unwrap_or_else(|| document.numbers()), from: None, until: None };
        let Some(query) = given(&args.section) else { return Ok(plan) };
        let (outline, index) = Outline::find(document, query, call)?;
        let from = outline.0[index].settled(document, call)?;
        let until =
            outline.next_after(index).map(|next| next.settled(document, call)).transpose()?;
        let mut end = until.as_ref().and_then(|section| section.page);
        if let (Some(until), Some(last)) = (&until, end.filter(|_| end != from.page)) {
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
        Ok(Self { from: Some(from), until, ..plan })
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

/// Hands over these pages in order, each with the blocks of the page before it, until time runs out
/// or `take` declines one; and tells whether all were taken. OCR is done `at_once` pages at a time.
pub(super) fn feed(
    document: &Document,
    numbers: &[PageNumber],
    at_once: usize,
    call: &Call,
    mut take: impl FnMut(PageNumber, &Page, &[Block]) -> Result<bool>,
) -> Result<bool> {
    // Each page's forerunner tells whether a table goes on from it.
    let mut wanted: Vec<_> =
        numbers.iter().flat_map(|&n| n.previous().into_iter().chain([n])).collect();
    wanted.dedup();
    let (mut rest, mut before, mut recognised) = (numbers, Vec::new(), HashMap::new());
    document.each_page(&wanted, call, |number, plain| {
        if let (Some(plain), [next, later @ ..]) = (&plain, rest)
            && *next == number
        {
            if matches!(plain.origin, Origin::Unread(..)) && !recognised.contains_key(&number) {
                let ahead = &rest[..rest.len().min(at_once)];
                let pages = document.pages_with(ahead, Ocr::Run, call)?;
                recognised = ahead.iter().copied().zip(pages).collect();
            }
            let page = recognised.get(&number).and_then(Option::as_ref).unwrap_or(plain);
            if take(number, page, &before)? {
                rest = later;
            }
        }
        before = plain.map(|page| page.blocks).unwrap_or_default();
        Ok(())
    })?;
    Ok(rest.is_empty())
}
