//! A draft's phrases, each in its columns.

use std::ops::Range;

use super::columns::Divide;
use super::draft::Draft;
use super::phrases::Phrase;

/// A word starts a column if it is this close to the column's side, in font sizes.
const FLUSH: f32 = 0.15;

/// A phrase in its columns.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// What it says.
    pub phrase: Phrase<'a>,
    /// Which columns it covers.
    pub columns: Range<usize>,
}

/// A draft with columns.
pub struct Placed<'a> {
    /// Its text and edges.
    pub draft: &'a Draft<'a>,
    /// What parts each column from the next.
    pub divides: Vec<Divide>,
    /// From where to where each column's own text reaches.
    pub extents: Vec<(f32, f32)>,
    /// The entries of each line, from left to right.
    pub lines: Vec<Vec<Entry<'a>>>,
}

impl<'a> Placed<'a> {
    /// Puts the phrases of a draft between its divides.
    pub fn new(draft: &'a Draft<'a>, divides: Vec<Divide>) -> Self {
        let extents = vec![(f32::MAX, f32::MIN); divides.len() + 1];
        let mut placed = Self { draft, divides, extents, lines: Vec::new() };
        for phrase in draft.phrases() {
            let columns = placed.entry(*phrase).columns;
            if columns.len() == 1 {
                let (left, right) = &mut placed.extents[columns.start];
                (*left, *right) = (left.min(phrase.area.left), right.max(phrase.area.right));
            }
        }
        for column in 0..placed.width() {
            if placed.extents[column].0 > placed.extents[column].1 {
                placed.extents[column] = placed.sides(column..column + 1);
            }
        }
        let mut flush = vec![0; placed.width()];
        for phrase in draft.phrases() {
            let column = placed.entry(*phrase).columns.start;
            flush[column] += usize::from(
                (phrase.area.left - placed.extents[column].0).abs() < FLUSH * phrase.size,
            );
        }
        for line in &draft.lines {
            let mut entries: Vec<_> =
                line.phrases.iter().flat_map(|&phrase| placed.parted(phrase, &flush)).collect();
            // Heads that are aligned otherwise than their figures jut into the next column.
            let first = entries[0].columns.start;
            let near = entries
                .iter()
                .zip(first..)
                .all(|(it, at)| it.columns.start <= at + 1 && at <= it.columns.end);
            let walled = |(it, at): (&Entry, usize)| {
                it.columns.start != at && placed.is_walled(at.min(it.columns.start), line.middle)
            };
            if first + entries.len() == placed.width()
                && near
                && !entries.iter().zip(first..).any(walled)
            {
                entries.iter_mut().zip(first..).for_each(|(entry, at)| entry.columns = at..at + 1);
            }
            placed.lines.push(entries);
        }
        placed
    }

    /// How many columns there are.
    pub fn width(&self) -> usize {
        self.extents.len()
    }

    /// Where some columns begin and end.
    pub fn sides(&self, columns: Range<usize>) -> (f32, f32) {
        let left =
            columns.start.checked_sub(1).map_or(self.draft.area.left, |at| self.divides[at].x);
        (left, self.divides.get(columns.end - 1).map_or(self.draft.area.right, |divide| divide.x))
    }

    /// Whether a wall stands to the right of `column` at the height `y`.
    pub fn is_walled(&self, column: usize, y: f32) -> bool {
        let Divide { reach, walled, .. } = self.divides[column];
        walled > 0 && self.draft.edges.has_wall(reach.0, reach.1, y)
    }

    /// Whether a floor runs through `column` above the line at `index`.
    pub fn is_floored(&self, index: usize, column: usize) -> bool {
        let (left, right) = self.extents[column];
        let floors = self.draft.floors_above(index).iter();
        floors.map(|floor| floor.overlap(left, right).max(0.0)).sum::<f32>() > 0.6 * (right - left)
    }

    fn entry(&self, phrase: Phrase<'a>) -> Entry<'a> {
        let column = |x: f32| self.divides.partition_point(|divide| divide.x < x);
        let inset = (0.25 * phrase.size).min(phrase.area.width() / 2.0);
        let (first, last) = (column(phrase.area.left + inset), column(phrase.area.right - inset));
        let mut columns = first..last.max(first) + 1;
        // Text that overflows a walled cell stays in it.
        if (first..last).any(|column| self.is_walled(column, phrase.middle)) {
            let home = column(phrase.first().area.centre().0);
            columns = home..home + 1;
        }
        Entry { phrase, columns }
    }

    /// A phrase as one entry, or as one a column if it is cells that are only a space apart.
    /// In each column so many phrases are `flush` with its left side.
    fn parted(&self, phrase: Phrase<'a>, flush: &[usize]) -> Vec<Entry<'a>> {
        let whole = self.entry(phrase);
        let (mut entries, mut rest) = (Vec::new(), phrase);
        for column in whole.columns.clone().skip(1) {
            let ((_, end), (start, _)) = (self.extents[column - 1], self.extents[column]);
            let near = |a: f32, b: f32| (a - b).abs() < FLUSH * phrase.size;
            let cut = rest.words().zip(rest.words().skip(1)).position(|(a, b)| {
                let (from, to) = (a.area.right, b.area.left);
                let wide = to - from > 0.42 * phrase.size && !a.face.mono;
                near(to, start) && (flush[column] > 1 || !phrase.is_long())
                    || wide && from < start && to > end
            });
            let Some(cut) = cut.filter(|_| self.divides[column - 1].walled == 0) else {
                return vec![whole];
            };
            let (left, right) = rest.split(cut + 1);
            entries.push(Entry { phrase: left, columns: column - 1..column });
            rest = right;
        }
        entries.push(Entry { phrase: rest, columns: whole.columns.end - 1..whole.columns.end });
        entries
    }
}
