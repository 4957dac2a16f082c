//! The block at which each bookmark's section starts.

use crate::layout::Hint;
use crate::page::{Block, Body};
use crate::search::title_key;

/// A destination sits up to this many points below the top of the line that it means.
const SLACK: f32 = 4.0;
/// The most bytes by which a heading's number, or a word such as "Chapter", lengthens its title.
const LONGEST_PREFIX: usize = 16;

/// For each hint, the block that bears its title, or else the first one below its point.
pub(super) fn find(blocks: &[Block], hints: &[Hint]) -> Vec<usize> {
    if hints.is_empty() {
        return Vec::new();
    }
    let key = |block: &Block| match &block.body {
        Body::Heading { text, .. } => Some(title_key(&text.string)),
        _ => None,
    };
    let keys: Vec<_> = blocks.iter().map(key).collect();
    let mut from = 0;
    let anchor = |hint: &Hint| {
        let title = title_key(hint.title);
        let bears = |key: &Option<String>| {
            key.as_ref().is_some_and(|key| {
                key.ends_with(&title) && key.len() <= title.len() + LONGEST_PREFIX
            })
        };
        let below = |block: &Block| hint.top.is_none_or(|top| block.area.bottom > top + SLACK);
        let mut onwards = (from..blocks.len()).chain(0..from);
        let titled = onwards.clone().find(|&index| bears(&keys[index]) && below(&blocks[index]));
        let titled = titled.or_else(|| onwards.clone().find(|&index| bears(&keys[index])));
        let in_flow = |index: usize| !matches!(blocks[index].body, Body::Running(_));
        let anchor =
            titled.or_else(|| onwards.find(|&index| in_flow(index) && below(&blocks[index])));
        from = titled.map_or(from, |index| index + 1);
        anchor.unwrap_or(blocks.len())
    };
    hints.iter().map(anchor).collect()
}
