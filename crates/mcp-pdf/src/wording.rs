//! Names, counts and page lists as replies write them.

use std::fmt::Write;
use std::path::Path;

use crate::page::PageNumber;

/// The most ranges that a list of pages spells out.
const MOST_RANGES: usize = 40;

/// Somebody else's name for something, as it must be typed back, on one line, cut to `most`
/// characters, and unable to open or close an HTML comment.
pub(crate) fn name(text: &str, most: usize) -> String {
    let visible = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut name: String = visible.clone().take(most).collect();
    if visible.count() > most {
        name.push('…');
    }
    name.replace("<!--", "<\\!--").replace("-->", "--\\>").replace("--!>", "--!\\>")
}

pub(crate) fn path(path: &Path) -> String {
    name(&path.to_string_lossy(), 1000)
}

/// `1 page`, `2 pages`, `3 matches`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { ending })
}

/// `page 3`, or `pages 1-5,9` as the `pages` argument takes them.
pub(crate) fn pages(numbers: &[PageNumber]) -> String {
    let mut text = String::from(if numbers.len() == 1 { "page " } else { "pages " });
    let mut ranges = numbers.chunk_by(|a, b| a.index() + 1 == b.index());
    for range in ranges.by_ref().take(MOST_RANGES) {
        let _ = match range {
            [first, .., last] => write!(text, "{first}-{last},"),
            _ => write!(text, "{},", range[0]),
        };
    }
    text.pop();
    match ranges.map(<[_]>::len).sum() {
        0 => text,
        more => format!("{text} and {more} more"),
    }
}

/// `9`, or `9 (printed 3)` where the page shows another number.
pub(crate) fn page(number: PageNumber, printed: Option<&str>) -> String {
    match printed.filter(|printed| !printed.is_empty() && *printed != number.to_string()) {
        Some(printed) => format!("{number} (printed {})", name(printed, 40)),
        None => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_listed_as_ranges() {
        let numbers = [0, 1, 2, 4, 8, 9].map(PageNumber::from_index);
        assert_eq!(pages(&numbers), "pages 1-3,5,9-10");
        assert_eq!(pages(&numbers[3..4]), "page 5");
    }

    #[test]
    fn a_name_cannot_leave_a_comment_or_drive_a_terminal() {
        assert_eq!(name("a -->\n<!-- \x1b[2J", 99), "a --\\> <\\!--  [2J");
        assert_eq!(name("abcdef", 3), "abc…");
    }
}
