//! The bullets, numbers and labels that start items, headings and captions.

const BULLETS: &str = "•●○◦▪▫■□‣⁃∙·◆◇❖❑➢➤►▶▸→⇒✓✔✗★✧☞☐☑☒※・◎♦";
/// These start an item only where a line could not have wrapped before them.
const DASHES: &str = "-–—*−o+\u{FFFD}";
const CAPTIONS: &[&str] = &[
    "figure",
    "fig",
    "table",
    "tab",
    "chart",
    "diagram",
    "exhibit",
    "graph",
    "illustration",
    "listing",
    "map",
    "photo",
    "plate",
    "scheme",
    "abbildung",
    "abb",
    "tabelle",
    "tableau",
    "figura",
    "tabla",
    "tabella",
    "рис",
    "рисунок",
    "таблица",
    "图",
    "図",
    "圖",
    "表",
    "그림",
    "표",
];

/// What starts an item of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    /// A sign that is nothing else.
    Bullet,
    /// A sign that may also be punctuation.
    Dash,
    /// A number or letter with its dot or brackets.
    Ordinal,
}

/// The kind of marker that a word is.
pub fn marker(word: &str) -> Option<Marker> {
    let mut chars = word.chars();
    if let (Some(only), None) = (chars.next(), chars.next()) {
        return match only {
            '①'..='⒛' => Some(Marker::Ordinal),
            _ if BULLETS.contains(only) => Some(Marker::Bullet),
            _ => DASHES.contains(only).then_some(Marker::Dash),
        };
    }
    let count = word.strip_suffix(['.', ')', ']', '）', '、', '．'])?;
    let count = count.strip_prefix(['(', '[', '（']).unwrap_or(count);
    let letter = count.chars().count() == 1 && count.starts_with(char::is_alphabetic);
    (letter || count.len() <= 3 && is_integer(count) || roman(count).is_some_and(|n| n < 40))
        .then_some(Marker::Ordinal)
}

/// Whether text starts with a bullet, with or without a space after it.
pub fn starts_with_bullet(text: &str) -> bool {
    text.starts_with(|char: char| !char.is_ascii() && BULLETS.contains(char))
}

/// Whether a word is all digits.
pub fn is_integer(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The value of a Roman numeral below 400, in either case.
pub fn roman(word: &str) -> Option<u32> {
    const PARTS: [(&str, u32); 9] = [
        ("c", 100),
        ("xc", 90),
        ("l", 50),
        ("xl", 40),
        ("x", 10),
        ("ix", 9),
        ("v", 5),
        ("iv", 4),
        ("i", 1),
    ];
    if !word.bytes().all(|byte| b"clxvi".contains(&byte.to_ascii_lowercase())) {
        return None;
    }
    let (mut rest, mut value) = (word, 0);
    for (part, worth) in PARTS {
        for _ in 0..if matches!(part, "c" | "x" | "i") { 3 } else { 1 } {
            if rest.get(..part.len()).is_some_and(|start| start.eq_ignore_ascii_case(part)) {
                (rest, value) = (&rest[part.len()..], value + worth);
            }
        }
    }
    (rest.is_empty() && value > 0).then_some(value)
}

/// How many parts a section's number has: one in `3.` or `IV.`, two in `3.1` or `A.2`.
pub fn section_depth(word: &str) -> Option<u8> {
    let number = word.strip_suffix('.').unwrap_or(word);
    let small = |part: &str| part.len() <= 2 && is_integer(part);
    let mut parts = number.split('.');
    let first = parts.next()?;
    let lettered = first.bytes().all(|byte| byte.is_ascii_uppercase())
        && (first.len() == 1 || roman(first).is_some())
        && first.len() < word.len();
    ((small(first) || lettered) && parts.clone().all(small)).then(|| 1 + parts.count().min(5) as u8)
}

/// Whether text that starts with these two words is the caption of a figure or a table.
pub fn is_caption(first: &str, second: &str) -> bool {
    let label = first.split(|char: char| !char.is_alphabetic()).next().unwrap_or("");
    let numbered = |word: &str| {
        word.chars().take(4).any(char::is_numeric)
            || section_depth(word).is_some()
            || roman(word.trim_end_matches(':')).is_some()
    };
    (numbered(&first[label.len()..]) || numbered(second))
        && CAPTIONS.iter().any(|known| label.chars().flat_map(char::to_lowercase).eq(known.chars()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn years_and_words_number_nothing() {
        assert_eq!(["12.", "(a)", "iv)", "[7]"].map(marker), [Some(Marker::Ordinal); 4]);
        assert_eq!(["2019.", "end.", "civil)", "12"].map(marker), [None; 4]);
    }

    #[test]
    fn a_section_number_gives_its_depth() {
        let depths = ["3", "IV.", "B.2", "4.3.1.", "A", "3.141"].map(section_depth);
        assert_eq!(depths, [Some(1), Some(1), Some(2), Some(3), None, None]);
    }

    #[test]
    fn a_caption_needs_its_number() {
        assert!(is_caption("FIGURE", "2.1:") && is_caption("表3", ""));
        assert!(!is_caption("Table", "of"));
    }
}
