//! Lines in reading order into paragraphs, items and listings.

use super::Word;
use super::line::Line;
use super::lines::PROSE;
use super::markers::{self, Marker};
use super::profile::Typography;
use super::script::{is_cjk, is_unspaced};
use crate::geometry::Rect;

/// Extra space of this many font sizes between two lines parts paragraphs.
const PARAGRAPH_SPACE: f32 = 0.22;
/// The least indent that is meant as one, in font sizes.
const INDENT: f32 = 0.7;
/// The most that the lines of a paragraph are apart, in font sizes.
const DOUBLE_SPACED: f32 = 2.5;
/// The lines of a title may be this far apart, however close those of the body are.
const TITLE_LEADING: f32 = 1.6;
/// Unjustified text may leave this many font sizes unused although the next word would fit.
const RAGGED: f32 = 1.2;
/// A listing goes on over this many font sizes between baselines, which is one blank line.
const CODE_GAP: f32 = 2.9;

/// A line with the right edge that it could have reached.
#[derive(Clone, Copy, Debug)]
pub struct Set<'a> {
    pub line: Line<'a>,
    pub margin: f32,
}

/// Lines that make one block.
#[derive(Clone, Debug)]
pub struct Paragraph<'a> {
    /// Never empty.
    pub lines: Vec<Line<'a>>,
    pub area: Rect,
    /// Whether it is a listing.
    pub code: bool,
    /// Whether its last line reaches the margin.
    pub full: bool,
}

impl<'a> Paragraph<'a> {
    /// The paragraph of one line.
    pub fn of(line: Line<'a>) -> Self {
        Self { lines: vec![line], area: line.area, code: false, full: false }
    }

    pub fn first(&self) -> &Line<'a> {
        &self.lines[0]
    }

    pub fn last(&self) -> &Line<'a> {
        &self.lines[self.lines.len() - 1]
    }

    pub fn words(&self) -> impl Iterator<Item = &'a Word<'a>> {
        self.lines.iter().flat_map(|line| line.words)
    }

    /// How many bytes it has.
    pub fn length(&self) -> usize {
        self.lines.iter().map(|line| line.length).sum()
    }

    /// Takes in the paragraph that follows it.
    pub fn append(&mut self, other: Self) {
        (self.area, self.full) = (self.area.union(&other.area), other.full);
        self.lines.extend(other.lines);
    }

    /// Whether its last sentence goes on in `next`, at the top of another column or, if a figure
    /// has `parted` them, on the very next line.
    pub fn runs_into(&self, next: &Self, parted: bool) -> bool {
        let (last, first) = (self.last(), next.first());
        let unspaced = last.last().text.ends_with(is_cjk) && first.first().text.starts_with(is_cjk);
        !(self.code || next.code || last.ends_sentence())
            && self.full
            && (first.starts_lowercase() || unspaced && self.lines.len() > 1)
            && (last.is_size_of(first) && last.bold == first.bold)
            && (first.area.top < last.area.top || parted && pitch(last, first) < TITLE_LEADING)
            && (!parted || self.lines.len() > 1)
    }
}

/// The paragraphs of lines that no table or figure comes between.
pub fn find<'a>(lines: &[Set<'a>], typography: &Typography) -> Vec<Paragraph<'a>> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for (at, set) in lines.iter().enumerate() {
        let line = set.line;
        let listed = !typography.typewritten && starts_listing(lines, at, typography);
        let open = paragraphs.last_mut().filter(|open| is_under(open.last(), &line));
        let open = open.filter(|open| match open.code {
            true => goes_on_listing(open, &line),
            // A long name or address may fill a line of prose.
            false if listed => {
                let justified = (line.area.left - open.area.left)
                    .abs()
                    .max((line.area.right - open.area.right).abs())
                    < 0.1 * line.size();
                (justified
                    || line.words.len() < 3
                    || lines.get(at + 1).is_none_or(|next| !next.line.mono))
                    && open.full
                    && !open.last().ends_sentence()
                    && !breaks(open, lines, at, typography)
            }
            false => !breaks(open, lines, at, typography),
        });
        let full = set.margin - line.area.right < 4.0 * line.size();
        match open {
            Some(open) => {
                (open.area, open.full) = (open.area.union(&line.area), full);
                open.lines.push(line);
            }
            None => paragraphs.push(Paragraph { code: listed, full, ..Paragraph::of(line) }),
        }
    }
    paragraphs
}

/// From baseline to baseline, in sizes of the lower line.
pub fn pitch(upper: &Line, lower: &Line) -> f32 {
    (lower.main.baseline() - upper.main.baseline()) / lower.size()
}

fn starts_listing(lines: &[Set], at: usize, typography: &Typography) -> bool {
    let line = &lines[at].line;
    let line_at = |at: usize| lines.get(at).map(|set| &set.line);
    // One such line in the thick of others is an entry of an index or a part of a sentence.
    let among_others = || {
        line_at(at.wrapping_sub(1)).is_some_and(|above| {
            !(above.mono || above.bold || above.ends_sentence())
                && (0.0..typography.leading + 0.1).contains(&pitch(above, line))
        }) && line_at(at + 1).is_none_or(|below| !below.mono)
    };
    line.mono
        && !line.raises(line.first())
        && (line.first().face.mono || line.marker().is_none())
        && !among_others()
}

fn is_under(upper: &Line, lower: &Line) -> bool {
    let reach = if upper.mono { -20.0 * upper.size() } else { -upper.size() };
    pitch(upper, lower) > -0.3 && upper.area.overlap_x(&lower.area) > reach
}

fn goes_on_listing(listing: &Paragraph, line: &Line) -> bool {
    let pitch = pitch(listing.last(), line);
    // A comment may be set in another font.
    let commented = line.first().face.mono
        && line.words.iter().any(|word| {
            word.face.mono
                && ["#", "//", "/*", "--", "%"].iter().any(|sign| word.text.starts_with(sign))
        });
    pitch < CODE_GAP && (line.mono || commented) && line.is_size_of(listing.last())
        || commented && pitch < 1.5
}

/// Two lines, one under the other, and the paragraph that the upper one is in.
struct Pair<'a> {
    open: &'a Paragraph<'a>,
    a: &'a Line<'a>,
    b: &'a Line<'a>,
    size: f32,
    centred: bool,
    /// How much more the upper line could have held, in points.
    room: f32,
    /// Whether that is enough for the first word of the lower.
    short: bool,
    /// How far the lower starts to the right of the upper, in font sizes.
    indent: f32,
}

impl<'a> Pair<'a> {
    fn new(open: &'a Paragraph, above: &'a Set, b: &'a Line) -> Self {
        let a = &above.line;
        let size = a.size().max(b.size());
        let centred = (a.area.centre().0 - b.area.centre().0).abs() < 0.3 * size
            && (a.area.left - b.area.left).abs() > 0.3 * size;
        let room =
            if centred { b.area.width() - a.area.width() } else { above.margin - a.area.right };
        let word = if b.first().text.starts_with(is_unspaced) {
            2.0 * size
        } else {
            b.first().area.width()
        };
        let indent = if centred { 0.0 } else { (b.area.left - a.area.left) / size };
        Self { open, a, b, size, centred, room, short: room > word + RAGGED * size, indent }
    }

    /// Whether the upper line is prose that wrapped in the middle of a sentence.
    fn wraps(&self) -> bool {
        !(self.short
            || self.centred
            || self.a.ends_sentence()
            || self.a.bold && self.open.lines.len() == 1 && !self.a.last().text.ends_with(is_cjk))
            && self.a.area.width() > 2.0 * PROSE * self.size
    }

    /// Whether the lower line starts an item or a note.
    fn starts_item(&self) -> bool {
        let (a, b, first) = (self.a, self.b, self.open.first());
        let numbered = |line: &Line| {
            line.raises(line.first()) || markers::section_depth(line.first().text).is_some()
        };
        match b.marker() {
            Some(Marker::Bullet) => true,
            Some(_) => {
                self.short
                    || a.ends_sentence()
                    || first.marker().is_some() && b.area.left < first.area.left + self.size
            }
            None => {
                numbered(b)
                    && b.words.len() > 1
                    && (self.indent < -2.0 * INDENT && self.open.lines.len() > 1
                        || numbered(first)
                            && (a.ends_sentence() || self.indent < -INDENT || b.raises(b.first())))
            }
        }
    }

    /// Whether both are lines of a title, which is broken by sense and not where it is full.
    fn is_title(&self, body: &Typography) -> bool {
        let (a, b) = (self.a, self.b);
        a.uniform
            && b.uniform
            && a.main.face == b.main.face
            && self.open.lines.len() < 3
            && (self.size > 1.25 * body.size || self.centred && a.bold)
            && !a.ends_sentence()
            && markers::section_depth(b.first().text).is_none()
    }

    /// Whether the lower line is set in or out as a first line is. `next` is the one under it.
    fn is_indented(&self, next: Option<&Set>) -> bool {
        let (ended, in_list) = (self.a.ends_sentence(), self.open.first().marker().is_some());
        if self.open.lines.len() > 1 {
            return self.indent > INDENT && (ended || self.room > self.size)
                || self.indent < -INDENT && (ended || in_list);
        }
        // Under a first line, it may instead hang, and then the next line does too.
        let returns =
            next.is_some_and(|next| next.line.area.left < self.b.area.left - INDENT * self.size);
        self.indent > INDENT && ended && returns && !in_list
    }
}

/// Whether the line at `at` starts a paragraph after `open`.
fn breaks(open: &Paragraph, lines: &[Set], at: usize, body: &Typography) -> bool {
    let pair = Pair::new(open, &lines[at - 1], &lines[at].line);
    let Pair { a, b, size, short, .. } = pair;
    let caseless = pair.wraps() && b.first().text.starts_with(is_unspaced) && a.bold == b.bold;
    // No sentence ends in a word such as "to" or "the".
    let dangles = open.lines.len() > 1
        && pair.room < a.area.width() / 4.0
        && !(a.last().face.mono || b.mono)
        && (a.last().text.len() == 2 || matches!(a.last().text, "the" | "and"))
        && a.last().text.chars().all(char::is_lowercase)
        && pitch(a, b) < nearest_pitch(lines, at) + PARAGRAPH_SPACE
        && a.bold == b.bold;
    let mid_sentence = !a.ends_sentence() && b.starts_lowercase() || caseless || dangles;
    let resized = !a.is_size_of(b)
        && a.last().size != b.first().size
        && !(mid_sentence && size < 1.25 * a.size().min(b.size()));
    if resized || a.is_contents_entry() || pair.starts_item() {
        return true;
    }
    let (own, near) = (pitch(a, b), nearest_pitch(lines, at));
    if mid_sentence {
        let usual =
            if near < DOUBLE_SPACED || caseless { near.min(DOUBLE_SPACED) } else { body.leading };
        let usual = if pair.is_title(body) && !short { usual.max(TITLE_LEADING) } else { usual };
        let half_empty =
            short && pair.room > a.area.width() && size < 1.15 * body.size && !(a.bold && b.bold);
        let indexed = a.is_index_entry() && (short || b.is_index_entry());
        return own > usual + 3.0 * PARAGRAPH_SPACE || half_empty || indexed;
    }
    let usual = near.min(if pair.wraps() && near < DOUBLE_SPACED {
        near
    } else {
        body.leading.max(1.3) + 0.2
    });
    let (a_tag, b_tag) = (a.last().element, b.first().element);
    own > usual + if b.main.written { 2.0 } else { 1.0 } * PARAGRAPH_SPACE
        || (a.is_index_entry() && b.is_index_entry())
        || (a_tag != b_tag && a_tag != 0 && b_tag != 0)
        || is_restyled(open, a, b, short)
        || (short && !pair.is_title(body))
        || pair.is_indented(lines.get(at + 1))
}

/// The lesser of the pitches before and after that over the line at `at`.
fn nearest_pitch(lines: &[Set], at: usize) -> f32 {
    let pitch_over = |at: usize| {
        let (a, b) = (&lines.get(at.checked_sub(1)?)?.line, &lines.get(at)?.line);
        Some(pitch(a, b)).filter(|&pitch| pitch > 0.9 && a.is_size_of(b))
    };
    [at - 1, at + 1].into_iter().filter_map(pitch_over).fold(f32::MAX, f32::min)
}

/// Whether a heading's style ends or starts between two lines, or each has a bold label.
fn is_restyled(open: &Paragraph, a: &Line, b: &Line, short: bool) -> bool {
    let differs = |x: &Word, y: &Word| (x.bold, x.colour) != (y.bold, y.colour);
    let heading_ends = (a.bold && open.first().bold || a.uniform && open.lines.len() == 1)
        && differs(a.main, b.first())
        && differs(a.main, b.main);
    let heading_starts = (b.bold || b.uniform)
        && differs(a.last(), b.main)
        && (short || a.ends_sentence() && differs(a.main, b.main));
    let is_labelled = |line: &Line| line.first().bold && !line.last().bold;
    heading_ends || heading_starts || is_labelled(a) && is_labelled(b) && open.lines.len() == 1
}
