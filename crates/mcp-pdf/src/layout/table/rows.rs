//! Groups a table's lines into rows, at its floors and where its text starts anew.

use std::ops::Range;

use super::joints::{LOOSEST, Spacing, Start, starts};
use super::phrases::{Line, STRETCHED};
use super::placed::{Entry, Placed};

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
    let unruled = bands.iter().flat_map(|(_, starts)| starts).filter(|&&it| it > Start::No).count();
    let walled = placed.divides.iter().any(|divide| divide.walled * 2 > count);
    let grouped =
        bands.iter().flat_map(|(_, starts)| starts).filter(|&&it| it == Start::Sure).count() * 2
            > bands.len();
    let boxed = !grouped
        && if walled { bands.len() >= 2 } else { bands.len() >= 3 && unruled < bands.len() };
    // Floors may only set off the head and a total, and then most lines are rows.
    let unparted = bands.len() <= 3 && unruled * 2 > count - head - bands.len();
    let mut firsts = head_rows(placed, head, floored);
    for (top, starts) in &bands {
        let tally = |start| starts.iter().filter(|&&it| it == start).count();
        let (sure, likely) = (tally(Start::Sure), tally(Start::Likely));
        let listed = unparted && likely + sure >= 4 && (likely + sure) * 3 >= starts.len() * 2;
        firsts.push(*top);
        if !boxed || listed || sure > 1 || sure > 0 && sure * 3 >= starts.len() {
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
            || !is_justified(&placed.draft.lines[at]) && spanning.any(divides)
        {
            firsts.push(at);
        }
    }
    firsts
}

/// Whether a line is the rest of a sentence, whose spaces are stretched to the width of its cell.
fn is_justified(line: &Line) -> bool {
    line.phrases.len() > 3
        && line.phrases.windows(2).all(|pair| {
            pair[1].starts_midway()
                && pair[1].area.left - pair[0].area.right < STRETCHED * line.size
        })
}
