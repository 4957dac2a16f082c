//! What the layout needs to know about writing systems.

use unicode_normalization::char::is_combining_mark;

/// Whether a character belongs to Chinese or Japanese, which put no spaces between words.
pub fn is_cjk(char: char) -> bool {
    matches!(char, '\u{2E80}'..='\u{312F}' | '\u{3190}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{FE10}'..='\u{FE1F}' | '\u{FE30}'..='\u{FE4F}' | '\u{FF01}'..='\u{FF9F}'
        | '\u{20000}'..='\u{3FFFF}')
}

/// Whether a character is a Korean syllable.
pub fn is_hangul(char: char) -> bool {
    ('가'..='힣').contains(&char)
}

/// Whether a line may break next to a character without a space.
pub fn is_unspaced(char: char) -> bool {
    // Thai and Lao, Burmese, Khmer.
    is_cjk(char)
        || matches!(char, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
}

/// Whether a character is written from right to left.
pub fn is_rtl(char: char) -> bool {
    matches!(char, '\u{590}'..='\u{65F}' | '\u{66E}'..='\u{6EF}' | '\u{6FA}'..='\u{8FF}'
        | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

/// Whether a character is drawn on the one before it.
pub fn is_mark(char: char) -> bool {
    char >= '\u{300}' && is_combining_mark(char)
}

/// The combining form of an accent that is drawn as a glyph of its own.
pub fn accent(char: char) -> Option<char> {
    Some(match char {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' => '\u{303}',
        '¯' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30A}',
        '˝' => '\u{30B}',
        'ˇ' => '\u{30C}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        _ => return None,
    })
}

/// Whether a character is only a shape of others: a ligature, a radical in place of an ideograph,
/// or a form for one position in a word or for vertical text.
pub fn is_presentation_form(char: char) -> bool {
    matches!(char, '\u{2F00}'..='\u{2FD5}' | '\u{FB00}'..='\u{FDEF}' | '\u{FE70}'..='\u{FEFC}')
}

/// The bracket that faces the other way.
pub fn mirrored(char: char) -> char {
    const PAIRS: [char; 10] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»'];
    PAIRS.iter().position(|&other| other == char).map_or(char, |at| PAIRS[at ^ 1])
}

/// Whether text ends as a sentence or a clause that introduces something does.
pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', '”', '’', ')', '»', '」', '）'])
        .ends_with(['.', '!', '?', ':', ';', '。', '！', '？', '：', '；', '؟', '।'])
}
