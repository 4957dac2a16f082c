//! Text beside the main flow: footnotes and line numbers.

use super::Word;
use super::flow::Part;
use super::markers::is_integer;
use super::paragraphs::Paragraph;
use super::profile::Typography;
use crate::geometry::Rect;

/// Footnotes are at most this share of the body's size.
const NOTE_SIZE: f32 = 0.94;
/// So many numbers down a margin count its lines; fewer may number a list.
const FEWEST_LINE_NUMBERS: usize = 15;

/// Takes the footnotes out of `parts`: small paragraphs with a mark and no body text under them.
pub fn take_footnotes<'a>(
    parts: &mut Vec<Part<'a>>,
    body: &Typography,
    page: Rect,
) -> Vec<Paragraph<'a>> {
    let small = |own: &Paragraph| own.first().size() < NOTE_SIZE * body.size;
    let mut larger: Vec<Rect> = (parts.iter())
        .filter_map(|part| match part {
            Part::Text(own) | Part::Named(own, _) => (!small(own)).then_some(own.area),
            Part::Inset(_) => None,
        })
        .collect();
    // Only the lowest can be under a footnote, and the bound keeps the search linear.
    larger.sort_by(|a, b| b.top.total_cmp(&a.top));
    larger.truncate(32);
    let at_foot = |own: &Paragraph| {
        small(own)
            && own.area.bottom > page.bottom / 2.0
            && !own.first().is_caption()
            && larger.iter().any(|area| area.top < own.area.top)
            && !larger.iter().any(|area| area.top > own.area.top && area.overlap_x(&own.area) > 0.0)
    };
    let candidates: Vec<Option<&Paragraph>> = (parts.iter())
        .map(|part| match part {
            Part::Text(own) => Some(own).filter(|own| at_foot(own)),
            _ => None,
        })
        .collect();
    // A note may have several paragraphs, or go on from the page before, so one mark is enough.
    let groups =
        candidates.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.first().is_size_of(b.first())));
    let is_note = groups.flat_map(|group| {
        let marked = group.iter().position(|own| own.is_some_and(|it| !it.code && is_marked(it)));
        // A listing may be as small as the notes, and is in one only after its mark.
        let is_listing = |own: &Option<&Paragraph>| own.is_some_and(|it| it.code);
        let first =
            marked.map(|at| group[..at].iter().rposition(is_listing).map_or(0, |at| at + 1));
        (0..group.len()).map(move |at| first.is_some_and(|first| at >= first))
    });
    let mut is_note = is_note.collect::<Vec<_>>().into_iter();
    let notes = parts.extract_if(.., |_| is_note.next() == Some(true));
    notes.filter_map(|part| if let Part::Text(note) = part { Some(note) } else { None }).collect()
}

fn is_marked(paragraph: &Paragraph) -> bool {
    let line = paragraph.first();
    let mark = line.first();
    let number = mark.text.trim_end_matches(['.', ')']);
    line.length > 8
        && (line.raises(mark)
            || number.len() <= 3 && is_integer(number)
            || mark.text.starts_with(['*', '∗', '†', '‡', '§']))
}

/// Takes out the numbers that count a page's lines, down its left margin.
pub fn take_line_numbers<'a>(words: &mut Vec<Word<'a>>, page: Rect) -> Vec<Word<'a>> {
    let is_number = |word: &Word| word.text.len() <= 4 && is_integer(word.text);
    let in_margin = |word: &Word| word.area.right < 0.25 * page.right && is_number(word);
    let Some(edge) =
        words.iter().filter(|word| in_margin(word)).map(|word| word.area.right).reduce(f32::min)
    else {
        return Vec::new();
    };
    let in_column = |word: &Word| word.area.left < edge && is_number(word);
    let mut numbers: Vec<Word> = words.iter().copied().filter(in_column).collect();
    numbers.sort_by(|a, b| a.area.top.total_cmp(&b.area.top));
    let Some(column) = Rect::around(numbers.iter().map(|word| word.area)) else { return numbers };
    let value = |word: &Word| word.text.parse::<u32>().unwrap_or(0);
    let counts = numbers.len() >= FEWEST_LINE_NUMBERS
        && column.height() > 0.6 * page.bottom
        && numbers.windows(2).all(|pair| value(&pair[1]) == value(&pair[0]) + 1);
    // The rows of a table have a heading over their numbers, and figures beside them.
    let others =
        || words.iter().filter(|word| !in_column(word) && word.area.overlap_y(&column) > 0.0);
    if !counts
        || others().any(|word| word.area.left < column.right)
        || others().filter(|word| word.text.ends_with(|char: char| char.is_ascii_digit())).count()
            * 2
            > numbers.len() + others().count() / 8
    {
        return Vec::new();
    }
    words.retain(|word| !in_column(word));
    numbers
}
