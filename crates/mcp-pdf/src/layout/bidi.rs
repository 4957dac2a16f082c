//! A line as it is seen into the order in which it is read.

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::Word;
use super::script::{is_mark, is_rtl, mirrored};

/// The characters of a line in logical order, each with the index of its word. The algorithm that
/// lays text out is, but for rare cases, its own inverse.
pub fn logical(words: &[Word], leftwards: bool) -> Vec<(char, usize)> {
    let mut seen = Vec::new();
    for (at, word) in words.iter().enumerate() {
        if at > 0 && word.is_apart_from(&words[at - 1]) {
            seen.push((' ', at));
        }
        seen.extend(word.text.chars().map(|char| (char, at)));
    }
    // Right-to-left letters all count as Hebrew, which leaves digits as they are. A number to the
    // right of a Latin word, as in "Windows 10", is taken to belong to it.
    let mut after_latin = false;
    let class = |&(char, _): &(char, usize)| {
        if char.is_alphabetic() {
            after_latin = !is_rtl(char);
        }
        match char {
            _ if is_rtl(char) => 'א',
            '0'..='9' if after_latin => 'a',
            _ => char,
        }
    };
    let text: String = seen.iter().map(class).collect();
    let base = if leftwards { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(&text, Some(base)).reordered_levels_per_char(0..text.len());
    let turn =
        |at: usize| if levels[at].is_rtl() { (mirrored(seen[at].0), seen[at].1) } else { seen[at] };
    let mut read: Vec<_> =
        ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(turn).collect();
    // Turned round, a letter has its marks before it.
    for cluster in read.chunk_by_mut(|mark, _| is_mark(mark.0) && is_rtl(mark.0)) {
        cluster.reverse();
    }
    read
}
