//! Words into phrases, which no column divides, and phrases into lines.

use super::edges::Edges;
use super::wording;
use crate::content::Role;
use crate::geometry::Rect;
use crate::layout::Word;
use crate::layout::script::is_cjk;
use crate::layout::words::ABUTTING;

/// The widest space within a phrase, in font sizes. A word space is about 0.3.
const WIDEST_SPACE: f32 = 0.62;
/// The same in a fixed-pitch font, whose one space is 0.6.
const WIDEST_FIXED_SPACE: f32 = 0.95;
/// The widest space within one figure, as in `1 649 692`.
const WIDEST_DIGIT_SPACE: f32 = 0.4;
/// How far the text after a dash, or the next dot of a leader, may be.
const WIDEST_HANG: f32 = 1.5;
/// How far a bullet's text may be from it.
const WIDEST_TAB: f32 = 3.0;
/// The widest that justifying stretches a space, unless the column is very narrow.
pub const STRETCHED: f32 = 1.6;
/// Middles this close, in font sizes, are on one line.
const SAME_LINE: f32 = 0.35;
/// Middles this close are side by side: half of the pitch of lines, or less.
pub const STAGGERED: f32 = 0.78;
/// Fewer dashes, in font sizes, stand for a missing figure.
const SHORTEST_RULE: f32 = 3.5;
/// A phrase this many font sizes wide, of several words, may be a line of prose.
const PROSE_WIDTH: f32 = 11.0;

/// Words that follow each other on a line.
#[derive(Clone, Copy, Debug)]
pub struct Phrase<'a> {
    /// All the words of the page.
    page: &'a [Word<'a>],
    /// Which of them it has, from left to right; never none.
    pub indices: &'a [usize],
    /// Where it is, without any leader dots.
    pub area: Rect,
    /// The height of the middle of its largest word.
    pub middle: f32,
    /// The size of that word.
    pub size: f32,
}

/// Phrases at one height.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// From left to right; never none.
    pub phrases: Vec<Phrase<'a>>,
    /// The box around them.
    pub area: Rect,
    /// The height of their middle.
    pub middle: f32,
    /// Their largest font size.
    pub size: f32,
}

impl<'a> Phrase<'a> {
    fn new(page: &'a [Word<'a>], indices: &'a [usize]) -> Self {
        let first = &page[indices[0]];
        let (mut area, mut largest) = (first.area, first);
        for word in indices[1..].iter().map(|&index| &page[index]) {
            if !wording::is_leader(word.text) {
                area = area.union(&word.area);
                largest = if word.size > largest.size { word } else { largest };
            }
        }
        Self { page, indices, area, middle: largest.area.centre().1, size: largest.size }
    }

    /// Its first `count` words and the rest, neither of which may be empty.
    pub fn split(&self, count: usize) -> (Self, Self) {
        let (left, right) = self.indices.split_at(count);
        (Self::new(self.page, left), Self::new(self.page, right))
    }

    /// Its words.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &'a Word<'a>> + Clone + use<'a> {
        let page = self.page;
        self.indices.iter().map(move |&index| &page[index])
    }

    /// Its leftmost word.
    pub fn first(&self) -> &'a Word<'a> {
        &self.page[self.indices[0]]
    }

    /// Its rightmost word.
    pub fn last(&self) -> &'a Word<'a> {
        &self.page[self.indices[self.indices.len() - 1]]
    }

    /// Whether it is a number, perhaps with signs or a short unit, or stands in for one.
    pub fn is_value(&self) -> bool {
        let lettered = |word: &Word| word.text.chars().filter(|c| c.is_alphabetic()).count() > 2;
        (self.indices.len() == 1 && wording::is_blank(self.first().text))
            || self.indices.len() <= 6
                && self.words().take(2).any(|word| wording::is_figure(word.text))
                && !wording::opens_with_letter(self.first().text)
                && !self.words().any(lettered)
    }

    /// Whether it is a figure that is no year or unit, and so more likely data than a head.
    pub fn is_amount(&self) -> bool {
        self.is_value()
            && !wording::is_year(self.first().text)
            && !wording::is_thousands(self.first().text)
    }

    /// Whether it is a figure with decimals, thousands or a currency, as no number of a page is.
    pub fn is_sum(&self) -> bool {
        let chars = || self.words().flat_map(|word| word.text.chars());
        self.is_amount()
            && chars().any(|c| ".,$€£".contains(c))
            && chars().filter(char::is_ascii_digit).count() > 2
            && !chars().any(char::is_alphabetic)
    }

    /// Whether it is long enough to be a line of prose.
    pub fn is_long(&self) -> bool {
        let unspaced = || self.words().any(|word| word.text.len() > 24 && !word.text.is_ascii());
        self.area.width() >= PROSE_WIDTH * self.size && (self.indices.len() >= 4 || unspaced())
    }

    /// Whether it starts as the rest of a sentence or of a name does.
    pub fn starts_midway(&self) -> bool {
        let first = self.first().text;
        first.starts_with(|c: char| c.is_lowercase() || c == '(' || c == '&')
            && !wording::is_ordinal(first)
    }

    /// Whether it ends where no sentence or name can.
    pub fn ends_midway(&self) -> bool {
        let last = self.last().text;
        last.len() > 1 && last.ends_with([',', '-', '–', '/', '\u{2}', '\u{AD}'])
            || matches!(last, "of" | "and" | "or" | "the" | "for" | "in" | "to" | "with" | "&")
    }

    /// Whether it has the same side or middle as another, as lines of one cell do.
    pub fn lines_up(&self, other: &Self) -> bool {
        let (left, right) = (self.area.left - other.area.left, self.area.right - other.area.right);
        [left, right, (left + right) / 2.0].iter().any(|offset| offset.abs() < self.size / 2.0)
    }

    /// Whether all of it is bold.
    pub fn is_bold(&self) -> bool {
        self.words().all(|word| word.bold || word.size < self.size)
    }

    /// Whether it is a rule that is typed as a row of dashes.
    pub fn is_rule(&self) -> bool {
        self.area.width() > SHORTEST_RULE * self.size
            && self.words().all(|word| word.text.bytes().all(|byte| b"-=_".contains(&byte)))
    }

    /// Whether it has a row of dots.
    pub fn has_leader(&self) -> bool {
        let mut dots = 0;
        self.words().flat_map(|word| word.text.chars()).any(|char| {
            dots = if matches!(char, '.' | '…' | '·') { dots + 1 } else { 0 };
            dots == 4
        })
    }
}

impl Line<'_> {
    /// Whether it opens a caption or a note.
    pub fn is_caption(&self) -> bool {
        let mut words = self.phrases.iter().flat_map(Phrase::words).map(|word| word.text);
        self.phrases.len() <= 2
            && wording::opens_caption(words.next().unwrap_or(""), words.next().unwrap_or(""))
    }

    /// Whether it is a section's number and title.
    pub fn is_heading(&self) -> bool {
        matches!(self.phrases[..], [number, title] if number.indices.len() == 1
            && wording::is_ordinal(number.first().text) && !title.is_value()
            // Chinese and Japanese fonts seldom say that they are bold.
            && (title.is_bold() || number.is_bold() && title.first().text.starts_with(is_cjk)))
    }

    /// The white between this line and another, in font sizes.
    pub fn distance(&self, other: &Self) -> f32 {
        -self.area.overlap_y(&other.area) / self.size.min(other.size)
    }
}

/// The phrases of a page from top to bottom. `order` is where they keep their indices.
pub fn find<'a>(words: &'a [Word], edges: &Edges, order: &'a mut Vec<usize>) -> Vec<Phrase<'a>> {
    // A word that is drawn right after its neighbour takes its height, raised or not.
    let mut heights: Vec<f32> = words.iter().map(|word| word.area.centre().1).collect();
    for (index, pair) in words.windows(2).enumerate() {
        let (a, b, size) = (&pair[0].area, &pair[1].area, pair[0].size.min(pair[1].size));
        if a.overlap_x(b) > -WIDEST_SPACE * size && a.overlap_y(b) > 0.45 * size {
            let stays = (heights[index] - heights[index + 1]).abs() < pair[0].size.max(size) * 0.7;
            heights[index + 1] = heights[index + usize::from(!stays)];
        }
    }
    order.extend(0..words.len());
    order.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
    let (mut phrases, mut rest) = (Vec::new(), &mut order[..]);
    while let Some(&first) = rest.first() {
        let level = |&&at: &&usize| {
            heights[at] - heights[first] < SAME_LINE * words[first].size.min(words[at].size)
        };
        let (line, after) = rest.split_at_mut(rest.iter().take_while(level).count().max(1));
        line.sort_by(|&a, &b| words[a].area.left.total_cmp(&words[b].area.left));
        let together = line.chunk_by(|&a, &b| joins(&words[a], &words[b], edges));
        phrases.extend(together.map(|indices| Phrase::new(words, indices)));
        rest = after;
    }
    phrases.sort_by(|a, b| a.middle.total_cmp(&b.middle));
    phrases
}

/// Whether two neighbours on a line are in one phrase.
fn joins(left: &Word, right: &Word, edges: &Edges) -> bool {
    let size = left.size.max(right.size);
    let gap = (right.area.left - left.area.right) / size;
    let (from, to) =
        (left.area.right.min(right.area.left) - 0.3 * size, right.area.left + 0.3 * size);
    if edges.has_wall(from, to, right.area.centre().1) && gap.abs() > ABUTTING {
        return false;
    }
    let in_cell = |word: &Word| matches!(word.role, Role::Cell | Role::HeaderCell);
    if in_cell(left)
        && in_cell(right)
        && left.element != right.element
        && gap > 0.15
        && !wording::is_bullet(left.text)
        && !wording::is_currency(left.text)
    {
        return false;
    }
    if gap <= WIDEST_DIGIT_SPACE {
        return true;
    }
    let dots = wording::is_leader(right.text);
    if wording::is_leader(left.text) && !dots && left.text.len() != 2 {
        return false;
    }
    let fixed = left.face.mono || right.face.mono;
    if gap <= if fixed { WIDEST_FIXED_SPACE } else { WIDEST_SPACE } {
        return !(wording::is_figure(left.text) && wording::is_figure(right.text))
            || right.text.starts_with('(');
    }
    let dashed = matches!(left.text, "-" | "–")
        && right.text.starts_with(char::is_alphabetic)
        && !wording::is_blank(right.text);
    (dots || dashed) && gap < WIDEST_HANG
        || wording::is_currency(left.text)
            && right.text.chars().any(|c| !c.is_alphabetic())
            && !wording::is_currency(right.text)
        || wording::is_bullet(left.text) && !wording::is_bullet(right.text) && gap < WIDEST_TAB
}

/// Lines from phrases that come from top to bottom.
pub fn lines<'a>(phrases: impl IntoIterator<Item = Phrase<'a>>) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    for phrase in phrases {
        let Phrase { area, middle, size, .. } = phrase;
        match lines.last_mut() {
            Some(line)
                if middle - line.middle < SAME_LINE * size.max(line.size).min(2.0 * size) =>
            {
                line.phrases.push(phrase);
                (line.area, line.size) = (line.area.union(&area), line.size.max(size));
            }
            _ => lines.push(Line { phrases: vec![phrase], area, middle, size }),
        }
    }
    let by_left = |a: &Phrase, b: &Phrase| a.area.left.total_cmp(&b.area.left);
    lines.iter_mut().for_each(|line| line.phrases.sort_by(by_left));
    // A cell that is centred beside two lines of another joins the upper one.
    lines.dedup_by(|below, above| {
        let fits = |it: &Phrase| {
            let next = above.phrases.partition_point(|other| other.area.right <= it.area.left);
            above.phrases.get(next).is_none_or(|next| next.area.left >= it.area.right)
        };
        let joins = below.middle - above.middle < STAGGERED * above.size.min(below.size)
            && below.phrases.iter().all(fits);
        if joins {
            above.phrases.append(&mut below.phrases);
            above.phrases.sort_by(by_left);
            (above.area, above.size) = (above.area.union(&below.area), above.size.max(below.size));
        }
        joins
    });
    lines
}

/// Those of `phrases`, which come from top to bottom, whose middle is in `area`.
pub fn inside<'a>(phrases: &[Phrase<'a>], area: Rect) -> impl Iterator<Item = Phrase<'a>> {
    let below = &phrases[phrases.partition_point(|phrase| phrase.middle < area.top)..];
    let level = below.iter().take_while(move |phrase| phrase.middle < area.bottom);
    level.filter(move |phrase| (area.left..area.right).contains(&phrase.area.centre().0)).copied()
}
