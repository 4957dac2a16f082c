//! Words into lines, which stop at the gutter between columns.
//!
//! Words drawn one after another and close together make a piece. Pieces on one level are then
//! joined unless the lines around them, or the order of drawing, show that a gutter parts them.

use std::ops::Range;

use super::Word;
use super::line::Line;
use super::markers::{self, is_integer};
use super::skyline::Skyline;
use crate::geometry::Rect;

/// No gutter is narrower, in font sizes.
const NARROWEST_GUTTER: f32 = 0.7;
/// A line of a column of prose is at least this many font sizes wide.
pub const PROSE: f32 = 9.0;
/// How far a bullet or a number may stand from its text, in font sizes.
const MARKER_REACH: f32 = 4.0;
/// Baselines that differ by this many font sizes were not set as one line.
const OFF_LEVEL: f32 = 0.15;
/// How far up and down a gutter is followed, in font sizes, and past how many pieces at most.
const GUTTER_REACH: (f32, usize) = (6.0, 48);

/// No real line has more words, and the bound keeps the search for a hole linear.
const MOST_WORDS: usize = 200;

struct Piece {
    words: Range<usize>,
    area: Rect,
    /// The box of its largest word, which superscripts and subscripts do not stretch.
    core: Rect,
    size: f32,
    /// Which line it is in.
    line: usize,
}

/// The lines of a page, from top to bottom. The words are rearranged to make them.
pub fn find<'a>(words: &'a mut [Word<'_>]) -> Vec<Line<'a>> {
    let mut pieces = pieces(words);
    let Some(all) = Rect::around(pieces.iter().map(|piece| piece.area)) else { return Vec::new() };
    let mut from_left: Vec<usize> = (0..pieces.len()).collect();
    from_left.sort_by(|&a, &b| pieces[a].area.left.total_cmp(&pieces[b].area.left));
    let mut skyline = Skyline::new(all.top..all.bottom, 1024);
    let mut starts_line = vec![true; pieces.len()];
    for at in from_left {
        let Piece { core, area, .. } = pieces[at];
        let level = |&other: &usize| is_level(&pieces[other].core, &core);
        let left = (skyline.seen(core.top..core.bottom).filter(level))
            .max_by(|&a, &b| pieces[a].area.right.total_cmp(&pieces[b].area.right));
        let left = left.filter(|&left| joins(&pieces, left, at, starts_line[left], words));
        if let Some(left) = left {
            (pieces[at].line, starts_line[at]) = (pieces[left].line, false);
        }
        if left.is_none_or(|left| pieces[left].area.right < area.right) {
            let inset = 0.2 * core.height();
            skyline.place(core.top + inset..core.bottom - inset, at);
        }
    }
    gather(words, pieces)
}

/// The lines of a table's cell or a chart's labels, which has no columns.
pub fn rows<'a>(words: &'a mut [Word<'_>]) -> Vec<Line<'a>> {
    let mut pieces = pieces(words);
    let mut first = 0;
    for at in 0..pieces.len() {
        let (own, last) = (&pieces[at], &pieces[at.saturating_sub(1)]);
        // Two lines may both be level with a large sign beside them.
        let stacked =
            !is_level(&last.core, &own.core) && last.area.overlap_x(&own.area) > 2.0 * own.size;
        if stacked || !is_level(&pieces[first].core, &own.core) {
            first = at;
        }
        pieces[at].line = first;
    }
    // Hidden text may lie over other text, so it goes after it.
    let count = pieces.len();
    for piece in pieces.iter_mut().filter(|piece| words[piece.words.start].hidden) {
        piece.line += count;
    }
    gather(words, pieces)
}

/// Whether a word could number or mark what follows it.
fn is_label(word: &Word) -> bool {
    markers::marker(word.text).is_some()
        || markers::section_depth(word.text).is_some()
        || word.text.len() == 3 && is_integer(word.text)
}

/// Whether a word is a large bullet or arrow, which says little of the level of the `next`.
fn is_sign_before(word: &Word, next: &Word) -> bool {
    word.text.chars().count() == 1
        && !word.text.contains(char::is_alphanumeric)
        && next.text.chars().filter(|char| char.is_alphabetic()).count() > 2
}

fn is_level(a: &Rect, b: &Rect) -> bool {
    a.overlap_y(b) > 0.45 * a.height().min(b.height())
}

/// The pieces, from top to bottom, each in a line of its own.
fn pieces(words: &[Word]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (at, word) in words.iter().enumerate() {
        match pieces.last_mut() {
            Some(piece) if continues(piece, &words[at - 1], word) => {
                (piece.words.end, piece.area) = (at + 1, piece.area.union(&word.area));
                // A line may be scanned askew, so its level is that of its latest full-size word.
                let after_sign = piece.words.len() == 2 && is_sign_before(&words[at - 1], word);
                if word.size >= 0.95 * piece.size || after_sign {
                    (piece.core, piece.size) = (word.area, word.size);
                }
            }
            _ => {
                let Word { area, size, .. } = *word;
                pieces.push(Piece { words: at..at + 1, area, core: area, size, line: 0 });
            }
        }
    }
    pieces.sort_by(|a, b| a.core.centre().1.total_cmp(&b.core.centre().1));
    pieces.iter_mut().enumerate().for_each(|(at, piece)| piece.line = at);
    pieces
}

fn continues(piece: &Piece, last: &Word, word: &Word) -> bool {
    let gap = (word.area.left - piece.area.right) / piece.size.max(word.size);
    // A subscript goes back under a superscript, and a denominator under its numerator.
    let back = if word.size < 0.9 * piece.size { -4.0 } else { -1.0 };
    let labels =
        piece.words.len() == 1 && is_label(last) && word.text.contains(char::is_alphabetic);
    (back..if labels { MARKER_REACH } else { NARROWEST_GUTTER }).contains(&gap)
        && piece.core.overlap_y(&word.area) > 0.3 * piece.core.height().min(word.area.height())
        && (word.hidden == last.hidden || gap > -0.2 && word.drawn == last.drawn + 1)
}

/// Whether the piece at `right` goes on the line of the piece at `left`.
fn joins(pieces: &[Piece], left: usize, right: usize, left_starts: bool, words: &[Word]) -> bool {
    let (a, b) = (&pieces[left], &pieces[right]);
    let (last, first) = (&words[a.words.end - 1], &words[b.words.start]);
    let (small, large) = (a.size.min(b.size), a.size.max(b.size));
    let gap = (b.area.left - a.area.right) / large;
    let in_turn = first.drawn == last.drawn + 1;
    let is_value = first.written != last.written;
    if gap < -0.5 {
        // Only a value may lie on other text, as on a row of underscores; else it must fill a hole.
        let clear = |word: &Word| word.area.overlap_x(&b.area) < 0.5 * small;
        let fits = || {
            b.words.len() <= 2
                && large < 1.6 * small
                && words[a.words.clone()].iter().take(MOST_WORDS).all(clear)
        };
        return first.hidden == last.hidden && (is_value || fits());
    }
    let numbers = markers::marker(last.text).is_some() || left_starts && is_label(last);
    if a.words.len() == 1 && numbers && gap < MARKER_REACH && a.size < 2.0 * b.size {
        return true;
    }
    if is_value {
        // A form reads across: a value follows its label, and the next label follows the value.
        return first.written
            || gap < MARKER_REACH
            || Surroundings::of(pieces, left, right).prose_right < 3;
    }
    if gap < 0.4 || in_turn && last.face.mono && words[a.words.start].face.mono {
        return large < 2.5 * small || in_turn;
    }
    let around = Surroundings::of(pieces, left, right);
    // The last few words of a paragraph in the next column are no value of a label.
    let ends_paragraph = || {
        let before = words[..b.words.start].last().map(|word| word.area);
        first.text.starts_with(char::is_lowercase)
            && before.is_some_and(|before| {
                before.right - b.area.left > PROSE * b.size
                    && (0.0..1.5 * b.size).contains(&(b.area.top - before.top))
            })
    };
    let is_number = b.words.len() == 1 && is_integer(first.text.trim_matches(['(', ')']));
    let is_caption = |piece: &Piece| matches!(&words[piece.words.clone()], [label, number, ..] if markers::is_caption(label.text, number.text));
    if around.prose_left >= 3 && around.prose_right >= 3 && around.aligned >= 2
        || is_caption(b) && is_caption(a)
        || gap > MARKER_REACH && ends_item(pieces, left, right, words)
    {
        false
    } else if in_turn {
        // A caption beside a paragraph is smaller and has a baseline of its own.
        let level = (last.baseline() - first.baseline()).abs() < OFF_LEVEL * small;
        gap < 1.5 || is_number || large < if level { 1.3 } else { 1.1 } * small
    } else if large > 1.3 * small {
        false
    } else {
        (gap < 1.2 && around.aligned < 2)
            || (around.prose_right < 2
                && (last.text.ends_with(':') && !ends_paragraph()
                    || is_number && !is_integer(last.text)))
    }
}

/// Whether the piece at `right` is the rest of an item in a list beside the piece at `left`.
fn ends_item(pieces: &[Piece], left: usize, right: usize, words: &[Word]) -> bool {
    let own = &pieces[right];
    let starts_item = |over: &Piece| {
        over.area.left > pieces[left].area.right
            && (0.5..1.5).contains(&((own.core.top - over.core.top) / own.size))
            && matches!(&words[over.words.clone()], [mark, text, ..]
                if (text.area.left - own.area.left).abs() < OFF_LEVEL * own.size
                    && markers::marker(mark.text).is_some())
    };
    words[own.words.start].text.starts_with(char::is_lowercase)
        && pieces[..right].iter().rev().take(GUTTER_REACH.1).any(starts_item)
}

/// What stands on either side of a gap, as far up and down as the gap stays open.
#[derive(Default)]
struct Surroundings {
    prose_left: usize,
    prose_right: usize,
    /// How many other pieces start where the one on the right does.
    aligned: usize,
}

impl Surroundings {
    fn of(pieces: &[Piece], left: usize, right: usize) -> Self {
        let (a, b) = (&pieces[left], &pieces[right]);
        let (edge, size) = (b.area.left, b.size);
        let inside = edge - (edge - a.area.right).min(size) / 2.0;
        let open = |piece: &&Piece| {
            (piece.core.top - b.core.top).abs() < GUTTER_REACH.0 * size
                && !(piece.area.left < inside && inside < piece.area.right)
        };
        let up = pieces[..right].iter().rev().take(GUTTER_REACH.1).take_while(open);
        let down = pieces[right..].iter().take(GUTTER_REACH.1).take_while(open);
        let mut found = Self::default();
        for piece in up.chain(down) {
            let (area, prose) = (piece.area, piece.area.width() > PROSE * piece.size);
            let offset = (area.left - edge).abs() / size;
            found.prose_left +=
                usize::from(prose && area.right <= inside && area.overlap_x(&a.area) > 0.0);
            found.prose_right += usize::from(prose && offset < 2.5);
            found.aligned += usize::from(offset < 0.2 || prose && offset < 2.5);
        }
        found.aligned = found.aligned.saturating_sub(1);
        found
    }
}

/// Moves the words of each line together, from left to right.
fn gather<'a>(words: &'a mut [Word<'_>], mut pieces: Vec<Piece>) -> Vec<Line<'a>> {
    if let [_] = pieces[..] {
        return vec![Line::new(words)];
    }
    pieces.sort_by(|a, b| a.line.cmp(&b.line).then(a.area.left.total_cmp(&b.area.left)));
    let drawn = words.to_vec();
    let (mut rest, mut lines) = (words, Vec::new());
    for line in pieces.chunk_by(|a, b| a.line == b.line) {
        let count = line.iter().map(|piece| piece.words.len()).sum();
        let (own, others) = rest.split_at_mut(count);
        let sources = line.iter().flat_map(|piece| &drawn[piece.words.clone()]);
        own.iter_mut().zip(sources).for_each(|(to, from)| *to = *from);
        if line.windows(2).any(|pair| pair[1].area.right < pair[0].area.right) {
            own.sort_by(|a, b| a.area.left.total_cmp(&b.area.left));
        }
        lines.push(Line::new(own));
        rest = others;
    }
    lines
}
