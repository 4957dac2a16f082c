//! Corrects what fonts say about themselves by what their glyphs measure on the page.

use std::ops::Range;

use crate::content::{Content, DESCENT};

/// How many glyphs of a font are enough to judge it by.
const ENOUGH: usize = 64;
/// The advances of fonts of fixed pitch, in font sizes. Half-width letters in Chinese and Japanese
/// fonts, at a half, are not meant as code.
const FIXED_PITCH: Range<f32> = 0.51..0.63;
/// The mean advances that are credible. A Type 3 font has a scale of its own that is not told.
const CREDIBLE: Range<f32> = 0.08..2.5;

#[derive(Clone, Copy, Default)]
struct Measures {
    count: usize,
    advance: f32,
    /// How many letters that are narrow in other fonts have a fixed pitch's width, and how many not.
    wide: usize,
    narrow: usize,
}

/// `fonts` numbers the font of each run.
pub(super) fn correct(content: &mut Content, fonts: &[usize]) {
    let mut all = vec![Measures::default(); fonts.iter().max().map_or(0, |last| last + 1)];
    for (run, &font) in content.runs.iter().zip(fonts).filter(|(run, _)| !run.slanted) {
        let measures = &mut all[font];
        let glyphs = content.glyphs[run.glyphs.clone()].iter().filter(|glyph| glyph.char != ' ');
        for glyph in glyphs.take(ENOUGH - measures.count) {
            let advance = run.advance(glyph.area);
            (measures.count, measures.advance) = (measures.count + 1, measures.advance + advance);
            if glyph.char.is_ascii_alphabetic() && !FIXED_PITCH.contains(&advance) {
                measures.narrow += 1;
            } else if matches!(glyph.char, 'i' | 'l') {
                measures.wide += 1;
            }
        }
    }
    for (run, &font) in content.runs.iter_mut().zip(fonts) {
        let Measures { count, advance, wide, narrow } = all[font];
        run.face.mono |= wide > 0 && narrow == 0;
        let mean = advance / count as f32;
        if mean > 0.0 && !CREDIBLE.contains(&mean) && run.turns == 0 && !run.slanted && count > 3 {
            // Letters are about half as wide as their font is high.
            run.size *= 2.0 * mean;
            for glyph in &mut content.glyphs[run.glyphs.clone()] {
                glyph.area.bottom += DESCENT * (run.size - glyph.area.height());
                glyph.area.top = glyph.area.bottom - run.size;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    fn corrected(advance: f32, size: f32) -> Content {
        let mut content = Content::default();
        content.write("little", Rect::new(0.0, 0.0, 6.0 * advance, size), size);
        correct(&mut content, &[0]);
        content
    }

    #[test]
    fn equally_wide_letters_make_a_font_of_fixed_pitch() {
        assert!(corrected(6.0, 10.0).runs[0].face.mono);
        assert!(!corrected(3.0, 10.0).runs[0].face.mono);
    }

    #[test]
    fn a_size_far_below_the_advances_is_replaced() {
        assert_eq!(corrected(5.0, 0.125).runs[0].size, 10.0);
    }
}
