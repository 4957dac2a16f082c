//! Sorts a page's glyphs by the way they run, and puts each where a reader sees it.

use foldhash::HashMap;
use unicode_normalization::char::compose;

use super::frame::Frame;
use super::script::{accent, is_cjk, is_mark, is_rtl};
use crate::content::Content;
use crate::geometry::Rect;

/// A copy drawn this near, in font sizes, is a shadow or imitates bold. No letter is narrower.
const OVERPRINT: f32 = 0.12;
/// So many characters one below the other are vertical writing and not a narrow column.
const SHORTEST_VERTICAL: usize = 3;
/// The way of the glyphs that run at no quarter turn.
pub const SLANTED: u8 = 4;

/// A glyph that is not a space.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub char: char,
    pub area: Rect,
    /// The index of its run.
    pub run: u32,
    /// The quarter turns of the frame in which it reads from left to right, or [`SLANTED`].
    pub way: u8,
    /// Whether the page hints at a space before it.
    pub spaced: bool,
}

/// Each glyph once, in the order of drawing, with its box as displayed.
pub fn distinct(content: &Content) -> Vec<Placed> {
    let mut glyphs = Vec::with_capacity(content.glyphs.len());
    let (mut spaced, mut starts) = (false, Seen::default());
    let mut overprinted = false;
    for (index, run) in content.runs.iter().enumerate() {
        let (way, start) = (if run.slanted { SLANTED } else { run.turns % 4 }, glyphs.len());
        spaced |= run.written;
        for glyph in content.glyphs.get(run.glyphs.clone()).unwrap_or_default() {
            let (char, area) = (glyph.char, glyph.area);
            if !char.is_whitespace() {
                glyphs.push(Placed { char, area, run: index as u32, way, spaced });
            }
            spaced = char.is_whitespace();
        }
        spaced |= run.written;
        // Copies are of whole runs, so most pages are cleared by the first glyph of each.
        overprinted = overprinted || glyphs.get(start).is_some_and(|g| starts.repeats(g, run.size));
    }
    if overprinted {
        drop_overprints(&mut glyphs, content);
    }
    glyphs
}

/// The glyphs of each way, with their boxes in the frame of that way, in visual order.
pub fn by_way(content: &Content) -> [Vec<Placed>; 5] {
    let mut glyphs = distinct(content);
    let highest = glyphs.iter().map(|glyph| glyph.char).max().unwrap_or(' ');
    if highest >= '\u{2E80}' {
        turn_vertical(&mut glyphs, content);
    }
    let mut ways: [Vec<Placed>; 5] = Default::default();
    if glyphs.iter().any(|glyph| glyph.way != 0) {
        for glyph in glyphs.extract_if(.., |glyph| glyph.way != 0) {
            let area = Frame { turns: glyph.way % 4, page: content.area }.upright(glyph.area);
            ways[usize::from(glyph.way)].push(Placed { area, ..glyph });
        }
    }
    ways[0] = glyphs;
    for glyphs in &mut ways[..4] {
        if highest >= '\u{590}' && glyphs.iter().any(|glyph| is_rtl(glyph.char)) {
            sort_visually(glyphs);
        }
        place_accents(glyphs);
    }
    ways
}

/// Glyphs by character and by cell of a grid.
#[derive(Default)]
struct Seen(HashMap<(char, i32, i32), Placed>);

impl Seen {
    /// Notes a glyph, and says whether another run drew it there already.
    fn repeats(&mut self, glyph: &Placed, size: f32) -> bool {
        let Rect { left, top, right, bottom } = glyph.area;
        let reach = (OVERPRINT * size).min((right - left).min(bottom - top) / 2.0).max(0.01);
        // A cell is narrower than any letter, so that the two of "ll" have one each.
        let side = size.ceil().max(1.0) / 6.0;
        let cell = |at: f32| (at / side) as i32;
        for x in cell(left - reach)..=cell(left + reach) {
            for y in cell(top - reach)..=cell(top + reach) {
                if let Some(Placed { area, run, .. }) = self.0.get(&(glyph.char, x, y))
                    && *run != glyph.run
                    && (area.left - left).abs().max((area.top - top).abs()) <= reach
                    && (area.bottom - bottom).abs() <= reach
                {
                    return true;
                }
            }
        }
        self.0.insert((glyph.char, cell(left), cell(top)), *glyph);
        false
    }
}

/// Keeps one of each set of copies: one that can be seen, in the fullest run. A run may be drawn
/// first with only some of its letters, and a hidden one may differ by a digit from what shows.
fn drop_overprints(glyphs: &mut Vec<Placed>, content: &Content) {
    let of = |glyphs: &[Placed]| &content.runs[glyphs[0].run as usize];
    let mut runs: Vec<&[Placed]> = glyphs.chunk_by(|a, b| a.run == b.run).collect();
    for _ in ["forwards", "backwards"] {
        runs.sort_by_key(|run| of(run).hidden);
        let mut seen = Seen::default();
        runs.retain(|run| {
            let is_new = |glyph: &&Placed| !seen.repeats(glyph, of(run).size);
            of(run).written || run.iter().filter(is_new).count() > 0
        });
        runs.reverse();
    }
    runs.sort_by_key(|run| run[0].run);
    let mut seen = Seen::default();
    let is_new = |glyph: &Placed| {
        let run = &content.runs[glyph.run as usize];
        run.hidden || run.written || !seen.repeats(glyph, run.size)
    };
    *glyphs = runs.into_iter().flatten().copied().filter(is_new).collect();
}

/// Vertical Chinese and Japanese read as text turned clockwise does: down, and then leftwards.
fn turn_vertical(glyphs: &mut [Placed], content: &Content) {
    let size = |glyph: &Placed| content.runs[glyph.run as usize].size;
    let below = |a: &Placed, b: &Placed| {
        let ((ax, ay), (bx, by)) = (a.area.centre(), b.area.centre());
        let size = size(a).max(size(b));
        (bx - ax).abs() < 0.5 * size && (0.4 * size..1.6 * size).contains(&(by - ay))
    };
    let beside = |a: &Placed, b: &Placed| a.area.overlap_y(&b.area) > 0.6 * size(a);
    let mut vertical = 0;
    for chain in glyphs.chunk_by_mut(|a, b| below(a, b)) {
        if chain.iter().filter(|glyph| is_cjk(glyph.char)).count() >= SHORTEST_VERTICAL {
            chain.iter_mut().filter(|glyph| glyph.way == 0).for_each(|glyph| glyph.way = 1);
            vertical += chain.len();
        }
    }
    // On a vertical page, so is every character with no neighbour beside it, and every pair of
    // digits set across a column.
    if vertical * 2 > glyphs.len() {
        let mut last: Option<Rect> = None;
        for row in glyphs.chunk_by_mut(|a, b| a.way == b.way && beside(a, b)) {
            let follows =
                last.is_some_and(|last| last.grown(size(&row[0]) / 2.0).touches(&row[0].area));
            if row.len() <= 2 && row[0].way == 0 && (follows || is_cjk(row[0].char)) {
                let area = row[0].area.union(&row[row.len() - 1].area);
                row.iter_mut().for_each(|glyph| *glyph = Placed { way: 1, area, ..*glyph });
            }
            last = row.last().filter(|glyph| glyph.way == 1).map(|glyph| glyph.area);
        }
    }
}

/// Puts each line that has right-to-left letters in order from left to right. PDFium's own order
/// is right for the letters of a word but not always for the words of a line.
fn sort_visually(glyphs: &mut [Placed]) {
    let level = |a: &Placed, b: &Placed| a.area.overlap_y(&b.area) > 0.3 * a.area.height();
    for line in glyphs.chunk_by_mut(level).filter(|line| line.iter().any(|g| is_rtl(g.char))) {
        // A mark goes with the letter that it is drawn on.
        for at in (0..line.len()).filter(|&at| is_mark(line[at].char)).collect::<Vec<_>>() {
            let distance = |g: &&Placed| (g.area.centre().0 - line[at].area.centre().0).abs();
            let near = line[at.saturating_sub(8)..line.len().min(at + 9)].iter();
            let letters = near.filter(|glyph| !is_mark(glyph.char));
            if let Some(letter) = letters.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                line[at].area = letter.area;
            }
        }
        line.sort_by(|a, b| {
            let place = a.area.centre().0.total_cmp(&b.area.centre().0);
            // Letters that share a box come in either order; in the commonest, lam is read first.
            let turn = |glyph: &Placed| (is_mark(glyph.char), glyph.char == 'ل');
            place.then(turn(a).cmp(&turn(b)))
        });
        // The hints were between neighbours in another order, so only gaps can say.
        for at in 1..line.len() {
            let gap = line[at].area.left - line[at - 1].area.right;
            line[at].spaced = gap > 0.1 * line[at].area.height();
        }
    }
}

/// Joins each accent that is drawn by itself, as TeX draws them, to the letter under it.
fn place_accents(glyphs: &mut Vec<Placed>) {
    let mut joined = false;
    for at in 0..glyphs.len() {
        let Some(mark) = accent(glyphs[at].char) else { continue };
        let Placed { area, spaced, .. } = glyphs[at];
        let carries = |&other: &usize| {
            glyphs.get(other).is_some_and(|letter| {
                let shared = letter.area.overlap_x(&area);
                letter.char.is_alphabetic()
                    && accent(letter.char).is_none()
                    && shared > 0.6 * area.width().min(letter.area.width())
                    && letter.area.overlap_y(&area) > 0.0
            })
        };
        let Some(base) = [at + 1, at.wrapping_sub(1)].into_iter().find(carries) else { continue };
        let mut letter = glyphs[base];
        letter.spaced = if base > at { spaced } else { letter.spaced };
        let dotted = if letter.char == 'ı' { 'i' } else { letter.char };
        let (first, second) = compose(dotted, mark).map_or((letter.char, mark), |both| (both, ' '));
        glyphs[at.min(base)] = Placed { char: first, ..letter };
        glyphs[at.max(base)] = Placed { char: second, spaced: false, ..letter };
        joined = true;
    }
    if joined {
        glyphs.retain(|glyph| glyph.char != ' ');
    }
}
