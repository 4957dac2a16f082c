//! Proposes the tables that only the alignment of their text marks out.

use super::columns::MOST_COLUMNS;
use super::draft::{median, share};
use super::edges::Edges;
use super::joints::{LOOSEST, PADDING};
use super::phrases::{self, Line, Phrase};
use super::prose;

/// The most white between two rows, in font sizes.
const WIDEST_ROW_GAP: f32 = 2.6;
/// The same between two groups of rows in accounts.
const WIDEST_GROUP_GAP: f32 = 4.0;
/// The most lines of one phrase between two rows: labels, or the rest of a wrapped cell.
const MOST_LONE_LINES: usize = 8;
/// A line with this much more white beside it than is usual stands apart.
const STRAY_GAP: f32 = 0.8;
/// So much white across the page sets a table off from the columns above and below it.
const FLOAT_GAP: f32 = 1.0;
/// How often a page is divided into columns, and those again.
const DEEPEST: usize = 2;

/// The runs of `lines` whose phrases stand in columns.
pub fn runs<'a>(lines: &[Line<'a>], edges: &Edges) -> Vec<Vec<Line<'a>>> {
    let mut found = Vec::new();
    collect(lines, edges, 0, &mut found);
    found
}

/// Takes apart each stretch of lines in which prose runs beside something else.
fn collect<'a>(lines: &[Line<'a>], edges: &Edges, depth: usize, found: &mut Vec<Vec<Line<'a>>>) {
    let (mut done, mut start) = (0, 0);
    while start < lines.len() {
        let (count, corridors) = prose::corridors(&lines[start..]);
        let block = &lines[start..start + count];
        let gutters = prose::gutters(block, corridors, edges);
        if !gutters.is_empty() {
            // The block may begin amid a table that has a gap where the page has its gutter.
            let (mut sides, mut at) = (vec![Vec::new(); gutters.len() + 1], start);
            for part in block.chunk_by(|above, below| above.distance(below) < FLOAT_GAP) {
                if !spans(part, &gutters, edges) {
                    collect_runs(&lines[done..at], found);
                    done = at + part.len();
                    for phrase in part.iter().flat_map(|line| &line.phrases) {
                        sides[gutters.partition_point(|&x| x < phrase.area.left)].push(*phrase);
                    }
                }
                at += part.len();
            }
            for mut side in sides.into_iter().filter(|_| depth < DEEPEST) {
                side.sort_by(|a, b| a.middle.total_cmp(&b.middle));
                collect(&phrases::lines(side), edges, depth + 1, found);
            }
        }
        start += count;
    }
    collect_runs(&lines[done..], found);
}

fn collect_runs<'a>(lines: &[Line<'a>], found: &mut Vec<Vec<Line<'a>>>) {
    let (mut done, mut at) = (0, 0);
    while at < lines.len() {
        let end = at + extent(&lines[at..]);
        if end >= at + 2 {
            let heads = lines[done..at].iter().rev().take(MOST_LONE_LINES).zip((0..=at).rev());
            let heads = heads.take_while(|(line, below)| is_head(line, &lines[*below..end]));
            let mut start = at - heads.count();
            start += usize::from((1..at).contains(&start) && ends_text(&lines[start - 1..=start]));
            found.push(trimmed(&lines[start..end]).to_vec());
            done = end;
        }
        at = end.max(at + 1);
    }
}

/// Whether the second of two lines is the rest of a caption or a sentence in the first.
fn ends_text(pair: &[Line]) -> bool {
    pair[0].phrases.last().is_some_and(Phrase::is_long)
        && pair[0].distance(&pair[1]) < LOOSEST
        && pair[1].phrases[0].first().text.starts_with(char::is_lowercase)
}

/// How many lines from the first, which must be divided, keep to its columns.
fn extent(lines: &[Line]) -> usize {
    let mut model = &lines[0];
    if model.phrases.len() < 2 || model.is_caption() {
        return 0;
    }
    let (mut count, mut lone, mut white) = (1, 0, 0.0);
    for (index, line) in lines.iter().enumerate().skip(1) {
        let (gap, crossed) = (line.distance(&lines[index - 1]), bridges(line, model));
        let open = model.phrases.len() - 1 - crossed;
        if gap > WIDEST_GROUP_GAP
            || gap > WIDEST_ROW_GAP && !resumes(&lines[index..], model)
            || line.is_caption()
            || crossed > 0
                && open == 0
                && (line.phrases.len() > 1 || line.area.width() > 0.6 * model.area.width())
        {
            break;
        }
        if let [phrase] = line.phrases[..] {
            lone += 1;
            if lone > MOST_LONE_LINES || crossed > 0 && lone > 1 {
                break;
            }
            let wraps = gap < 0.6
                && (phrase.area.left > model.phrases[0].area.right || phrase.starts_midway());
            count += usize::from(count == index && crossed == 0 && (wraps || hangs(gap, white)));
        } else if gap > LOOSEST && count > 2 && heads_anew(line, model)
            || crossed > 0
                && count > 2
                && (crossed > open && gap > 1.0 || line.phrases.iter().all(Phrase::is_long))
        {
            break;
        } else {
            (count, lone, white) = (index + 1, 0, gap);
            if line.phrases.len() >= model.phrases.len() || crossed > 0 {
                model = line;
            }
        }
    }
    count
}

/// Whether a line is bold heads of other columns than those of a plain `model`.
fn heads_anew(line: &Line, model: &Line) -> bool {
    line.phrases.len() > model.phrases.len().max(2)
        && line.phrases.iter().all(|it| it.is_bold() && !it.is_value())
        && model.phrases.iter().filter(|it| it.is_bold()).count() < 2
}

/// Whether a line that is a `gap` below a row is part of it, when that has more `white` above it.
pub fn hangs(gap: f32, white: f32) -> bool {
    gap < LOOSEST.min(white - PADDING)
}

/// Whether lines begin, perhaps after a label, with amounts that end just where a `model`'s do.
fn resumes(lines: &[Line], model: &Line) -> bool {
    let is_label = |line: &Line| line.phrases.len() == 1 && line.size < 1.1 * model.size;
    let under = |(own, above): (&Phrase, &Phrase)| {
        own.is_amount()
            && above.is_amount()
            && (own.area.right - above.area.right).abs() < own.size / 2.0
    };
    lines.iter().take(2).find(|line| !is_label(line)).is_some_and(|row| {
        row.phrases.len() == model.phrases.len()
            && row.phrases.iter().zip(&model.phrases).skip(1).all(under)
    })
}

/// Whether the line above a run is the top of its column heads.
fn is_head(line: &Line, run: &[Line]) -> bool {
    run.iter().max_by_key(|line| line.phrases.len()).is_some_and(|fullest| {
        line.distance(&run[0]) < 0.9
            && line.phrases.len() == 1
            && (line.area.left > fullest.phrases[0].area.right
                || run[0].phrases[0].starts_midway()
                    && line.phrases[0].is_bold()
                    && run[0].phrases[0].is_bold()
                    && bridges(line, fullest) == 0)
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
    model.phrases.windows(2).take(MOST_COLUMNS).filter(closed).count()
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
        && (strays(first, second)
            || bridges(first, fullest) > 0
                && first.phrases.iter().any(|it| it.is_long() && it.starts_midway()))
    {
        run = &run[1 + run[1..]
            .iter()
            .take_while(|line| line.phrases.len() == 1 && bridges(line, fullest) == 0)
            .count()..];
    }
    // Prose may follow whose stretched spaces happen to fall between the columns.
    let is_row = |line: &Line| {
        line.phrases.len() * 2 > fullest.phrases.len()
            && (bridges(line, fullest) == 0
                || share(line.phrases.iter(), |it| it.is_value()) >= 0.5)
    };
    let rows = run.iter().rposition(is_row).map_or(0, |last| last + 1);
    run = &run[..rows + run[rows..].iter().take_while(|line| bridges(line, fullest) == 0).count()];
    if let [_, .., before, last] = run
        && strays(last, before)
    {
        run = &run[..run.len() - 1];
    }
    run
}

/// Whether lines are rows that run across the columns of the page, with no prose among them.
fn spans(lines: &[Line], gutters: &[f32], edges: &Edges) -> bool {
    let row = |line: &&Line| {
        let values = line.phrases.iter().filter(|phrase| phrase.is_value()).count();
        line.phrases.len() > 2
            && (values >= 2 || !line.phrases.iter().any(Phrase::is_long))
            && gutters.iter().any(|&x| prose::beside(line, x).iter().all(Option::is_some))
    };
    let rows = lines.iter().filter(row).count();
    rows >= 3
        && rows * 10 >= lines.iter().filter(|line| line.phrases.len() > 1).count() * 7
        && rows * 5 >= lines.len() * 2
        && !prose::is_in_columns(lines, edges)
}
