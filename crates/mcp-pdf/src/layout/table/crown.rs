//! Looks above a table that starts with its data for column heads that stand apart from it.

use std::collections::BTreeSet;

use super::Grid;
use super::draft::{Draft, share};
use super::edges::{self, Edges};
use super::joints::LOOSEST;
use super::phrases::{self, Line, Phrase};
use crate::geometry::Rect;

/// The most white between the heads and the rows, in font sizes.
const WIDEST_GAP: f32 = 3.5;
/// How far above a table its heads are looked for, in font sizes.
const FURTHEST: f32 = 16.0;
/// So many labels of rows may stand between the heads and the first row.
const MOST_LABELS: usize = 2;
/// Heads that stand apart have at most so many lines.
const MOST_LINES: usize = 6;
/// Heads are at most this many times the size of the rows.
const LARGEST: f32 = 1.35;

/// Whether a table is so short and so free of figures that it may be the heads of the next.
pub fn may_be_heads(draft: &Draft) -> bool {
    draft.lines.len() <= MOST_LINES && !draft.phrases().any(Phrase::is_amount)
}

/// The draft of a `grid` with the heads that are among the `free` phrases above it, if any are.
pub fn headed<'a>(
    draft: &Draft<'a>,
    grid: &Grid,
    free: &[Phrase<'a>],
    edges: &Edges,
) -> Option<Draft<'a>> {
    let area = draft.area;
    let columns: Vec<Rect> =
        grid.rows.iter().max_by_key(|row| row.len())?.iter().map(|cell| cell.area).collect();
    let stub = columns.iter().map(|column| column.right).reduce(f32::min)?;
    let top = area.top - FURTHEST * draft.size;
    let room = Rect { top, bottom: area.top, ..area.grown(draft.size) };
    let mut above = phrases::lines(phrases::inside(free, room));
    above.reverse();
    let mut below = &draft.lines[0];
    let near = above.iter().take_while(|line| {
        let juts = line.area.width() - line.area.overlap_x(&area) > 3.0 * draft.size;
        line.distance(std::mem::replace(&mut below, line)) < WIDEST_GAP
            && !(juts || line.is_caption() || line.size > LARGEST * draft.size)
    });
    let near = &above[..near.count()];
    let is_label = |line: &&Line| line.phrases.len() == 1 && line.area.right < stub + line.size;
    let labels = near.iter().take(MOST_LABELS).take_while(is_label).count();
    let heads = &near[labels..labels + head_lines(&near[labels..], &columns, area, edges)];
    let phrases = || heads.iter().flat_map(|line| &line.phrases);
    let first = &draft.lines.iter().find(|line| line.phrases.len() > 1)?.phrases;
    let figures = first[1..].iter().any(Phrase::is_amount);
    // Heads that come twice in a row are told apart by wider ones above them.
    let text = |it: &Phrase<'a>| it.words().map(|word| word.text).collect::<Vec<_>>();
    let twice = !figures
        && first.len() > 3
        && first[1..].iter().map(text).collect::<BTreeSet<_>>().len() * 2 <= first.len();
    let lacks =
        twice || figures || phrases().all(Phrase::is_bold) && !first.iter().all(Phrase::is_bold);
    let covered = |column: &&Rect| phrases().any(|head| head.area.overlap_x(column) > head.size);
    let several = heads.iter().any(|line| line.phrases.len() > 1)
        || figures && columns.len() == 2 && phrases().all(|head| head.area.left > stub);
    let opens = heads.last().is_some_and(|top| !top.phrases[0].starts_midway());
    if !(lacks && several && opens) || share(columns[1..].iter(), covered) < 0.5 {
        return None;
    }
    let lines = near[..labels + heads.len()].iter().rev().chain(&draft.lines).cloned().collect();
    let headed = Draft::new(lines, Some(area), edges, draft.evidence)?;
    Some(Draft { head: (!twice).then_some(heads.len()), ..headed })
}

/// How many of the lines that lead up from a table are the heads of its `columns`.
fn head_lines(above: &[Line], columns: &[Rect], table: Rect, edges: &Edges) -> usize {
    let is_head = |&(at, line): &(usize, &Line)| {
        let follows = |below: &Line| {
            let mut floors = edges::between(&edges.floors, line.middle, below.middle).iter();
            let parted = floors.any(|it| it.overlap(table.left, table.right) > 0.9 * table.width());
            let over = |column: &&Rect| line.area.overlap_x(column) > line.size;
            let goes_on = |it: &Line| it.phrases.iter().any(|it| it.lines_up(&line.phrases[0]));
            let titles = line.phrases.len() == 1
                && (columns.iter().filter(over).count() > 1 || !above[..at].iter().any(goes_on));
            !parted && !titles && line.distance(below) < LOOSEST
        };
        !line.phrases.iter().any(|it| it.is_amount() || it.last().text.ends_with(':'))
            && share(line.phrases.iter(), |it| it.is_long()) < 0.3
            && above[..at].last().is_none_or(follows)
    };
    above.iter().take(MOST_LINES).enumerate().take_while(is_head).count()
}
