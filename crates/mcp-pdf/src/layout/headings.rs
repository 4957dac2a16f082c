//! Which paragraphs are headings, and how deep: by bookmarks, by tags, or else by their looks.

use super::Hint;
use super::line::Line;
use super::markers::{self, Marker};
use super::paragraphs::Paragraph;
use super::profile::Typography;
use crate::content::Role;

/// A heading has at most so many lines and bytes.
const LONGEST: (usize, usize) = (4, 220);
/// Text this many times the body's size stands out by that alone.
const LARGE: f32 = 1.13;

/// What a paragraph is compared with.
pub struct Judge<'a> {
    pub typography: &'a Typography,
    /// The sizes of the document's headings, from the largest.
    pub sizes: &'a [f32],
}

impl Judge<'_> {
    /// The depth of the heading that `own` is, if it is one, between these paragraphs.
    pub fn depth(
        &self,
        before: Option<&Paragraph>,
        own: &Paragraph,
        after: Option<&Paragraph>,
    ) -> Option<u8> {
        let (first, last) = (own.first(), own.last());
        let length: usize = own.lines.iter().map(|line| line.length).sum();
        if own.lines.len() > LONGEST.0
            || length > LONGEST.1
            || first.is_caption()
            || last.is_contents_entry()
        {
            return None;
        }
        let chars =
            || own.lines.iter().flat_map(|line| line.words).flat_map(|word| word.text.chars());
        let letters = chars().filter(|char| char.is_alphabetic()).count();
        if let Role::Heading(depth) = first.main.role {
            return (letters > 0 && !(length > 100 && last.ends_sentence())).then_some(depth);
        }
        let formula = chars().any(|char| matches!(char, '=' | '∑' | '∫' | '≤' | '≥' | '@'));
        if letters < 2
            || letters * 2 < chars().count()
            || formula
            || matches!(first.marker(), Some(Marker::Bullet | Marker::Dash))
            || matches!(first.main.role, Role::Caption | Role::Contents)
        {
            return None;
        }
        let number = markers::section_depth(first.first().text).filter(|_| first.words.len() > 1);
        self.stands_out(before, own, after, number, length).then(|| {
            let larger = self.sizes.iter().filter(|&&size| size > 1.07 * first.size()).count();
            (1 + larger.min(4) as u8).max(number.unwrap_or(1))
        })
    }

    fn stands_out(
        &self,
        before: Option<&Paragraph>,
        own: &Paragraph,
        after: Option<&Paragraph>,
        number: Option<u8>,
        length: usize,
    ) -> bool {
        let (first, last, body) = (own.first(), own.last(), self.typography);
        let scale = first.size() / body.size;
        let ending = last.last().text;
        let sentence = ending.ends_with(['.', ',', ';', '。']);
        let words: usize = own.lines.iter().map(|line| line.words.len()).sum();
        // One of several in the same style is an entry in a list, or a line of a display.
        let peer = |other: Option<&Paragraph>| {
            other.is_some_and(|other| {
                let line = other.first();
                is_styled_as(line, first)
                    && (line.bold || line.uniform)
                    && markers::section_depth(line.first().text) == number
            })
        };
        let large = if first.main.written { 1.35 } else { LARGE };
        if scale >= large {
            let listed = peer(before) && peer(after)
                || first.marker().is_some() && (peer(before) || peer(after));
            return !(sentence && (words > 8 || scale < 1.3)
                || listed
                || own.code && scale < 1.3
                || first.starts_lowercase() && scale < 1.3 && !first.bold);
        }
        let Some(after) = after else { return false };
        let next = after.first();
        if own.code
            || own.lines.len() > 3
            || length > 140
            || first.starts_lowercase()
            || peer(Some(after)) && (first.bold || first.main.face != body.face)
        {
            return false;
        }
        if scale < 0.93 && first.size() < 0.97 * next.size()
            || scale < 0.8
            || sentence && (number.is_none() || words > 8)
        {
            return false;
        }
        let gap =
            |upper: &Paragraph, lower: &Paragraph| (lower.area.top - upper.area.bottom) / body.size;
        let over =
            before.map(|before| gap(before, own)).filter(|&gap| gap > -1.0).unwrap_or(f32::MAX);
        let spaced = over > body.leading - 1.0 + 0.3;
        let uniform = own.lines.iter().all(|line| line.uniform);
        let capitals = length > 4
            && first.words.iter().all(|word| !word.text.contains(char::is_lowercase))
            && first.main.text.contains(char::is_uppercase);
        let bold = own.lines.iter().all(|line| line.bold) && !(body.face.bold && next.bold);
        let (own_face, own_colour) = (first.main.face, first.main.colour);
        let other_face =
            uniform && own_face.name != body.face.name && own_face.name != next.main.face.name;
        let coloured = uniform && own_colour != body.colour && own_colour != next.main.colour;
        let leads = gap(own, after) < 3.0 && gap(own, after) > -1.0;
        let prose_follows =
            after.lines.len() > 1 || next.marker().is_some() || next.ends_sentence();
        if bold {
            return leads
                && (spaced || prose_follows)
                && (first.main.role != Role::Item || number.is_some() && prose_follows);
        }
        let signs =
            [capitals, other_face, coloured, scale > 1.04, number.is_some_and(|parts| parts > 1)];
        let signs = signs.into_iter().filter(|&sign| sign).count();
        let alone = own.lines.len() == 1
            && !own.full
            && !ending.ends_with(':')
            && over > gap(own, after) - 0.1;
        spaced
            && leads
            && scale >= 0.93
            && (signs >= 2
                || signs == 1
                    && alone
                    && prose_follows
                    && words <= 10
                    && (number.is_some() || !own_face.italic))
    }
}

fn is_styled_as(a: &Line, b: &Line) -> bool {
    a.is_size_of(b) && (a.main.face, a.main.colour) == (b.main.face, b.main.colour)
}

/// The letters and digits of some text, in lower case.
fn key<'a>(text: impl Iterator<Item = &'a str>) -> String {
    text.flat_map(str::chars)
        .filter(|char| char.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The lines that a bookmark names, as a range of `lines`: those that spell its title, with or
/// without a number or a label such as "Chapter 2" before it, nearest to where it points.
pub fn named(hint: &Hint, lines: &[&Line], keys: &[String]) -> Option<std::ops::Range<usize>> {
    let title = key([hint.title].into_iter());
    let mut best: Option<(f32, std::ops::Range<usize>)> = None;
    for start in (0..lines.len()).filter(|_| !title.is_empty()) {
        let mut spelt = String::new();
        for end in start..lines.len().min(start + LONGEST.0) {
            if spelt.len() + keys[end].len() > title.len() + 12 {
                break;
            }
            spelt += &keys[end];
            let is_label = |label: &str| {
                let digits = label.trim_start_matches(char::is_alphabetic);
                label.is_empty()
                    || !digits.is_empty() && !digits.contains(char::is_alphabetic)
                    || markers::roman(label).is_some()
                    || label.len() == 1
                    || label.starts_with("appendix")
            };
            let extra = spelt
                .strip_suffix(&title)
                .or_else(|| title.strip_suffix(&spelt).filter(|_| spelt.len() > 3));
            let Some(extra) = extra.filter(|extra| is_label(extra)) else { continue };
            let line = lines[start];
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

/// What [`named`] compares of a line.
pub fn line_key(line: &Line) -> String {
    key(line.words.iter().map(|word| word.text))
}
