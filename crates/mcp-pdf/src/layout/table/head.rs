//! Finds the lines that head a table's columns, and which columns each head stands over.

use std::ops::Range;

use super::placed::{Entry, Placed};

/// No head has more lines.
const MOST_LINES: usize = 12;
/// The same where no floor ends it.
const MOST_UNRULED_LINES: usize = 8;
/// So much white, in font sizes, parts a head from the first row.
const SET_OFF: f32 = 0.8;
/// How far from the middle of its columns a head may be, as a share of their width.
const OFF_CENTRE: f32 = 0.12;

/// How many lines from the top are the head; none if nothing sets them apart.
pub fn lines(placed: &Placed) -> usize {
    let lines = &placed.lines[..placed.lines.len().min(MOST_LINES + 1)];
    // A statement's rows fill few of its columns of figures.
    let has_sum = |line: &[Entry]| {
        let is_sum = |it: &Entry| it.phrase.is_sum() && !it.phrase.has_leader();
        line[1..].iter().any(is_sum)
    };
    let data = lines.iter().position(|line| is_data(line) || has_sum(line));
    let bold = lines.iter().take_while(|line| line.iter().all(|it| it.phrase.is_bold())).count();
    // Accounts leave the column of labels without a rule.
    let mut firsts = 0..placed.width().min(2);
    let ruled = firsts.find_map(|first| above_floor(placed, lines, first, data, bold));
    ruled.unwrap_or_else(|| unruled(placed, lines, data, bold))
}

/// The head that ends at a floor through all columns from `first` on, unless rows stand above that.
/// `data` is the first line of figures, and so many lines are `bold`.
fn above_floor(
    placed: &Placed,
    lines: &[Vec<Entry>],
    first: usize,
    data: Option<usize>,
    bold: usize,
) -> Option<usize> {
    let across = |&at: &usize| (first..placed.width()).all(|column| placed.is_floored(at, column));
    let mut floors = (1..lines.len()).filter(across);
    let mut floor = floors.next()?;
    // A title, or heads of several columns, have the heads of single ones under them.
    while lines[floor..].iter().take(3).any(|line| line.len() > lines[floor - 1].len())
        && lines[..floor].iter().all(|line| is_general(placed, line))
        && let Some(next) = floors.next().filter(|&next| data.is_none_or(|data| data >= next))
        && (data.is_some() || next <= bold || next - floor <= 2 && lines[floor - 1].len() > 1)
    {
        floor = next;
    }
    let records = lines[..floor].iter().filter(|line| is_record(line, placed.width())).count();
    let walled = placed.divides.iter().any(|divide| divide.walled > 0);
    let has_field = |line: &[Entry]| {
        line[..line.len() - 1].iter().any(|it| it.phrase.last().text.ends_with(':'))
    };
    let figures = lines[..floor]
        .iter()
        .filter(|line| is_data(line) || !walled && floor > 1 && has_field(line))
        .count();
    (floor <= bold || figures < 2.min(floor) && (records < 3 || walled)).then_some(floor)
}

/// The head that ends at the first line of figures, or else with the bold lines.
fn unruled(placed: &Placed, lines: &[Vec<Entry>], data: Option<usize>, bold: usize) -> usize {
    let (width, drawn) = (placed.width(), &placed.draft.lines);
    let mut count = data.filter(|&data| data <= MOST_UNRULED_LINES).unwrap_or(0);
    if count == 0 || lines[..count].iter().filter(|line| is_record(line, width)).count() > 1 {
        count = if bold <= MOST_UNRULED_LINES && bold < lines.len() { bold } else { 0 };
    }
    let set_off = |&at: &usize| {
        drawn[at].distance(&drawn[at - 1]) > SET_OFF
            && is_record(&lines[at], width)
            && lines[at - 1].len() + 1 >= width
    };
    count = (1..count).find(set_off).unwrap_or(count);
    // A label alone in the first column heads rows, and not a column.
    while count > 1 && matches!(&lines[count - 1][..], [label] if label.columns.start == 0) {
        count -= 1;
    }
    count
}

/// Whether a line has a label and then mostly figures that are not years.
fn is_data(line: &[Entry]) -> bool {
    let figure = |entry: &&Entry| entry.phrase.is_amount();
    line[0].columns.start == 0 && line[1..].iter().filter(figure).count() * 2 >= line.len()
}

/// Whether a line starts something new in every column.
fn is_record(line: &[Entry], width: usize) -> bool {
    line.len() == width && !line.iter().any(|entry| entry.phrase.starts_midway())
}

/// Widens each of the heads in the first `count` lines to the columns that it stands over.
pub fn widen(placed: &mut Placed, count: usize) {
    for index in (0..count.saturating_sub(1)).rev() {
        let line = &placed.lines[index];
        let shares = shares(placed, line);
        let tiled = line.len() > 1
            && line.iter().zip(&shares).all(|(entry, share)| {
                entry.columns.start == 0 || share.len() > 1 && is_centred(placed, entry, share)
            });
        let wide = |(entry, share): (&Entry, &Range<usize>)| {
            let goes_on = placed.lines[index + 1].iter().any(|below| {
                below.phrase.lines_up(&entry.phrase)
                    && (entry.phrase.ends_midway() || below.phrase.starts_midway())
            });
            let centred = || {
                let (left, right) = placed.extents[entry.columns.start];
                let astray = !(left..right).contains(&entry.phrase.area.centre().0);
                let higher = line.len() == 1
                    && placed.lines[index + 1].iter().filter(|it| it.columns.len() > 1).count() > 1;
                (!goes_on && (tiled || astray || higher || entry.columns.len() > 1))
                    .then(|| centred(placed, entry, share))?
            };
            let open = |columns: &Range<usize>| {
                !(columns.start..columns.end - 1)
                    .any(|at| placed.is_walled(at, entry.phrase.middle))
            };
            let ruled = underscored(placed, index, entry).filter(open);
            let wide = ruled.or_else(|| room(placed, line, entry)).or_else(centred).filter(open);
            wide.unwrap_or(entry.columns.clone())
        };
        let widened: Vec<_> = line.iter().zip(&shares).map(wide).collect();
        for (entry, columns) in placed.lines[index].iter_mut().zip(widened) {
            entry.columns = columns;
        }
    }
}

/// For each entry of a line, its own columns and the free ones that are nearer to it than to others.
fn shares(placed: &Placed, line: &[Entry]) -> Vec<Range<usize>> {
    let mut shares: Vec<_> = line.iter().map(|entry| entry.columns.clone()).collect();
    for index in 1..line.len() {
        let (left, right) = (&line[index - 1], &line[index]);
        let halfway = (left.phrase.area.centre().0 + right.phrase.area.centre().0) / 2.0;
        let nearer = placed.extents.partition_point(|(from, to)| (from + to) / 2.0 < halfway);
        let nearer = if left.columns.start == 0 { 0 } else { nearer };
        let border = nearer.max(left.columns.end).min(right.columns.start);
        (shares[index - 1].end, shares[index].start) = (border.max(left.columns.end), border);
    }
    shares[0].start = shares[0].start.min(1);
    shares[line.len() - 1].end = placed.width();
    shares
}

/// The widest columns within `share` that an entry is in the middle of.
fn centred(placed: &Placed, entry: &Entry, share: &Range<usize>) -> Option<Range<usize>> {
    let starts = share.start..=entry.columns.start;
    let all = starts.flat_map(|start| (entry.columns.end..=share.end).map(move |end| start..end));
    let fitting =
        all.filter(|columns| entry.columns.start > 0 && is_centred(placed, entry, columns));
    fitting.max_by_key(Range::len)
}

fn is_centred(placed: &Placed, entry: &Entry, columns: &Range<usize>) -> bool {
    let (left, right) = (placed.extents[columns.start].0, placed.extents[columns.end - 1].1);
    let slack = (OFF_CENTRE * (right - left)).min(1.5 * entry.phrase.size);
    ((left + right) / 2.0 - entry.phrase.area.centre().0).abs() < slack
}

/// The columns of the short rule that runs under an entry and under no other.
fn underscored(placed: &Placed, index: usize, entry: &Entry) -> Option<Range<usize>> {
    let under =
        |floor: &super::edges::Edge, entry: &Entry| floor.reaches(entry.phrase.area.centre().0);
    let near = (index + 1..=index + 2).filter(|&below| below < placed.lines.len());
    let mut floors = near.flat_map(|below| placed.draft.floors_above(below));
    let floor = floors
        .find(|it| under(it, entry) && it.at < entry.phrase.middle + 1.4 * entry.phrase.size)?;
    let alone = placed.lines[index].iter().filter(|other| under(floor, other)).count() == 1;
    let before = |x: f32| placed.extents.partition_point(|(left, right)| (left + right) / 2.0 < x);
    let columns = before(floor.from)..before(floor.to);
    (alone && !columns.is_empty() && columns.len() < placed.width()).then_some(columns)
}

/// Widens each label that stands alone amid columns of figures to all of those columns.
pub fn widen_labels(placed: &mut Placed, head: usize) {
    let width = placed.width();
    for index in head..placed.lines.len().saturating_sub(1) {
        let ([label], next) = (&placed.lines[index][..], &placed.lines[index + 1]) else {
            continue;
        };
        let figures = next.iter().filter(|entry| entry.phrase.is_value()).count();
        let mut under = next.iter().filter(|entry| entry.columns.start == label.columns.start);
        if label.columns.start > 0
            && figures >= 2
            && under.all(|entry| entry.phrase.is_value())
            && !label.phrase.is_value()
            && !label.phrase.starts_midway()
            && is_centred(placed, label, &(1..width))
            && !(1..width - 1).any(|column| placed.is_walled(column, label.phrase.middle))
        {
            placed.lines[index][0].columns = 1..width;
        }
    }
}

/// Whether a line is a title or has a head of several columns.
fn is_general(placed: &Placed, line: &[Entry]) -> bool {
    line.len() == 1
        || line.iter().any(|entry| entry.columns.len() > 1 || room(placed, line, entry).is_some())
}

/// The columns between the walls beside an entry, if it has them to itself and they are several.
fn room(placed: &Placed, line: &[Entry], entry: &Entry) -> Option<Range<usize>> {
    let walled = |&column: &usize| placed.is_walled(column, entry.phrase.middle);
    let start = (0..entry.columns.start).rfind(walled).map_or(0, |column| column + 1);
    let end = (entry.columns.end - 1..placed.width() - 1)
        .find(walled)
        .map_or(placed.width(), |it| it + 1);
    let alone =
        line.iter().filter(|other| (start..end).contains(&other.columns.start)).count() == 1;
    let knocked_through = (start..end - 1).any(|column| placed.divides[column].walled > 0);
    (alone && knocked_through && end - start < placed.width()).then_some(start..end)
}
