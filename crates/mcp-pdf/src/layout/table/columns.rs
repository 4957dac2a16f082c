//! Divides a draft into columns, at its walls and at the gutters in its text.

use super::aligned::bridges;
use super::draft::{Draft, Evidence, share};
use super::phrases::{Line, Phrase};
use super::prose::beside;

/// No table has more columns; the limit keeps the work on one in proportion to its text.
pub const MOST_COLUMNS: usize = 150;
/// No table has more cells than this for each phrase in it.
const SPARSEST: usize = 30;
/// Walls closer than this many font sizes, with nothing between, only space two columns.
const NARROWEST_EMPTY: f32 = 2.5;
/// So many lines from the top may be the head of a table.
pub const HEAD_LINES: usize = 3;

/// Where two columns part.
#[derive(Clone, Copy, Debug)]
pub struct Divide {
    /// Its position.
    pub x: f32,
    /// How far it reaches to the left and right.
    pub reach: (f32, f32),
    /// How many phrases run across it.
    pub crossed: usize,
    /// How many phrases the lines of those have. A spanning head has few beside it.
    cost: usize,
    /// Beside how many lines it is drawn as a wall.
    pub walled: usize,
}

/// The divides of a draft from left to right.
pub fn find(draft: &Draft) -> Option<Vec<Divide>> {
    let mut found = walls(draft);
    found.extend(gutters(&without_notes(draft)));
    found.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mut found = distinct(found, &draft.lines);
    if found.len() >= MOST_COLUMNS
        || found.len() * draft.lines.len() > SPARSEST * phrases(&draft.lines).count()
    {
        return None;
    }
    found.retain(|divide| {
        divide.walled > 0 || !cuts_sums(draft, divide) && !cuts_labels(draft, divide)
    });
    let count = draft.lines.len();
    let gridded = found.iter().any(|divide| divide.walled * 2 > count);
    let mut kept: Vec<Divide> = Vec::new();
    for (index, divide) in found.iter().enumerate() {
        let left = kept.last().map_or(f32::MIN, |left| left.x);
        let right = found.get(index + 1).map_or(f32::MAX, |right| right.x);
        if divide.walled > 0 || parts(draft, divide, (left, right), gridded) {
            kept.push(*divide);
        }
    }
    Some(kept)
}

/// The lines of a draft, but for notes across the columns of many records between floors.
fn without_notes<'a>(draft: &Draft<'a>) -> Vec<Line<'a>> {
    let is_record = |line: &&Line| line.phrases.len() > 3 && !line.phrases[0].starts_midway();
    let mut records = draft.lines.iter().filter(is_record);
    let model = records.nth(HEAD_LINES).filter(|_| draft.evidence == Evidence::Floors);
    let is_note =
        |line: &Line| line.phrases.len() == 1 && model.is_some_and(|it| bridges(line, it) > 1);
    draft.lines.iter().filter(|line| !is_note(line)).cloned().collect()
}

/// The walls that have text on both sides.
fn walls(draft: &Draft) -> Vec<Divide> {
    let centres = || phrases(&draft.lines).map(|phrase| phrase.area.centre().0);
    let text = centres().fold(f32::MAX, f32::min)..centres().fold(f32::MIN, f32::max);
    let above = |y: f32| draft.lines.partition_point(|line| line.middle < y);
    let inner = draft.edges.walls.iter().filter(|wall| text.contains(&wall.at));
    let tall = inner.filter(|wall| wall.to - wall.from > draft.size);
    let divide = |x, walled| Divide { x, reach: (x, x), crossed: 0, cost: 0, walled };
    let walls = tall.map(|wall| divide(wall.at, above(wall.to) - above(wall.from)));
    walls.filter(|divide| divide.walled > 0).collect()
}

fn phrases<'a, 'b>(lines: &'a [Line<'b>]) -> impl Iterator<Item = &'a Phrase<'b>> {
    lines.iter().flat_map(|line| &line.phrases)
}

/// The places where less text stands than to either side, and more lines have a gap than text.
fn gutters(lines: &[Line]) -> Vec<Divide> {
    // Each step is a position, and how the cost of a divide and the count of gaps change there.
    let mut steps: Vec<(f32, isize, isize)> = Vec::new();
    for line in lines {
        let count = line.phrases.len() as isize;
        for (index, phrase) in (0..).zip(&line.phrases) {
            steps.push((phrase.area.left, count, -isize::from(index > 0)));
            steps.push((phrase.area.right, -count, isize::from(index + 1 < count)));
        }
    }
    steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut found, mut crossed, mut cost, mut gaps) = (Vec::new(), 0, 0, 0);
    for pair in steps.windows(2) {
        let ((from, change, opened), (to, next, _)) = (pair[0], pair[1]);
        (crossed, cost, gaps) = (crossed + change.signum(), cost + change, gaps + opened);
        if change < 0 && next > 0 && gaps >= crossed.max(1) {
            let [crossed, cost] = [crossed, cost].map(|count| count.max(0) as usize);
            found.push(Divide {
                x: (from + to) / 2.0,
                reach: (from, to),
                crossed,
                cost,
                walled: 0,
            });
        }
    }
    distinct(found, lines)
}

/// Of divides with no text between them, the best.
fn distinct(divides: Vec<Divide>, lines: &[Line]) -> Vec<Divide> {
    let mut spans: Vec<_> = phrases(lines).map(|it| (it.area.left, it.area.right)).collect();
    spans.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    // The leftmost end of any phrase that starts at or after each.
    for index in (1..spans.len()).rev() {
        spans[index - 1].1 = spans[index - 1].1.min(spans[index].1);
    }
    let rank = |it: &Divide| (it.walled, usize::MAX - it.cost, it.reach.1 - it.reach.0);
    let mut kept: Vec<Divide> = Vec::new();
    for divide in divides {
        let Some(last) = kept.last_mut() else {
            kept.push(divide);
            continue;
        };
        let walls = last.walled > 0 && divide.walled > 0;
        // Text may touch the walls of its cell.
        let slack = if walls { (divide.x - last.x) / 4.0 } else { 0.0 };
        let next = spans.get(spans.partition_point(|span| span.0 < last.x - slack));
        // A column that is ruled from top to bottom keeps its place even where nothing is in it.
        let is_ruled = last.walled.min(divide.walled) == lines.len()
            && lines.len() > HEAD_LINES
            && divide.x - last.reach.1 > NARROWEST_EMPTY * lines[0].size;
        if is_ruled || next.is_some_and(|span| span.1 <= divide.x + slack) {
            kept.push(divide);
        } else if walls {
            let x = if divide.walled > last.walled { divide.x } else { last.x };
            let reach = (last.reach.0, divide.x);
            *last = Divide { x, reach, walled: last.walled + divide.walled, ..divide };
        } else if rank(&divide) > rank(last) {
            *last = divide;
        }
    }
    kept
}

/// Whether a gutter runs through several sums. Heads and labels may span columns, but those do not.
fn cuts_sums(draft: &Draft, gutter: &Divide) -> bool {
    let before = draft.lines.iter().filter_map(|line| beside(line, gutter.x)[0]);
    gutter.crossed > 2 && before.filter(|it| it.area.right > gutter.x && it.is_sum()).count() > 2
}

/// Whether a gutter parts labels from their colons, which are set under each other.
fn cuts_labels(draft: &Draft, gutter: &Divide) -> bool {
    let after = draft.lines.iter().filter_map(|line| beside(line, gutter.x)[1]);
    share(after, |it| it.indices.len() == 1 && it.first().text == ":") > 0.5
}

/// Whether enough lines have text right on both sides of a gutter, within `left` and `right`.
fn parts(draft: &Draft, gutter: &Divide, (left, right): (f32, f32), gridded: bool) -> bool {
    let (mut parted, mut filled, mut headed, mut values) = (0, 0, false, 0);
    for (index, line) in draft.lines.iter().enumerate() {
        let at = line.phrases.partition_point(|phrase| phrase.area.left < gutter.x);
        let before = line.phrases[..at].last().filter(|phrase| phrase.area.right > left);
        let after = line.phrases.get(at).filter(|phrase| phrase.area.left < right);
        filled += usize::from(before.or(after).is_some());
        if let (Some(before), Some(after)) = (before, after)
            && before.area.right <= gutter.x
        {
            parted += 1;
            headed |=
                index < HEAD_LINES && (gridded || !before.is_long() && !after.starts_midway());
            values += usize::from(after.is_value());
        }
    }
    if gridded {
        // Where walls part the columns, a gap is more likely a tab or a stretched space.
        let floors = (1..draft.lines.len()).filter(|&at| !draft.floors_above(at).is_empty());
        let boxed = floors.count() * 2 > draft.lines.len();
        let regular =
            parted >= 2 && parted * 2 >= filled && (headed || !boxed && values * 2 > parted);
        regular && (gutter.crossed == 0 || values * 2 > parted)
    } else {
        parted >= gutter.crossed.max(2) || parted == 1 && gutter.crossed == 0 && headed
    }
}
