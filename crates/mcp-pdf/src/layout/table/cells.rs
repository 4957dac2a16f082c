//! Makes the cells of a table, merging those that no line parts.

use std::ops::Range;

use super::draft::Evidence;
use super::phrases::Phrase;
use super::placed::Placed;
use super::{Grid, GridCell};
use crate::geometry::Rect;

/// A cell in the making.
#[derive(Clone, Debug)]
pub struct Slot<'a> {
    /// The rows that it covers.
    pub rows: Range<usize>,
    /// The columns that it covers.
    pub columns: Range<usize>,
    /// Its text from top to bottom.
    pub phrases: Vec<Phrase<'a>>,
}

impl Slot<'_> {
    /// Whether it has any text.
    pub fn is_filled(&self) -> bool {
        !self.phrases.is_empty()
    }
}

/// A table's columns and rows.
pub struct Ruling<'a> {
    /// Its columns.
    pub placed: &'a Placed<'a>,
    /// The lines of each row.
    pub rows: Vec<Range<usize>>,
    /// How many rows are the head.
    pub head: usize,
}

impl<'a> Ruling<'a> {
    /// All cells, empty ones too, row by row.
    pub fn slots(&self) -> Vec<Slot<'a>> {
        let mut slots: Vec<_> = (0..self.rows.len()).flat_map(|row| self.row(row)).collect();
        slots.sort_by_key(|slot| slot.columns.start);
        let floored = |row: &Range<usize>, column| self.placed.is_floored(row.start, column);
        let ruled: Vec<bool> = (self.rows.iter())
            .map(|row| (0..self.placed.width()).any(|column| floored(row, column)))
            .collect();
        let boxed = self.placed.draft.evidence == Evidence::Walls
            || ruled.iter().filter(|&&ruled| ruled).count() * 4 > ruled.len() * 3;
        let open = |above: &Slot, below: &Slot| {
            let row = below.rows.start;
            above.columns == below.columns
                && above.rows.end == row
                && (row < self.head && is_close(above, below)
                    || row > self.head && boxed && ruled[row])
                && !below.columns.clone().any(|column| floored(&self.rows[row], column))
        };
        let mut merged = Vec::new();
        for stretch in slots.chunk_by(open) {
            match stretch[0].rows.start < self.head || is_one_text(stretch) {
                true => merged.push(merge(stretch)),
                false => merged.extend_from_slice(stretch),
            }
        }
        merged.sort_by_key(|slot| (slot.rows.start, slot.columns.start));
        merged
    }

    /// The cells of one row.
    fn row(&self, row: usize) -> Vec<Slot<'a>> {
        let placed = self.placed;
        let slot =
            |at: usize| Slot { rows: row..row + 1, columns: at..at + 1, phrases: Vec::new() };
        let mut slots: Vec<Slot> = (0..placed.width()).map(slot).collect();
        let mut joined = vec![false; placed.width()];
        let entries = || placed.lines[self.rows[row].clone()].iter().flatten();
        // A label that merely runs on into empty cells leaves them as they are.
        let label = row >= self.head && entries().all(|entry| entry.columns.start == 0);
        for entry in entries() {
            slots[entry.columns.start].phrases.push(entry.phrase);
            joined[entry.columns.start..entry.columns.end - 1].fill(!label);
        }
        let join = |slots: &[Slot<'a>]| -> Vec<Slot<'a>> {
            slots.chunk_by(|left, _| joined[left.columns.start]).map(merge).collect()
        };
        let lines = &placed.draft.lines[self.rows[row].clone()];
        let walled = |at: usize| lines.iter().any(|line| placed.is_walled(at, line.middle));
        let usual = |at: usize| placed.divides[at].walled * 2 > placed.lines.len();
        let mut cells = Vec::new();
        for room in join(&slots).chunk_by(|left, _| !walled(left.columns.end - 1)) {
            let mut inner = room[1..].iter().map(|slot| slot.columns.start - 1);
            let enclosed = room.len() < placed.width() && placed.draft.evidence == Evidence::Walls;
            let knocked_through = inner.clone().any(usual)
                || row + 1 < self.head && enclosed && inner.any(|at| placed.divides[at].walled > 0);
            match knocked_through && room.iter().filter(|it| it.is_filled()).count() == 1 {
                true => cells.push(merge(room)),
                false => cells.extend_from_slice(room),
            }
        }
        cells
    }

    /// The finished table, without the rows and columns that no cell starts in.
    pub fn grid(&self, slots: &[Slot]) -> Grid {
        let ranks = |starts: &mut dyn Iterator<Item = usize>| {
            let mut starts: Vec<usize> = starts.collect();
            starts.sort_unstable();
            starts.dedup();
            move |index: usize| starts.partition_point(|&start| start < index)
        };
        let row = ranks(&mut slots.iter().map(|slot| slot.rows.start));
        let column = ranks(&mut slots.iter().map(|slot| slot.columns.start));
        let mut rows = vec![Vec::new(); row(self.rows.len())];
        for slot in slots {
            let (left, right) = self.placed.sides(slot.columns.clone());
            rows[row(slot.rows.start)].push(GridCell {
                words: slot.phrases.iter().flat_map(|phrase| phrase.indices).copied().collect(),
                area: Rect::new(left, self.top(slot.rows.start), right, self.top(slot.rows.end)),
                down: (row(slot.rows.end) - row(slot.rows.start)) as u16,
                across: (column(slot.columns.end) - column(slot.columns.start)) as u16,
            });
        }
        let header_rows = row(self.header_rows(slots)) as u8;
        Grid { area: self.placed.draft.area, header_rows, rows }
    }

    /// The head, and the row after it for as long as that divides the columns of a wider head.
    fn header_rows(&self, slots: &[Slot]) -> usize {
        let mut count = self.head;
        let wide = |slot: &Slot| (2..self.placed.width()).contains(&slot.columns.len());
        let worded = |row: usize| {
            let cells = slots.iter().filter(|slot| slot.rows.start == row);
            !cells.flat_map(|slot| &slot.phrases).any(Phrase::is_amount)
        };
        while (1..4.min(self.rows.len() - 1)).contains(&count)
            && slots.iter().any(|slot| slot.rows.end == count && wide(slot))
            && worded(count)
        {
            count += 1;
        }
        count
    }

    /// Where a row begins.
    fn top(&self, row: usize) -> f32 {
        let draft = self.placed.draft;
        match self.rows.get(row).map(|lines| lines.start) {
            None => draft.area.bottom,
            Some(0) => draft.area.top,
            Some(at) => draft.floors_above(at).first().map_or_else(
                || (draft.lines[at - 1].middle + draft.lines[at].middle) / 2.0,
                |floor| floor.at,
            ),
        }
    }
}

/// Whether cells above each other with no floor between them hold one text.
fn is_one_text(stretch: &[Slot]) -> bool {
    let filled: Vec<_> = stretch.iter().filter(|slot| slot.is_filled()).collect();
    let follows = |pair: &[&Slot]| {
        let (above, below) = (&pair[0].phrases[pair[0].phrases.len() - 1], &pair[1].phrases[0]);
        is_close(pair[0], pair[1])
            && !(above.is_value() && below.is_value())
            && !above.has_leader()
            && (filled.len() < stretch.len() || stretch.len() <= 3 || below.starts_midway())
    };
    !filled.is_empty() && filled.windows(2).all(follows)
}

/// One cell from some that are beside or above each other.
fn merge<'a>(slots: &[Slot<'a>]) -> Slot<'a> {
    let (first, last) = (&slots[0], &slots[slots.len() - 1]);
    Slot {
        rows: first.rows.start..last.rows.end,
        columns: first.columns.start..last.columns.end,
        phrases: slots.iter().flat_map(|slot| &slot.phrases).copied().collect(),
    }
}

/// Whether the texts of two cells, if both have any, are no further apart than lines of one.
fn is_close(above: &Slot, below: &Slot) -> bool {
    let pair = above.phrases.last().zip(below.phrases.first());
    pair.is_none_or(|(above, below)| below.middle - above.middle < 1.7 * below.size)
}
