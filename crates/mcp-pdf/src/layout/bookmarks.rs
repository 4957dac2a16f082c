//! The lines that bookmarks name, which are headings however they look.

use std::ops::Range;

use super::headings::DIVISIONS;
use super::line::Line;
use super::{Hint, Word, markers};

/// So many bookmarks are looked for on one page, since each is tried on every line.
pub const MOST_HINTS: usize = 200;
/// A bookmark points within so many font sizes of its heading.
const NEAR: f32 = 6.0;
/// A title is spelt by at most so many lines.
const MOST_LINES: usize = 8;
/// A label such as "Chapter Thirteen" has at most so many bytes.
pub const LONGEST_LABEL: usize = 18;
/// One that is any word and a number has at most so many.
const NUMBERED: usize = 12;
/// A gap of this many font sizes is wider than a space, and parts a name from its description.
const APART: f32 = 0.7;

/// The letters and digits of some text, in lower case.
fn key<'a>(text: impl IntoIterator<Item = &'a str>) -> String {
    let chars = text.into_iter().flat_map(str::chars);
    chars.filter(|char| char.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What [`named`] compares of a line.
pub fn line_key(line: &Line) -> String {
    key(line.words.iter().map(|word| word.text))
}

/// Whether a line says just what one of the bookmarks does.
pub fn is_title(line: &Line, hints: &[Hint]) -> bool {
    let own = line_key(line);
    hints.iter().take(MOST_HINTS).any(|hint| key([hint.title]) == own)
}

/// The lines that a bookmark names, as a range of `lines`: those that spell its title, with or
/// without a number or a label such as "Chapter 2" before it, nearest to where it points.
/// Failing those, the line there that the title leads, as in a reference manual.
pub fn named(hint: &Hint, lines: &[&Line], keys: &[String]) -> Option<Range<usize>> {
    let title = Some(key([hint.title])).filter(|title| !title.is_empty())?;
    // The page may spell out a number that the bookmark has in figures.
    let unlabelled = || {
        let (label, rest) = hint.title.split_once([':', '.'])?;
        let rest = key([rest]);
        (is_label(&key([label])) && rest.len() > 3)
            .then(|| spelling(hint, &rest, is_worded_label, lines, keys))?
    };
    let spelt = spelling(hint, &title, is_label, lines, keys).or_else(unlabelled);
    let leads = |line: &&Line| is_near(hint, line) && lead(line) == title;
    match spelt {
        Some(spelt) if is_near(hint, lines[spelt.start]) => Some(spelt),
        _ => lines.iter().position(leads).map(|at| at..at + 1).or(spelt),
    }
}

/// The likeliest of the lines that spell a title, with or without a label before it.
fn spelling(
    hint: &Hint,
    title: &str,
    is_label: fn(&str) -> bool,
    lines: &[&Line],
    keys: &[String],
) -> Option<Range<usize>> {
    let mut best: Option<(f32, Range<usize>)> = None;
    for (start, line) in lines.iter().enumerate() {
        let mut spelt = String::new();
        for (end, key) in (start..).zip(&keys[start..]).take(MOST_LINES) {
            if spelt.len() + key.len() > title.len() + LONGEST_LABEL {
                break;
            }
            spelt += key;
            let extra = spelt
                .strip_suffix(title)
                .or_else(|| title.strip_suffix(&spelt).filter(|_| spelt.len() > 3));
            let Some(extra) = extra.filter(|extra| is_label(extra)) else { continue };
            let away = hint.top.map_or(0.0, |top| (line.area.top - top).abs() / line.size());
            let labelled = if spelt.len() > title.len() { -0.5 } else { extra.len().min(1) as f32 };
            let cost = away.min(20.0) / 4.0 - line.size() / 2.0 - f32::from(line.bold) + labelled;
            if best.as_ref().is_none_or(|best| cost < best.0) {
                best = Some((cost, start..end + 1));
            }
        }
    }
    best.map(|best| best.1)
}

/// Whether a key is of nothing, of a number, or of a word such as "Chapter" with its number.
fn is_label(key: &str) -> bool {
    let digits = key.trim_start_matches(char::is_alphabetic);
    key.len() <= 1
        || !digits.is_empty() && !digits.contains(char::is_alphabetic) && key.len() <= NUMBERED
        || markers::roman(key).is_some()
        || key.starts_with("appendix")
}

/// The same, with a number that may be spelt out.
fn is_worded_label(key: &str) -> bool {
    is_label(key) || DIVISIONS.iter().any(|division| key.starts_with(division))
}

fn is_near(hint: &Hint, line: &Line) -> bool {
    hint.top.is_some_and(|top| (line.area.top - top).abs() < NEAR * line.size())
}

/// What [`named`] compares of a line that has a name and then, well apart, its description.
fn lead(line: &Line) -> String {
    let close = |a: &Word, b: &Word| b.area.left - a.area.right < APART * a.size;
    key(line.words.chunk_by(close).take(1).flatten().map(|word| word.text))
}
