//! The lines that a reader sees: rules, and the borders between shades.

use crate::content::{Colour, Fill, Graphics};
use crate::geometry::Rect;

/// Lines this many points apart meet. Borders often stop short of a corner.
pub const REACH: f32 = 3.1;
/// Pieces whose middles are this many points apart are on one line.
const SAME_LINE: f32 = 1.2;
/// Anything shorter is a dot, a tick or part of a symbol.
const SHORTEST: f32 = 6.0;
/// More lines than this in one direction make a map or a hatching, and no table.
const MOST_EDGES: usize = 2000;
/// How far to each side of a shade's border its colours are compared.
const PROBE: f32 = 0.4;
/// A shade that stands alone and is smaller than this, in points, is an icon and no cell.
const LARGEST_ICON: f32 = 16.0;
/// Colours whose channels all differ by less than this look the same.
const FAINTEST: u8 = 4;
const PAPER: Colour = [255; 4];

/// A level or plumb line.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Its y if it is level, else its x.
    pub at: f32,
    /// Where it starts along its own direction.
    pub from: f32,
    /// Where it ends.
    pub to: f32,
}

/// Lines, each kind in order of [`Edge::at`].
#[derive(Clone, Debug, Default)]
pub struct Edges {
    /// The level ones.
    pub floors: Vec<Edge>,
    /// The plumb ones.
    pub walls: Vec<Edge>,
}

impl Edge {
    /// The line along the middle of a level box.
    fn along(area: Rect) -> Self {
        Self { at: area.centre().1, from: area.left, to: area.right }
    }

    /// How much of a stretch it runs beside.
    pub fn overlap(&self, from: f32, to: f32) -> f32 {
        self.to.min(to) - self.from.max(from)
    }

    /// Whether it reaches a position along its direction.
    pub fn reaches(&self, position: f32) -> bool {
        self.from - REACH <= position && position <= self.to + REACH
    }
}

/// Those of `edges` that lie from `low` to `high`.
pub fn between(edges: &[Edge], low: f32, high: f32) -> &[Edge] {
    let edges = &edges[edges.partition_point(|edge| edge.at < low)..];
    &edges[..edges.partition_point(|edge| edge.at <= high)]
}

impl Edges {
    /// The visible lines of a page.
    pub fn of(graphics: &Graphics, page: Rect) -> Self {
        let shades = Shades::new(&graphics.fills, page);
        let (mut floors, mut walls) = (Vec::new(), Vec::new());
        for &Fill { area, colour } in &graphics.rules {
            if differ(colour, shades.at(area.centre())) {
                // A dot may be part of a dotted line that runs either way.
                if area.width() * 2.0 > area.height() {
                    floors.push(Edge::along(area));
                }
                if area.height() * 2.0 > area.width() {
                    walls.push(Edge::along(area.transposed()));
                }
            }
        }
        for Fill { area, .. } in graphics.fills.iter().filter(|fill| !bleeds(fill.area, page)) {
            let (x, y) = area.centre();
            let level = [area.top, area.bottom].map(|at| {
                differ(shades.at((x, at - PROBE)), shades.at((x, at + PROBE))).then_some(at)
            });
            let plumb = [area.left, area.right].map(|at| {
                differ(shades.at((at - PROBE, y)), shades.at((at + PROBE, y))).then_some(at)
            });
            let is_icon = area.width().max(area.height()) < LARGEST_ICON
                && level.iter().chain(&plumb).all(Option::is_some);
            if !is_icon {
                let (from, to) = (area.left, area.right);
                floors.extend(level.into_iter().flatten().map(|at| Edge { at, from, to }));
                let (from, to) = (area.top, area.bottom);
                walls.extend(plumb.into_iter().flatten().map(|at| Edge { at, from, to }));
            }
        }
        // Nobody sees a line along the side of the paper.
        floors.retain(|it| (page.top + 1.0..page.bottom - 1.0).contains(&it.at));
        walls.retain(|it| (page.left + 1.0..page.right - 1.0).contains(&it.at));
        Self { floors: joined(floors), walls: joined(walls) }
    }

    /// Adds a floor along the middle of each box.
    pub fn add_floors(&mut self, boxes: impl Iterator<Item = Rect>) {
        self.floors = joined(self.floors.iter().copied().chain(boxes.map(Edge::along)).collect());
    }

    /// The lines that run through `area` or along its border.
    pub fn within(&self, area: Rect) -> Self {
        let pick = |edges: &[Edge], area: Rect| {
            let near = between(edges, area.top - REACH, area.bottom + REACH).iter();
            near.filter(|edge| edge.overlap(area.left, area.right) > REACH).copied().collect()
        };
        Self { floors: pick(&self.floors, area), walls: pick(&self.walls, area.transposed()) }
    }

    /// Whether a wall stands from `left` to `right` at the height `y`.
    pub fn has_wall(&self, left: f32, right: f32, y: f32) -> bool {
        between(&self.walls, left, right).iter().any(|wall| wall.from <= y && y <= wall.to)
    }
}

/// Whole lines from their pieces and dashes.
fn joined(mut pieces: Vec<Edge>) -> Vec<Edge> {
    pieces.sort_unstable_by(|a, b| a.at.total_cmp(&b.at));
    let (mut edges, mut rest) = (Vec::<Edge>::new(), &mut pieces[..]);
    while let Some(&first) = rest.first() {
        let count = rest.partition_point(|piece| piece.at <= first.at + SAME_LINE).max(1);
        let (line, after) = rest.split_at_mut(count);
        let (start, at) = (edges.len(), line[count / 2].at);
        line.sort_unstable_by(|a, b| a.from.total_cmp(&b.from));
        for piece in line {
            match edges[start..].last_mut() {
                Some(last) if piece.from <= last.to + REACH => last.to = last.to.max(piece.to),
                _ => edges.push(Edge { at, ..*piece }),
            }
        }
        rest = after;
    }
    edges.retain(|edge| edge.to - edge.from >= SHORTEST);
    if edges.len() > MOST_EDGES { Vec::new() } else { edges }
}

fn differ(a: Colour, b: Colour) -> bool {
    (0..3).any(|channel| a[channel].abs_diff(b[channel]) >= FAINTEST)
}

/// The fills of a page by level strip, to look up the colour at a point.
struct Shades<'a> {
    strips: Vec<Vec<&'a Fill>>,
    height: f32,
}

impl<'a> Shades<'a> {
    const STRIPS: usize = 128;
    /// Only so many of a strip's topmost fills are looked at, which keeps the time linear.
    const DEEPEST: usize = 256;

    fn new(fills: &'a [Fill], page: Rect) -> Self {
        let strips = vec![Vec::new(); if fills.is_empty() { 0 } else { Self::STRIPS }];
        let mut shades = Self { strips, height: page.height() / Self::STRIPS as f32 };
        for fill in fills {
            for strip in shades.strip(fill.area.top)..=shades.strip(fill.area.bottom) {
                shades.strips[strip].push(fill);
            }
        }
        shades
    }

    fn strip(&self, y: f32) -> usize {
        ((y / self.height) as usize).min(Self::STRIPS - 1)
    }

    fn at(&self, point: (f32, f32)) -> Colour {
        let fills = self.strips.get(self.strip(point.1)).into_iter().flatten();
        let top = fills.rev().take(Self::DEEPEST).find(|fill| fill.area.contains(point));
        top.map_or(PAPER, |fill| fill.colour)
    }
}

/// Whether a fill is a tall panel that runs off the page: part of its design and of no table.
fn bleeds(area: Rect, page: Rect) -> bool {
    let margins = [area.left, area.top, page.right - area.right, page.bottom - area.bottom];
    margins.iter().filter(|&&margin| margin < 1.0).count() >= 2
        && area.height() > page.height() / 5.0
}
