//! Tells the gutters between a page's columns of prose from those of a table.

use super::columns::MOST_COLUMNS;
use super::draft::median;
use super::edges::{self, Edges};
use super::phrases::{Line, Phrase};

/// The narrowest gutter of a page, in font sizes.
const NARROWEST: f32 = 0.5;
/// With more gaps than this, lines are no prose, which also bounds the work on them.
const MOST_CORRIDORS: usize = 40;
/// A paragraph starts where lines are this much further apart than the closest ones.
const PARAGRAPH_PITCH: f32 = 1.15;

/// How many lines from the first leave some gap open all the way down, and the middles of the gaps.
pub fn corridors(lines: &[Line]) -> (usize, Vec<f32>) {
    let (mut open, mut next, mut count) = (vec![(f32::MIN, f32::MAX)], Vec::new(), 0);
    for line in lines {
        next.clear();
        for &(mut from, to) in &open {
            let first = line.phrases.partition_point(|phrase| phrase.area.right <= from);
            for phrase in line.phrases[first..].iter().take_while(|it| it.area.left < to) {
                next.push((from, phrase.area.left));
                from = from.max(phrase.area.right);
            }
            next.push((from, to));
        }
        next.retain(|(from, to)| to - from >= NARROWEST * line.size);
        // The first and the last are the margins.
        if count > 0 && !(3..MOST_COLUMNS).contains(&next.len()) {
            break;
        }
        std::mem::swap(&mut open, &mut next);
        count += 1;
    }
    let inner = open.iter().filter(|(from, to)| *from > f32::MIN && *to < f32::MAX);
    (count, inner.map(|(from, to)| (from + to) / 2.0).collect())
}

/// Those `corridors` of `lines` that have running text on one side.
pub fn gutters(lines: &[Line], mut corridors: Vec<f32>, edges: &Edges) -> Vec<f32> {
    let long = lines.iter().filter(|line| line.phrases.iter().any(Phrase::is_long)).count();
    if long < 3 || corridors.len() > MOST_CORRIDORS {
        return Vec::new();
    }
    corridors.retain(|&x| {
        let pitches = [0, 1].map(|side| running_pitch(lines, x, side));
        let Some(pitch) = pitches.into_iter().flatten().reduce(f32::max) else { return false };
        let parted = |(above, below): (f32, f32)| below - above > PARAGRAPH_PITCH * pitch;
        let breaks =
            |middles: Vec<f32>| middles.windows(2).filter(|it| parted((it[0], it[1]))).count();
        let side =
            |side: usize| lines.iter().filter_map(move |line| Some(beside(line, x)[side]?.middle));
        let [left, right] = [0, 1].map(|at| breaks(side(at).collect()));
        let shared = breaks(lines.iter().map(|line| line.middle).collect());
        // In a table the paragraphs on both sides pair up, or stand under a row of heads.
        let paired = shared >= 3 && shared * 10 >= left.max(right) * 7 && shared * 7 >= lines.len();
        !(paired || is_headed(lines, x, edges) && (left.min(right) >= 3 || pitches.contains(&None)))
    });
    corridors
}

/// Whether `lines` are columns of a page from top to bottom.
pub fn is_in_columns(lines: &[Line], edges: &Edges) -> bool {
    let (count, corridors) = corridors(lines);
    count * 2 > lines.len() && !gutters(&lines[..count], corridors, edges).is_empty()
}

/// The phrases of a line that are next to `x` on the left and on the right.
pub fn beside<'a, 'b>(line: &'a Line<'b>, x: f32) -> [Option<&'a Phrase<'b>>; 2] {
    let (left, right) = line.phrases.split_at(line.phrases.partition_point(|it| it.area.left < x));
    [left.last(), right.first()]
}

/// The pitch of the text on one `side` of a gutter, if it flows from line to line whatever is on
/// the other side.
fn running_pitch(lines: &[Line], x: f32, side: usize) -> Option<f32> {
    let own = lines.iter().filter_map(|line| beside(line, x)[side]).filter(|it| it.is_long());
    let widths = own.map(|phrase| phrase.area.width());
    let usual = median(widths.clone())?;
    let measure = median(widths.filter(|&width| width >= usual))?;
    let (mut before, mut faced, mut facing, mut pitches) = (None::<&Phrase>, false, 0, Vec::new());
    for line in lines {
        let pair = beside(line, x);
        faced |= pair[1 - side].is_some();
        let Some(own) = pair[side] else { continue };
        let flows = |before: &&Phrase| {
            before.is_long()
                && before.area.width() + own.first().area.width() + own.size > measure
                && !before.last().text.ends_with(['.', '。'])
                && !own.first().text.starts_with(|c: char| c.is_uppercase() || c.is_numeric())
                && own.area.top - before.area.bottom < 1.2 * own.size
        };
        if std::mem::take(&mut faced) {
            pitches.extend(before.filter(flows).map(|before| own.middle - before.middle));
            facing += 1;
        }
        before = Some(own);
    }
    (pitches.len() >= 2 && pitches.len() * 4 >= facing).then(|| median(pitches.into_iter()))?
}

/// Whether the first line across a gutter is short heads, in bold or over a rule.
fn is_headed(lines: &[Line], x: f32, edges: &Edges) -> bool {
    let mut across = lines
        .iter()
        .filter_map(|line| Some((line, beside(line, x)[1].filter(|_| line.area.left < x)?)));
    let (Some((first, head)), Some((second, cell))) = (across.next(), across.next()) else {
        return false;
    };
    let floors = edges::between(&edges.floors, first.middle, second.middle);
    let ruled = floors.iter().any(|floor| floor.reaches(x))
        && (head.area.left - cell.area.left).abs() < 1.0;
    let terms = !lines.iter().filter_map(|line| beside(line, x)[0]).any(Phrase::is_long);
    let bold = (first.phrases.len() >= 3 || terms) && first.phrases.iter().all(Phrase::is_bold);
    (ruled || bold) && !first.phrases.iter().any(Phrase::is_long)
}
