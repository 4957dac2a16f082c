//! From a hit in folded text back to the page's own words, and to their boxes.

use std::ops::Range;

use super::flow::Flow;
use super::index::Hit;
use super::pattern::Pattern;
use super::terms::Terms;
use crate::geometry::Rect;
use crate::page::Page;
use crate::render;

/// The bytes of context on each side of a match: about a dozen words.
const CONTEXT: usize = 70;
/// The most bytes shown of a match, or of a passage from its first word to its last.
const LONGEST: usize = 200;

/// A hit in its context.
pub(crate) struct Snippet<'a> {
    flow: &'a Flow<'a>,
    /// What to stress, in order, in the original.
    spans: Vec<Range<usize>>,
}

impl<'a> Snippet<'a> {
    /// A match, in the flow of its page and the one that it runs on to.
    pub fn of_match(hit: &Hit, flow: &'a Flow) -> Self {
        Self { spans: vec![flow.source(&hit.range)], flow }
    }

    /// The part of a passage that holds the most of a question's words.
    pub fn of_passage(hit: &Hit, flow: &'a Flow, terms: &Terms, language: &str) -> Self {
        let (finder, text) = (terms.finder(language), flow.folded.as_bytes());
        let found = finder.iter().flat_map(|finder| finder.find(text));
        let found: Vec<_> = found.filter(|(_, range)| hit.range.contains(&range.start)).collect();
        let window = |first: usize| {
            let rest = &found[first..];
            &rest[..rest.partition_point(|(_, range)| range.start < rest[0].1.start + LONGEST)]
        };
        let variety = |window: &&[(usize, Range<usize>)]| {
            window.iter().fold(0_u32, |all, (term, _)| all | 1 << term).count_ones()
        };
        let best = (0..found.len()).rev().map(window).max_by_key(variety).unwrap_or_default();
        let mut spans: Vec<_> = best.iter().map(|(_, range)| flow.source(range)).collect();
        if spans.is_empty() {
            let start = flow.source(&hit.range).start;
            spans.push(start..start);
        }
        Self { flow, spans }
    }

    /// The index of the block in which it starts.
    pub fn block(&self) -> usize {
        self.flow.text_at(self.spans[0].start).map_or(0, |(_, block, _)| block)
    }

    /// One line, with each span between the two `stress` marks and all else through `escape`.
    pub fn line(&self, stress: [&str; 2], escape: impl Fn(&str) -> String) -> String {
        let original = self.flow.original.trim_end();
        let first = self.spans[0].start.min(original.len());
        let last =
            self.spans.iter().map(|span| span.end).max().unwrap_or(first).min(first + 2 * LONGEST);
        let boundary = |at: usize| {
            (0..=at.min(original.len())).rfind(|&at| original.is_char_boundary(at)).unwrap_or(0)
        };
        let (mut from, last, mut to) =
            (boundary(first.saturating_sub(CONTEXT)), boundary(last), boundary(last + CONTEXT));
        // Cut between words, where a script has spaces.
        if from > 0 {
            from +=
                original[from..first].find([' ', '\n']).filter(|&at| at < CONTEXT / 2).unwrap_or(0);
        }
        if to < original.len() {
            to = original[last..to]
                .rfind([' ', '\n'])
                .filter(|&at| at > CONTEXT / 2)
                .map_or(to, |at| last + at);
        }
        let state =
            |at: usize| (self.flow.is_hidden(at), self.spans.iter().any(|span| span.contains(&at)));
        let chars: Vec<_> =
            original[from..to].char_indices().map(|(at, char)| (state(from + at), char)).collect();
        let mut line = String::from(if from > 0 { "... " } else { "" });
        for stretch in chars.chunk_by(|a, b| a.0.0 == b.0.0) {
            let hidden = stretch[0].0.0;
            line += if hidden { render::HIDDEN } else { "" };
            for part in stretch.chunk_by(|a, b| a.0 == b.0) {
                let words: String = part
                    .iter()
                    .map(|&(_, char)| if char.is_control() { ' ' } else { char })
                    .collect();
                let [open, close] = if part[0].0.1 { stress } else { [""; 2] };
                line.extend([open, &escape(&words), close]);
            }
            line += if hidden { render::END } else { "" };
        }
        line += if to < original.len() { " ..." } else { "" };
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// The boxes of the letters of each match of a phrase on a page that was just laid out.
pub(crate) fn boxes(page: &Page, phrase: &str) -> Vec<Vec<Rect>> {
    let Ok(pattern) = Pattern::phrase(phrase, false) else { return Vec::new() };
    let mut matches = Vec::new();
    for flow in [false, true].map(|aside| Flow::new([page], aside, pattern.folding)) {
        let letters = flow.texts.iter().flat_map(|&(start, _, text)| {
            text.letters().map(move |(bytes, area)| (start + bytes.start, area))
        });
        let mut letters: Vec<_> = letters.collect();
        letters.sort_by_key(|(at, _)| *at);
        matches.extend(pattern.find(flow.folded.as_bytes()).map(|found| {
            let span = flow.source(&found);
            let from = letters.partition_point(|(at, _)| *at < span.start);
            strokes(
                letters[from..].iter().take_while(|(at, _)| *at < span.end).map(|(_, area)| *area),
            )
        }));
    }
    matches
}

/// Joins the boxes of neighbouring letters into one for each line.
fn strokes(letters: impl Iterator<Item = Rect>) -> Vec<Rect> {
    let mut strokes: Vec<Rect> = Vec::new();
    for letter in letters {
        let level = |last: &&mut Rect| {
            last.overlap_y(&letter) > letter.height() / 2.0
                && last.overlap_x(&letter) > -letter.height()
        };
        match strokes.last_mut().filter(level) {
            Some(last) => *last = last.union(&letter),
            None => strokes.push(letter),
        }
    }
    strokes
}
