//! Reads the bands of a stack of frames, to tell where the tables in it begin and end.

use super::columns::HEAD_LINES;
use super::draft::{Evidence, median, share};
use super::edges::{self, Edges, REACH};
use super::frames::{Band, TALLEST_GAP};
use super::joints::LOOSEST;
use super::phrases::{self, Line, Phrase};
use super::prose;
use crate::geometry::Rect;

/// The most white, in font sizes, that a band with only a label has in a table.
const LABEL_PADDING: f32 = 1.9;
/// The most white between a table's rule and its text.
const ROW_PADDING: f32 = 3.5;
/// A line this many times the size of the rows is a heading of the page.
pub const TITLE: f32 = 1.3;
/// The share of a table's phrases that may run across its walls, as wide heads and labels do.
const MOST_CUT: f32 = 0.2;
/// More lines of running text than this, side by side, are columns of a page and no row.
const TALLEST_ROW: usize = 12;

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

impl Holds {
    fn is_rows(self) -> bool {
        matches!(self, Self::Cells | Self::Columns)
    }
}

/// The parts of a stack of bands that may be tables.
pub fn parts(stack: &[Band], free: &[Phrase], edges: &Edges) -> Vec<(Rect, Evidence)> {
    let bands = parted(&read(stack, free, edges), free, edges);
    let rows = |(_, holds): &(&Band, Holds)| holds.is_rows();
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

/// The bands of a stack with what each holds.
fn read<'a>(stack: &'a [Band], free: &[Phrase], edges: &Edges) -> Vec<(&'a Band, Holds)> {
    let mut bands: Vec<_> = stack.iter().map(|band| (band, holds(band, free, edges))).collect();
    let text = stack.iter().flat_map(|band| phrases::inside(free, band.area));
    let size = median(text.map(|phrase| phrase.size)).unwrap_or(0.0);
    for at in 0..bands.len() {
        let (band, holds) = bands[at];
        let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| bands.get(at));
        let strays = match holds {
            Holds::Label => phrases::inside(free, band.area).any(|it| it.size > TITLE * size),
            // The rule under a page's header may be as wide as a grid, with text between them.
            Holds::Columns => {
                beside.any(|(grid, it)| *it == Holds::Cells && ignores(band, grid, free, edges))
            }
            _ => false,
        };
        if strays && !band.enclosed {
            bands[at].1 = Holds::Other;
        }
    }
    bands
}

/// The same bands, with an end put between frames that have different columns.
fn parted<'a>(
    bands: &[(&'a Band, Holds)],
    free: &[Phrase],
    edges: &Edges,
) -> Vec<(&'a Band, Holds)> {
    let mut parted = Vec::new();
    // The last band with rows, and where its frame ends.
    let (mut above, mut end) = (None, None);
    for &below in bands {
        end = end.or((!below.0.enclosed).then_some(parted.len()));
        if below.1.is_rows() {
            if let Some((above, end)) = above.zip(end)
                && (clashes(above, below, free, edges) || clashes(below, above, free, edges))
            {
                parted.insert(end, (below.0, Holds::Other));
            }
            (above, end) = (Some(below), (!below.0.enclosed).then_some(parted.len() + 1));
        }
        parted.push(below);
    }
    parted
}

/// Whether a band's text runs from the side over the first wall of a `grid`, or never passes it.
fn ignores(band: &Band, grid: &Band, free: &[Phrase], edges: &Edges) -> bool {
    let Some(wall) = dividing(grid.area, edges).next() else { return false };
    let text = || phrases::inside(free, band.area);
    text().all(|it| it.area.left < wall.at)
        || text()
            .any(|it| it.area.left < band.area.left + it.size && it.area.right > wall.at + it.size)
}

/// Whether the walls of a `grid`, drawn on through another band, would cut much of its text.
fn clashes(
    (grid, kind): (&Band, Holds),
    (band, holds): (&Band, Holds),
    free: &[Phrase],
    edges: &Edges,
) -> bool {
    let walls = |band: &Band| dividing(band.area, edges).map(|wall| wall.at).collect::<Vec<_>>();
    let (walls, own) = (walls(grid), walls(band));
    let has = |walls: &[f32], from: f32, to: f32| {
        walls.get(walls.partition_point(|&x| x < from)).is_some_and(|&x| x < to)
    };
    let strange = |a: &[f32], b: &[f32]| share(a.iter(), |&&x| !has(b, x - REACH, x + REACH));
    let cut =
        |it: &Phrase| has(&walls, it.area.left + it.size / 2.0, it.area.right - it.size / 2.0);
    let text = || phrases::inside(free, band.area);
    match (kind, holds) {
        (Holds::Cells, Holds::Cells) => strange(&walls, &own).min(strange(&own, &walls)) > 0.5,
        (Holds::Cells, _) => {
            share(text(), cut) > MOST_CUT && phrases::lines(text()).len() > HEAD_LINES
        }
        _ => false,
    }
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
    // A row may have a note under it, or its value under a long label.
    let noted = band.enclosed
        && divided == 1
        && first.phrases.len() > 3
        && !first.phrases.iter().all(Phrase::is_long);
    let dropped = lines.len() == 2
        && divided == 0
        && above + below <= LABEL_PADDING
        && last.area.left > area.centre().0
        && !first.is_caption();
    if noted && lines.len() <= TALLEST_ROW || dropped {
        Holds::Columns
    } else if is_text(&lines, divided, area, edges) {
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
