//! Reading order: the page is cut into bands from top to bottom, and bands into columns.
//!
//! Where geometry allows two readings, the order in which the page was drawn or tagged decides.

use std::ops::Range;

use super::lines::PROSE;
use crate::geometry::Rect;

/// Real pages nest a few times; beyond this the order of drawing is used.
const DEEPEST: usize = 24;
/// Columns of prose go on over a gap of this many font sizes, however they were drawn.
const COLUMN_GAP: f32 = 2.0;

/// So many figures are compared with every other item.
pub const MOST_FIGURES: usize = 64;
/// More columns than this are a grid of labels, which is read across.
const MOST_COLUMNS: usize = 16;

/// A stack of lines, a table or a figure.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Which one it is, for the caller.
    pub id: usize,
    pub area: Rect,
    /// Its place in the document's own order, if it has text.
    pub rank: Option<u32>,
    /// The column that it was found to be in.
    pub column: Rect,
}

impl Item {
    fn is_prose(&self, size: f32) -> bool {
        self.rank.is_some() && self.area.width() > PROSE * size && self.area.height() > 3.0 * size
    }
}

/// Sorts items into reading order. `size` is that of the page's text.
pub fn sort(items: &mut Vec<Item>, size: f32) {
    // A figure that text wraps round or lies on parts nothing, so it is put in afterwards.
    let figures = items.iter().filter(|item| item.rank.is_none()).take(MOST_FIGURES);
    let overlaps = |figure: &Item, item: &Item| {
        item.is_prose(size)
            && item.area.shared_area(&figure.area) > 0.2 * item.area.area().min(figure.area.area())
    };
    let loose: Vec<Item> =
        figures.filter(|figure| items.iter().any(|item| overlaps(figure, item))).copied().collect();
    items.retain(|item| loose.iter().all(|figure| figure.id != item.id));
    cut(items, size, 0);
    for figure in loose {
        let inside = |item: &Item| item.area.shared_area(&figure.area) > 0.9 * item.area.area();
        let under = |item: &Item| {
            item.area.top > figure.area.top && item.area.overlap_x(&figure.area) > 0.0
        };
        let place = items.iter().position(inside).or_else(|| items.iter().position(under));
        items.insert(place.unwrap_or(items.len()), figure);
    }
}

fn cut(items: &mut [Item], size: f32, depth: usize) {
    let Some(column) = Rect::around(items.iter().map(|item| item.area)) else { return };
    items.iter_mut().for_each(|item| item.column = column);
    if depth == DEEPEST {
        return by_rank(items);
    }
    for section in sections(items, size) {
        let section = &mut items[section];
        let columns = split(section, |area| area.left..area.right);
        match columns.len() {
            1 => by_rank(section),
            // The rest may be cut into bands again, as when a heading spans two of three columns.
            _ => {
                let (first, rest) = section.split_at_mut(columns[0].end);
                cut(first, size, depth + 1);
                cut(rest, size, depth + 1);
            }
        }
    }
}

/// Sorts items along an axis and gives the groups that clear gaps part.
fn split(items: &mut [Item], span: impl Fn(&Rect) -> Range<f32>) -> Vec<Range<usize>> {
    items.sort_by(|a, b| span(&a.area).start.total_cmp(&span(&b.area).start));
    let (mut groups, mut reach) = (Vec::<Range<usize>>::new(), f32::MIN);
    for (at, item) in items.iter().enumerate() {
        let span = span(&item.area);
        match groups.last_mut() {
            Some(group) if span.start < reach => group.end = at + 1,
            _ => groups.push(at..at + 1),
        }
        reach = reach.max(span.end);
    }
    groups
}

/// Bands, with those joined that the same columns run through.
fn sections(items: &mut [Item], size: f32) -> Vec<Range<usize>> {
    let inset = |area: &Rect| (0.2 * size).min(area.height() / 4.0);
    let bands = split(items, |area| area.top + inset(area)..area.bottom - inset(area));
    let mut sections: Vec<Range<usize>> = Vec::new();
    let mut open: Vec<Column> = Vec::new();
    for band in bands {
        let columns =
            merged(items[band.clone()].iter().map(|item| Column::of(item, size)).collect());
        let both = merged([&open[..], &columns[..]].concat());
        match sections.last_mut() {
            Some(section)
                if both.len() <= MOST_COLUMNS && goes_on(&open, &columns, &both, size) =>
            {
                (section.end, open) = (band.end, both);
            }
            _ => {
                sections.push(band);
                open = columns;
            }
        }
    }
    sections
}

/// Items over one another.
#[derive(Clone, Copy)]
struct Column {
    area: Rect,
    /// The least and the greatest rank.
    ranks: Option<(u32, u32)>,
    prose: bool,
}

impl Column {
    fn of(item: &Item, size: f32) -> Self {
        let Item { area, rank, .. } = *item;
        Self { area, ranks: rank.map(|rank| (rank, rank)), prose: item.is_prose(size) }
    }

    fn with(self, other: Self) -> Self {
        let both = self.ranks.zip(other.ranks).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)));
        let ranks = both.or(self.ranks).or(other.ranks);
        Self { area: self.area.union(&other.area), ranks, prose: self.prose || other.prose }
    }
}

fn merged(mut columns: Vec<Column>) -> Vec<Column> {
    columns.sort_by(|a, b| a.area.left.total_cmp(&b.area.left));
    columns.dedup_by(|next, kept| {
        let overlaps = next.area.left < kept.area.right;
        if overlaps {
            *kept = kept.with(*next);
        }
        overlaps
    });
    columns
}

/// Whether the columns `above` go on in those `below`; `both` is what they make together.
fn goes_on(above: &[Column], below: &[Column], both: &[Column], size: f32) -> bool {
    let [first, _, ..] = both else { return false };
    let side = |columns: &[Column], left: bool| {
        let on_side = columns.iter().filter(|column| (column.area.left < first.area.right) == left);
        on_side.copied().reduce(Column::with)
    };
    let bottom = above.iter().map(|column| column.area.bottom).fold(f32::MIN, f32::max);
    let gap = (below.iter().map(|column| column.area.top).fold(f32::MAX, f32::min) - bottom) / size;
    // Joining matters only in that it puts the lower left before the upper right.
    let (upper_left, lower_right) = (side(above, true), side(below, false));
    let Some(upper_right) = side(above, false) else { return false };
    let Some(lower_left) = side(below, true) else { return upper_left.is_some() };
    if upper_left.is_none() && lower_right.is_none() {
        return false;
    }
    let Some((lower, upper)) = lower_left.ranks.zip(upper_right.ranks) else {
        return gap < 1.5 * COLUMN_GAP;
    };
    let after_upper_left = upper_left.and_then(|column| column.ranks).is_none_or(|r| r.0 < lower.0);
    let prose = upper_right.prose && upper_left.unwrap_or(lower_left).prose;
    (lower.0 < upper.0 && (after_upper_left || gap < COLUMN_GAP))
        || (prose && gap < COLUMN_GAP && lower_right.is_none_or(|_| gap < 1.5))
}

/// Orders items that no straight cut parts.
fn by_rank(items: &mut [Item]) {
    items.sort_by_key(|item| item.rank.unwrap_or(u32::MAX));
    // A figure goes between what is over its middle and what is under it.
    if let Some(figure) = items.last().filter(|item| item.rank.is_none()) {
        let middle = figure.area.centre().1;
        let place = items.iter().position(|item| item.area.centre().1 >= middle).unwrap_or(0);
        items[place..].rotate_right(1);
    }
}
