//! Reads fonts that do not say what their glyphs are, but whose codes are the characters' own.
//!
//! Other fonts' codes would make nonsense, so these must spell words and have their letters' widths.

use super::characters::{Repertoire, character};
use crate::content::Glyph;

/// Letters from narrow to wide. In every font of varying pitch, each is narrower than all of the
/// next group.
const WIDTHS: [&str; 3] = ["il", "abdeghnopu", "m"];
/// How many different letters of those groups seldom have widths in that order by chance.
const PROOF: [usize; 3] = [2, 6, 0];
/// The share of vowels in words of Latin letters.
const VOWELS: std::ops::Range<f32> = 0.22..0.6;
/// Formulas have their letters singly or in pairs.
const SHORTEST_WORD: usize = 3;
/// The signs that TeX's encodings have where ASCII does.
const COMMON: &str = "!#$%&'()*+,-./:;=?@[]";
/// TeX's ligatures, which start at 0x0B in its old encoding and at 0x1B in its new one, with
/// their advances as a share of an `n`'s.
const LIGATURES: [(char, f32); 5] = [('ﬀ', 1.05), ('ﬁ', 1.0), ('ﬂ', 1.0), ('ﬃ', 1.5), ('ﬄ', 1.5)];
const OLD_TEX: u32 = 0x0B;
const NEW_TEX: u32 = 0x1B;

/// A glyph that has no character.
#[derive(Clone, Copy)]
pub(super) struct Unmapped {
    /// Its index among the page's glyphs.
    pub place: usize,
    pub font: usize,
    pub code: u32,
    pub advance: f32,
}

impl Unmapped {
    fn letter(&self) -> Option<char> {
        char::from_u32(self.code).filter(char::is_ascii_alphabetic)
    }
}

/// Gives their characters to the glyphs of each font that reads as text, if one proves to.
pub(super) fn recover(glyphs: &mut [Glyph], mut unmapped: Vec<Unmapped>) {
    unmapped.sort_by_key(|glyph| glyph.font);
    let fonts = unmapped.chunk_by(|a, b| a.font == b.font).filter(|font| spells_words(font));
    let fonts: Vec<_> = fonts.filter_map(|font| Some((font, widths_prove(font)?))).collect();
    if !fonts.iter().any(|(_, proved)| *proved) {
        return;
    }
    let tex = [OLD_TEX, NEW_TEX]
        .into_iter()
        .find(|&first| fonts.iter().any(|(font, _)| has_ligature(font, first)));
    // TeX sets no spaces, and has other signs than Windows at most of the remaining codes.
    let spaced = unmapped.iter().any(|glyph| glyph.code == 0x20);
    for (font, _) in fonts {
        // TeX's typewriter fonts keep to ASCII.
        let is_ascii = is_fixed(&widths(font));
        for glyph in font.iter().filter(|glyph| glyph.code != 0x20) {
            let char = match glyph.code {
                0x21..0x7F if is_ascii => char::from_u32(glyph.code),
                code => read(code, tex, spaced),
            };
            if let Some((char, known)) = char.zip(glyphs.get_mut(glyph.place)) {
                known.char = char;
            }
        }
    }
}

fn read(code: u32, tex: Option<u32>, spaced: bool) -> Option<char> {
    let own = Some(character(code, Repertoire::Letters));
    let from = |table: &str, first: u32| table.chars().nth((code - first) as usize);
    match (code, tex) {
        _ if own.is_some_and(|own| own.is_ascii_alphanumeric() || COMMON.contains(own)) => own,
        (_, Some(first)) if (first..first + 5).contains(&code) => {
            Some(LIGATURES[(code - first) as usize].0)
        }
        (0x10..=0x1F, Some(OLD_TEX)) => from("ıȷ`´ˇ˘¯˚¸ßæœøÆŒØ", 0x10),
        (0x22, Some(OLD_TEX)) => Some('”'),
        (0x5C..=0x60, Some(OLD_TEX)) => from("“]ˆ˙‘", 0x5C),
        (0x7B..=0x7F, Some(OLD_TEX)) => from("–—˝˜¨", 0x7B),
        (0x10..=0x16, Some(NEW_TEX)) => from("“”„«»–—", 0x10),
        (0xFF, Some(NEW_TEX)) => Some('ß'),
        (0x21..0x7F, Some(NEW_TEX)) => own,
        (0xC0..=0xD6 | 0xD8..=0xDE | 0xE0..=0xF6 | 0xF8..=0xFE, _) => own,
        (0x80, _) if spaced => Some('€'),
        (0x91..=0x97, _) if spaced => from("‘’“”•–—", 0x91),
        (0x21.., _) if spaced => own,
        _ => None,
    }
}

/// Whether most of a font's letters stand in words with vowels, and few of its codes are beyond
/// ASCII, as they would be in another alphabet.
fn spells_words(font: &[Unmapped]) -> bool {
    let words = font
        .chunk_by(|a, b| a.place + 1 == b.place && a.letter().and(b.letter()).is_some())
        .filter(|word| word.len() >= SHORTEST_WORD);
    let letters = || words.clone().flatten().filter_map(Unmapped::letter);
    let vowels = letters().filter(|letter| "aeiouy".contains(letter.to_ascii_lowercase())).count();
    let (count, all) = (letters().count(), font.iter().filter_map(Unmapped::letter).count());
    let foreign = font.iter().filter(|glyph| glyph.code > 0x7F).count();
    count * 3 > all * 2 && foreign * 5 < all && VOWELS.contains(&(vowels as f32 / count as f32))
}

/// Whether a font's widths prove its letters; `None` if they contradict them.
fn widths_prove(font: &[Unmapped]) -> Option<bool> {
    let groups = widths(font);
    if is_fixed(&groups) {
        return Some(false);
    }
    let ordered =
        groups.windows(2).all(|pair| pair[0].iter().all(|a| pair[1].iter().all(|b| a < b)));
    ordered.then(|| groups.iter().zip(PROOF).all(|(group, least)| group.len() >= least))
}

/// The advances of those letters of each group that a font has.
fn widths(font: &[Unmapped]) -> [Vec<f32>; 3] {
    WIDTHS.map(|group| group.chars().filter_map(|letter| advance(font, letter)).collect())
}

/// Whether narrow letters are as wide as the others, which then tells nothing about any.
fn is_fixed([narrow, middling, wide]: &[Vec<f32>; 3]) -> bool {
    let all = || narrow.iter().chain(middling).chain(wide);
    !(narrow.is_empty() || middling.is_empty()) && all().all(|a| all().all(|b| *a < 1.1 * b))
}

/// Whether a font has TeX's ligatures from this code on.
fn has_ligature(font: &[Unmapped], first: u32) -> bool {
    let Some(n) = advance(font, 'n') else { return false };
    font.iter().any(|glyph| {
        let ligature = glyph.code.checked_sub(first).and_then(|at| LIGATURES.get(at as usize));
        ligature.is_some_and(|(_, share)| (glyph.advance / n - share).abs() < 0.07)
    })
}

fn advance(font: &[Unmapped], letter: char) -> Option<f32> {
    font.iter().find(|glyph| glyph.code == u32::from(letter)).map(|glyph| glyph.advance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    const PROSE: &str = "the mill by the pond had a wheel of 12 paddles, unpainted";

    /// What is read from glyphs with the widths of `shapes`, each at its character's `code`.
    fn recovered(shapes: &str, code: impl Fn(char) -> u32) -> String {
        let unknown = |char| if char == ' ' { ' ' } else { char::REPLACEMENT_CHARACTER };
        let mut glyphs: Vec<_> =
            shapes.chars().map(|char| Glyph { char: unknown(char), area: Rect::WHOLE }).collect();
        let drawn = shapes.chars().enumerate().filter(|(_, char)| *char != ' ');
        let unmapped = drawn.map(|(place, char)| {
            let advance = match char {
                'i' | 'l' | 't' => 0.28,
                'm' | 'w' => 0.8,
                _ => 0.55,
            };
            Unmapped { place, font: 0, code: code(char), advance }
        });
        recover(&mut glyphs, unmapped.collect());
        glyphs.iter().map(|glyph| glyph.char).collect()
    }

    #[test]
    fn codes_that_spell_words_at_their_widths_are_read() {
        assert_eq!(recovered(PROSE, u32::from), PROSE);
    }

    #[test]
    fn the_ligatures_of_tex_tell_its_dashes() {
        let text = format!("{PROSE} – ﬁne");
        let old = |char| [('ﬁ', 0x0C), ('–', 0x7B)].iter().find(|it| it.0 == char).map(|it| it.1);
        assert_eq!(recovered(&text, |char| old(char).unwrap_or(char.into())), text);
    }

    #[test]
    fn shifted_codes_and_formulas_stay_unknown() {
        let is_unknown = |text: String| text.chars().all(|char| "\u{FFFD} ".contains(char));
        for shift in (-31..=31).filter(|&shift| shift != 0) {
            let shifted = |char| u32::from(char).saturating_add_signed(shift);
            assert!(is_unknown(recovered(PROSE, shifted)), "{shift}");
        }
        assert!(is_unknown(recovered("i l a b d e g h n m", u32::from)));
    }
}
