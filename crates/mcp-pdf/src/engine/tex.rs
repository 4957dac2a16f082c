//! The signs of TeX's fonts for mathematics that have no standard glyph name, and so no Unicode.
//!
//! Some programs give such a font new codes, so a code counts only if its glyph is as wide as TeX's.

use super::characters::Repertoire;

/// A stroke through the sign that follows.
const NEGATION: char = '\u{338}';

/// Each code of the extension font, sixteen a row, with its advance in thousandths of the size.
#[rustfmt::skip]
const EXTENSION: [(&str, [u16; 16]); 8] = [
    ("()[]⌊⌋⌈⌉{}⟨⟩|‖/\\", [458, 458, 416, 416, 472, 472, 472, 472, 583, 583, 472, 472, 333, 555, 577, 577]),
    ("()()[]⌊⌋⌈⌉{}⟨⟩/\\", [597, 597, 736, 736, 527, 527, 583, 583, 583, 583, 750, 750, 750, 750, 1044, 1044]),
    ("()[]⌊⌋⌈⌉{}⟨⟩/\\/\\", [791, 791, 583, 583, 638, 638, 638, 638, 805, 805, 805, 805, 1277, 1277, 811, 811]),
    ("⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐", [875, 875, 666, 666, 666, 666, 666, 666, 888, 888, 888, 888, 888, 888, 888, 666]),
    ("⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂", [875, 875, 875, 875, 611, 611, 833, 1111, 472, 555, 1111, 1511, 1111, 1511, 1111, 1511]),
    ("∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁", [1055, 944, 472, 833, 833, 833, 833, 833, 1444, 1277, 555, 1111, 1111, 1111, 1111, 1111]),
    ("∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}", [944, 1277, 555, 1000, 1444, 555, 1000, 1444, 472, 472, 527, 527, 527, 527, 666, 666]),
    ("√√√√⎷⏐⏐‖↑↓⏜⏜⏝⏝⇑⇓", [1000, 1000, 1000, 1000, 1055, 1055, 1055, 777, 666, 666, 450, 450, 450, 450, 777, 777]),
];
#[rustfmt::skip]
const SYMBOLS: [(u32, char, u16); 27] = [
    (0x07, '∓', 777), (0x09, '⊖', 777), (0x0C, '⊙', 777), (0x0D, '◯', 1000), (0x16, '⪯', 777),
    (0x17, '⪰', 777), (0x1C, '≪', 1000), (0x1D, '≫', 1000), (0x1F, '≻', 777), (0x27, '≃', 777),
    (0x30, '′', 275), (0x33, '∋', 666), (0x34, '△', 888), (0x35, '▽', 888), (0x36, NEGATION, 0),
    (0x37, '↦', 0), (0x3C, 'ℜ', 722), (0x3D, 'ℑ', 722), (0x3E, '⊤', 777), (0x60, '⊢', 611),
    (0x62, '⌊', 444), (0x63, '⌋', 444), (0x64, '⌈', 444), (0x65, '⌉', 444), (0x68, '⟨', 388),
    (0x69, '⟩', 388), (0x6B, '‖', 500),
];
#[rustfmt::skip]
const ITALICS: [(u32, char, u16); 8] = [
    (0x0F, 'ϵ', 405), (0x24, 'ϖ', 828), (0x25, 'ϱ', 517), (0x2C, '↪', 277), (0x2D, '↩', 277),
    (0x2E, '▷', 500), (0x3F, '⋆', 500), (0x60, 'ℓ', 416),
];
/// How much wider than at ten points the signs are in the designs for smaller sizes.
const SMALLER_DESIGNS: f32 = 0.36;
/// Widths are stored rounded, in font sizes.
const SLACK: f32 = 0.02;

/// What a code that has no Unicode stands for, if its advance, in font sizes, agrees.
pub(super) fn sign(code: u32, repertoire: Repertoire, advance: f32) -> Option<char> {
    let find = |table: &[(u32, char, u16)]| {
        table
            .iter()
            .find(|(own, ..)| *own == code)
            .map(|&(_, char, width)| (char, width, SMALLER_DESIGNS))
    };
    let (char, width, more) = match repertoire {
        Repertoire::TexSymbols => find(&SYMBOLS)?,
        Repertoire::TexItalics => find(&ITALICS)?,
        Repertoire::TexExtension => {
            let ((chars, widths), column) =
                (EXTENSION.get(code as usize / 16)?, code as usize % 16);
            (chars.chars().nth(column)?, widths[column], 0.0)
        }
        _ => return None,
    };
    // A glyph's box takes in ink that reaches past its advance, as an integral's does.
    let more = if matches!(char, '∫' | '∮' | NEGATION | '↦') { 0.8 } else { more };
    (-SLACK..more + SLACK).contains(&(advance - f32::from(width) / 1000.0)).then_some(char)
}

/// The one sign that TeX builds from two.
pub(super) fn joined(first: char, second: char) -> Option<char> {
    match (first, second) {
        (NEGATION, sign) => unicode_normalization::char::compose(sign, NEGATION),
        ('↦' | '↪', '→') => Some(first),
        ('←', '↩') => Some(second),
        ('◯', 'c') | ('c', '◯') => Some('©'),
        ('◯', 'R') | ('R', '◯') => Some('®'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_only_at_its_own_width() {
        assert_eq!(sign(0x58, Repertoire::TexExtension, 1.444), Some('∑'));
        assert_eq!(sign(0x30, Repertoire::TexSymbols, 0.33), Some('′'));
        assert_eq!(sign(0x21, Repertoire::TexExtension, 1.444), None);
        assert_eq!(sign(0x58, Repertoire::Letters, 1.444), None);
    }

    #[test]
    fn a_stroke_negates_the_sign_after_it() {
        assert_eq!([joined(NEGATION, '='), joined('a', '=')], [Some('≠'), None]);
    }
}
