//! Checks that the layout lost nothing and invented nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use unicode_normalization::char::decompose_compatible;

use super::glyphs;
use super::hyphens::HYPHENS;
use super::script::{accent, mirrored};
use crate::content::Content;
use crate::geometry::Rect;
use crate::page::Block;

/// Each character that `blocks` have more or less often than the page does, with the excess.
///
/// Spaces, overprinted copies and hyphens that broke a word do not count. Nor does a character's
/// form: a raised digit is that digit, and a letter with an accent is both.
pub fn audit(content: &Content, blocks: &[Block]) -> Vec<(char, isize)> {
    let content = &*super::ticks::spelt(content);
    let (mut excess, mut breaks) = (BTreeMap::new(), 0);
    let mut count = |char: char, by: isize| {
        decompose_compatible(accent(char).unwrap_or(char), |part| {
            let part = match part {
                'ı' => 'i',
                '−' | '–' => '-',
                _ if HYPHENS.contains(&part) => '-',
                _ => part.min(mirrored(part)),
            };
            *excess.entry(part).or_default() += by;
        });
    };
    glyphs::distinct(content).iter().for_each(|glyph| count(glyph.char, -1));
    for text in blocks.iter().flat_map(|block| block.body.texts()) {
        text.string.chars().for_each(|char| count(char, 1));
        // A hyphen may have been taken out where two words meet after a letter.
        let is_break = |pair: &&[(Range<u32>, Rect)]| {
            let end = pair[0].0.end;
            end == pair[1].0.start && text.string[..end as usize].ends_with(char::is_alphabetic)
        };
        breaks += text.words.windows(2).filter(is_break).count() as isize;
    }
    let is_fault = |&(char, by): &(char, isize)| match char {
        '-' => !(-breaks..=0).contains(&by),
        _ => by != 0 && !char.is_whitespace(),
    };
    excess.into_iter().filter(is_fault).collect()
}
