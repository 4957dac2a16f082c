//! Groups a table's lines into rows, telling a new row from the rest of a wrapped cell.

use std::ops::Range;

use super::phrases::STAGGERED;
use super::placed::{Entry, Placed};
use super::wording;

/// Lines further apart than the closest ones by this many font sizes have padding between them.
const PADDING: f32 = 0.18;

/// The most white between the lines of one cell.
const LOOSEST: f32 = 0.75;
/// The width of a space.
const SPACE: f32 = 0.3;

/// How a line stands to the row above it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Start {
    /// It goes on with that row.
    No,
    /// It seems to start a row.
    Likely,
    /// It has a label, and figures under figures.
    Sure,
}

/// How a table's lines are spaced.
struct Spacing {
    /// For each column, the most white that the lines of one cell have between them.
    leading: Vec<f32>,
    /// Whether rows have more white between them than that, so that close lines are one row.
    padded: bool,
    /// Whether its labels start with capitals, so that a small letter shows that one goes on.
    cased: bool,
}

impl Spacing {
    fn of(placed: &Placed, head: usize) -> Self {
        let leading = leading(placed);
        let opens = |&at: &usize| matches!(&placed.lines[at][..], [label, _, ..] if label.columns.start == 0 && !label.phrase.starts_midway());
        let openers = (head + 1..placed.lines.len()).filter(opens);
        let apart = openers.clone().filter(|&at| pitch(placed, at) - 1.0 > leading[0]).count();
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

/// The lines of each row. The first `head` lines are the column heads.
pub fn find(placed: &Placed, head: usize) -> Vec<Range<usize>> {
    let count = placed.lines.len();
    let floored = |at: usize| (0..placed.width()).any(|column| placed.is_floored(at, column));
    let tops: Vec<_> =
        (head..count).filter(|&at| at == head || floored(at)).chain([count]).collect();
    let spacing = Spacing::of(placed, head);
    let bands = tops.windows(2).map(|pair| (pair[0], starts(placed, pair[0]..pair[1], &spacing)));
    let bands: Vec<_> = bands.collect();
    // Where floors part most rows, it takes more to part a row without one.
    let whole = bands.iter().filter(|(_, starts)| starts.iter().all(|&it| it == Start::No)).count();
    let walled = placed.divides.iter().any(|divide| divide.walled * 2 > count);
    let boxed =
        if walled { bands.len() >= 2 } else { bands.len() >= 3 && whole * 2 >= bands.len() };
    let mut firsts = head_rows(placed, head, floored);
    for (top, starts) in &bands {
        let tally = |start| starts.iter().filter(|&&it| it == start).count();
        let (sure, likely) = (tally(Start::Sure), tally(Start::Likely));
        let listed = bands.len() <= 3 && likely >= 4 && likely * 4 >= starts.len() * 3;
        firsts.push(*top);
        if !boxed || listed || sure > 0 && sure * 3 >= starts.len() {
            firsts
                .extend((top + 1..).zip(starts).filter(|(_, it)| **it > Start::No).map(|it| it.0));
        }
    }
    firsts.push(count);
    firsts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The first line of each row of the head: under a floor, or under a head of several columns.
fn head_rows(placed: &Placed, head: usize, floored: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut firsts = Vec::new();
    for at in 0..head {
        let row = placed.lines[firsts.last().copied().unwrap_or(0)..at].iter().flatten();
        let mut spanning = row.filter(|above| above.columns.len() > 1);
        let divides = |above: &Entry| {
            let under = |entry: &&Entry| above.columns.contains(&entry.columns.start);
            let mut under = placed.lines[at].iter().filter(under);
            under.next().is_some_and(|first| {
                under.next().is_some() || !first.phrase.lines_up(&above.phrase)
            })
        };
        if at == 0
            || floored(at)
            || placed.draft.lines[at].distance(&placed.draft.lines[at - 1]) > LOOSEST
            || spanning.any(divides)
        {
            firsts.push(at);
        }
    }
    firsts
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

fn white(above: &Entry, below: &Entry) -> f32 {
    (below.phrase.middle - above.phrase.middle) / above.phrase.size.max(below.phrase.size) - 1.0
}

/// How each line of a band but the first stands to the row above it.
fn starts(placed: &Placed, band: Range<usize>, spacing: &Spacing) -> Vec<Start> {
    let mut row: Vec<Option<&Entry>> = vec![None; placed.width()];
    let mut starts = Vec::new();
    for at in band.clone() {
        if at > band.start {
            let start = start(placed, &row, at, spacing);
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

/// How the line `at` stands to a row, given as the last entry in each column.
fn start(placed: &Placed, row: &[Option<&Entry>], at: usize, spacing: &Spacing) -> Start {
    let leading = &spacing.leading;
    let (line, lines) = (&placed.lines[at], &placed.draft.lines);
    let pairs = || line.iter().filter_map(|entry| Some((row[entry.columns.start]?, entry)));
    let labelled = line[0].columns.start == 0;
    let figures = pairs().filter(|(above, below)| {
        above.phrase.is_value() && below.phrase.is_value() && !above.phrase.ends_midway()
    });
    let (figures, stacked) = (figures.count(), pairs().count());
    if figures > 0 {
        let sure = labelled
            && line.len() > 1
            && figures * 2 >= stacked
            && (figures > 1 || !line[0].phrase.starts_midway())
            || figures >= 3 && !line[0].phrase.starts_midway();
        return if sure { Start::Sure } else { Start::Likely };
    }
    let pitch = |at: usize| pitch(placed, at);
    let is_apart =
        |above: &Entry, below: &Entry| white(above, below) > leading[below.columns.start];
    let apart = pairs().filter(|&(above, below)| is_apart(above, below)).count();
    let wrapped =
        pairs().filter(|&(above, it)| !is_apart(above, it) && wraps(placed, above, it)).count();
    let midway = pairs().any(|(above, below)| is_midway(above, below) && !is_apart(above, below));
    let filled = row.iter().flatten().count();
    let reshaped = pairs().any(|(above, below)| {
        above.columns != below.columns && (above.phrase.is_value() || below.phrase.is_value())
    });
    let new = match row[0].filter(|_| labelled) {
        _ if reshaped => true,
        _ if stacked == 0 => {
            pitch(at) > STAGGERED && (labelled || pitch(at) - 1.0 > leading[line[0].columns.start])
        }
        // A new paragraph in one cell starts a row only if another cell starts beside it.
        None if apart == 1 && line.len() == 1 => {
            let paragraph =
                (at + 1..lines.len().min(at + 4)).take_while(|&next| pitch(next) < 1.0 + LOOSEST);
            let mut beside = paragraph.flat_map(|next| &placed.lines[next]);
            line[0].columns.len() > 1
                || beside.any(|it| {
                    it.columns != line[0].columns
                        && row[it.columns.start].is_some_and(|above| is_apart(above, it))
                })
        }
        None => {
            wrapped == 0 && !midway && (stacked > 1 || apart > 0 || line[0].columns.len() > 1)
                || apart * 2 > stacked
        }
        Some(label) if is_apart(label, &line[0]) => true,
        Some(_) if spacing.padded && apart == 0 => false,
        Some(label) if stacked == 1 => {
            let hangs = line[0].phrase.starts_midway()
                && (line.len() == 1 || filled == 1)
                && label.phrase.indices.len() > 1
                && !label.phrase.last().text.ends_with(':');
            // A label after a row of figures more likely heads the next rows or starts one.
            let opens = match (filled, line.len()) {
                (2.., 1) => opens_row(placed, at),
                (1, 2..) => {
                    line[0].phrase.area.left < label.phrase.area.left + 1.0
                        || is_heading(placed, at - 1)
                }
                _ => false,
            };
            !hangs && (wrapped == 0 || opens && !midway)
        }
        Some(label) => {
            let phrased =
                |above: &Entry| above.phrase.indices.len() > 1 || above.phrase.ends_midway();
            let prose = phrased(label) || pairs().any(|(above, _)| above.phrase.is_long());
            let flows = |(above, below): (&Entry, &Entry)| {
                above.phrase.is_long() && is_midway(above, below) && wraps(placed, above, below)
            };
            let cased = !label.phrase.first().text.starts_with(char::is_lowercase)
                || pairs().any(|(above, _)| above.phrase.ends_midway());
            let broken = spacing.cased
                && label.phrase.first().text.starts_with(char::is_uppercase)
                && pairs().all(|(above, below)| is_midway(above, below));
            !(broken
                || wrapped == stacked
                    && prose
                    && (is_midway(label, &line[0]) && cased || line.len() < filled)
                || cased && pairs().any(flows) && line.len() < filled)
        }
    };
    if new { Start::Likely } else { Start::No }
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
