//! Puts each comment after the block that it is about, with the words that it covers.

use crate::engine::Note;
use crate::geometry::Rect;
use crate::page::{Block, Body, Mark, Text};
use crate::search::is_unspaced;

/// How much of a letter's height a mark must reach to cover it and not the line beside it.
const LEAST_COVER: f32 = 0.5;

/// In fractions of the page; a region is given to two decimals.
const SMALLEST_FIGURE: f32 = 0.01;

pub(super) fn place(blocks: Vec<Block>, notes: Vec<Note>, page: Rect) -> Vec<Block> {
    if notes.is_empty() {
        return blocks;
    }
    let mut after: Vec<Vec<Block>> = vec![Vec::new(); blocks.len().max(1)];
    for note in notes {
        let distance = |block: &Block| {
            let (x, y) = (block.area.overlap_x(&note.area), block.area.overlap_y(&note.area));
            // A note in the margin is about what is level with it.
            -x.min(0.0)
                - 4.0 * y.min(0.0)
                - block.area.shared_area(&note.area) / (note.area.area() + 1.0)
        };
        let distances = blocks.iter().map(distance).enumerate();
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        after[nearest].push(comment(&note, &blocks));
        // What such a comment says is only in its picture.
        if ["stamp", "drawing", "free text"].contains(&note.kind) && note.contents.trim().is_empty()
        {
            let region = note
                .area
                .within(&page)
                .map(|area| area.scaled(1.0 / page.width(), 1.0 / page.height()));
            after[nearest].extend(
                region
                    .filter(|region| region.width().min(region.height()) > SMALLEST_FIGURE)
                    .map(|region| Block { body: Body::Figure(region), area: note.area }),
            );
        }
    }
    let mut blocks = blocks.into_iter();
    after.into_iter().flat_map(|comments| blocks.next().into_iter().chain(comments)).collect()
}

/// `“covered words” Author: what it says`, without the parts that it lacks.
fn comment(note: &Note, blocks: &[Block]) -> Block {
    let mut text = Text::default();
    let mut add = |part: String, marks: &[Mark]| {
        if !text.string.is_empty() {
            text.string.push(' ');
        }
        let start = text.string.len() as u32;
        text.string += &part;
        let range = start..text.string.len() as u32;
        text.marks.extend(marks.iter().map(|mark| (range.clone(), mark.clone())));
    };
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (stretches, hidden): (Vec<_>, Vec<_>) = covered(note, blocks).into_iter().unzip();
    let covered = words(&stretches.join(" "));
    let (author, contents) = (words(&note.author), words(&note.contents));
    if !covered.is_empty() {
        let hidden = hidden.contains(&true);
        add(
            format!("“{covered}”"),
            if hidden { &[Mark::Quote, Mark::Hidden] } else { &[Mark::Quote] },
        );
    }
    let said = match (author.is_empty(), contents.is_empty() || contents == covered) {
        (true, true) => String::new(),
        (true, false) => contents,
        (false, true) => format!("({author})"),
        (false, false) => format!("{author}: {contents}"),
    };
    if !said.is_empty() {
        add(said, if note.hidden { &[Mark::Hidden] } else { &[] });
    }
    Block { body: Body::Comment { kind: note.kind.into(), text }, area: note.area }
}

/// The stretches of text under a note, and whether any of each is hidden.
fn covered(note: &Note, blocks: &[Block]) -> Vec<(String, bool)> {
    let covers = &note.covers;
    let Some(all) = Rect::around(covers.iter().copied()) else { return Vec::new() };
    let is_covered = |letter: &Rect| {
        let over = |cover: &Rect| {
            cover.overlap_x(letter) >= letter.width().min(cover.width()) * LEAST_COVER
                && cover.overlap_y(letter) >= letter.height().min(cover.height()) * LEAST_COVER
        };
        all.touches(letter) && covers.iter().any(over)
    };
    let near = blocks.iter().filter(|block| block.area.touches(&all));
    let stretch = |text: &Text| {
        let mut letters =
            text.letters().filter(|(_, area)| is_covered(area)).map(|(bytes, _)| bytes);
        let first = letters.next()?;
        let end = letters.last().map_or(first.end, |last| last.end);
        // A strike-out may be of one letter, but a marker pen means the words that it touches.
        let in_word =
            |char: char| note.kind != "strike-out" && char.is_alphanumeric() && !is_unspaced(char);
        let start = text.string.get(..first.start)?.trim_end_matches(in_word).len();
        let end = text.string.len() - text.string.get(end..)?.trim_start_matches(in_word).len();
        let hidden = text.marks.iter().any(|(range, mark)| {
            *mark == Mark::Hidden && (range.start as usize) < end && start < range.end as usize
        });
        Some((text.string.get(start..end)?.to_owned(), hidden))
    };
    near.flat_map(|block| block.body.texts()).filter_map(stretch).collect()
}
