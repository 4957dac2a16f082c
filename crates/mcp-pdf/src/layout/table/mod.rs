//! Finds the tables among a page's words.
//!
//! [`edges`] and [`phrases`] prepare the page. [`framed`] and then [`aligned`] propose drafts.
//! [`columns`], [`head`], [`rows`] and [`cells`] give each its structure, and [`verdict`] keeps
//! those that are tables, whole or as [`split`] parts them. [`crown`] then fetches the heads that
//! stand apart from theirs.

mod aligned;
mod bands;
mod cells;
mod columns;
mod crown;
mod draft;
mod edges;
mod framed;
mod frames;
mod head;
mod joints;
mod lookalikes;
mod phrases;
mod placed;
mod prose;
mod rows;
mod split;
#[cfg(test)]
mod tests;
mod verdict;
mod wording;

use std::cell::LazyCell;

use cells::Ruling;
use draft::{Draft, Evidence};
use edges::Edges;
use phrases::{Line, Phrase};
use placed::Placed;
use verdict::Case;

use super::{Word, figure};
use crate::content::Graphics;
use crate::geometry::Rect;
use crate::page::is_right_to_left;

/// With this share of its words in a fixed-pitch font, a page is typed and not a listing.
const TYPEWRITTEN: f32 = 0.95;
/// The share of a table that another may overlap, since their boxes are rough.
const MOST_OVERLAP: f32 = 0.25;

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

/// The tables of a page from top to bottom. No word is in two cells.
pub fn find(words: &[Word], graphics: &Graphics, page: Rect) -> Vec<Grid> {
    let (mut edges, mut order) = (Edges::of(graphics, page), Vec::new());
    let mut free = phrases::find(words, &edges, &mut order);
    let typewritten = draft::share(words.iter(), |word| word.face.mono) > TYPEWRITTEN;
    if typewritten {
        edges.add_floors(free.extract_if(.., |it| it.is_rule()).map(|rule| rule.area));
    }
    let charts = LazyCell::new(|| figure::charts(words, graphics, page));
    let build = |draft: &Draft| structure(draft, &charts, typewritten);
    let mut found = Found { tables: Vec::new(), taken: vec![false; words.len()] };
    for area in framed::areas(&free, &edges) {
        if found.offer(framed::draft(area, &free, &edges), build) {
            free.retain(|phrase| !found.has(phrase));
        }
    }
    for lines in aligned::runs(&phrases::lines(free.iter().copied()), &edges) {
        found.offer(Draft::new(found.beside(lines), None, &edges, Evidence::Alignment), build);
    }
    free.retain(|phrase| !found.has(phrase));
    found.crowned(free, &edges, build)
}

/// The tables so far, and the first words of their phrases.
struct Found<'a> {
    tables: Vec<(Draft<'a>, Grid)>,
    taken: Vec<bool>,
}

impl<'a> Found<'a> {
    fn has(&self, phrase: &Phrase) -> bool {
        self.taken[phrase.indices[0]]
    }

    /// Where the tables are that an area overlaps.
    fn overlapped(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let overlap = move |it: &Rect| it.shared_area(&area) / it.area().min(area.area());
        self.tables.iter().map(|(_, grid)| grid.area).filter(move |it| overlap(it) > MOST_OVERLAP)
    }

    /// A run of lines, without the titles and notes of the tables that stand beside it.
    fn beside(&self, run: Vec<Line<'a>>) -> Vec<Line<'a>> {
        let Some(area) = Rect::around(run.iter().map(|line| line.area)) else { return run };
        let Some(tables) = Rect::around(self.overlapped(area)) else { return run };
        let all = run.iter().flat_map(|line| &line.phrases);
        let mut own: Vec<_> =
            all.clone().filter(|it| it.area.overlap_x(&tables) <= 0.0).copied().collect();
        own.sort_by(|a, b| a.middle.total_cmp(&b.middle));
        if own.len() * 3 <= all.count() * 2 {
            return run;
        }
        // What is left alone at either end stood level with those titles, and is one too.
        let mut lines = phrases::lines(own);
        lines
            .truncate(lines.iter().rposition(|line| line.phrases.len() > 1).map_or(0, |at| at + 1));
        lines.into_iter().skip_while(|line| line.phrases.len() == 1).collect()
    }

    /// Adds the tables that a draft holds, if it lies clear of the others, and says if it did.
    fn offer(&mut self, draft: Option<Draft<'a>>, build: impl Fn(&Draft) -> Option<Grid>) -> bool {
        let Some(draft) = draft else { return false };
        if self.overlapped(draft.area).next().is_some() {
            return false;
        }
        let table = |draft: Draft<'a>| build(&draft).map(|grid| (draft, grid));
        let all = |parts: Vec<Draft<'a>>| {
            parts.into_iter().map(table).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
        };
        let strips = split::strips(&draft);
        let tables = all(split::sections(&draft))
            .or_else(|| all(split::sides(&draft)))
            .or_else(|| Some(vec![table(draft)?]))
            .unwrap_or_else(|| strips.into_iter().filter_map(table).collect());
        let phrases = tables.iter().flat_map(|(draft, _)| draft.phrases());
        phrases.for_each(|phrase| self.taken[phrase.indices[0]] = true);
        let added = !tables.is_empty();
        self.tables.extend(tables);
        added
    }

    /// The tables from top to bottom, with their heads from among the `free` phrases. Heads of
    /// several lines may have passed for a table, which then gives way.
    fn crowned(
        mut self,
        mut free: Vec<Phrase<'a>>,
        edges: &Edges,
        build: impl Fn(&Draft) -> Option<Grid>,
    ) -> Vec<Grid> {
        let drafts = self.tables.iter().map(|(draft, _)| draft);
        free.extend(drafts.filter(|draft| crown::may_be_heads(draft)).flat_map(Draft::phrases));
        free.sort_by(|a, b| a.middle.total_cmp(&b.middle));
        self.tables.sort_by(|a, b| a.1.area.top.total_cmp(&b.1.area.top));
        self.taken.fill(false);
        let mut grids = Vec::new();
        for (draft, grid) in std::mem::take(&mut self.tables).into_iter().rev() {
            let is_clear = |draft: &Draft| !draft.phrases().any(|phrase| self.has(phrase));
            if is_clear(&draft) {
                let headed = crown::headed(&draft, &grid, &free, edges).filter(is_clear);
                let headed = headed.and_then(|draft| build(&draft).map(|grid| (draft, grid)));
                let (draft, grid) = headed.unwrap_or((draft, grid));
                draft.phrases().for_each(|phrase| self.taken[phrase.indices[0]] = true);
                grids.push(grid);
            }
        }
        grids.reverse();
        grids
    }
}

/// The table that a draft holds, if it holds one.
fn structure(draft: &Draft, charts: &[Rect], typewritten: bool) -> Option<Grid> {
    let mut placed = Placed::new(draft, columns::find(draft)?);
    let head_lines = draft.head.unwrap_or_else(|| head::lines(&placed));
    head::widen(&mut placed, head_lines);
    head::widen_labels(&mut placed, head_lines);
    let rows = rows::find(&placed, head_lines);
    let head = rows.partition_point(|row| row.start < head_lines);
    let ruling = Ruling { placed: &placed, rows, head };
    let slots = ruling.slots();
    let case = Case { ruling: &ruling, slots: &slots, charts, typewritten };
    let mut grid = case.is_table().then(|| ruling.grid(&slots))?;
    let lettered = case.words().filter_map(|word| word.text.chars().find(|c| c.is_alphabetic()));
    if draft::share(lettered, |&letter| is_right_to_left(letter)) > 0.5 {
        grid.rows.iter_mut().for_each(|row| row.reverse());
    }
    Some(grid)
}
