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
    // Read from the side where it starts, a line has its numbers after the words that they follow.
    if leftwards {
        seen.reverse();
    }
    // Marks and Arabic letters count as plain right-to-left letters, which leave digits as they are.
    let text: String =
        seen.iter().map(|&(char, _)| if is_rtl(char) { 'א' } else { char }).collect();
    let base = if leftwards { Level::rtl() } else { Level::ltr() };
    let info = ParagraphBidiInfo::new(&text, Some(base));
    let levels = info.reordered_levels_per_char(0..text.len());
    if leftwards {
        seen.reverse();
    }
    let levels: Vec<Level> = if leftwards { levels.into_iter().rev().collect() } else { levels };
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
