//! Takes apart a draft that holds several tables, above or beside each other.

use super::draft::{Draft, Evidence};
use super::phrases::{self, Line, Phrase};
use super::prose;
use crate::geometry::Rect;

/// The parts of a draft, if a title and then its heads come again; else none.
pub fn sections<'a>(draft: &Draft<'a>) -> Vec<Draft<'a>> {
    let (lines, first) = (&draft.lines, &draft.lines[0]);
    let is_title = |line: &Line| {
        line.phrases.len() == 1 && (line.phrases[0].is_bold() || line.size > 1.1 * draft.size)
    };
    let titles: Vec<usize> = (2..lines.len().saturating_sub(2))
        .filter(|&at| is_title(&lines[at]) && reads_as(&lines[at + 1].phrases, &first.phrases))
        .collect();
    if titles.is_empty() || first.phrases.len() < 2 || first.phrases.iter().any(Phrase::is_amount) {
        return Vec::new();
    }
    let starts = [0].into_iter().chain(titles.iter().map(|title| title + 1));
    let ends = titles.iter().copied().chain([lines.len()]);
    starts.zip(ends).filter_map(|(start, end)| part(draft, lines.get(start..end)?)).collect()
}

/// The parts of a draft that is lines of bold labels, each over a line of values; else none.
pub fn strips<'a>(draft: &Draft<'a>) -> Vec<Draft<'a>> {
    let is_strip = |lines: &[Line]| {
        matches!(lines, [labels, values] if labels.phrases.iter().all(Phrase::is_bold)
            && !values.phrases.iter().any(Phrase::is_bold))
    };
    if draft.lines.len() == 2 || !draft.lines.chunks(2).all(is_strip) {
        return Vec::new();
    }
    draft.lines.chunks(2).filter_map(|lines| part(draft, lines)).collect()
}

/// The parts of an unruled draft that is tables of labels and figures side by side; else none.
pub fn sides<'a>(draft: &Draft<'a>) -> Vec<Draft<'a>> {
    let (count, mut corridors) = prose::corridors(&draft.lines);
    let starts_anew = |line: &&Line, x| matches!(prose::beside(line, x), [Some(a), Some(b)] if a.is_value() && !b.is_value());
    corridors.retain(|&x| draft.lines.iter().filter(|line| starts_anew(line, x)).count() > 1);
    if draft.evidence == Evidence::Walls || count < draft.lines.len() || corridors.is_empty() {
        return Vec::new();
    }
    let mut rest: Vec<Phrase> = draft.phrases().copied().collect();
    rest.sort_by(|a, b| a.middle.total_cmp(&b.middle));
    let mut sides = Vec::new();
    for x in corridors {
        let (left, right): (Vec<_>, Vec<_>) = rest.iter().partition(|it| it.area.left < x);
        let left = phrases::lines(left);
        if are_unrelated(&left, &phrases::lines(right.iter().copied())) {
            sides.push(left);
            rest = right;
        }
    }
    if !sides.is_empty() {
        sides.push(phrases::lines(rest));
    }
    let side = |lines: Vec<Line<'a>>| {
        let untitled = lines.into_iter().skip_while(|line| line.phrases.len() == 1).collect();
        Draft::new(untitled, None, &draft.edges, draft.evidence)
    };
    let stacked = |side: Draft<'a>| match sections(&side) {
        parts if parts.is_empty() => vec![side],
        parts => parts,
    };
    sides.into_iter().filter_map(side).flat_map(stacked).collect()
}

/// Whether both sides of a gutter are labels with figures, and something shows that they are not
/// the same rows: a title over each, a head that comes again, or sums that end at different heights.
fn are_unrelated(left: &[Line], right: &[Line]) -> bool {
    let is_account = |lines: &[Line]| {
        let is_row = |line: &&Line| matches!(&line.phrases[..], [label, figure, ..] if !label.is_value() && figure.is_amount());
        lines.iter().filter(is_row).count() * 2 > lines.len().max(2)
    };
    if !(is_account(left) && is_account(right)) {
        return false;
    }
    let (own, other) = (&left[0].phrases, &right[0].phrases);
    let level = (left[0].middle - right[0].middle).abs() < left[0].size;
    let titled = own.len() == 1 && other.len() == 1 && other[0].lines_up(&right[1].phrases[0]);
    let repeated = own.len() > 1
        && !own[1].is_amount()
        && other.get(1..own.len()).is_some_and(|heads| reads_as(heads, &own[1..]));
    let has_sums = |lines: &[Line]| lines.iter().flat_map(|it| &it.phrases).any(Phrase::is_sum);
    let outlasts = |a: &[Line], b: &[Line]| a[a.len() - 2].area.top > b[b.len() - 1].middle;
    // Totals stand under the right half of one table, too.
    level && (titled || repeated) || outlasts(left, right) && has_sums(left) && has_sums(right)
}

/// Whether some phrases have the same words as others.
fn reads_as(own: &[Phrase], other: &[Phrase]) -> bool {
    let texts = own.iter().flat_map(Phrase::words).map(|word| word.text);
    texts.eq(other.iter().flat_map(Phrase::words).map(|word| word.text))
}

/// Some lines of a draft, as wide as all of it.
fn part<'a>(draft: &Draft<'a>, lines: &[Line<'a>]) -> Option<Draft<'a>> {
    let (top, bottom) = (lines.first()?.area.top, lines.last()?.area.bottom);
    Draft::new(
        lines.to_vec(),
        Some(Rect { top, bottom, ..draft.area }),
        &draft.edges,
        draft.evidence,
    )
}
