//! A page's words as one running text, with the way back to its blocks.

use std::borrow::Cow;
use std::ops::Range;

use super::fold::{Folder, Folding};
use crate::page::{Block, Body, Mark, Page, Text};

/// The texts of a page's main flow, or of what stands aside from it, each with its block's index.
pub(super) fn texts(page: &Page, aside: bool) -> impl Iterator<Item = (usize, &Text)> {
    let is_aside = |block: &Block| {
        matches!(block.body, Body::Aside(_) | Body::Running(_) | Body::Comment { .. })
    };
    let blocks = page.blocks.iter().enumerate().filter(move |(_, block)| is_aside(block) == aside);
    blocks.flat_map(|(index, block)| block.body.texts().map(move |text| (index, text)))
}

/// A text with what it only quotes blanked out, byte for byte.
pub(super) fn own_words(text: &Text) -> Cow<'_, str> {
    let mut words = Cow::from(&text.string);
    for (range, _) in
        text.marks.iter().filter(|(range, mark)| *mark == Mark::Quote && text.part(range).is_some())
    {
        words
            .to_mut()
            .replace_range(range.start as usize..range.end as usize, &" ".repeat(range.len()));
    }
    words
}

/// The original and the folded text of a page, or of two if a match runs over the break.
pub(crate) struct Flow<'a> {
    pub original: String,
    pub folded: String,
    sources: Vec<usize>,
    /// Where each text starts in the original, with its block's index.
    pub texts: Vec<(usize, usize, &'a Text)>,
}

impl<'a> Flow<'a> {
    pub fn new(pages: impl IntoIterator<Item = &'a Page>, aside: bool, folding: Folding) -> Self {
        let (mut original, mut starts) = (String::new(), Vec::new());
        for (block, text) in pages.into_iter().flat_map(|page| texts(page, aside)) {
            starts.push((original.len(), block, text));
            original += &own_words(text);
            original.push('\n');
        }
        let mut folder = Folder::tracing(folding);
        folder.push(&original);
        Self {
            original,
            folded: folder.text,
            sources: folder.sources.unwrap_or_default(),
            texts: starts,
        }
    }

    /// The stretch of the original that a stretch of the folded text came from.
    pub fn source(&self, folded: &Range<usize>) -> Range<usize> {
        let at = |index: usize| self.sources.get(index).copied().unwrap_or(self.original.len());
        let last = at(folded.end.saturating_sub(1));
        let mut rest = self.original[last..].chars();
        let own = rest.next().map_or(0, char::len_utf8);
        let marks = rest.take_while(|&char| unicode_normalization::char::is_combining_mark(char));
        at(folded.start).min(last)..last + own + marks.map(char::len_utf8).sum::<usize>()
    }

    /// The text that holds an offset of the original, with its start and its block's index.
    pub fn text_at(&self, at: usize) -> Option<(usize, usize, &'a Text)> {
        self.texts[..self.texts.partition_point(|(start, ..)| *start <= at)].last().copied()
    }

    pub fn is_hidden(&self, at: usize) -> bool {
        self.text_at(at).is_some_and(|(start, _, text)| {
            text.marks.iter().any(|(range, mark)| {
                *mark == Mark::Hidden && range.contains(&((at - start) as u32))
            })
        })
    }
}
