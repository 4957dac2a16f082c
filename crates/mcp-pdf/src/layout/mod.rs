//! From what is drawn on a page to blocks in reading order, by geometry alone.
//!
//! `glyphs` are sorted by the way they run and made into `words`. For each way, `insets`
//! takes the words of tables and figures; the rest make `lines`, lose their `running` heads,
//! and `flow` through `stacks`, `order` and `paragraphs` into `blocks`, whose
//! text `compose` writes. Each stage hands on all that it gets, which `audit` checks.

mod asides;
mod audit;
mod bidi;
mod blocks;
mod bookmarks;
mod compose;
mod figure;
mod flow;
mod frame;
mod glyphs;
mod headings;
mod hyphens;
mod insets;
mod line;
mod lines;
mod markers;
mod order;
mod paragraphs;
mod profile;
mod running;
mod script;
mod seams;
mod skyline;
mod stacks;
mod table;
#[cfg(test)]
mod tests;
mod ticks;
mod way;
mod words;

pub use audit::audit;
use frame::Frame;
pub use profile::Profile;
use way::Way;
pub use words::Word;

use crate::content::Content;
use crate::geometry::Rect;
use crate::page::{Block, Body};

/// Fewer words than this, turned against the rest of the page, are a label or a stamp.
const FEWEST_TURNED: usize = 30;

/// A bookmark that leads to the page being laid out.
#[derive(Clone, Copy, Debug)]
pub struct Hint<'a> {
    /// Its title.
    pub title: &'a str,
    /// Its depth in the outline, from 1.
    pub depth: u8,
    /// How far down the page it points, if it says.
    pub top: Option<f32>,
}

/// The blocks of the page at `index`, in reading order.
pub fn blocks(content: &Content, index: usize, profile: &Profile, hints: &[Hint]) -> Vec<Block> {
    let content = &*ticks::spelt(content);
    let glyphs = glyphs::by_way(content);
    let mut letters = [const { String::new() }; 5];
    let mut ways: Vec<Way> = ((0..).zip(&glyphs).zip(&mut letters))
        .map(|((way, glyphs), letters)| Way {
            frame: Frame { turns: way % 4, page: content.area },
            words: words::find(glyphs, content, letters),
            content,
            profile,
            index,
        })
        .collect();
    let slanted = ways.pop();
    let main = (0..4).rev().max_by_key(|&way| glyphs[way].len()).unwrap_or(0);
    let mut blocks = ways.remove(main).main_blocks(&mut ways, hints);
    for way in ways.into_iter().filter(|way| !way.words.is_empty()) {
        let is_text = way.words.len() >= FEWEST_TURNED || way.frame.turns == 0;
        let mut turned = way.other_blocks();
        for block in turned.iter_mut().filter(|_| !is_text) {
            if let Body::Heading { text, .. } | Body::Paragraph(text) = &mut block.body {
                block.body = Body::Aside(std::mem::take(text));
            }
        }
        blocks = merge(blocks, turned);
    }
    if let Some(mut slanted) = slanted.filter(|way| !way.words.is_empty()) {
        let figures = blocks.iter().filter(|block| matches!(block.body, Body::Figure(_)));
        let labels = figures
            .filter_map(|figure| slanted.stamp(|word| figure.area.contains(word.area.centre())))
            .collect();
        blocks = merge(blocks, labels);
        blocks.extend(slanted.stamp(|_| true));
    }
    debug_assert_eq!(audit(content, &blocks), [], "the layout lost or invented characters");
    blocks
}

/// Puts turned blocks after the figure that they label, or else before or after the `main` ones.
fn merge(main: Vec<Block>, turned: Vec<Block>) -> Vec<Block> {
    let top = Rect::around(main.iter().map(|block| block.area)).map_or(0.0, |all| all.top);
    let is_figure = |(_, block): &(usize, &Block)| matches!(block.body, Body::Figure(_));
    let figures: Vec<_> =
        main.iter().enumerate().filter(is_figure).map(|(at, b)| (at, b.area)).collect();
    let place = |block: &Block| match figures.iter().find(|(_, area)| area.touches(&block.area)) {
        Some((at, area)) => {
            let labels = main.get(at + 1).filter(|next| area.contains(next.area.centre()));
            at + 1 + usize::from(labels.is_some())
        }
        None if block.area.bottom <= top => 0,
        None => usize::MAX,
    };
    let turned: Vec<_> = turned.into_iter().map(|block| (place(&block), block)).collect();
    let mut all: Vec<(usize, Block)> = (1..).zip(main).chain(turned).collect();
    all.sort_by_key(|(place, _)| *place);
    all.into_iter().map(|(_, block)| block).collect()
}
