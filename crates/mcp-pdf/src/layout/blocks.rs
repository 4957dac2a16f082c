//! Parts in reading order into blocks: what each paragraph is.

use super::compose::Composer;
use super::flow::Part;
use super::headings::Judge;
use super::line::Line;
use super::paragraphs::Paragraph;
use crate::geometry::Rect;
use crate::page::{Block, Body, Text};

/// A marker this many font sizes to the right of another starts a list within its item.
const NESTING: f32 = 0.8;
/// A sentence goes on past at most so many figures, tables and captions.
const MOST_FLOATS: usize = 6;

/// The blocks of `parts`.
pub fn name(mut parts: Vec<Part>, judge: &Judge, composer: &Composer) -> Vec<Block> {
    join_columns(&mut parts);
    join_labels(&mut parts, judge);
    let paragraph = |at: usize| match parts.get(at) {
        Some(Part::Text(paragraph) | Part::Named(paragraph, _)) => Some(paragraph),
        _ => None,
    };
    let depths: Vec<Option<u8>> = (0..parts.len())
        .map(|at| match &parts[at] {
            Part::Text(own) => {
                let over_inset = matches!(parts.get(at + 1), Some(Part::Inset(_)));
                judge.depth(own, [at.wrapping_sub(1), at + 1, at + 2].map(paragraph), over_inset)
            }
            Part::Named(_, depth) => Some(*depth),
            Part::Inset(_) => None,
        })
        .collect();
    let mut blocks = Vec::with_capacity(parts.len());
    // Where the markers of the open lists are.
    let mut lists: Vec<Rect> = Vec::new();
    for (part, depth) in parts.into_iter().zip(depths) {
        let own = match part {
            Part::Text(own) | Part::Named(own, _) => own,
            Part::Inset(inset) => {
                blocks.extend(inset);
                continue;
            }
        };
        let (lines, first) = (&own.lines[..], own.first());
        let body = match depth {
            Some(depth) => Body::Heading { depth, text: composer.prose(lines) },
            None if own.code && !is_address(&own) => Body::Code(composer.listing(lines)),
            None if first.marker().is_some() => {
                Body::Item { depth: nest(&mut lists, first), text: composer.prose(lines) }
            }
            None => Body::Paragraph(composer.prose(lines)),
        };
        if !matches!(body, Body::Item { .. }) {
            lists.clear();
        }
        blocks.push(block(body, lines, composer));
    }
    blocks
}

/// The block that `kind` makes of lines as running text.
pub fn of_kind(kind: impl FnOnce(Text) -> Body, lines: &[Line], composer: &Composer) -> Block {
    block(kind(composer.prose(lines)), lines, composer)
}

fn block(body: Body, lines: &[Line], composer: &Composer) -> Block {
    let area = Rect::around(lines.iter().map(Line::unmirrored)).unwrap_or_default();
    Block { body, area: composer.frame.displayed(area) }
}

/// Joins each paragraph to its rest in the next column, or past figures and tables with their
/// captions, which then follow it.
fn join_columns(parts: &mut Vec<Part>) {
    let floats = |part: &Part| match part {
        Part::Text(own) => own.first().is_caption(),
        other => matches!(other, Part::Inset(_)),
    };
    for part in std::mem::take(parts) {
        let passed = parts.iter().rev().take(MOST_FLOATS).take_while(|it| floats(it)).count();
        let start = [0, passed].into_iter().find_map(|passed| {
            let at = parts.len().checked_sub(passed + 1)?;
            let (Part::Text(kept), Part::Text(next)) = (&parts[at], &part) else { return None };
            kept.runs_into(next, passed > 0).then_some(at)
        });
        match (start.map(|at| &mut parts[at]), part) {
            (Some(Part::Text(kept)), Part::Text(next)) => kept.append(next),
            (_, part) => parts.push(part),
        }
    }
}

/// Makes one heading of "Chapter 2" and the title under it.
fn join_labels(parts: &mut Vec<Part>, judge: &Judge) {
    parts.dedup_by(|next, kept| {
        let (Part::Text(label) | Part::Named(label, _), Part::Text(title) | Part::Named(title, _)) =
            (&*kept, &mut *next)
        else {
            return false;
        };
        let joins = judge.is_label_of(label, title);
        if joins {
            title.lines.splice(..0, label.lines.iter().copied());
            title.area = title.area.union(&label.area);
            std::mem::swap(kept, next);
        }
        joins
    });
}

/// Web addresses are often set as code is, and a link cannot stand in a listing.
fn is_address(paragraph: &Paragraph) -> bool {
    matches!(paragraph.lines[..], [Line { words: [only], .. }] if only.text.contains("://") || only.text.contains('@') && only.text.contains('.'))
}

/// The depth of the item that starts with `line`.
fn nest(lists: &mut Vec<Rect>, line: &Line) -> u8 {
    let step = NESTING * line.size();
    // In a new column, indents start afresh.
    if lists.last().is_some_and(|open| open.top > line.area.top) {
        lists.clear();
    }
    while lists.pop_if(|open| open.left > line.area.left - step).is_some() {}
    lists.push(line.area);
    (lists.len() - 1).min(8) as u8
}
