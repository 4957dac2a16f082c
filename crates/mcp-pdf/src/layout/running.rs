//! Headers and footers that repeat from page to page.

use std::ops::Range;

use super::frame::Frame;
use super::line::Line;
use super::markers::roman;
use crate::page::{Mark, Text};

/// Running heads lie within this share of the page's height from its edge.
const MARGIN: f32 = 0.17;
/// How many rows of them there may be at each edge.
const MOST_ROWS: usize = 4;
/// How many of a head's numbers could be the page's.
const MOST_NUMBERS: usize = 16;
/// They are at least this many font sizes clear of the body.
const CLEARANCE: f32 = 0.6;
/// Two heads that share so many letters at one end do not do so by chance.
const SHORTEST_TITLE: usize = 12;
/// The number of a section rises by no more than this from one page to the next.
const FASTEST_COUNT: i64 = 3;

/// Where a line is in a margin.
#[derive(Clone, Copy, Debug)]
struct Place {
    turns: u8,
    top: bool,
    /// From the edge to its baseline.
    distance: f32,
    size: f32,
}

impl Place {
    fn of(line: &Line, frame: Frame) -> Self {
        let (y, height) = (line.main.baseline(), frame.area().bottom);
        Self {
            turns: frame.turns,
            top: y < height / 2.0,
            distance: y.min(height - y),
            size: line.size(),
        }
    }

    fn matches(&self, other: &Self) -> bool {
        (self.turns, self.top) == (other.turns, other.top)
            && (self.distance - other.distance).abs() < 0.4 * self.size
            && (self.size - other.size).abs() < 0.15 * self.size
    }
}

/// A line in a margin of a sampled page.
#[derive(Debug)]
pub struct Sighting {
    page: usize,
    place: Place,
    /// Its text without digits and spaces.
    letters: String,
    numbers: Vec<Number>,
    /// Whether it is large, as a title is.
    prominent: bool,
}

impl Sighting {
    fn of(line: &Line, frame: Frame, page: usize, body: f32) -> Self {
        let text = line.words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        let (mut letters, mut done) = (String::new(), 0);
        let numbers = numbers(&text).inspect(|number| {
            letters.extend(text[done..number.range.start].split(' '));
            done = number.range.end;
        });
        let numbers = numbers.take(MOST_NUMBERS).collect();
        letters.extend(text[done..].split(' '));
        let prominent = line.size() > 1.2 * body;
        Self { page, place: Place::of(line, frame), letters, numbers, prominent }
    }

    /// What each of its whole numbers exceeds the page's index by.
    fn offsets(&self) -> impl Iterator<Item = i64> {
        self.numbers.iter().filter(|it| it.whole).map(|it| it.value - self.page as i64)
    }

    /// Whether it says what `other` does, but for a number that counts pages.
    fn repeats(&self, other: &Self) -> bool {
        let step = self.page as i64 - other.page as i64;
        let follows = |(a, b): (&Number, &Number)| {
            a.value == b.value || a.value - b.value == step && !self.prominent
        };
        self.letters == other.letters
            && self.numbers.len() == other.numbers.len()
            && self.numbers.iter().zip(&other.numbers).all(follows)
    }

    /// Whether it has the place and the words of `other`, whatever their figures.
    fn is_worded_as(&self, other: &Self) -> bool {
        let is_word = |char: &char| !matches!(char, '.' | ',');
        self.place.matches(&other.place)
            && self.letters.chars().filter(is_word).eq(other.letters.chars().filter(is_word))
    }

    /// Whether its figures move as amounts do more often than as a page's number does, among `all`.
    fn varies(&self, all: &[Self]) -> bool {
        let series: Vec<&Self> = all.iter().filter(|other| self.is_worded_as(other)).collect();
        let (mut paged, mut erratic) = (0, 0);
        for pair in series.windows(2).filter(|pair| pair[0].page < pair[1].page) {
            let (a, b) = (pair[0], pair[1]);
            let (whole, dotted) = (a.rises(b, true), a.rises(b, false));
            let step = (b.page - a.page) as i64;
            // Pages may be left out, so a whole number may leap. Sections count up slowly.
            if [&whole, &dotted].iter().any(|rises| rises.first().is_some_and(|&rise| rise < 0))
                || dotted.iter().any(|&rise| rise > FASTEST_COUNT * step)
            {
                erratic += 1;
            } else if whole.contains(&step) {
                paged += 1;
            }
        }
        erratic > paged
    }

    /// The changes in its `whole` numbers, or else in the parts of its figures, in a `later` one.
    fn rises(&self, later: &Self, whole: bool) -> Vec<i64> {
        let [mut before, mut after] = [self, later].map(|sighting| {
            let numbers = sighting.numbers.iter().filter(|it| it.whole == whole && !it.roman);
            numbers.map(|number| number.value).collect::<Vec<_>>()
        });
        if whole {
            if before.len() != after.len() {
                return Vec::new();
            }
            // Facing pages have their numbers at opposite ends.
            before.sort_unstable();
            after.sort_unstable();
        }
        before.iter().zip(after).map(|(old, new)| new - old).filter(|&rise| rise != 0).collect()
    }

    /// Whether it starts or ends as `other` does, as with a chapter's title beside a section's.
    fn is_half_like(&self, other: &Self) -> bool {
        let (a, b) = (self.letters.chars(), other.letters.chars());
        let starts = a.clone().zip(b.clone()).take_while(|(a, b)| a == b).count();
        let ends = a.rev().zip(b.rev()).take_while(|(a, b)| a == b).count();
        starts.max(ends) >= SHORTEST_TITLE
    }
}

/// The running heads of a document.
#[derive(Debug, Default)]
pub struct Heads {
    /// Lines that repeat word for word.
    fixed: Vec<Sighting>,
    /// Lines whose words repeat but whose figures are the page's own, such as a total.
    varying: Vec<Sighting>,
    /// Where most pages have a running head, whatever it says.
    places: Vec<Place>,
    /// What printed page numbers exceed the index by, the best attested first.
    offsets: Vec<i64>,
}

impl Heads {
    /// The lines of a sampled page that could be running heads.
    pub fn sight(lines: &[Line], frame: Frame, page: usize, body: f32) -> Vec<Sighting> {
        let rows = [true, false].into_iter().flat_map(|top| margin(lines, frame, top));
        rows.flat_map(|row| row.lines)
            .take(32)
            .map(|at| Sighting::of(&lines[at], frame, page, body))
            .collect()
    }

    /// What repeats among the sightings on `pages` pages.
    pub fn new(mut sightings: Vec<Sighting>, pages: usize) -> Self {
        let varies: Vec<bool> = sightings.iter().map(|own| own.varies(&sightings)).collect();
        let mut varies = varies.into_iter();
        let varying = sightings.extract_if(.., |_| varies.next() == Some(true)).collect();
        let mut heads = Self { varying, ..Self::default() };
        let count = |test: &dyn Fn(&Sighting) -> bool| {
            let mut on: Vec<usize> = sightings.iter().filter(|s| test(s)).map(|s| s.page).collect();
            on.dedup();
            on.len()
        };
        let (mut fixed, mut recurs, mut votes) = (Vec::new(), Vec::new(), Vec::new());
        for own in &sightings {
            let peer = |other: &Sighting| other.place.matches(&own.place);
            let repeats = count(&|other| peer(other) && own.repeats(other));
            let others = sightings.iter().filter(|other| other.page != own.page && peer(other));
            let support = |offset: i64| {
                others.clone().filter(|other| other.offsets().any(|o| o == offset)).count()
            };
            // Two numbers may agree by chance, as a day of the month does with a volume.
            let counted = own.offsets().map(|offset| (support(offset), offset)).max();
            let offset =
                counted.filter(|(support, _)| *support >= pages.div_ceil(5) && !own.prominent);
            votes.extend(offset);
            fixed.push(repeats >= 2 && repeats * 10 >= pages * if own.prominent { 8 } else { 3 });
            let alike = count(&|other| peer(other) && own.is_half_like(other));
            if !own.prominent && (repeats >= 2 || alike >= 2 || offset.is_some()) {
                recurs.push((own.page, own.place));
            }
        }
        for (_, place) in &recurs {
            let mut on: Vec<usize> =
                recurs.iter().filter(|r| r.1.matches(place)).map(|r| r.0).collect();
            on.dedup();
            if on.len() * 10 >= pages * 4 && !heads.places.iter().any(|known| known.matches(place))
            {
                heads.places.push(*place);
            }
        }
        votes.sort_unstable_by(|a, b| b.cmp(a));
        votes.dedup();
        heads.offsets = votes.into_iter().map(|(_, offset)| offset).collect();
        heads.fixed =
            sightings.into_iter().zip(fixed).filter_map(|(s, fixed)| fixed.then_some(s)).collect();
        heads
    }

    /// The indices of the running heads among the lines of a page, at its top or its bottom.
    pub fn find(&self, lines: &[Line], frame: Frame, page: usize, top: bool) -> Vec<usize> {
        let (mut found, mut clear) = (Vec::new(), 0);
        if self.fixed.is_empty() && self.places.is_empty() && self.offsets.is_empty() {
            return found;
        }
        for row in margin(lines, frame, top) {
            let is_head = |&at: &usize| self.has(&Sighting::of(&lines[at], frame, page, f32::MAX));
            let before = found.len();
            let is_note = |&at: &usize| lines[at].raises(lines[at].first());
            found.extend(row.lines.iter().copied().filter(|at| !is_note(at) && is_head(at)));
            if found.len() == before {
                break;
            }
            // A row that the body follows closely is the head of a table or part of the text.
            if row.clearance > CLEARANCE {
                clear = found.len();
            }
        }
        found.truncate(clear);
        found
    }

    /// Whether a line in a margin is one of them.
    fn has(&self, own: &Sighting) -> bool {
        let is_folio = own.letters.is_empty()
            && own.numbers.len() == 1
            && own.offsets().any(|offset| self.offsets.contains(&offset));
        let repeats = |known: &Sighting| known.place.matches(&own.place) && known.repeats(own);
        let recurs = self.places.iter().any(|known| known.matches(&own.place))
            || self.fixed.iter().any(repeats);
        is_folio || recurs && !self.varying.iter().any(|known| known.is_worded_as(own))
    }

    /// Marks the page's number in a running head.
    pub fn mark_folio(&self, text: &mut Text, page: usize) {
        let counts_pages = |it: &Number| it.whole && !is_serial(&text.string[..it.range.start]);
        let whole = || numbers(&text.string).filter(counts_pages);
        let with = |offset: &i64| whole().find(|number| number.value - page as i64 == *offset);
        let alone = || whole().find(|number| number.range.len() == text.string.len());
        let folio = self.offsets.iter().find_map(with).or_else(alone);
        if let Some(Number { range, .. }) = folio {
            text.marks.push((range.start as u32..range.end as u32, Mark::Folio));
            text.marks.sort_by_key(|(range, _)| range.start);
        }
    }
}

/// Whether the words before a number make it that of an invoice or the like.
fn is_serial(before: &str) -> bool {
    let before = before.to_lowercase();
    let mut words = before.split([' ', '.', ':']).filter(|word| !word.is_empty()).rev();
    matches!(words.next(), Some("no" | "nr" | "№" | "#" | "number" | "invoice"))
        && !matches!(words.next(), Some("page" | "sheet" | "seite" | "blatt"))
}

/// A run of digits, or a Roman numeral at either end of a line.
#[derive(Debug)]
struct Number {
    range: Range<usize>,
    value: i64,
    /// Whether it is no part of a longer figure, such as 9,480.50.
    whole: bool,
    roman: bool,
}

fn numbers(text: &str) -> impl Iterator<Item = Number> {
    let mut at = 0;
    let kind = |byte: &u8| (byte.is_ascii_digit(), *byte == b' ');
    text.as_bytes().chunk_by(move |a, b| kind(a) == kind(b)).filter_map(move |part| {
        let range = at..at + part.len();
        at = range.end;
        let outer = range.start == 0 || range.end == text.len();
        let part = &text[range.clone()];
        let value = part.parse::<u32>().ok().or_else(|| roman(part).filter(|_| outer))?;
        let (before, after) = (&text.as_bytes()[..range.start], &text.as_bytes()[range.end..]);
        let whole = !matches!(before, [.., b'0'..=b'9', b'.' | b','])
            && !matches!(after, [b'.' | b',', b'0'..=b'9', ..]);
        Some(Number {
            range,
            value: value.into(),
            whole,
            roman: !part.starts_with(char::is_numeric),
        })
    })
}

/// Lines on one level in a margin.
pub struct Row {
    /// Their indices.
    pub lines: Vec<usize>,
    /// The gap to the next row towards the body, in font sizes.
    pub clearance: f32,
}

/// The rows in the top or bottom margin, from the edge inwards.
pub fn margin(lines: &[Line], frame: Frame, top: bool) -> Vec<Row> {
    let height = frame.area().bottom;
    let span = |at: usize| {
        let area = lines[at].main.area;
        if top { (area.top, area.bottom) } else { (height - area.bottom, height - area.top) }
    };
    let (mut near, mut body) = (Vec::new(), f32::MAX);
    for at in 0..lines.len() {
        match span(at) {
            (_, inner) if inner < MARGIN * height => near.push(at),
            (outer, _) => body = body.min(outer),
        }
    }
    near.sort_by(|&a, &b| span(a).0.total_cmp(&span(b).0));
    let mut rows = near.chunk_by(|&a, &b| span(b).0 < (span(a).0 + span(a).1) / 2.0).peekable();
    let mut found = Vec::new();
    while let Some(row) = rows.next().filter(|_| found.len() < MOST_ROWS) {
        let next = rows.peek().map_or(body, |next| span(next[0]).0);
        let clearance = (next - span(row[row.len() - 1]).1) / lines[row[0]].size();
        let mut row = row.to_vec();
        row.sort_by(|&a, &b| lines[a].area.left.total_cmp(&lines[b].area.left));
        found.push(Row { lines: row, clearance });
    }
    found
}
