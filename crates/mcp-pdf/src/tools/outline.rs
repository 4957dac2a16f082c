//! A document's sections, from its bookmarks or else its headings: finding one, and its extent.

use std::collections::HashMap;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::info::Info;
use crate::page::{Page, PageNumber};
use crate::search::{Folding, Gap, Heading, Index, title_key};
use crate::store::{Document, Ocr};
use crate::{decode, wording};

const MOST_CANDIDATES: usize = 12;
/// Words that may stand before a section's number.
const KINDS: [&str; 6] = ["chapter", "section", "appendix", "part", "annex", "§"];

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
        Self(sections.collect())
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
        let mut outlines = vec![Self::of_bookmarks(document.info())];
        // Bookmarks often lack the numbers and the lower headings that the pages have.
        if outlines[0].matching(query, false).is_empty() {
            let index = document.index(Folding::Loose, None, Ocr::Cached, call)?;
            let index: Index = decode(&index)?;
            if index.gaps.iter().any(|(_, gap)| *gap == Gap::NotReached) {
                return Err(Error::OutOfTime);
            }
            outlines.push(Self::of_headings(index.headings));
        }
        let tries = [false, true]
            .into_iter()
            .flat_map(|loosely| (0..outlines.len()).map(move |at| (at, loosely)));
        let mut results = tries.map(|(at, loosely)| (at, outlines[at].matching(query, loosely)));
        let (at, found) = results.find(|(_, found)| !found.is_empty()).unwrap_or_default();
        let outline = outlines.swap_remove(at);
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
        format!(
            "- {} (p. {})",
            wording::name(title, 120),
            page.map_or("?".into(), |page| page.to_string())
        )
    }

    /// The sections that a query names best; if `loosely`, those whose titles hold it.
    fn matching(&self, query: &str, loosely: bool) -> Vec<usize> {
        let on_page = query.strip_suffix(')').and_then(|rest| rest.rsplit_once("(p. "));
        let (query, page) =
            on_page.map_or((query, None), |(title, page)| (title, page.split(' ').next()));
        let query = query.trim_start_matches(['#', '-']).trim().trim_end_matches('…');
        let (key, (number, words)) = (title_key(query), numbered(query));
        let words = title_key(words);
        let tests: [&dyn Fn(&str) -> bool; 5] = [
            &|title| title == query,
            &|title| {
                number.is_some()
                    && words.is_empty()
                    && numbered(title).0.zip(number).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
            },
            &|title| title_key(title) == key && numbered(title).0 == number,
            &|title| !key.is_empty() && title_key(numbered(title).1) == key,
            &|title| loosely && !words.is_empty() && title_key(title).contains(&key),
        ];
        let placed = |section: &Section| {
            section.page.is_some_and(|own| page.is_none_or(|page| own.to_string() == page))
        };
        let passing = |test: &dyn Fn(&str) -> bool| {
            (0..self.0.len())
                .filter(|&index| placed(&self.0[index]) && test(&self.0[index].title))
                .collect::<Vec<_>>()
        };
        let mut found =
            tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default();
        if page.is_some() {
            found.truncate(1);
        }
        found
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

/// A title's number, such as `2.1`, `IV` or `A.3`, if it has one, and the rest of it.
fn numbered(title: &str) -> (Option<&str>, &str) {
    let kind = KINDS
        .iter()
        .find(|kind| title.get(..kind.len()).is_some_and(|start| start.eq_ignore_ascii_case(kind)));
    let rest = title[kind.map_or(0, |kind| kind.len())..].trim_start();
    let (first, words) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let number = first.trim_end_matches(['.', ':', ')']);
    let is_count = |part: &str| {
        let all = |digits: &str| !part.is_empty() && part.chars().all(|char| digits.contains(char));
        all("0123456789") || all("IVX") || part.len() == 1 && all("ABCDEFGH")
    };
    if number.split('.').all(is_count) { (Some(number), words) } else { (None, title) }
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
        ] {
            assert_eq!(outline.matching(query, true), found, "{query}");
        }
    }
}
