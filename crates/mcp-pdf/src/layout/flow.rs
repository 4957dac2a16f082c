//! Lines, tables and figures into parts in reading order.

use super::bookmarks::{self, LONGEST_LABEL, MOST_HINTS};
use super::line::Line;
use super::order::{self, Item};
use super::paragraphs::{self, Paragraph, Set};
use super::profile::Typography;
use super::{Hint, stacks};
use crate::geometry::Rect;
use crate::page::Block;

/// A table, or a figure with its labels: finished blocks that are ordered as one.
pub struct Inset {
    pub area: Rect,
    /// The first drawn of its words and the element that it is in, if it is a table.
    pub drawn: Option<(u32, u32)>,
    pub blocks: Vec<Block>,
}

/// Something to read.
pub enum Part<'a> {
    Text(Paragraph<'a>),
    /// A heading that a bookmark names, with its depth.
    Named(Paragraph<'a>, u8),
    Inset(Vec<Block>),
}

enum Step<'a> {
    Line(Set<'a>, Option<(usize, u8)>),
    Inset(Vec<Block>),
}

/// The parts of a page in reading order.
pub fn parts<'a>(
    lines: &[Line<'a>],
    insets: Vec<Inset>,
    typography: &Typography,
    hints: &[Hint],
) -> Vec<Part<'a>> {
    let mut steps = steps(lines, insets, typography.size);
    if !hints.is_empty() {
        name_headings(&mut steps, hints);
    }
    let (mut parts, mut pending, mut open_hint) = (Vec::new(), Vec::new(), None);
    let flush = |pending: &mut Vec<Set<'a>>, parts: &mut Vec<Part<'a>>| {
        parts.extend(paragraphs::find(pending, typography).into_iter().map(Part::Text));
        pending.clear();
    };
    for step in steps {
        match step {
            Step::Line(set, None) => pending.push(set),
            Step::Line(Set { line, .. }, Some((hint, depth))) => {
                flush(&mut pending, &mut parts);
                match parts.last_mut() {
                    Some(Part::Named(heading, _)) if open_hint == Some(hint) => {
                        heading.append(Paragraph::of(line))
                    }
                    _ => parts.push(Part::Named(Paragraph::of(line), depth)),
                }
                open_hint = Some(hint);
            }
            Step::Inset(blocks) => {
                flush(&mut pending, &mut parts);
                parts.push(Part::Inset(blocks));
            }
        }
    }
    flush(&mut pending, &mut parts);
    parts
}

fn steps<'a>(lines: &[Line<'a>], mut insets: Vec<Inset>, size: f32) -> Vec<Step<'a>> {
    // A picture that text lies on is no obstacle to it.
    let is_clear = |area: &Rect| {
        insets.len() > order::MOST_FIGURES
            || !lines.iter().any(|line| area.contains(line.area.centre()))
    };
    let obstacles: Vec<Rect> = insets.iter().map(|inset| inset.area).filter(is_clear).collect();
    let next = stacks::link(lines, &obstacles);
    let stack = |head: usize| std::iter::successors(Some(head), |&at| next[at]);
    let mut heads = vec![true; lines.len()];
    next.iter().flatten().for_each(|&at| heads[at] = false);
    let tagged = lines.iter().filter(|line| line.main.element > 0).count() * 10 > lines.len() * 9;
    let rank = |(drawn, element): (u32, u32)| {
        if tagged { (element << 16) + drawn.min(0xFFFF) } else { drawn }
    };
    let item = |id, area, rank| Item { id, area, rank, column: area };
    let stacks = (0..lines.len()).filter(|&at| heads[at]).map(|head| {
        let area = stack(head).fold(lines[head].area, |all, at| all.union(&lines[at].area));
        item(head, area, Some(rank((lines[head].main.drawn, lines[head].main.element))))
    });
    let others =
        (lines.len()..).zip(&insets).map(|(id, inset)| item(id, inset.area, inset.drawn.map(rank)));
    let mut items: Vec<Item> = stacks.chain(others).collect();
    order::sort(&mut items, size);
    let mut steps = Vec::with_capacity(lines.len() + insets.len());
    for Item { id, area, column, .. } in items {
        if let Some(inset) = id.checked_sub(lines.len()) {
            steps.push(Step::Inset(std::mem::take(&mut insets[inset].blocks)));
            continue;
        }
        let rights: Vec<f32> = stack(id).map(|at| lines[at].area.right).collect();
        // A stack has a margin of its own if its lines wrap there; else they were ended by hand.
        let wraps = stack(id).zip(stack(id).skip(1)).any(|(a, b)| {
            lines[b].starts_lowercase() && area.right - lines[a].area.right < 0.25 * area.width()
        }) || rights.iter().filter(|&&right| area.right - right < 0.1 * size).count()
            >= 3;
        for (place, at) in stack(id).enumerate() {
            let near = &rights[place.saturating_sub(3)..rights.len().min(place + 4)];
            let margin =
                if wraps { near.iter().copied().fold(f32::MIN, f32::max) } else { column.right };
            steps.push(Step::Line(Set { line: lines[at], margin }, None));
        }
    }
    steps
}

/// Notes on each line which bookmark names it.
fn name_headings(steps: &mut [Step], hints: &[Hint]) {
    let (lines, mut names): (Vec<&Line>, Vec<_>) = (steps.iter_mut())
        .filter_map(|step| match step {
            Step::Line(set, name) => Some((&set.line, name)),
            Step::Inset(_) => None,
        })
        .unzip();
    let hints = &hints[..hints.len().min(MOST_HINTS)];
    let longest = hints.iter().map(|hint| hint.title.len()).max().unwrap_or(0);
    let too_long = "-".repeat(longest + 2 * LONGEST_LABEL);
    let key = |line: &&Line| {
        if line.length > too_long.len() { too_long.clone() } else { bookmarks::line_key(line) }
    };
    let mut keys: Vec<String> = lines.iter().map(key).collect();
    for (index, hint) in hints.iter().enumerate() {
        for at in bookmarks::named(hint, &lines, &keys).unwrap_or_default() {
            *names[at] = Some((index, hint.depth.clamp(1, 6)));
            keys[at].clone_from(&too_long);
        }
    }
}
