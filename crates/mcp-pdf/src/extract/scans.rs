//! Tells whether a page's text can be trusted, or must be read from its picture.

use image::Pixel;
use unicode_normalization::UnicodeNormalization;

use super::hidden;
use super::ink::{Draw, Ink};
use crate::content::{Content, Glyph, Run};
use crate::page::{Need, Origin};

/// Stamps, such as a filing header or a Bates number, have fewer characters than this.
const LONGEST_STAMP: usize = 400;
/// The share of the page that the images of a scan cover at least.
const SCAN_COVER: f32 = 0.7;
/// The share of the page's height, at top and bottom, in which stamps sit.
const MARGIN: f32 = 0.12;
/// Steps from paper to ink along the rows at 72 dpi: a few lines of print make this many.
const LEAST_STROKES: usize = 2500;
/// Paper is lighter than this, of 255.
const PAPER: u8 = 170;
/// So many unknown glyphs in a row are words.
const SHORTEST_LOSS: usize = 24;
/// With fewer letters, the share of vowels means nothing.
const FEWEST_LETTERS: usize = 200;
/// Languages in Latin letters have 28 to 50 % of vowels, and letters taken at random 23 %.
const FEWEST_VOWELS: f32 = 0.2;

pub(super) fn origin(content: &Content, draw: impl Draw) -> Origin {
    let (page, graphics) = (content.area, &content.graphics);
    let seen = || content.runs.iter().filter(|run| !run.hidden);
    let letters =
        || seen().flat_map(|run| &content.glyphs[run.glyphs.clone()]).map(|glyph| glyph.char);
    let count = letters().filter(|char| !char.is_whitespace()).take(LONGEST_STAMP).count();
    if count == 0 {
        let drawn = graphics.shapes + graphics.fills.len() + graphics.rules.len() > 0;
        // A scan is slow to draw, so whether it is blank is left to the OCR step.
        let blank = graphics.images.is_empty() && !(drawn && Ink::new(page, draw).shows(page));
        return if blank { Origin::Blank } else { Origin::Unread(Need::NoText, None) };
    }
    if content.lacks_letters || is_rubbish(letters()) || has_lost_words(content) {
        return Origin::Unread(Need::Rubbish, None);
    }
    let covered: f32 = graphics.images.iter().map(|image| image.area()).sum();
    if count < LONGEST_STAMP && covered > page.area() * SCAN_COVER {
        let stamps: Vec<_> = seen().filter_map(|run| hidden::area(content, run)).collect();
        let in_margin = |y: f32| (y / page.height() - 0.5).abs() > 0.5 - MARGIN;
        // A wide page with text in its middle is a slide on a background.
        let may_be_scan =
            page.height() > page.width() || stamps.iter().all(|area| in_margin(area.centre().1));
        if may_be_scan {
            let mut ink = Ink::new(page, draw);
            stamps.into_iter().for_each(|area| ink.erase(area));
            if is_print(&ink) {
                return Origin::Unread(Need::Stamped, None);
            }
        }
    }
    Origin::Text
}

/// Whether words in a row are in a font that does not say what they are. Signs in formulas come
/// singly, and the glyphs of a border or a leader are all equally wide.
fn has_lost_words(content: &Content) -> bool {
    let is_unknown = |glyph: &Glyph| glyph.char == char::REPLACEMENT_CHARACTER;
    let is_words = |stretch: &&[Glyph]| {
        let differs = |pair: &&[Glyph]| (pair[0].area.width() - pair[1].area.width()).abs() > 0.1;
        stretch.len() >= SHORTEST_LOSS
            && stretch.windows(2).filter(differs).count() * 3 > stretch.len()
    };
    let stretches = content.glyphs.split(|glyph| !is_unknown(glyph) && glyph.char != ' ');
    stretches
        .filter(is_words)
        .any(|stretch| stretch.iter().filter(|g| is_unknown(g)).count() >= SHORTEST_LOSS)
}

/// Drops the text that OCR is to replace: the runs that are unknown, or all if the rest is rubbish
/// too. Tells whether any that can be seen is left.
pub(super) fn drop_rubbish(content: &mut Content) -> bool {
    let Content { runs, glyphs, .. } = content;
    let chars = |run: &Run| glyphs[run.glyphs.clone()].iter().map(|glyph| glyph.char);
    let (all, seen) = (runs.len(), |run: &&Run| !run.hidden);
    runs.retain(|run| run.hidden || !is_rubbish(chars(run)));
    if runs.len() == all || is_rubbish(runs.iter().filter(seen).flat_map(chars)) {
        runs.retain(|run| run.hidden);
    }
    runs.iter().any(|run| !run.hidden)
}

/// Whether a picture is mostly paper, with as many strokes on it as print has.
fn is_print(ink: &Ink) -> bool {
    let paper: Vec<bool> = ink.image.pixels().map(|pixel| pixel.to_luma()[0] > PAPER).collect();
    let strokes = paper.windows(2).filter(|pair| pair[0] && !pair[1]).count();
    strokes > LEAST_STROKES && paper.iter().filter(|&&paper| paper).count() * 4 > paper.len() * 3
}

/// Whether fonts with no map to Unicode, or a wrong one, set most of this text.
fn is_rubbish(text: impl Iterator<Item = char>) -> bool {
    let (mut all, mut unknown, mut letters) = (0, 0, [0_usize; 26]);
    for char in text.filter(|char| *char != ' ') {
        all += 1;
        let base = if char.is_ascii() { Some(char) } else { char.nfd().next() };
        match base.unwrap_or(char) {
            letter @ 'a'..='z' => letters[letter as usize - 'a' as usize] += 1,
            '\u{fffd}' | '\u{e000}'..='\u{f8ff}' => unknown += 1,
            _ => {}
        }
    }
    let latin: usize = letters.iter().sum();
    let vowels: usize = b"aeiouy".iter().map(|vowel| letters[usize::from(vowel - b'a')]).sum();
    let varied = letters.iter().filter(|&&count| count * 50 > latin).count() >= 12;
    let prose = latin >= FEWEST_LETTERS && latin * 2 > all && varied;
    unknown * 3 > all || prose && (vowels as f32) < latin as f32 * FEWEST_VOWELS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    const PROSE: &str = "The committee met on the first of the month and agreed that members \
        would vote by post, since few of them could travel to the capital during the winter. ";

    #[test]
    fn shifted_letters_and_unmapped_glyphs_are_rubbish() {
        let shifted = |by: i8| {
            PROSE
                .repeat(3)
                .bytes()
                .map(|b| if b.is_ascii_lowercase() { b.wrapping_add_signed(by) } else { b } as char)
                .collect::<String>()
        };
        assert!(is_rubbish(shifted(-1).chars()));
        assert!(is_rubbish(shifted(2).chars()));
        assert!(is_rubbish("Total \u{fffd}\u{fffd}\u{fffd}\u{fffd}".chars()));
    }

    #[test]
    fn unknown_words_among_sound_text_are_dropped_alone_and_a_border_is_no_words() {
        let mut content = Content::default();
        content.write(PROSE, Rect::new(0.0, 0.0, 600.0, 10.0), 10.0);
        content.write(&"\u{fffd}".repeat(30), Rect::new(0.0, 20.0, 150.0, 30.0), 10.0);
        assert!(!has_lost_words(&content));
        content.glyphs.iter_mut().step_by(2).for_each(|glyph| glyph.area.right -= 1.0);
        assert!(has_lost_words(&content) && drop_rubbish(&mut content));
        assert_eq!(content.runs.iter().map(|run| run.glyphs.len()).sum::<usize>(), PROSE.len());
    }

    #[test]
    fn prose_sequences_and_a_few_symbols_are_not() {
        let czech =
            "Čtvrt hrsti zrn a krk plný mlh: vlk zhltl čtvrtý krajíc chleba, pak zmizel v lese. ";
        for text in [PROSE, czech, "gattcgctgc ", "x \u{fffd} y + 1 "] {
            assert!(!is_rubbish(text.repeat(40).chars()), "{text}");
        }
    }
}
