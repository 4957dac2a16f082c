//! Proposes the tables that only the alignment of their text marks out.

use super::columns;
use super::draft::median;
use super::phrases::{self, Line, Phrase};

/// The most white between two rows, in font sizes.
const WIDEST_ROW_GAP: f32 = 2.6;
/// The most lines of one phrase between two rows: labels, or the rest of a wrapped cell.
const MOST_LONE_LINES: usize = 6;
/// A line with this much more white beside it than is usual stands apart.
const STRAY_GAP: f32 = 0.8;
/// So much white across the page sets a table off from the columns above and below it.
const FLOAT_GAP: f32 = 1.0;
/// How often a page is divided into columns, and those again.
const DEEPEST: usize = 2;

/// The runs of `lines` whose phrases stand in columns.
pub fn runs<'a>(lines: &[Line<'a>]) -> Vec<Vec<Line<'a>>> {
    let mut found = Vec::new();
    collect(lines, 0, &mut found);
    found
}

fn collect<'a>(lines: &[Line<'a>], depth: usize, found: &mut Vec<Vec<Line<'a>>>) {
    // Between lines that cross the page, prose may run beside a table.
    let mut start = 0;
    while start < lines.len() {
        let end = start + extent(&lines[start..], true).max(1);
        let block = &lines[start..end];
        let gutters = if block.len() > 2 { page_gutters(block) } else { Vec::new() };
        if gutters.is_empty() {
            collect_runs(lines, start, end, found);
        } else if depth < DEEPEST {
            let mut sides = vec![Vec::new(); gutters.len() + 1];
            for part in block.chunk_by(|above, below| above.distance(below) < FLOAT_GAP) {
                if spans(part, &gutters) {
                    collect_runs(part, 0, part.len(), found);
                    continue;
                }
                for phrase in part.iter().flat_map(|line| &line.phrases) {
                    sides[gutters.partition_point(|&x| x < phrase.area.centre().0)].push(*phrase);
                }
            }
            for mut side in sides {
                side.sort_by(|a, b| a.middle.total_cmp(&b.middle));
                collect(&phrases::lines(side), depth + 1, found);
            }
        }
        start = end;
    }
}

fn collect_runs<'a>(lines: &[Line<'a>], mut at: usize, end: usize, found: &mut Vec<Vec<Line<'a>>>) {
    while at + 1 < end {
        let count = extent(&lines[at..end], false);
        if count >= 2 {
            let first = at - usize::from(at > 0 && is_head(&lines[at - 1], &lines[at..at + count]));
            found.push(trimmed(&lines[first..at + count]).to_vec());
        }
        at += count.max(1);
    }
}

/// How many lines from the first, which must be divided, keep to its columns. A `lenient` count
/// ends only at a line that leaves none of the gaps open.
fn extent(lines: &[Line], lenient: bool) -> usize {
    let mut model = &lines[0];
    if model.phrases.len() < 2 || !lenient && model.is_caption() {
        return 0;
    }
    let (mut count, mut lone) = (1, 0);
    for (index, line) in lines.iter().enumerate().skip(1) {
        let (gap, crossed) = (line.distance(&lines[index - 1]), bridges(line, model));
        let open = model.phrases.len() - 1 - crossed;
        if !lenient && (gap > WIDEST_ROW_GAP || line.is_caption()) {
            break;
        }
        if let [phrase] = line.phrases[..] {
            lone += 1;
            if open == 0 && phrase.area.width() > 0.6 * model.area.width() {
                break;
            }
            if !lenient && (lone > MOST_LONE_LINES || crossed > 0 && (lone > 1 || open == 0)) {
                break;
            }
            let wraps = gap < 0.5 && phrase.area.left > model.phrases[0].area.right;
            count += usize::from(count == index && crossed == 0 && (wraps || lenient));
        } else if !lenient && (open == 0 || count > 3 && crossed > open && gap > 1.0) {
            break;
        } else {
            (count, lone) = (index + 1, 0);
            if line.phrases.len() >= model.phrases.len() || crossed > 0 {
                model = line;
            }
        }
    }
    count
}

/// Whether the line above a run is the top of its column heads.
fn is_head(line: &Line, run: &[Line]) -> bool {
    run.iter().max_by_key(|line| line.phrases.len()).is_some_and(|fullest| {
        line.distance(&run[0]) < 0.9
            && line.phrases.len() == 1
            && line.area.left > fullest.phrases[0].area.right
            && line.area.right < fullest.area.right + line.size
            && line.size < 1.1 * fullest.size
            && !line.is_caption()
    })
}

/// How many of the gaps in `model` the phrases of `line` close.
pub fn bridges(line: &Line, model: &Line) -> usize {
    let closed = |pair: &&[Phrase]| {
        let at = line.phrases.partition_point(|phrase| phrase.area.left < pair[0].area.right);
        line.phrases[..at].last().is_some_and(|phrase| phrase.area.right > pair[1].area.left)
    };
    model.phrases.windows(2).filter(closed).count()
}

/// The gaps that have running text on one side, and so part columns of the page, not of a table.
pub fn page_gutters(lines: &[Line]) -> Vec<f32> {
    if lines.iter().filter(|line| line.phrases.iter().any(Phrase::is_long)).count() < 3 {
        return Vec::new();
    }
    let gutters = columns::gutters(lines).into_iter();
    let clear = gutters.filter(|gutter| gutter.crossed * 8 <= lines.len()).map(|gutter| gutter.x);
    clear
        .filter(|&x| {
            (runs_on(lines, x, false) || runs_on(lines, x, true)) && !starts_level(lines, x)
        })
        .collect()
}

/// Whether the text next to a gutter flows from line to line, whatever is on the other side.
fn runs_on(lines: &[Line], x: f32, on_right: bool) -> bool {
    let (mut before, mut flowing, mut facing) = (None::<&Phrase>, 0, 0);
    let mut faced = false;
    for line in lines {
        let [left, right] = beside(line, x);
        let (own, other) = if on_right { (right, left) } else { (left, right) };
        faced |= other.is_some();
        let Some(own) = own else { continue };
        if std::mem::take(&mut faced) {
            let flows = before.is_some_and(|before| {
                let opens =
                    own.first().text.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
                before.is_long()
                    && own.is_long()
                    && !opens
                    && own.area.top - before.area.bottom < 1.2 * own.size
                    && own.area.width() < before.area.width() + 3.0 * own.size
                    && !before.last().text.ends_with(['.', '。'])
            });
            (flowing, facing) = (flowing + usize::from(flows), facing + 1);
        }
        before = Some(own);
    }
    flowing >= 2 && flowing * 4 >= facing
}

/// A run without a first or last line that stands apart and has other columns, as a page's head.
fn trimmed<'a, 'b>(mut run: &'a [Line<'b>]) -> &'a [Line<'b>] {
    let usual = median(run.windows(2).map(|pair| pair[0].distance(&pair[1]))).unwrap_or(0.0);
    let Some(fullest) = run.iter().max_by_key(|line| line.phrases.len()) else { return run };
    let strays = |line: &Line, next: &Line| {
        line.distance(next) > usual + STRAY_GAP
            && (bridges(line, fullest) > 0
                || line.phrases.len() * 3 <= fullest.phrases.len() * 2
                || line.area.width() > 1.3 * fullest.area.width())
    };
    if let [first, second, _, ..] = run
        && strays(first, second)
    {
        run = &run[1 + run[1..]
            .iter()
            .take_while(|line| line.phrases.len() == 1 && bridges(line, fullest) == 0)
            .count()..];
    }
    if let [_, .., before, last] = run
        && strays(last, before)
    {
        run = &run[..run.len() - 1];
    }
    run
}

/// Whether the paragraphs on both sides of a gutter start level or under a row of heads, as cells do.
fn starts_level(lines: &[Line], x: f32) -> bool {
    let starts = |on_right: bool| {
        let side = lines.iter().filter_map(|line| beside(line, x)[usize::from(on_right)]);
        let side: Vec<_> = side.collect();
        let pitches = || side.windows(2).map(|pair| pair[1].middle - pair[0].middle);
        let size = median(side.iter().map(|phrase| phrase.size)).unwrap_or(0.0);
        let leading = pitches().filter(|&pitch| pitch > size).fold(1.6 * size, f32::min);
        let parted = side.iter().skip(1).zip(pitches()).filter(|(_, it)| *it > 1.2 * leading);
        (parted.map(|(phrase, _)| phrase.middle).collect::<Vec<_>>(), size)
    };
    let ((left, size), (right, _)) = (starts(false), starts(true));
    let level = |&&y: &&f32| {
        right
            .get(right.partition_point(|&it| it < y - size / 2.0))
            .is_some_and(|&it| it < y + size / 2.0)
    };
    let level = left.iter().filter(level).count();
    let first = &lines[0];
    let headed = first.phrases.len() >= 3
        && first.phrases.iter().all(|head| head.is_bold() && !head.is_long())
        && beside(first, x).iter().all(Option::is_some);
    let fewer = left.len().min(right.len());
    level >= 3 && level * 10 >= fewer * 7 || headed && fewer >= 3
}

/// The phrases of a line that are next to `x` on the left and on the right.
fn beside<'a, 'b>(line: &'a Line<'b>, x: f32) -> [Option<&'a Phrase<'b>>; 2] {
    let (left, right) = line.phrases.split_at(line.phrases.partition_point(|it| it.area.left < x));
    [left.last(), right.first()]
}

/// Whether lines are rows that run across the columns of the page, with no prose among them.
fn spans(lines: &[Line], gutters: &[f32]) -> bool {
    let row = |line: &&Line| {
        let values = line.phrases.iter().filter(|phrase| phrase.is_value()).count();
        line.phrases.len() > 2
            && (values >= 2 || !line.phrases.iter().any(Phrase::is_long))
            && gutters.iter().any(|&x| beside(line, x).iter().all(Option::is_some))
    };
    let rows = lines.iter().filter(row).count();
    rows >= 3
        && rows * 10 >= lines.iter().filter(|line| line.phrases.len() > 1).count() * 7
        && rows * 5 >= lines.len() * 2
        && page_gutters(lines).is_empty()
}
