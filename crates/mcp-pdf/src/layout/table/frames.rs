//! Edges into frames: lines that touch, and then frames of one width above each other.

use super::edges::{Edges, REACH};
use crate::geometry::Rect;

/// Frames whose sides are this many points apart are equally wide.
const SAME_SIDE: f32 = 6.0;
/// The tallest empty gap between two frames of one table, in points.
pub const TALLEST_GAP: f32 = 8.0;
/// No table is narrower, in points.
const NARROWEST: f32 = 40.0;
/// A floor parts two bands if it crosses this share of its frame.
const CROSSING: f32 = 0.7;

/// The room between two floors of a stack.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    /// Where it is.
    pub area: Rect,
    /// Whether it is within a frame, rather than between two.
    pub enclosed: bool,
}

/// Lines that touch each other.
#[derive(Default)]
struct Frame {
    area: Option<Rect>,
    floors: Vec<Rect>,
}

/// The bands of each stack of equally wide frames, from top to bottom.
pub fn stacks(edges: &Edges) -> Vec<Vec<Band>> {
    let mut stacks: Vec<(Rect, Vec<Band>)> = Vec::new();
    for (area, floors) in frames(edges) {
        let fits = |(last, _): &&mut (Rect, _)| {
            (last.left - area.left).abs().max((last.right - area.right).abs()) <= SAME_SIDE
                && last.bottom <= area.top + REACH
        };
        let crossing = floors.iter().filter(|floor| floor.width() >= CROSSING * area.width());
        let mut heights: Vec<f32> = crossing.map(|floor| floor.top).collect();
        heights.insert(0, area.top);
        heights.push(area.bottom);
        heights.dedup_by(|below, above| *below - *above <= REACH);
        let band = |top, bottom, enclosed| Band { area: Rect { top, bottom, ..area }, enclosed };
        let bands = heights.windows(2).map(|pair| band(pair[0], pair[1], true));
        // Two grids with room between them are two tables.
        let apart = |(last, stack): &&mut (Rect, Vec<Band>)| {
            let gridded = stack.iter().rev().take_while(|band| band.enclosed).count() > 1;
            gridded && heights.len() > 2 && area.top - last.bottom > TALLEST_GAP
        };
        match stacks.iter_mut().rev().find(fits).filter(|stack| !apart(stack)) {
            Some((last, stack)) => {
                stack.push(band(last.bottom, area.top, false));
                stack.extend(bands);
                *last = area;
            }
            None => stacks.push((area, bands.collect())),
        }
    }

    stacks.into_iter().map(|(_, bands)| bands).filter(|bands| !bands.is_empty()).collect()
}

/// The box and the floors of each frame, from top to bottom.
fn frames(edges: &Edges) -> Vec<(Rect, Vec<Rect>)> {
    let Edges { floors, walls } = edges;
    let mut parents: Vec<usize> = (0..floors.len()).collect();
    let mut held = Vec::new();
    for wall in walls {
        let first = floors.partition_point(|floor| floor.at < wall.from - REACH);
        let level = (first..floors.len()).take_while(|&index| wall.reaches(floors[index].at));
        let mut met = level.filter(|&index| floors[index].reaches(wall.at));
        let Some(first) = met.next() else { continue };
        for other in met {
            let (a, b) = (root(&mut parents, first), root(&mut parents, other));
            parents[a.max(b)] = a.min(b);
        }
        held.push((first, Rect::new(wall.at, wall.from, wall.at, wall.to)));
    }
    let mut frames: Vec<Frame> = floors.iter().map(|_| Frame::default()).collect();
    let level = floors.iter().map(|floor| Rect::new(floor.from, floor.at, floor.to, floor.at));
    for (index, area) in level.enumerate().chain(held) {
        let frame = &mut frames[root(&mut parents, index)];
        frame.area = Rect::around(frame.area.into_iter().chain([area]));
        frame.floors.extend(Some(area).filter(|area| area.width() > 0.0));
    }
    let frames = frames.into_iter().filter_map(|frame| Some((frame.area?, frame.floors)));
    let mut frames: Vec<_> = frames.filter(|(area, _)| area.width() >= NARROWEST).collect();
    frames.sort_by(|(a, _), (b, _)| a.top.total_cmp(&b.top));
    frames
}

/// The set that `index` is in, in a forest of disjoint sets.
fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
