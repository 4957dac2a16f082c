//! Puts each comment after the block that it is about, with the words that it covers.

use crate::engine::Note;
use crate::geometry::Rect;
use crate::page::{Block, Body, Mark, Text};

/// How much of a letter's height a mark must reach to cover it and not the line beside it.
const LEAST_COVER: f32 = 0.5;

pub(super) fn place(blocks: Vec<Block>, notes: Vec<Note>) -> Vec<Block> {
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
    }
    let mut blocks = blocks.into_iter();
    after.into_iter().flat_map(|comments| blocks.next().into_iter().chain(comments)).collect()
}

/// `“covered words” Author: what it says`, without the parts that it lacks.
fn comment(note: &Note, blocks: &[Block]) -> Block {
    let mut text = Text::default();
    let mut add = |part: String, mark: Option<Mark>| {
        if !text.string.is_empty() {
            text.string.push(' ');
        }
        let start = text.string.len() as u32;
        text.string += &part;
        text.marks.extend(mark.map(|mark| (start..text.string.len() as u32, mark)));
    };
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let covered = words(&covered(&note.covers, blocks));
    let (author, contents) = (words(&note.author), words(&note.contents));
    if !covered.is_empty() {
        add(format!("“{covered}”"), Some(Mark::Quote));
    }
    let said = match (author.is_empty(), contents.is_empty() || contents == covered) {
        (true, true) => String::new(),
        (true, false) => contents,
        (false, true) => format!("({author})"),
        (false, false) => format!("{author}: {contents}"),
    };
    if !said.is_empty() {
        add(said, note.hidden.then_some(Mark::Hidden));
    }
    Block { body: Body::Comment { kind: note.kind.into(), text }, area: note.area }
}

fn covered(covers: &[Rect], blocks: &[Block]) -> String {
    let Some(all) = Rect::around(covers.iter().copied()) else { return String::new() };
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
        text.string.get(first.start..end).map(String::from)
    };
    near.flat_map(|block| block.body.texts()).filter_map(stretch).collect::<Vec<_>>().join(" ")
}
