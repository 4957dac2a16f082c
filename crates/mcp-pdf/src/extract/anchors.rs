//! The block at which each bookmark's section starts.

use crate::layout::Hint;
use crate::page::{Block, Body};
use crate::search::title_key;

/// A destination sits up to this many points below the top of the line that it means.
const SLACK: f32 = 4.0;
/// And up to this many above it.
const NEAR: f32 = 60.0;
/// The most bytes by which a heading's number, or a word such as "Chapter", lengthens its title.
const LONGEST_PREFIX: usize = 16;

/// For each hint, the nearest heading that bears its title, or else the first block at its point.
pub(super) fn find(blocks: &[Block], hints: &[Hint]) -> Vec<usize> {
    if hints.is_empty() {
        return Vec::new();
    }
    let headings: Vec<_> = blocks.iter().enumerate().filter_map(Heading::of).collect();
    let mut from = 0;
    let anchor = |hint: &Hint| {
        let title = title_key(hint.title);
        let below = |at: usize| hint.top.is_none_or(|top| blocks[at].area.bottom > top + SLACK);
        let away = |at: usize| hint.top.map(|top| (blocks[at].area.top - top).abs());
        let near = |at: usize| below(at) && away(at).is_some_and(|away| away < NEAR);
        let bears = |it: &&Heading| it.ends_with(&title) || it.starts_with(&title) && near(it.at);
        let titled = (headings.iter().filter(bears).map(|heading| heading.at))
            .min_by_key(|&at| (!below(at), !near(at), at < from));
        let in_flow = |at: usize| !matches!(blocks[at].body, Body::Running(_) | Body::Aside(_));
        let mut onwards = (from..blocks.len()).chain(0..from);
        let anchor = titled.or_else(|| onwards.find(|&at| in_flow(at) && below(at)));
        from = titled.map_or(from, |at| at + 1);
        anchor.unwrap_or(blocks.len())
    };
    hints.iter().map(anchor).collect()
}

/// A heading, as titles are compared with it.
struct Heading {
    /// The index of its block.
    at: usize,
    key: String,
    /// Where in the key each of its words ends.
    ends: Vec<usize>,
}

impl Heading {
    fn of((at, block): (usize, &Block)) -> Option<Self> {
        let Body::Heading { text, .. } = &block.body else { return None };
        let mut heading = Self { at, key: String::new(), ends: Vec::new() };
        for word in text.string.split_whitespace() {
            heading.key += &title_key(word);
            heading.ends.push(heading.key.len());
        }
        Some(heading)
    }

    /// Whether it is the title, perhaps after a number or a label, but not as the end of a word.
    fn ends_with(&self, title: &str) -> bool {
        self.key.strip_suffix(title).is_some_and(|prefix| {
            prefix.len() <= LONGEST_PREFIX
                && (!prefix.ends_with(char::is_lowercase) || self.ends.contains(&prefix.len()))
        })
    }

    /// Whether its first words are the title, as a topic's name is in a reference manual.
    fn starts_with(&self, title: &str) -> bool {
        self.key.starts_with(title) && self.ends.contains(&title.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;
    use crate::page::Text;

    fn block(top: f32, string: &str, kind: fn(Text) -> Body) -> Block {
        let text = Text { string: string.into(), ..Text::default() };
        Block { body: kind(text), area: Rect::new(100.0, top, 400.0, top + 10.0) }
    }

    fn heading(text: Text) -> Body {
        Body::Heading { depth: 1, text }
    }

    #[test]
    fn a_title_is_whole_words_of_the_heading_at_its_point() {
        let blocks = [(100.0, "ts Time Series"), (300.0, "Arguments"), (500.0, "More on ts")]
            .map(|(top, text)| block(top, text, heading));
        assert_eq!(find(&blocks, &[Hint { title: "ts", depth: 1, top: Some(90.0) }]), [0]);
        assert_eq!(find(&blocks, &[Hint { title: "ts", depth: 1, top: None }]), [2]);
    }

    #[test]
    fn a_point_under_the_text_leads_past_the_footnotes() {
        let blocks = [block(100.0, "The end.", Body::Paragraph), block(700.0, "1 So", Body::Aside)];
        assert_eq!(find(&blocks, &[Hint { title: "Index", depth: 1, top: Some(200.0) }]), [2]);
    }
}
