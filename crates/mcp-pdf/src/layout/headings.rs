//! Which paragraphs are headings, and how deep: by tags, or else by their looks.

use super::Word;
use super::line::Line;
use super::markers::{self, Marker};
use super::paragraphs::Paragraph;
use super::profile::Typography;
use crate::content::Role;

/// A heading has at most so many lines and bytes.
const LONGEST: (usize, usize) = (4, 220);
/// Text this many times the body's size stands out by that alone.
const LARGE: f32 = 1.13;
/// The same for text read by OCR, whose sizes are estimates.
const LARGE_IF_ROUGH: f32 = 1.35;
/// A body smaller than the first of these, in points, is that of tables, and then plain text up to
/// the second is large only over such small print.
const SMALL_PRINT: (f32, f32) = (8.2, 11.1);
/// A heading has this many font sizes more space over it than a line of a paragraph has.
const SPACE_OVER: f32 = 0.3;
/// The most white under a heading, and under a title that opens its page, in font sizes.
const SPACE_UNDER: (f32, f32) = (3.0, 10.0);
/// No heading is smaller than this share of the body's size, however it is styled.
const SMALLEST: f32 = 0.75;
/// The words that stand before the number of a part of a document.
pub const DIVISIONS: &[&str] = &[
    "chapter",
    "part",
    "appendix",
    "section",
    "annex",
    "unit",
    "kapitel",
    "teil",
    "chapitre",
    "capítulo",
    "глава",
];

/// What a paragraph is compared with.
pub struct Judge<'a> {
    pub typography: &'a Typography,
    /// The sizes of the document's headings, from the largest.
    pub sizes: &'a [f32],
    /// Whether the document is far longer than its sample.
    pub long: bool,
}

/// The paragraph before one, and the two after it, where no table or figure comes between.
pub type Neighbours<'a> = [Option<&'a Paragraph<'a>>; 3];

impl Judge<'_> {
    /// The depth of the heading that `own` is, if it is one. A table or a figure comes next if it
    /// is `over_inset`.
    pub fn depth(&self, own: &Paragraph, neighbours: Neighbours, over_inset: bool) -> Option<u8> {
        let (first, last) = (own.first(), own.last());
        if own.lines.len() > LONGEST.0
            || own.length() > LONGEST.1
            || first.is_caption()
            || last.is_contents_entry()
        {
            return None;
        }
        let chars = || own.words().flat_map(|word| word.text.chars());
        let letters = chars().filter(|char| char.is_alphabetic()).count();
        if let Role::Heading(depth) = last.main.role {
            return (letters > 0 && !(own.length() > 100 && last.ends_sentence())).then_some(depth);
        }
        let is_formula = || chars().any(|char| matches!(char, '=' | '∑' | '∫' | '≤' | '≥' | '@'));
        let is_item = matches!(first.marker(), Some(Marker::Bullet | Marker::Dash));
        let is_credit = first.first().text.eq_ignore_ascii_case("source:");
        let is_remark = matches!(chars().next(), Some('(' | '（'))
            && chars().skip_while(|char| !matches!(char, ')' | '）')).count() == 1;
        if letters < 2
            || is_remark
            || is_credit
            || letters * 2 < chars().count()
            || is_item
            || matches!(first.main.role, Role::Caption | Role::Contents)
            || is_formula()
        {
            return None;
        }
        let scale = last.size() / self.typography.size;
        let large = if last.main.is_rough() { LARGE_IF_ROUGH } else { LARGE };
        let is_ordinary = self.typography.size < SMALL_PRINT.0
            && last.size() < SMALL_PRINT.1
            && !last.bold
            && !over_inset
            && neighbours[1].is_none_or(|after| {
                after.first().size() > 0.9 * last.size() && white(own, after) > 0.0
            });
        let stands_out = match scale >= large && !is_ordinary {
            true => is_large_title(own, neighbours, scale),
            false if over_inset => self.heads_inset(own, neighbours[0], scale),
            false => self.is_set_apart(own, neighbours, scale),
        };
        // The sample of a long document misses most of its chapters and sections.
        let least = if self.long && scale < LARGE && number(own).is_none() { 3 } else { 1 };
        let larger = self.sizes.iter().filter(|&&size| size > 1.07 * last.size()).count();
        stands_out.then(|| {
            number(own).filter(|&parts| parts > 1).unwrap_or((1 + larger.min(4) as u8).max(least))
        })
    }

    /// Whether `label` is a number such as "IV." or "Chapter 2" over the heading `title`.
    pub fn is_label_of(&self, label: &Paragraph, title: &Paragraph) -> bool {
        let counts = |word: &Word| {
            markers::section_depth(word.text).is_some()
                || markers::roman(word.text).is_some()
                || word.text.len() == 1
        };
        let is_label = match label.lines[..] {
            [Line { words: [number], .. }] => counts(number),
            [Line { words: [name, number], .. }] => {
                counts(number) && DIVISIONS.contains(&name.text.to_lowercase().as_str())
            }
            _ => false,
        };
        let is_large = |own: &Paragraph| own.first().size() >= LARGE * self.typography.size;
        is_label
            && is_large(label)
            && is_large(title)
            && title.lines.len() < LONGEST.0
            && title.length() < LONGEST.1 / 2
            && (-1.0..3.5).contains(&((title.area.top - label.area.bottom) / title.first().size()))
    }

    /// The white over `own`, in sizes of the body; endless at the top of a column.
    fn space_over(&self, own: &Paragraph, before: Option<&Paragraph>) -> f32 {
        let gap = before.map(|before| white(before, own) / self.typography.size);
        gap.filter(|&gap| gap > -1.0).unwrap_or(f32::MAX)
    }

    /// Whether so much white is more than the lines of a paragraph have between them.
    fn is_spaced(&self, white: f32) -> bool {
        white > self.typography.leading - 1.0 + SPACE_OVER
    }

    /// Whether text of about the body's size, over a table or a figure, is a heading and not a
    /// part of its caption.
    fn heads_inset(&self, own: &Paragraph, before: Option<&Paragraph>, scale: f32) -> bool {
        let line = own.first();
        let captioned = before.is_some_and(|it| it.first().is_caption() && it.lines.len() == 1);
        own.lines.iter().all(|line| line.bold)
            && (!self.typography.face.bold || number(own).is_some())
            && (scale >= 0.93 || self.is_display(line, scale))
            && self.is_spaced(self.space_over(own, before))
            && own.lines.len() <= 2
            && !(captioned || own.code || is_sentence(own) || is_field(own))
            && !(line.starts_lowercase() || line.is_parted() || line.first().text.starts_with('('))
    }

    /// Whether a line differs from the body in weight, font and colour, and so needs no size.
    fn is_display(&self, line: &Line, scale: f32) -> bool {
        let (main, body) = (line.main, self.typography);
        line.bold
            && scale > SMALLEST
            && main.face.name != body.face.name
            && main.colour != body.colour
    }

    /// Whether text of about the body's size is a heading by its style and the space around it.
    fn is_set_apart(
        &self,
        own: &Paragraph,
        [before, after, later]: Neighbours,
        scale: f32,
    ) -> bool {
        let (line, body) = (own.first(), self.typography);
        let Some(after) = after else { return false };
        let (next, number, words) = (after.first(), number(own), own.words().count());
        let over = self.space_over(own, before);
        let under = white(own, after) / body.size;
        let too_small = (scale < 0.8 || scale < 0.93 && line.size() < 0.97 * next.size())
            && !(self.is_display(line, scale) && line.size() > 0.85 * next.size());
        let reads_on =
            line.starts_lowercase() || is_sentence(own) && (number.is_none() || words > 8);
        let is_title = before.is_none() && line.bold && scale > 1.04;
        if own.code
            || own.lines.len() > 3
            || own.length() > 140
            || too_small
            || reads_on
            || is_field(own)
            || !(-1.0..if is_title { SPACE_UNDER.1 } else { SPACE_UNDER.0 }).contains(&under)
        {
            return false;
        }
        let spaced = self.is_spaced(over);
        let is_prose = |it: &Paragraph| {
            it.lines.len() > 1 || it.first().marker().is_some() || it.last().ends_sentence()
        };
        // Two may be a heading and its first subheading; more are a list.
        let listed = is_peer(own, Some(after))
            && (is_peer(own, before) || is_peer(own, later) || !later.is_some_and(is_prose));
        if own.lines.iter().all(|line| line.bold) && !(body.face.bold && next.bold) {
            return !listed
                && (spaced || is_prose(after))
                && (line.main.role != Role::Item || number.is_some() && is_prose(after));
        }
        let uniform = own.lines.iter().all(|line| line.uniform);
        let (face, colour) = (line.main.face, line.main.colour);
        let capitals = own.length() > 4
            && line.main.text.contains(char::is_uppercase)
            && !own.words().any(|word| word.text.contains(char::is_lowercase));
        let signs = [
            capitals,
            uniform && face.name != body.face.name && face.name != next.main.face.name,
            uniform && colour != body.colour && colour != next.main.colour,
            scale > 1.04,
            number.is_some_and(|parts| parts > 1),
        ];
        let alone = own.lines.len() == 1
            && !own.full
            && !line.ends_sentence()
            && over > under - 0.1
            && words <= 10;
        let title_case = || {
            own.words().all(|word| word.text.len() < 5 || word.text.starts_with(char::is_uppercase))
        };
        spaced
            && scale >= 0.93
            && match signs.into_iter().filter(|&sign| sign).count() {
                0 => {
                    alone
                        && under > 0.5
                        && after.lines.len() > 1
                        && line.marker().is_none()
                        && !line.is_parted()
                        && title_case()
                        && !own.words().any(|word| {
                            word.text.contains([',', ':']) || word.text.contains(char::is_numeric)
                        })
                }
                1 => {
                    alone
                        && is_prose(after)
                        && !line.is_parted()
                        && (number.is_some()
                            || !face.italic
                            || after.lines.len() > 1 && title_case())
                }
                _ => !listed,
            }
    }
}

/// Whether large text is a heading, and not a quotation, a list, a byline or a kicker.
fn is_large_title(own: &Paragraph, [before, after, _]: Neighbours, scale: f32) -> bool {
    let (line, modest) = (own.first(), scale < 1.3);
    let peers = usize::from(is_peer(own, before)) + usize::from(is_peer(own, after));
    let listed = peers == 2 || peers == 1 && line.marker().is_some();
    let over_heading = !line.bold
        && number(own).is_none()
        && after.is_some_and(|after| after.first().size() > 0.98 * line.size());
    let names =
        modest && (over_heading || own.words().filter(|word| word.text.ends_with(',')).count() > 2);
    let quoted = is_sentence(own)
        && (modest || line.starts_lowercase() || own.words().count() > 8 || own.length() > 60);
    let kicker = before.is_none()
        && number(own).is_none()
        && after.is_some_and(|after| {
            after.first().size() > 1.4 * line.size()
                && after.length() > 3
                && white(own, after) < 2.0 * line.size()
        });
    !(listed
        || names
        || quoted
        || kicker
        || modest && (own.code || line.starts_lowercase() && !line.bold))
}

/// The white between two paragraphs, either of which may run through several columns.
fn white(upper: &Paragraph, lower: &Paragraph) -> f32 {
    lower.first().area.top - upper.last().area.bottom
}

/// How many parts the number has that a paragraph starts with.
fn number(own: &Paragraph) -> Option<u8> {
    markers::section_depth(own.first().first().text).filter(|_| own.words().nth(1).is_some())
}

/// Whether it ends as a sentence does, footnote marks apart, or is a long one that leads to a list.
fn is_sentence(own: &Paragraph) -> bool {
    let line = own.last();
    let words = (0..line.words.len()).rev().filter_map(|at| line.word(at));
    let last = words.take(3).find(|word| !line.raises(word)).unwrap_or(line.last());
    last.text.ends_with(['.', ',', ';', '。'])
        || last.text.ends_with(':') && !line.bold && own.words().count() > 8
}

/// Whether it is a bold label with a plain value, such as a date.
fn is_field(own: &Paragraph) -> bool {
    matches!(own.last().words, [.., label, value] if label.bold && label.text.ends_with(':') && !value.bold)
}

/// Whether `other` is set and numbered as `own` is, as the entries of a list are.
fn is_peer(own: &Paragraph, other: Option<&Paragraph>) -> bool {
    other.is_some_and(|other| {
        let line = other.first();
        is_styled_as(line, own.first())
            && (line.bold || line.uniform)
            && number(other) == number(own)
            && line.marker().is_some() == own.first().marker().is_some()
    })
}

fn is_styled_as(a: &Line, b: &Line) -> bool {
    a.is_size_of(b) && (a.main.face, a.main.colour) == (b.main.face, b.main.colour)
}
