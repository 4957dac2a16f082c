//! Glyphs into words.

use unicode_normalization::char::decompose_compatible;

use super::glyphs::{Placed, SLANTED};
use super::script::{is_cjk, is_mark, is_presentation_form};
use crate::content::{Colour, Content, DESCENT, Face, Role, Run};
use crate::geometry::Rect;

/// A gap of this many font sizes is a space even where the page hints at none. The narrowest
/// spaces of justified text are a sixth, and kerning stays below a tenth.
pub const SPACE: f32 = 0.15;
/// Glyphs that meet this exactly, in font sizes, are one text even at a wall.
pub const ABUTTING: f32 = 0.01;
/// A wall may be drawn in one piece for each row, and no table has more rows.
const MOST_WALLS: usize = 300;
/// Letters may be spread by this many font sizes and still make one word.
const MOST_TRACKING: f32 = 0.45;
/// Chinese and Japanese are justified by spreading characters, so only a wider gap parts them.
pub const CJK_SPACE: f32 = 0.6;
/// A baseline that moves by this many font sizes starts a superscript or a subscript.
const SHIFT: f32 = 0.12;
/// An initial this many times the size of the text beside it is a drop cap.
const DROP_CAP: f32 = 1.9;
const AFTER_I: &[&str] = &[
    "am", "was", "have", "had", "do", "did", "can", "will", "would", "think", "first", "remember",
];

/// Glyphs in one style with no space between them. A raised footnote mark is a word of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word<'a> {
    /// What it says, from left to right; never empty.
    pub text: &'a str,
    /// Its advance by the size of its font, with the text upright.
    pub area: Rect,
    /// The font size.
    pub size: f32,
    /// Whether its font is heavy.
    pub bold: bool,
    /// What the document's tags say that it is part of.
    pub role: Role,
    /// Which tagged paragraph or the like it is in, from 1; else 0.
    pub element: u32,
    /// Its font.
    pub face: Face,
    /// Its paint.
    pub colour: Colour,
    /// Whether a person cannot see it.
    pub hidden: bool,
    /// Whether it is a field's value or was read by OCR, so that its box is rough.
    pub written: bool,
    /// Whether it is in the text layer of a scan, which only the picture shows.
    pub scanned: bool,
    /// How many words were drawn before it.
    pub drawn: u32,
    /// Whether a space parts it from the word drawn before it.
    pub spaced: bool,
    /// Whether the page itself has a space there.
    pub hinted: bool,
    /// Which part of a scan it is in, as `seams` counts them.
    pub zone: u32,
}

impl Word<'_> {
    /// The height of the line that it stands on.
    pub fn baseline(&self) -> f32 {
        self.area.bottom - DESCENT * self.area.height()
    }

    /// Whether its size and its box are estimates.
    pub fn is_rough(&self) -> bool {
        self.written || self.scanned
    }

    /// Whether a space parts it from the word that stands before it on its line.
    pub fn is_apart_from(&self, before: &Self) -> bool {
        if self.drawn == before.drawn + 1 {
            return self.spaced;
        }
        let cjk = before.text.ends_with(is_cjk) && self.text.starts_with(is_cjk);
        let gap = (self.area.left - before.area.right) / self.size.max(before.size);
        self.written != before.written
            || !(-0.5..if cjk { CJK_SPACE } else { SPACE }).contains(&gap)
    }
}

/// The words of glyphs that run one way, in the order in which they are drawn.
pub fn find<'a>(glyphs: &[Placed], content: &Content, letters: &'a mut String) -> Vec<Word<'a>> {
    // Most pages have glyphs in only one of their ways.
    if glyphs.is_empty() {
        return Vec::new();
    }
    letters.reserve(glyphs.len());
    let mut words: Vec<Word> = Vec::with_capacity(glyphs.len() / 4);
    let mut starts = Vec::with_capacity(words.capacity());
    let mut before: Option<(&Placed, &Run)> = None;
    let walls = Walls::of(content);
    for stretch in glyphs.chunk_by(|a, b| a.run == b.run) {
        let run = &content.runs[stretch[0].run as usize];
        let tracking = tracking(stretch, run.size);
        let mut walled =
            stretch.len() > 1 && before.is_some_and(|(b, _)| walls.part(b, &stretch[0]));
        for glyph in stretch {
            let spaced = std::mem::take(&mut walled)
                || before.is_none_or(|(b, of)| is_space(b, glyph, of.size.max(run.size), tracking));
            let same =
                before.is_some_and(|(b, of)| b.run == glyph.run || is_alike(b, of, glyph, run));
            match words.last_mut() {
                Some(word)
                    if is_mark(glyph.char)
                        && word.hidden == run.hidden
                        && word.area.grown(run.size).touches(&glyph.area) => {}
                Some(word) if same && !spaced => {
                    word.area = word.area.union(&glyph.area);
                    before = Some((glyph, run));
                }
                _ => {
                    starts.push(letters.len());
                    words.push(start(glyph, run, words.len() as u32, spaced));
                    before = Some((glyph, run));
                }
            }
            match is_presentation_form(glyph.char) {
                true => decompose_compatible(glyph.char, |part| letters.push(part)),
                false => letters.push(glyph.char),
            }
        }
    }
    starts.push(letters.len());
    let scanned = is_text_layer(content);
    for (word, ends) in words.iter_mut().zip(starts.windows(2)) {
        word.text = &letters[ends[0]..ends[1]];
        word.scanned = scanned;
    }
    close_up_spread_letters(&mut words);
    lower_drop_caps(&mut words);
    words
}

/// The plumb rules of a page, from left to right.
struct Walls(Vec<Rect>);

impl Walls {
    fn of(content: &Content) -> Self {
        let rules = content.graphics.rules.iter().map(|rule| rule.area);
        let mut walls: Vec<_> = rules.filter(|area| area.height() > area.width()).collect();
        walls.sort_unstable_by(|a, b| a.left.total_cmp(&b.left));
        Self(walls)
    }

    /// Whether `b` starts a cell into which the text that ends in `a` has overflowed.
    fn part(&self, a: &Placed, b: &Placed) -> bool {
        let size = b.area.height();
        if b.way != 0 || (b.area.left - a.area.right).abs() < ABUTTING * size {
            return false;
        }
        let near =
            self.0[self.0.partition_point(|wall| wall.left < b.area.left - size / 2.0)..].iter();
        let mut near = near.take_while(|wall| wall.left <= b.area.left).take(MOST_WALLS);
        near.any(|wall| wall.overlap_y(&b.area) > 0.7 * size)
    }
}

/// Whether nearly all of a page's text is unpainted or under a picture, and yet can be seen.
fn is_text_layer(content: &Content) -> bool {
    let is_shown = |run: &&Run| run.hidden || !run.is_unshown();
    let shown: usize = content.runs.iter().filter(is_shown).map(|run| run.glyphs.len()).sum();
    shown * 5 < content.glyphs.len()
}

fn start<'a>(glyph: &Placed, run: &Run, drawn: u32, spaced: bool) -> Word<'a> {
    let Run { size, face, colour, hidden, written, tag, .. } = *run;
    let (area, bold, role, element) = (glyph.area, face.bold, tag.role, tag.element);
    Word {
        text: "",
        area,
        size,
        bold,
        role,
        element,
        face,
        colour,
        hidden,
        written,
        scanned: false,
        drawn,
        spaced,
        hinted: glyph.spaced,
        zone: 0,
    }
}

/// How far the letters of a run are spread, in points: the least gap between two of them.
fn tracking(run: &[Placed], size: f32) -> f32 {
    let mut least = f32::MAX;
    for pair in run.windows(2).filter(|pair| !pair[1].spaced) {
        least = least.min(pair[1].area.left - pair[0].area.right);
        if least <= 0.0 {
            return 0.0;
        }
    }
    let letters = run.iter().filter(|glyph| glyph.char.is_alphabetic()).count();
    if letters > 2 && least < MOST_TRACKING * size { least } else { 0.0 }
}

fn is_space(a: &Placed, b: &Placed, size: f32, tracking: f32) -> bool {
    if b.way == SLANTED {
        return b.spaced || !a.area.grown(size / 2.0).touches(&b.area);
    }
    let gap = b.area.left - a.area.right;
    if b.area.left < a.area.left - size || a.area.overlap_y(&b.area) < -0.2 * size {
        true
    } else if is_cjk(a.char) && is_cjk(b.char) {
        gap > if b.spaced { 0.48 } else { CJK_SPACE } * size
    } else {
        // A hint needs little room, since the box of a leaning letter juts into the space.
        b.spaced && gap > -0.25 * size || gap > tracking + (SPACE + 0.05) * size
    }
}

/// Whether glyphs of two runs can be in one word.
fn is_alike(a: &Placed, of_a: &Run, b: &Placed, of_b: &Run) -> bool {
    let level = (a.area.bottom - b.area.bottom).abs() < SHIFT * of_a.size || b.way == SLANTED;
    level
        && (of_a.size - of_b.size).abs() < 0.05 * of_a.size
        && (of_a.face.bold, of_a.face.mono) == (of_b.face.bold, of_b.face.mono)
        && (of_a.hidden, of_a.written) == (of_b.hidden, of_b.written)
}

/// Takes the spaces out of a word whose letters are evenly spread, as in a title.
fn close_up_spread_letters(words: &mut [Word]) {
    let is_letter = |word: &Word| {
        // Kerning may hold a pair together.
        word.text.chars().nth(2).is_none()
            && word.text.chars().all(|c| c.is_uppercase() || c.is_lowercase())
            && !(word.face.mono || word.face.italic || word.written)
    };
    let gap = |pair: &[Word]| (pair[1].area.left - pair[0].area.right) / pair[0].size;
    let level =
        |a: &Word, b: &Word| (a.baseline() - b.baseline()).abs() < SHIFT * a.size && b.spaced;
    for letters in words.chunk_by_mut(|a, b| is_letter(a) && is_letter(b) && level(a, b)) {
        // An alphabet, as at the head of an index, is no word.
        if letters.len() < 5 || letters.is_sorted_by_key(|word| word.text) {
            continue;
        }
        let mut gaps: Vec<f32> = letters.windows(2).map(gap).collect();
        gaps.sort_by(f32::total_cmp);
        let usual = gaps[gaps.len() / 2];
        // Short words are told from pairs by the width of a space.
        let has_pairs =
            letters.iter().any(|word| word.text.chars().skip(1).any(char::is_lowercase));
        let most = if has_pairs { SPACE + 0.04 } else { MOST_TRACKING };
        for at in (1..letters.len()).filter(|_| usual < most) {
            letters[at].spaced &= gap(&letters[at - 1..]) > usual + SPACE;
        }
    }
}

/// Makes each drop cap the size of the line that it starts.
fn lower_drop_caps(words: &mut [Word]) {
    let is_initial = |word: &Word| {
        let mut chars = word.text.trim_start_matches(['“', '‘', '"', '«']).chars();
        chars.next().is_some_and(char::is_uppercase) && chars.next().is_none()
    };
    let smallest = words.iter().map(|word| word.size).fold(f32::MAX, f32::min);
    let large =
        |word: &Word| word.size > DROP_CAP * smallest && is_initial(word) && !word.is_rough();
    // A page has few, and the bound keeps the search linear.
    let caps: Vec<usize> = (0..words.len()).filter(|&at| large(&words[at])).take(16).collect();
    for at in caps {
        let cap = words[at];
        let beside = |word: &&Word| {
            cap.size > DROP_CAP * word.size
                && (-1.0..1.5).contains(&((word.area.left - cap.area.right) / word.size))
                && (cap.area.top..cap.baseline() + word.size / 2.0).contains(&word.baseline())
        };
        let top = words.iter().filter(beside).min_by(|a, b| a.area.top.total_cmp(&b.area.top));
        let Some(&first) = top.filter(|word| word.text.starts_with(char::is_alphabetic)) else {
            continue;
        };
        if first.baseline() > cap.baseline() - first.size / 2.0 {
            continue;
        }
        let area = Rect { left: cap.area.left, right: first.area.left, ..first.area };
        words[at] = Word {
            text: cap.text,
            area,
            drawn: cap.drawn,
            hidden: cap.hidden,
            spaced: true,
            ..first
        };
        // The gap is the same whether or not the initial is a word, so the next one has to tell.
        let is_word = match cap.text {
            "I" => AFTER_I.contains(&first.text),
            "A" => first.hinted && first.text.len() > 2,
            _ => false,
        };
        words[first.drawn as usize].spaced = is_word;
    }
}
