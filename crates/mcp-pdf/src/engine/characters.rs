//! What the codes of private-use areas and symbol fonts stand for, where that is published.

/// A font whose codes are not letters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Repertoire {
    #[default]
    Letters,
    Symbol,
    Wingdings,
    TexExtension,
    TexItalics,
    TexSymbols,
}

/// The Symbol font from 0x20 to 0x7E, and from 0xA1 to 0xFE.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\u{FFFD}⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";
/// Adobe's codes from U+F8EB, for the pieces of tall brackets.
const BRACKET_PIECES: &str = "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭";
/// The codes from U+F700 that Thai fonts give to shifted marks and clipped letters.
const THAI_VARIANTS: &str = "ฐ\u{E34}\u{E35}\u{E36}\u{E37}\u{E48}\u{E49}\u{E4A}\u{E4B}\u{E4C}\u{E48}\u{E49}\u{E4A}\u{E4B}\u{E4C}ญ\u{E31}\u{E4D}\u{E47}\u{E48}\u{E49}\u{E4A}\u{E4B}\u{E4C}\u{E38}\u{E39}\u{E3A}";

/// The character that `code` reads as in a font of this repertoire: a plain space for any blank,
/// and U+FFFD if nothing says what it is.
pub(super) fn character(code: u32, repertoire: Repertoire) -> char {
    let from = |table: &str, first: u32| table.chars().nth((code - first) as usize);
    let known = match (code, repertoire) {
        (0xF020, _) => Some(' '),
        (0x21..=0xFF | 0xF021..=0xF0FF, Repertoire::Wingdings) => wingding(code as u8),
        (0xF021..=0xF07E, Repertoire::Symbol) => from(SYMBOL_LOW, 0xF020),
        (0xF0A1..=0xF0FE, Repertoire::Symbol) => from(SYMBOL_HIGH, 0xF0A1),
        (0xF700..=0xF71A, _) => from(THAI_VARIANTS, 0xF700),
        // Adobe's small capitals and old-style figures lie at the ASCII code plus 0xF700.
        (0xF721..=0xF77A, _) => char::from_u32(code - 0xF700),
        (0xF8EB..=0xF8FE, _) => from(BRACKET_PIECES, 0xF8EB),
        (0xE000..=0xF8FF | 0xFFFE | 0xFFFF | 0xF_0000.., _) => None,
        // A soft hyphen that is drawn is a hyphen.
        (0xAD, _) => Some('-'),
        _ => char::from_u32(code),
    };
    match known {
        Some(char) if char.is_whitespace() || matches!(char, '\u{200B}' | '\u{FEFF}') => ' ',
        Some(char) if !char.is_control() => char,
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// The bullets, boxes and arrows of Wingdings.
fn wingding(code: u8) -> Option<char> {
    Some(match code {
        0x28 => '☎',
        0x2A => '✉',
        0x46 => '☞',
        0x4A => '☺',
        0x6C => '●',
        0x6D | 0xA1 | 0xA2 => '○',
        0x6E => '■',
        0x6F | 0x70 | 0xA8 => '☐',
        0x71 | 0x72 => '❑',
        0x73..=0x75 | 0x77 => '◆',
        0x76 => '❖',
        0x78 | 0xFD => '☒',
        0x9E | 0x9F => '•',
        0xA0 | 0xA7 => '▪',
        0xAB => '★',
        0xB2 => '✧',
        0xD8 => '➢',
        0xDF | 0xE7 => '←',
        0xE0 | 0xE8 | 0xF0 => '→',
        0xE1 | 0xE9 => '↑',
        0xE2 | 0xEA => '↓',
        0xFB => '✗',
        0xFC => '✓',
        0xFE => '☑',
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_codes_are_read_only_in_the_font_that_defines_them() {
        let symbol = |code| character(code, Repertoire::Symbol);
        assert_eq!([0xF061, 0xF07E, 0xF0B3, 0xF0B7, 0xF0FE].map(symbol), ['α', '∼', '≥', '•', '⎭']);
        assert_eq!(character(0xF0FC, Repertoire::Wingdings), '✓');
        assert_eq!(character(0xF061, Repertoire::Letters), '\u{FFFD}');
    }

    #[test]
    fn blanks_become_spaces_and_controls_are_unknown() {
        let letter = |code| character(code, Repertoire::Letters);
        assert_eq!([0x09, 0xA0, 0x1B, 0xD800].map(letter), [' ', ' ', '\u{FFFD}', '\u{FFFD}']);
    }
}
