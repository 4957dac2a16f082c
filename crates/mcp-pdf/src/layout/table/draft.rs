//! A part of the page that may be a table.

use super::edges::{self, Edge, Edges};
use super::phrases::{Line, Phrase};
use crate::geometry::Rect;

/// What marks a part of the page as a table, from the weakest sign to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Its text lines up.
    Alignment,
    /// Level lines or shades of one width divide it.
    Floors,
    /// Plumb lines divide it too.
    Walls,
}

/// The text and the lines of a possible table.
pub struct Draft<'a> {
    /// Where it is.
    pub area: Rect,
    /// Its text from top to bottom; never none.
    pub lines: Vec<Line<'a>>,
    /// The lines drawn in it, apart from underlining.
    pub edges: Edges,
    /// Its usual font size.
    pub size: f32,
    /// Why it may be a table.
    pub evidence: Evidence,
    /// How many of its lines are the head, if that is known already.
    pub head: Option<usize>,
}

impl<'a> Draft<'a> {
    /// The draft of these lines, within a `frame` if one is drawn.
    pub fn new(
        lines: Vec<Line<'a>>,
        frame: Option<Rect>,
        edges: &Edges,
        evidence: Evidence,
    ) -> Option<Self> {
        let size = median(lines.iter().map(|line| line.size))?;
        let area = Rect::around(lines.iter().map(|line| line.area).chain(frame))?;
        let mut edges = edges.within(area);
        edges.floors.retain(|floor| !underlines(floor, &lines));
        Some(Self { area, lines, edges, size, evidence, head: None })
    }

    /// Its phrases, line by line.
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase<'a>> {
        self.lines.iter().flat_map(|line| &line.phrases)
    }

    /// The floors between the line at `index` and the one above.
    pub fn floors_above(&self, index: usize) -> &[Edge] {
        let above = index.checked_sub(1).map_or(f32::MIN, |above| self.lines[above].middle);
        let below = self.lines.get(index).map_or(f32::MAX, |line| line.middle);
        edges::between(&self.edges.floors, above, below)
    }
}

/// Whether a floor runs right under some words and no further.
fn underlines(floor: &Edge, lines: &[Line]) -> bool {
    let above = &lines[..lines.partition_point(|line| line.middle < floor.at)];
    above.last().into_iter().flat_map(|line| &line.phrases).any(|phrase| {
        let reach = phrase.area.grown(0.1 * phrase.size);
        reach.contains((floor.from, floor.at))
            && reach.contains((floor.to - phrase.size / 4.0, floor.at))
    })
}

/// The middle one of some values.
pub fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// The share of some things that pass a test; none of nothing.
pub fn share<T>(things: impl Iterator<Item = T>, test: impl Fn(&T) -> bool) -> f32 {
    let count = |(passed, all): (u32, u32), it| (passed + u32::from(test(&it)), all + 1);
    let (passed, all) = things.fold((0, 0), count);
    passed as f32 / all.max(1) as f32
}
