//! Lines into stacks: lines set closely one under the other, which nothing is read between.

use super::line::Line;
use super::skyline::Skyline;
use crate::geometry::Rect;

/// Lines further apart than this many font sizes may have a column's end between them.
const WIDEST_GAP: f32 = 0.9;

/// For each line, the line under it in its stack. `obstacles` are the tables and figures.
pub fn link(lines: &[Line], obstacles: &[Rect]) -> Vec<Option<usize>> {
    let mut next = vec![None; lines.len()];
    let areas: Vec<Rect> =
        lines.iter().map(|line| line.area).chain(obstacles.iter().copied()).collect();
    let Some(all) = Rect::around(areas.iter().copied()) else { return next };
    let mut downwards: Vec<usize> = (0..areas.len()).collect();
    downwards.sort_by(|&a, &b| areas[a].top.total_cmp(&areas[b].top));
    let mut skyline = Skyline::new(all.left..all.right, 192);
    // The first line of each line's stack.
    let mut head: Vec<usize> = (0..areas.len()).collect();
    let mut above = Vec::new();
    for at in downwards {
        let area = areas[at];
        above.clear();
        above.extend(
            skyline.seen(area.left..area.right).filter(|&o| areas[o].overlap_x(&area) > 0.0),
        );
        let nearest =
            above.iter().copied().max_by(|&a, &b| areas[a].bottom.total_cmp(&areas[b].bottom));
        let parent = nearest.filter(|&parent| {
            let (Some(a), Some(b)) = (lines.get(parent), lines.get(at)) else { return false };
            // A line under two stacks spans them.
            let beside = |&other: &usize| {
                head[other] != head[parent] && areas[other].bottom > areas[head[parent]].centre().1
            };
            next[parent].is_none()
                && b.area.top - a.area.bottom < WIDEST_GAP * a.size().min(b.size())
                && !above.iter().any(beside)
        });
        if let Some(parent) = parent {
            (next[parent], head[at]) = (Some(at), head[parent]);
        }
        // And so does a line over two.
        for &other in above.iter().filter(|&&other| other < lines.len() && head[other] != head[at])
        {
            // The short last line of a paragraph is over the columns, and starts none of them.
            let starts_column = |under: usize| {
                let ends_above = next[under].is_none()
                    && areas[under].bottom < area.top
                    && (areas[under].left - areas[other].left).abs() < 0.5 * lines[other].size();
                areas[under].overlap_x(&area) <= 0.0 && !ends_above
            };
            if next[other].is_some_and(starts_column) && Some(other) == nearest {
                next[other] = None;
            }
        }
        skyline.place(area.left..area.right, at);
    }
    next
}
