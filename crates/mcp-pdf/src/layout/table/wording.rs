//! What a word's characters say about its place in a table.

/// Whether a word is a figure: digits with signs, units or note marks, but hardly any letters.
pub fn is_figure(word: &str) -> bool {
    !opens_with_letter(word)
        && word.contains(|c: char| c.is_ascii_digit())
        && word.chars().filter(|c| c.is_alphabetic()).count() <= 2
}

/// Whether a word starts with a letter, other than one that says whose dollars it counts.
pub fn opens_with_letter(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && !word.chars().take(3).any(|c| c == '$')
}

/// Whether a word stands in for a figure that is missing.
pub fn is_blank(word: &str) -> bool {
    matches!(word, "NA" | "N/A" | "n/a" | "n.a." | "(X)" | ".." | "...")
        || word.chars().all(|c| "-–—−*†‡#".contains(c))
}

/// Whether a word is part of a row of dots that leads the eye.
pub fn is_leader(word: &str) -> bool {
    word.chars().all(|c| matches!(c, '.' | '…' | '·' | '․'))
}

/// Whether a word is a bullet. Symbol fonts keep theirs in the private use area.
pub fn is_bullet(word: &str) -> bool {
    let bullet =
        |c| "•●○◦▪▫■□‣⁃∙·◆❖➢►▶\u{FFFD}".contains(c) || ('\u{E000}'..'\u{F900}').contains(&c);
    word.len() <= 3 && word.chars().count() == 1 && word.starts_with(bullet)
}

/// Whether a word is a box to tick.
pub fn is_tick(word: &str) -> bool {
    matches!(word, "☐" | "☑" | "☒")
}

/// Whether a word numbers an item or a note, as `3.`, `2.1`, `(b)` and `[12]` do.
pub fn is_ordinal(word: &str) -> bool {
    let core = word.trim_start_matches(['(', '[']).trim_end_matches(['.', ')', ']']);
    let number = |part: &str| part.len() <= 3 && part.bytes().all(|b| b.is_ascii_digit());
    let lettered = core.len() < word.len() && (core.chars().count() == 1 || is_roman(core));
    !core.is_empty() && (lettered || core.split('.').all(number))
}

/// Whether a word is a small Roman numeral.
pub fn is_roman(word: &str) -> bool {
    word.len() <= 6 && word.chars().all(|c| "ivxlIVXL".contains(c))
}

/// Whether a word is a currency's sign, which accounts set apart from its amount.
pub fn is_currency(word: &str) -> bool {
    matches!(word, "$" | "€" | "£" | "¥" | "US$")
}

/// Whether a word is a year, which heads a column more often than it fills one.
pub fn is_year(word: &str) -> bool {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    digits == 4 && (word.starts_with("19") || word.starts_with("20"))
}

/// Whether a word says that a column counts thousands, as `£000` and `($'000)` do.
pub fn is_thousands(word: &str) -> bool {
    word.chars().filter(char::is_ascii_digit).eq(['0'; 3]) && !word.contains('.')
}

/// Whether a line that starts with these words is a caption or a note on a table.
pub fn opens_caption(first: &str, second: &str) -> bool {
    const NUMBERED: [&str; 18] = [
        "table",
        "example",
        "listing",
        "tab.",
        "figure",
        "fig.",
        "exhibit",
        "chart",
        "tabelle",
        "abbildung",
        "tableau",
        "tabla",
        "cuadro",
        "tabella",
        "tabela",
        "таблица",
        "表",
        "표",
    ];
    const NOTES: [&str; 4] = ["source:", "sources:", "note:", "notes:"];
    if first.len() > 16 || first.starts_with(char::is_lowercase) {
        return false;
    }
    let first = first.to_lowercase();
    let numbered = second.contains(|c: char| c.is_ascii_digit())
        || !second.is_empty() && is_roman(second.trim_end_matches(['.', ':']));
    NOTES.contains(&&*first) || numbered && NUMBERED.contains(&&*first)
}

/// Whether a character belongs to a formula rather than to a table.
pub fn is_mathematical(char: char) -> bool {
    matches!(char, '=' | '∀'..='∑' | '√'..='≢' | '⊂'..='⋿' | '⎛'..='⎳' | '𝐀'..='𝟿' | 'α'..='ω')
}
