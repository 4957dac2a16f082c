//! Proposes the tables that lines or shades mark out.

use std::cmp::Reverse;

use super::bands::{self, TITLE};
use super::draft::{Draft, Evidence, median, share};
use super::edges::{self, Edges, REACH};
use super::joints::{LOOSEST, PADDING};
use super::phrases::{self, Line, Phrase};
use super::{aligned, frames, wording};
use crate::geometry::Rect;

/// How far beyond its frame a table's further rows and its stub are looked for, in font sizes.
const FURTHEST: f32 = 80.0;
/// Only so many stacks of a page are tried, those with the most bands.
const MOST_STACKS: usize = 100;
/// Stacks within stacks are tried until the page's text has been read so many times.
const DEEPEST: usize = 12;

/// The areas that may be tables: the best marked first, and of those the widest.
pub fn areas(free: &[Phrase], edges: &Edges) -> Vec<(Rect, Evidence)> {
    let mut stacks = frames::stacks(edges);
    stacks.sort_by_key(|stack| Reverse(stack.len()));
    let (mut areas, mut read) = (Vec::new(), 0);
    for stack in stacks.iter().take(MOST_STACKS) {
        read += phrases::inside(free, stack[0].area.union(&stack[stack.len() - 1].area)).count();
        if read > DEEPEST * free.len() {
            break;
        }
        areas.extend(bands::parts(stack, free, edges));
    }
    areas.sort_by_key(|&(area, evidence)| Reverse((evidence, area.width() as u32)));
    areas
}

/// The draft of a framed area, with the rows and the stub that stand outside the frame.
pub fn draft<'a>(
    (mut area, evidence): (Rect, Evidence),
    free: &[Phrase<'a>],
    edges: &Edges,
) -> Option<Draft<'a>> {
    let mut lines = phrases::lines(phrases::inside(free, area));
    let reach = FURTHEST * lines.first()?.size;
    if let Some(left) = stub(area, &lines, free, edges) {
        if evidence < Evidence::Walls {
            // Rules under some columns only, as in accounts, say little of where a table ends.
            return None;
        }
        area.left = left;
        lines = phrases::lines(phrases::inside(free, area));
    }
    let beyond = |top, bottom| phrases::lines(phrases::inside(free, Rect { top, bottom, ..area }));
    let (mut above, mut below) =
        (beyond(area.top - reach / 10.0, area.top), beyond(area.bottom, area.bottom + reach));
    above.reverse();
    if evidence == Evidence::Walls {
        // Lines between walls of their own are in another grid.
        let is_open = |line: &&Line| !edges.has_wall(line.area.left, line.area.right, line.middle);
        above.truncate(above.iter().take_while(is_open).count());
        below.truncate(below.iter().take_while(is_open).count());
    }
    let fullest = lines.iter().max_by_key(|line| line.phrases.len())?;
    let closed = evidence == Evidence::Walls && lines.len() > 3;
    let headed = lines[0].phrases.len() > 1 && lines[0].phrases.iter().all(Phrase::is_bold);
    let ruled =
        |pair: &&[Line]| !edges::between(&edges.floors, pair[0].middle, pair[1].middle).is_empty();
    let gaps = lines.windows(2).filter(ruled).map(|pair| pair[0].distance(&pair[1]) + PADDING);
    let frame = (area, median(gaps).filter(|_| evidence == Evidence::Floors).unwrap_or(0.0));
    let heads = if headed { 0 } else { further(&above, &lines[0], fullest, frame) };
    above.truncate(heads.max(spanners(&above, area, edges)));
    below.truncate(if closed { 0 } else { further(&below, lines.last()?, fullest, frame) });
    let lines = above.into_iter().rev().chain(lines).chain(below).collect();
    Draft::new(lines, Some(area), edges, evidence)
}

/// How many of the lines that lead away from a table's `outermost` one are rows of it.
/// The rows within its `frame` have so much `padding` between them.
fn further(
    lines: &[Line],
    outermost: &Line,
    fullest: &Line,
    (frame, padding): (Rect, f32),
) -> usize {
    let (mut count, mut before, mut white) = (0, outermost, 0.0);
    for (index, line) in lines.iter().enumerate() {
        let juts = line.area.width() - line.area.overlap_x(&frame) > line.size;
        let widest = padding.max(if count == 0 { 1.3 } else { 2.2 });
        let gap = line.distance(before);
        let listed = matches!(line.phrases[..], [mark, item]
            if wording::is_ordinal(mark.last().text) && !item.is_value())
            && fullest.phrases.len() > 2;
        let title = line.phrases.len() == 1 && line.size > TITLE * fullest.size;
        if juts || listed || title || gap > widest || line.is_caption() {
            break;
        }
        let hangs = count == index && line.phrases.len() == 1 && aligned::hangs(gap, white);
        if aligned::bridges(line, fullest) > 0 || line.phrases.iter().all(Phrase::is_long) && !hangs
        {
            break;
        }
        let wraps = count == index
            && count > 0
            && line.area.left > fullest.phrases[0].area.right
            && gap < LOOSEST;
        if wraps || hangs || line.phrases.len() >= 2.max(fullest.phrases.len().div_ceil(2)) {
            count = index + 1;
        }
        (before, white) = (line, if hangs { white } else { gap });
    }
    count
}

/// Where the labels begin that stand left of a frame, one beside nearly every line of it.
fn stub(area: Rect, lines: &[Line], free: &[Phrase], edges: &Edges) -> Option<f32> {
    let is_labelled = |line: &&Line| {
        !line.phrases[0].is_value() && line.phrases.last().is_some_and(Phrase::is_amount)
    };
    if share(lines.iter(), is_labelled) > 0.7 {
        return None;
    }
    let beside = Rect { left: f32::MIN, right: area.left, ..area };
    let labels = phrases::lines(phrases::inside(free, beside));
    let level = |label: &&Line| {
        let at = lines.partition_point(|line| line.middle < label.middle - 0.25 * label.size);
        lines.get(at).is_some_and(|line| line.middle < label.middle + 0.25 * label.size)
    };
    let matched = labels.iter().filter(level).count();
    let text = Rect::around(labels.iter().map(|label| label.area))?;
    let framed =
        edges::between(&edges.floors, area.top - REACH, area.bottom + REACH).iter().any(|floor| {
            floor.to < area.left - REACH
                && floor.overlap(text.left, text.right) > text.width() / 2.0
        });
    let running = labels.iter().filter(|it| it.phrases.iter().any(Phrase::starts_midway)).count();
    (matched >= 2
        && matched * 10 >= lines.len().max(labels.len()) * 7
        && running * 3 < labels.len()
        && !framed)
        .then_some(text.left)
}

/// How many of the lines that lead up from a frame are heads, the last with a short rule under it.
fn spanners(above: &[Line], frame: Rect, edges: &Edges) -> usize {
    let (mut count, mut bottom) = (0, frame.top);
    for (index, line) in above.iter().enumerate() {
        if bottom - line.area.bottom > 1.3 * line.size || line.is_caption() {
            break;
        }
        let short = |floor: &edges::Edge| {
            (floor.to - frame.right).abs() < line.size && floor.from > frame.left + 2.0 * line.size
        };
        if line.area.left > frame.left + 2.0 * line.size
            && edges::between(&edges.floors, line.middle, bottom).iter().any(short)
        {
            count = index + 1;
        }
        bottom = line.area.top;
    }
    count
}
