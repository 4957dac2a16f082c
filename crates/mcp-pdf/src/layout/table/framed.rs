//! Proposes the tables that lines or shades mark out.

use std::cmp::Reverse;

use super::draft::{Draft, Evidence, share};
use super::edges::{self, Edges, REACH};
use super::frames::{self, Band, TALLEST_GAP};
use super::joints::LOOSEST;
use super::phrases::{self, Line, Phrase};
use super::{aligned, prose, wording};
use crate::geometry::Rect;

/// The most white, in font sizes, that a band with only a label has in a table.
const LABEL_PADDING: f32 = 1.9;
/// The most white between a table's rule and its text.
const ROW_PADDING: f32 = 3.5;
/// How far beyond its frame a table's further rows and its stub are looked for, in font sizes.
const FURTHEST: f32 = 80.0;
/// A line this many times the size of the rows is a heading of the page.
const TITLE: f32 = 1.3;

/// More lines of running text than this, side by side, are columns of a page and no row.
const TALLEST_ROW: usize = 12;
/// Only so many stacks of a page are tried, those with the most bands.
const MOST_STACKS: usize = 100;
/// Stacks within stacks are tried until the page's text has been read so many times.
const DEEPEST: usize = 12;

/// What a band holds.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Holds {
    /// Cells between walls.
    Cells,
    /// Text in columns.
    Columns,
    /// A line or two that may head some rows.
    Label,
    Nothing,
    /// What ends a table: prose, a caption or a wide gap.
    Other,
}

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
        areas.extend(parts(stack, free, edges));
    }
    areas.sort_by_key(|&(area, evidence)| Reverse((evidence, area.width() as u32)));
    areas
}

/// The parts of a stack of bands that may be tables.
fn parts(stack: &[Band], free: &[Phrase], edges: &Edges) -> Vec<(Rect, Evidence)> {
    let mut bands: Vec<_> = stack.iter().map(|band| (band, holds(band, free, edges))).collect();
    // The rule under a page's header may be as wide as a grid, with ordinary text between them.
    for at in 0..bands.len() {
        let (band, holds) = bands[at];
        let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| bands.get(at));
        if holds == Holds::Columns
            && !band.enclosed
            && beside.any(|(grid, it)| *it == Holds::Cells && ignores(band, grid, free, edges))
        {
            bands[at].1 = Holds::Other;
        }
    }
    let rows = |(_, holds): &(&Band, Holds)| matches!(holds, Holds::Cells | Holds::Columns);
    let area = |part: &[(&Band, Holds)]| {
        let (mut first, mut last) = (part.iter().position(rows)?, part.iter().rposition(rows)?);
        let count = |kind| part.iter().filter(|(_, holds)| *holds == kind).count();
        let boxed = |(band, holds): &(&Band, Holds)| band.enclosed && *holds == Holds::Label;
        if first > 0 && (boxed(&part[first - 1]) || is_spanner(part[first - 1].0, free)) {
            first -= 1;
        }
        last += usize::from(part.get(last + 1).is_some_and(boxed));
        let evidence = match (count(Holds::Cells), last - first) {
            (0, 0) => Evidence::Alignment,
            (0, _) => Evidence::Floors,
            _ => Evidence::Walls,
        };
        Some((part[first].0.area.union(&part[last].0.area), evidence))
    };
    let mut areas: Vec<_> = bands.split(|(_, it)| *it == Holds::Other).filter_map(area).collect();
    if areas.is_empty() {
        // Boxes of one line each, one on another, are a table of one column.
        let boxes = bands.split(|(band, holds)| !band.enclosed || *holds != Holds::Label);
        let boxes = boxes.filter(|boxes| boxes.len() >= 4);
        let area = |boxes: &[(&Band, Holds)]| Rect::around(boxes.iter().map(|(band, _)| band.area));
        areas.extend(boxes.filter_map(area).map(|area| (area, Evidence::Walls)));
    }
    areas
}

/// Whether a band's text runs from the side over the first wall of a `grid`, or never passes it.
fn ignores(band: &Band, grid: &Band, free: &[Phrase], edges: &Edges) -> bool {
    let Some(wall) = dividing(grid.area, edges).next() else { return false };
    let text = || phrases::inside(free, band.area);
    text().all(|it| it.area.left < wall.at)
        || text()
            .any(|it| it.area.left < band.area.left + it.size && it.area.right > wall.at + it.size)
}

/// The walls that divide an area, from left to right.
fn dividing(area: Rect, edges: &Edges) -> impl Iterator<Item = &edges::Edge> {
    let inner = edges::between(&edges.walls, area.left + 3.0 * REACH, area.right - 3.0 * REACH);
    inner.iter().filter(move |wall| wall.overlap(area.top, area.bottom) > area.height() / 2.0)
}

/// Whether a band's text stands over the right part of a table, as the head of several columns.
fn is_spanner(band: &Band, free: &[Phrase]) -> bool {
    let text = Rect::around(phrases::inside(free, band.area).map(|phrase| phrase.area));
    text.is_some_and(|text| text.centre().0 > band.area.left + 0.54 * band.area.width())
}

fn holds(band: &Band, free: &[Phrase], edges: &Edges) -> Holds {
    let area = band.area;
    let lines = phrases::lines(phrases::inside(free, area));
    if band.enclosed && dividing(area, edges).next().is_some() {
        return if lines.is_empty() { Holds::Nothing } else { Holds::Cells };
    }
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
        let narrow = area.height() <= TALLEST_GAP * if band.enclosed { 4.0 } else { 1.0 };
        return if narrow { Holds::Nothing } else { Holds::Other };
    };
    let [above, below] =
        [first.area.top - area.top, area.bottom - last.area.bottom].map(|it| it / first.size);
    let divided = lines.iter().filter(|line| line.phrases.len() > 1 && !line.is_heading()).count();
    let padding = ROW_PADDING * if band.enclosed { 3.0 } else { 1.0 };
    if is_text(&lines, divided, area, edges) {
        Holds::Other
    } else if divided > 0 && above.max(below) <= padding {
        Holds::Columns
    } else if divided == 0 && lines.len() <= 2 && (band.enclosed || above + below <= LABEL_PADDING)
    {
        Holds::Label
    } else {
        Holds::Other
    }
}

/// Whether the lines in an area, of which so many are `divided`, are the page's ordinary text.
fn is_text(lines: &[Line], divided: usize, area: Rect, edges: &Edges) -> bool {
    let Some(fullest) = lines.iter().max_by_key(|line| line.phrases.len()) else { return false };
    let juts = |line: &Line| line.area.width() - line.area.overlap_x(&area) > 2.0 * line.size;
    let prose = |line: &Line| {
        matches!(line.phrases[..], [only] if only.is_long())
            && line.area.width() > 0.7 * area.width()
            && line.area.left < area.left + 0.1 * area.width()
    };
    let is_label =
        |line: &&Line| line.phrases.len() == 1 && line.area.left < fullest.phrases[0].area.right;
    let labels = lines.iter().filter(is_label).count();
    let gaps = lines.windows(2).filter(|pair| pair[0].distance(&pair[1]) > LABEL_PADDING).count();
    let is_sentence = |it: &&[Line]| {
        is_label(&&it[1])
            && it[1].phrases[0].is_long()
            && it[1].phrases[0].last().text.ends_with('.')
            && it[0].distance(&it[1]) > LOOSEST
    };
    let is_title = |line: &Line| line.phrases.len() == 1 && line.size > TITLE * fullest.size;
    lines.iter().any(|line| line.is_caption() || juts(line) || is_title(line))
        || lines.windows(2).any(|pair| prose(&pair[0]) && prose(&pair[1]))
        || lines.len() > 1 && lines.iter().filter(|line| prose(line)).count() >= divided.max(1)
        || lines.windows(2).filter(is_sentence).count() > 1
        || labels > divided + 2
        || labels > 3 && gaps > 2 && gaps * 2 >= labels
        || lines.len() > TALLEST_ROW && prose::is_in_columns(lines, edges)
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
    let fullest = lines.iter().max_by_key(|line| line.phrases.len())?;
    let closed = evidence == Evidence::Walls && lines.len() > 3;
    let headed = lines[0].phrases.len() > 1 && lines[0].phrases.iter().all(Phrase::is_bold);
    let heads = if headed { 0 } else { further(&above, &lines[0], fullest, area) };
    above.truncate(heads.max(spanners(&above, area, edges)));
    below.truncate(if closed { 0 } else { further(&below, lines.last()?, fullest, area) });
    let lines = above.into_iter().rev().chain(lines).chain(below).collect();
    Draft::new(lines, Some(area), edges, evidence)
}

/// How many of the lines that lead away from a table's `outermost` one are rows of it.
fn further(lines: &[Line], outermost: &Line, fullest: &Line, frame: Rect) -> usize {
    let (mut count, mut before) = (0, outermost);
    for (index, line) in lines.iter().enumerate() {
        let juts = line.area.width() - line.area.overlap_x(&frame) > line.size;
        let widest = if count == 0 { 1.3 } else { 2.2 };
        let listed = matches!(line.phrases[..], [mark, item]
            if wording::is_ordinal(mark.last().text) && !item.is_value())
            && fullest.phrases.len() > 2;
        if juts || listed || line.distance(before) > widest || line.is_caption() {
            break;
        }
        if aligned::bridges(line, fullest) > 0 || line.phrases.iter().all(Phrase::is_long) {
            break;
        }
        let wraps = count == index
            && count > 0
            && line.area.left > fullest.phrases[0].area.right
            && line.distance(before) < LOOSEST;
        if wraps || line.phrases.len() >= 2.max(fullest.phrases.len().div_ceil(2)) {
            count = index + 1;
        }
        before = line;
    }
    count
}

/// Where the labels begin that stand left of a frame, one beside nearly every line of it.
fn stub(area: Rect, lines: &[Line], free: &[Phrase], edges: &Edges) -> Option<f32> {
    let is_labelled = |line: &&Line| matches!(line.phrases[..], [label, .., last] if !label.is_value() && last.is_amount());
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
