//! A document's sections, from its bookmarks or else its headings: finding one, and its extent.

use std::collections::HashMap;

use super::titles::{Fit, Wanted};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::info::Info;
use crate::page::{Block, Body, Page, PageNumber};
use crate::search::{Folding, Heading, Index};
use crate::store::{Document, Ocr};
use crate::{decode, wording};

const MOST_CANDIDATES: usize = 12;

/// A section's heading.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub title: String,
    pub depth: u8,
    /// None for a bookmark that leads nowhere.
    pub page: Option<PageNumber>,
    start: Start,
}

#[derive(Clone, Copy, Debug)]
enum Start {
    /// Which of its page's bookmarks it is.
    Anchor(usize),
    Block(usize),
}

/// Sections in the order of the outline.
pub(super) struct Outline(pub Vec<Section>);

impl Section {
    /// The index of its first block on its page.
    pub fn block(&self, page: &Page) -> usize {
        let block = match self.start {
            Start::Anchor(index) => page.anchors.get(index).copied().unwrap_or(0),
            Start::Block(index) => index,
        };
        block.min(page.blocks.len())
    }

    /// The section, moved to the next page if its heading opens that and is not where it leads. LaTeX
    /// often sets the bookmark of an index or a bibliography before the page break.
    pub fn settled(&self, document: &Document, call: &Call) -> Result<Self> {
        let Some(number) = self.page.filter(|page| page.index() + 1 < document.summary.pages)
        else {
            return Ok(self.clone());
        };
        let next = PageNumber::from_index(number.index() + 1);
        let [Some(page), Some(later)] = &document.pages(&[number, next], &call.quiet())?[..] else {
            return Err(Error::OutOfTime);
        };
        let wanted = Wanted::new(&self.title);
        let bears_title = |page: &Page, block: usize| {
            matches!(page.blocks.get(block), Some(Block { body: Body::Heading { text, .. }, .. })
            if wanted.fit(&text.string).is_some())
        };
        let first = later.blocks.iter().position(|block| !matches!(block.body, Body::Running(_)));
        // A heading that has a bookmark of its own belongs to that.
        let is_due = |first: &usize| bears_title(later, *first) && !later.anchors.contains(first);
        Ok(match first.filter(is_due).filter(|_| !bears_title(page, self.block(page))) {
            Some(first) => Self { page: Some(next), start: Start::Block(first), ..self.clone() },
            None => self.clone(),
        })
    }
}

impl Outline {
    pub fn of_bookmarks(info: &Info) -> Self {
        let mut on_page = HashMap::new();
        let sections = info.bookmarks.iter().map(|bookmark| {
            let start = Start::Anchor(
                *on_page.entry(bookmark.page).and_modify(|count| *count += 1).or_insert(0),
            );
            Section {
                title: bookmark.title.clone(),
                depth: bookmark.depth,
                page: bookmark.page,
                start,
            }
        });
        let mut sections: Vec<_> = sections.collect();
        // A bookmark that only groups others starts where they do.
        for at in (1..sections.len()).rev() {
            let Section { depth, page, start, .. } = sections[at];
            let outer = &mut sections[at - 1];
            if outer.page.is_none() && outer.depth < depth {
                (outer.page, outer.start) = (page, start);
            }
        }
        Self(sections)
    }

    pub fn of_headings<'a>(headings: impl IntoIterator<Item = Heading<'a>>) -> Self {
        let section = |Heading { title, depth, page, block }: Heading| Section {
            title: title.into_owned(),
            depth,
            page: Some(page),
            start: Start::Block(block),
        };
        Self(headings.into_iter().map(section).collect())
    }

    /// The outline that has the section which a query names, and that section's index in it.
    pub fn find(document: &Document, query: &str, call: &Call) -> Result<(Self, usize)> {
        let wanted = Wanted::new(query);
        let headings = |ocr| {
            let index = document.index(Folding::Loose, None, ocr, call)?;
            let index: Index = decode(&index)?;
            if call.is_over() && !index.gaps.is_empty() {
                return Err(Error::OutOfTime);
            }
            Ok(Self::of_headings(index.headings))
        };
        let matched = |outline: Self, loosely| {
            let found = outline.matching(&wanted, loosely);
            (!found.is_empty()).then_some((outline, found))
        };
        // Bookmarks often lack the numbers and the lower headings that the pages have.
        let bookmarks = || Self::of_bookmarks(document.info());
        let mut found = matched(bookmarks(), false);
        if found.is_none() {
            found = matched(headings(Ocr::Skip)?, false).or_else(|| matched(bookmarks(), true));
        }
        for ocr in [Ocr::Skip, Ocr::Run] {
            if found.is_none() {
                found = matched(headings(ocr)?, true);
            }
        }
        let (outline, found) = found.unwrap_or((Self(Vec::new()), Vec::new()));
        let query = wording::name(query, 80);
        match found[..] {
            [only] => Ok((outline, only)),
            [] => Err(Error::Argument(format!(
                "No section is called {query:?}. See the outline in get_pdf_info, or use search_in_pdf."
            ))),
            _ => Err(Error::Argument(format!(
                "{} match {query:?}. Pass one of these as `section`:\n{}",
                wording::count(found.len(), "section"),
                found
                    .iter()
                    .take(MOST_CANDIDATES)
                    .map(|&index| outline.candidate(index))
                    .collect::<Vec<_>>()
                    .join("\n")
            ))),
        }
    }

    /// A section's title with its page, which names it beyond doubt.
    fn candidate(&self, index: usize) -> String {
        let Section { title, page, .. } = &self.0[index];
        let is_twin = |other: &&Section| (&other.title, &other.page) == (title, page);
        let turn = match self.0[..index].iter().filter(is_twin).count() {
            0 => String::new(),
            earlier => format!(", #{}", earlier + 1),
        };
        format!(
            "- {} (p. {}{turn})",
            wording::name(title, 120),
            page.map_or("?".into(), |page| page.to_string())
        )
    }

    /// The sections that a query names best; if `loosely`, even those whose titles only hold it.
    fn matching(&self, wanted: &Wanted, loosely: bool) -> Vec<usize> {
        let fit = |section: &Section| {
            let placed = wanted.page.is_none_or(|page| section.page == Some(page));
            let fit = section.page.and_then(|_| wanted.fit(&section.title));
            fit.filter(|&fit| placed && (loosely || fit < Fit::Unnumbered))
        };
        let fits: Vec<_> = self.0.iter().map(fit).collect();
        let best = fits.iter().flatten().min();
        let found = (0..fits.len()).filter(|&at| best.is_some() && fits[at].as_ref() == best);
        found
            .skip(wanted.skipped)
            .take(if wanted.page.is_some() { 1 } else { usize::MAX })
            .collect()
    }

    /// The sections within one, itself first.
    pub fn within(&self, index: usize) -> &[Section] {
        let inner =
            self.0[index + 1..].iter().take_while(|section| section.depth > self.0[index].depth);
        &self.0[index..=index + inner.count()]
    }

    /// The section at which one ends.
    pub fn next_after(&self, index: usize) -> Option<&Section> {
        let later = &self.0[index + self.within(index).len()..];
        later.iter().find(|section| section.page >= self.0[index].page)
    }

    /// The innermost section that a block is in.
    pub fn around(&self, number: PageNumber, page: &Page, block: usize) -> Option<&Section> {
        let start = |section: &Section| {
            (section.page, if section.page == Some(number) { section.block(page) } else { 0 })
        };
        let before = self
            .0
            .iter()
            .filter(|section| section.page.is_some() && start(section) <= (Some(number), block));
        before.max_by_key(|section| start(section))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_is_named_by_title_number_or_page() {
        let titles = [
            "1 Introduction",
            "1.1 Scope",
            "Chapter 2: Costs",
            "2.1 Scope",
            "11 Index",
            "Appendix A Tables",
            "A short guide",
            "11.2 Linear models",
            "Part of it",
            "Глава 7. Сеть",
            "第8章 网络",
            "Arrays",
            "Exhibit 12",
        ];
        let heading = |(index, title): (usize, &&'static str)| Heading {
            title: (*title).into(),
            depth: 1,
            page: PageNumber::from_index(index),
            block: 0,
        };
        let outline = Outline::of_headings(titles.iter().enumerate().map(heading));
        for (query, found) in [
            ("introduction", &[0][..]),
            ("1.1", &[1]),
            ("11", &[4]),
            ("Section 2", &[2]),
            ("## 2.1 scope", &[3]),
            ("Scope", &[1, 3]),
            ("Scope (p. 4)", &[3]),
            ("appendix A", &[5]),
            ("cost", &[2]),
            ("3", &[]),
            ("Section 2.1: Scope", &[3]),
            ("- 2.1 Scope · p. 4 (printed 2)", &[3]),
            ("a short guide", &[6]),
            ("1.2 Linear models", &[]),
            ("linear", &[7]),
            ("Art", &[]),
            ("глава 7", &[9]),
            ("7", &[9]),
            ("第8章", &[10]),
            ("网络", &[10]),
            ("Chapter 5 Arrays", &[11]),
            ("Exhibit 1", &[]),
        ] {
            assert_eq!(outline.matching(&Wanted::new(query), true), found, "{query}");
        }
        let twins = Outline::of_headings([(0, &"Terms"); 2].map(heading));
        let named = |at| twins.matching(&Wanted::new(&twins.candidate(at)), false);
        assert_eq!([named(0), named(1)], [[0], [1]]);
    }
}
