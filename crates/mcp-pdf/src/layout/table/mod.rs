//! Finds the tables among a page's words.
//!
//! [`edges`] and [`phrases`] prepare the page. [`framed`] and then [`aligned`] propose drafts.
//! [`columns`], [`head`], [`rows`] and [`cells`] give each its structure, and [`verdict`] keeps
//! those that are tables.

mod aligned;
mod cells;
mod columns;
mod draft;
mod edges;
mod framed;
mod frames;
mod head;
mod lookalikes;
mod phrases;
mod placed;
mod prose;
mod rows;
mod verdict;
mod wording;

use std::cell::LazyCell;

use cells::Ruling;
use draft::{Draft, Evidence};
use edges::Edges;
use placed::Placed;
use verdict::Case;

use super::{Word, figure};
use crate::content::Graphics;
use crate::geometry::Rect;

/// A table whose cells name their words.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Where it is.
    pub area: Rect,
    /// How many of the first rows head the columns.
    pub header_rows: u8,
    /// The cells that start in each row, as in HTML.
    pub rows: Vec<Vec<GridCell>>,
}

/// One cell of a [`Grid`].
#[derive(Clone, Debug)]
pub struct GridCell {
    /// The indices of its words, in any order.
    pub words: Vec<usize>,
    /// Where it is.
    pub area: Rect,
    /// How many rows it covers.
    pub down: u16,
    /// How many columns it covers.
    pub across: u16,
}

/// The tables of a page. No word is in two cells.
pub fn find(words: &[Word], graphics: &Graphics, page: Rect) -> Vec<Grid> {
    let (edges, mut order) = (Edges::of(graphics, page), Vec::new());
    let mut free = phrases::find(words, &edges, &mut order);
    let charts = LazyCell::new(|| figure::charts(words, graphics, page));
    let typewritten = words.iter().filter(|word| word.face.mono).count() * 20 >= words.len() * 19;
    let (mut grids, mut taken) = (Vec::<Grid>::new(), vec![false; words.len()]);
    let mut keep = |draft: Option<Draft>, taken: &mut [bool]| {
        let apart = |it: &Draft| {
            grids.iter().all(|grid| {
                grid.area.shared_area(&it.area) < grid.area.area().min(it.area.area()) / 4.0
            })
        };
        let Some(grid) = draft.filter(apart).and_then(|it| structure(&it, &charts, typewritten))
        else {
            return false;
        };
        let words = || grid.rows.iter().flatten().flat_map(|cell| &cell.words);
        let new = !words().any(|&word| taken[word]);
        if new {
            words().for_each(|&word| taken[word] = true);
            grids.push(grid);
        }
        new
    };
    for area in framed::areas(&free, &edges) {
        if keep(framed::draft(area, &free, &edges), &mut taken) {
            free.retain(|phrase| !taken[phrase.indices[0]]);
        }
    }
    for lines in aligned::runs(&phrases::lines(free), &edges) {
        keep(Draft::new(lines, None, &edges, Evidence::Alignment), &mut taken);
    }
    grids.sort_by(|a, b| a.area.top.total_cmp(&b.area.top));
    grids
}

/// The table that a draft holds, if it holds one.
fn structure(draft: &Draft, charts: &[Rect], typewritten: bool) -> Option<Grid> {
    let mut placed = Placed::new(draft, columns::find(draft)?);
    let head_lines = head::lines(&placed);
    head::widen(&mut placed, head_lines);
    head::widen_labels(&mut placed, head_lines);
    let rows = rows::find(&placed, head_lines);
    let head = rows.partition_point(|row| row.start < head_lines);
    let ruling = Ruling { placed: &placed, rows, head };
    let slots = ruling.slots();
    let case = Case { ruling: &ruling, slots: &slots, charts, typewritten };
    case.is_table().then(|| ruling.grid(&slots))
}
