//! Tells a line that starts a row from the rest of a wrapped cell, where no floor does.

use std::ops::Range;

use super::draft::Evidence;
use super::phrases::STAGGERED;
use super::placed::{Entry, Placed};
use super::wording;

/// Lines further apart than the closest ones by this many font sizes have padding between them.
pub const PADDING: f32 = 0.18;

/// The most white between the lines of one cell.
pub const LOOSEST: f32 = 0.75;
/// The width of a space.
const SPACE: f32 = 0.3;

/// How a line stands to the row above it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Start {
    /// It goes on with that row.
    No,
    /// It seems to start a row.
    Likely,
    /// It has a label, and figures under figures.
    Sure,
}

/// How a table's lines are spaced.
pub struct Spacing {
    /// For each column, the most white that the lines of one cell have between them.
    leading: Vec<f32>,
    /// Whether rows have more white between them than that, so that close lines are one row.
    padded: bool,
    /// Whether its labels start with capitals, so that a small letter shows that one goes on.
    cased: bool,
}

impl Spacing {
    /// Measures the lines below the first `head` ones.
    pub fn of(placed: &Placed, head: usize) -> Self {
        let leading = leading(placed);
        let opens = |&at: &usize| matches!(&placed.lines[at][..], [label, _, ..] if label.columns.start == 0 && !label.phrase.starts_midway());
        let openers = (head + 1..placed.lines.len()).filter(opens);
        let is_apart = |&at: &usize| pitch(placed, at) - 1.0 > leading[0];
        // Where cells stand on the foot of their row, it opens with the top of a label alone.
        let tops = openers.clone().map(|at| match &placed.lines[at - 1][..] {
            [top] if top.columns == (0..1) && at > head + 1 && !is_apart(&at) => at - 1,
            _ => at,
        });
        let apart = tops.filter(is_apart).count();
        let openers = openers.count();
        let labelled = placed.lines[head..]
            .iter()
            .skip(1)
            .filter(|it| it.len() > 1 && it[0].columns.start == 0);
        Self {
            padded: apart >= 2 && apart * 4 >= openers * 3,
            cased: (openers + 1) * 5 >= labelled.count() * 2,
            leading,
        }
    }
}

/// How far the line `at` is below the one before, in font sizes.
fn pitch(placed: &Placed, at: usize) -> f32 {
    let (above, line) = (&placed.draft.lines[at - 1], &placed.draft.lines[at]);
    (line.middle - above.middle) / line.size.max(above.size)
}

/// For each column, the most white that the lines of one cell have between them, in font sizes.
fn leading(placed: &Placed) -> Vec<f32> {
    let mut above: Vec<Option<&Entry>> = vec![None; placed.width()];
    // The least white in each column, and the least before a line that plainly goes on.
    let mut least = vec![(f32::MAX, f32::MAX); placed.width()];
    for entry in placed.lines.iter().flatten() {
        let Some(above) = above[entry.columns.start].replace(entry) else { continue };
        let (white, (any, wrapped)) = (white(above, entry), &mut least[entry.columns.start]);
        if white > -0.2 {
            *any = any.min(white.max(0.1));
            if is_midway(above, entry) && above.phrase.indices.len() > 1 && white < 1.0 {
                *wrapped = wrapped.min(white.max(0.1));
            }
        }
    }
    let overall = least.iter().map(|(any, _)| *any).fold(LOOSEST - PADDING, f32::min);
    let most = |&(_, wrapped): &(f32, f32)| if wrapped < f32::MAX { wrapped } else { overall };
    least.iter().map(|it| most(it) + PADDING).collect()
}

/// Whether the words on either side of a line break show that the text goes on.
fn is_midway(above: &Entry, below: &Entry) -> bool {
    above.phrase.ends_midway() || below.phrase.starts_midway()
}

fn is_indented(above: &Entry, below: &Entry) -> bool {
    below.phrase.area.left > above.phrase.area.left + below.phrase.size / 2.0
}

fn white(above: &Entry, below: &Entry) -> f32 {
    (below.phrase.middle - above.phrase.middle) / above.phrase.size.max(below.phrase.size) - 1.0
}

/// How each line of a band but the first stands to the row above it.
pub fn starts(placed: &Placed, band: Range<usize>, spacing: &Spacing) -> Vec<Start> {
    let mut row: Vec<Option<&Entry>> = vec![None; placed.width()];
    let mut starts = Vec::new();
    for at in band.clone() {
        if at > band.start {
            let start = Joint { placed, spacing, row: &row, line: &placed.lines[at], at }.start();
            if start > Start::No {
                row.fill(None);
            }
            starts.push(start);
        }
        for entry in &placed.lines[at] {
            row[entry.columns.clone()].fill(Some(entry));
        }
    }
    starts
}

/// A line and the row above it.
struct Joint<'a> {
    placed: &'a Placed<'a>,
    spacing: &'a Spacing,
    /// The row's last entry in each column.
    row: &'a [Option<&'a Entry<'a>>],
    /// The line, and which one it is.
    line: &'a [Entry<'a>],
    at: usize,
}

impl Joint<'_> {
    fn start(&self) -> Start {
        let first = &self.line[0];
        let figures = self.count(|above, below| {
            above.phrase.is_value() && below.phrase.is_value() && !above.phrase.ends_midway()
        });
        let labelled = first.columns.start == 0 && self.line.len() > 1;
        let opens = !first.phrase.starts_midway();
        let broken = self.count(|above, below| {
            above.phrase.is_value()
                && above.phrase.last().text.ends_with(',')
                && below.phrase.is_value()
        });
        if broken > 0 && broken >= figures {
            Start::No
        } else if labelled && figures * 2 >= self.stacked().max(1) && (figures > 1 || opens)
            || figures >= 3 - usize::from(labelled) && opens
            || self.is_note()
            || labelled
                && self.row[0]
                    .is_some_and(|label| self.heads_group(label) && is_indented(label, first))
        {
            Start::Sure
        } else if figures > 0 || labelled && opens && self.has_own_figures() || self.starts_text() {
            Start::Likely
        } else {
            Start::No
        }
    }

    /// Whether the line is one phrase that runs along under several cells of the row.
    fn is_note(&self) -> bool {
        let [only] = self.line else { return false };
        let starts_cell = |&at: &usize| self.row[at].is_some_and(|it| it.columns.start == at);
        self.placed.draft.evidence < Evidence::Walls
            && only.columns.clone().filter(starts_cell).count() > 2
    }

    /// Whether the row is whole with its label and figures, and the line has others.
    fn has_own_figures(&self) -> bool {
        let is_figure = |it: &Entry| it.columns.start > 0 && it.phrase.is_value();
        self.row[0].is_some_and(|label| !label.phrase.ends_midway())
            && self.row.iter().flatten().any(|it| is_figure(it))
            && self.line.iter().any(is_figure)
    }

    /// How many of the line's entries are under one of the row's and pass a test with it.
    fn count(&self, test: impl Fn(&Entry, &Entry) -> bool) -> usize {
        let passes = |it: &&Entry| self.row[it.columns.start].is_some_and(|above| test(above, it));
        self.line.iter().filter(passes).count()
    }

    fn stacked(&self) -> usize {
        self.count(|_, _| true)
    }

    fn is_apart(&self, above: &Entry, below: &Entry) -> bool {
        white(above, below) > self.spacing.leading[below.columns.start]
    }

    /// How many entries can be the rest of the one above.
    fn wrapped(&self) -> usize {
        self.count(|above, it| !self.is_apart(above, it) && wraps(self.placed, above, it))
    }

    /// Whether a line with no figures under figures starts a row.
    fn starts_text(&self) -> bool {
        let (first, stacked) = (&self.line[0], self.stacked());
        if stacked == 0 {
            let pitch = pitch(self.placed, self.at);
            let padded = pitch - 1.0 > self.spacing.leading[first.columns.start];
            return pitch > STAGGERED && (first.columns.start == 0 || padded);
        }
        let reshaped = self.count(|above, below| {
            above.columns != below.columns && (above.phrase.is_value() || below.phrase.is_value())
        });
        let under_words =
            self.count(|above, below| below.phrase.is_value() && !is_midway(above, below));
        // However they are spaced, sentences that break off at the column's side go on.
        let flowing = self.count(|above, below| {
            above.phrase.indices.len() > 1
                && is_midway(above, below)
                && white(above, below) < 1.0
                && wraps(self.placed, above, below)
        });
        match self.row[0].filter(|_| first.columns.start == 0) {
            _ if reshaped > 0 || under_words > 1 => true,
            _ if flowing == stacked && self.spacing.cased => false,
            None => self.starts_unlabelled(),
            Some(label) if label.phrase.ends_midway() && first.phrase.starts_midway() => {
                !self.spacing.cased
            }
            Some(label) if self.is_apart(label, first) || self.heads_group(label) => true,
            Some(_)
                if self.spacing.padded && self.count(|above, it| self.is_apart(above, it)) == 0 =>
            {
                false
            }
            Some(label) if stacked == 1 => self.starts_label(label),
            Some(label) => self.starts_record(label),
        }
    }

    /// Whether the row is a `label` alone that heads the line's figures, by its colon or weight.
    fn heads_group(&self, label: &Entry) -> bool {
        let colon = label.phrase.words().rev().take(2).any(|word| word.text.ends_with(':'));
        self.row.iter().flatten().all(|it| it.columns.start == 0)
            && self.line[1..]
                .iter()
                .any(|it| it.phrase.is_value() || wording::is_figure(it.phrase.first().text))
            && (colon || label.phrase.is_bold() && !self.line[0].phrase.first().bold)
    }

    /// Whether it starts a row, when it has no label under another.
    fn starts_unlabelled(&self) -> bool {
        let (first, stacked) = (&self.line[0], self.stacked());
        let apart = self.count(|above, below| self.is_apart(above, below));
        if apart == 1 && self.line.len() == 1 {
            // A new paragraph in one cell starts a row only if another cell starts beside it.
            let next = self.at + 1..self.placed.lines.len().min(self.at + 4);
            let paragraph = next.take_while(|&next| pitch(self.placed, next) < 1.0 + LOOSEST);
            let starts_too = |it: &Entry| {
                it.columns != first.columns
                    && self.row[it.columns.start].is_some_and(|above| self.is_apart(above, it))
            };
            return first.columns.len() > 1
                || paragraph.flat_map(|next| &self.placed.lines[next]).any(starts_too);
        }
        let midway = self.count(|above, it| is_midway(above, it) && !self.is_apart(above, it));
        apart * 2 > stacked
            || self.wrapped() + midway == 0 && (stacked > 1 || apart > 0 || first.columns.len() > 1)
    }

    /// Whether it starts a row, when only its label is under something: the row's `label`.
    fn starts_label(&self, label: &Entry) -> bool {
        let (own, filled) = (&self.line[0], self.row.iter().flatten().count());
        let hangs = own.phrase.starts_midway()
            && (self.line.len() == 1 || filled == 1)
            && label.phrase.indices.len() > 1
            && !label.phrase.last().text.ends_with(':');
        let opens = match (filled, self.line.len()) {
            (2.., 1) => opens_row(self.placed, self.at),
            (1, 2..) => {
                own.phrase.area.left < label.phrase.area.left + 1.0
                    || is_heading(self.placed, self.at - 1)
            }
            _ => false,
        };
        !hangs && (self.wrapped() == 0 || opens && !is_midway(label, own))
    }

    /// Whether it starts a row, when its label and more are under the row's `label` and more.
    fn starts_record(&self, label: &Entry) -> bool {
        let stacked = self.stacked();
        let shorter = self.line.len() < self.row.iter().flatten().count();
        let initial = label.phrase.first().text;
        let cased = !initial.starts_with(char::is_lowercase) || label.phrase.ends_midway();
        let broken = self.spacing.cased
            && initial.starts_with(char::is_uppercase)
            && self.count(is_midway) == stacked;
        let long = self.count(|above, _| above.phrase.is_long()) > 0;
        let prose = long || label.phrase.indices.len() > 1 || label.phrase.ends_midway();
        let wrapped = self.wrapped() == stacked
            && prose
            && (shorter || cased && is_midway(label, &self.line[0]));
        let flows = self.count(|above, it| {
            above.phrase.is_long() && is_midway(above, it) && wraps(self.placed, above, it)
        });
        let own = &self.line[0].phrase;
        let hangs = self.spacing.cased
            && own.starts_midway()
            && label.phrase.indices.len() > 1
            && is_indented(label, &self.line[0]);
        !(broken || hangs || wrapped || cased && shorter && flows > 0)
    }
}

/// Whether the lone label on the line `at` goes with the line after it.
fn opens_row(placed: &Placed, at: usize) -> bool {
    let label = &placed.lines[at][0].phrase;
    placed.lines.get(at + 1).is_some_and(|next| {
        let next = &next[0];
        let indented = next.phrase.area.left > label.area.left + 0.4 * label.size;
        next.columns.start > 0 || next.phrase.starts_midway() || indented
    })
}

/// Whether the lone label on the line `at` has several indented rows under it.
fn is_heading(placed: &Placed, at: usize) -> bool {
    let left = |at: usize| Some(placed.lines.get(at)?[0].phrase.area.left);
    left(at + 1).zip(left(at + 2)).is_some_and(|(a, b)| (a - b).abs() < 1.0)
        && left(at) < left(at + 1).map(|left| left - 1.0)
}

/// Whether `below` can be the rest of `above`: it is in the same style and had no room there.
fn wraps(placed: &Placed, above: &Entry, below: &Entry) -> bool {
    let room = placed.extents[above.columns.end - 1].1 - placed.extents[above.columns.start].0;
    let (above, below) = (&above.phrase, &below.phrase);
    let needed = above.area.width() + SPACE * below.size + below.first().area.width();
    let numbered = below.indices.len() > 1
        && below.first().text.ends_with(['.', ')'])
        && wording::is_ordinal(below.first().text);
    (needed > room - above.size || above.ends_midway())
        && above.last().bold == below.first().bold
        && !numbered
        && !above.has_leader()
        && !above.last().text.ends_with(':')
}
