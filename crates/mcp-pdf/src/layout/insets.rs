//! Tables and figures into blocks, with the words that they hold.

use super::blocks::of_kind;
use super::compose::Composer;
use super::flow::Inset;
use super::line::{Line, reads_leftwards};
use super::table::{Grid, GridCell};
use super::way::Way;
use super::{Word, lines};
use crate::geometry::Rect;
use crate::page::{Block, Body, Cell, Table, Text};

/// A picture with so many lines of prose on it is their background, and they are not its labels.
const MOST_PROSE: usize = 3;
/// A line of a sentence has more letters than this, and a formula seldom has.
const SHORTEST_CLAUSE: usize = 12;
/// The number on a card is this many times the size of the words under it.
const HEADLINE: f32 = 1.5;
/// Those words are among so many next lines, which bounds the search for them.
const MOST_BETWEEN: usize = 24;
/// The name of an axis has at most so many words.
const LONGEST_AXIS: usize = 4;
/// It is nearer to its chart than this many font sizes, which a heading never is.
const AXIS_GAP: f32 = 0.7;
/// A figure's values are further from the prose beside it, in font sizes, than words from each other.
const VALUE_GAP: f32 = 0.6;
/// Each line is tried on each figure, so only so many take labels.
const MOST_LABELLED: usize = 64;
/// Each turned word is tried on each cell, up to so many pairs.
const MOST_PAIRS: usize = 1 << 22;

/// The words that are in no cell.
pub fn outside<'a>(grids: &[Grid], words: &[Word<'a>]) -> Vec<Word<'a>> {
    if grids.is_empty() {
        return words.to_vec();
    }
    let mut free = vec![true; words.len()];
    let cells = grids.iter().flat_map(|grid| grid.rows.iter().flatten());
    cells.flat_map(|cell| &cell.words).for_each(|&word| free[word] = false);
    words.iter().zip(free).filter_map(|(word, free)| free.then_some(*word)).collect()
}

/// The tables. Words of `others` that lie in a cell, as turned column heads do, move into it.
pub fn tables(
    grids: Vec<Grid>,
    words: &[Word],
    composer: &Composer,
    others: &mut [Way],
) -> Vec<Inset> {
    let cells: usize = grids.iter().flat_map(|grid| &grid.rows).map(Vec::len).sum();
    let mut cell = |cell: &GridCell| {
        let mut own: Vec<Word> = cell.words.iter().map(|&word| words[word]).collect();
        own.sort_by_key(|word| word.drawn);
        let mut text = cell_text(own, composer);
        for way in
            others.iter_mut().filter(|way| (1..MOST_PAIRS / cells).contains(&way.words.len()))
        {
            let area = way.frame.upright(composer.frame.displayed(cell.area));
            let inside =
                way.words.extract_if(.., |word| area.contains(word.area.centre())).collect();
            append(&mut text, cell_text(inside, &way.composer(&[])));
        }
        Cell { text, down: cell.down, across: cell.across }
    };
    let inset = |grid: Grid| {
        let rows = grid.rows.iter().map(|row| row.iter().map(&mut cell).collect()).collect();
        let body = Body::Table(Table { header_rows: grid.header_rows, rows });
        let first = grid.rows.iter().flatten().flat_map(|cell| &cell.words).min();
        Inset {
            area: grid.area,
            drawn: first.map(|&word| (words[word].drawn, words[word].element)),
            blocks: vec![Block { body, area: composer.frame.displayed(grid.area) }],
        }
    };
    grids.into_iter().map(inset).collect()
}

fn cell_text(mut words: Vec<Word>, composer: &Composer) -> Text {
    let leftwards = reads_leftwards(&words);
    let mut lines = lines::rows(&mut words);
    lines.iter_mut().for_each(|line| line.mirrored = leftwards);
    composer.prose(&lines)
}

fn append(text: &mut Text, more: Text) {
    if !(text.string.is_empty() || more.string.is_empty()) {
        text.string.push(' ');
    }
    let by = text.string.len() as u32;
    text.string += &more.string;
    text.marks.extend(more.marks.into_iter().map(|(at, mark)| (at.start + by..at.end + by, mark)));
    text.words.extend(more.words.into_iter().map(|(at, area)| (at.start + by..at.end + by, area)));
}

/// The figures, each followed by its labels, which are taken out of `lines`.
pub fn figures(areas: &[Rect], lines: &mut Vec<Line>, composer: &Composer) -> Vec<Inset> {
    let frame = composer.frame;
    for area in areas.iter().take(MOST_LABELLED) {
        let parted = |mut line| {
            let values = shed_values(&mut line, area);
            [line].into_iter().chain(values)
        };
        *lines = std::mem::take(lines).into_iter().flat_map(parted).collect();
    }
    let inset = |(at, &area): (usize, &Rect)| {
        let shown = frame.displayed(area);
        let region = shown.scaled(1.0 / frame.page.right, 1.0 / frame.page.bottom);
        let mut blocks = vec![Block { body: Body::Figure(region), area: shown }];
        let inside = |line: &Line| {
            (line.area.shared_area(&area) > 0.6 * line.area.area() || names_axis(line, &area))
                && !line.is_caption()
        };
        let is_prose = |line: &&Line| {
            line.length > 30
                && line.area.width() > 0.4 * area.width()
                && line.main.text.contains(char::is_alphabetic)
                && line.starts_lowercase()
        };
        if at < MOST_LABELLED
            && area.area() < 0.7 * frame.page.area()
            && lines.iter().filter(|line| inside(line)).filter(is_prose).count() < MOST_PROSE
        {
            let labels: Vec<Line> = lines.extract_if(.., |line| inside(line)).collect();
            if !labels.is_empty() {
                blocks.push(of_kind(Body::Paragraph, &in_order(labels), composer));
            }
        }
        Inset { area, drawn: None, blocks }
    };
    areas.iter().enumerate().map(inset).collect()
}

/// Takes from a line of prose the values of a figure beside it, which ran on from either end.
fn shed_values<'a>(line: &mut Line<'a>, figure: &Rect) -> Option<Line<'a>> {
    if line.mirrored || !line.area.touches(figure) {
        return None;
    }
    let is_inside = |word: &Word| figure.contains(word.area.centre());
    let opens = is_inside(line.words.first()?);
    let (first, rest) =
        line.words.split_at(line.words.iter().position(|it| is_inside(it) != opens)?);
    let (values, prose) = if opens { (first, rest) } else { (rest, first) };
    let gap = rest[0].area.left - first[first.len() - 1].area.right;
    let is_value = |word: &Word| {
        is_inside(word)
            && word.text.contains(char::is_numeric)
            && !word.text.contains(char::is_alphabetic)
    };
    (gap > VALUE_GAP * line.size() && prose.len() > 1 && values.iter().all(is_value)).then(|| {
        *line = Line::new(prose);
        Line::new(values)
    })
}

/// Whether a line is a few words right under the middle of a figure.
fn names_axis(line: &Line, figure: &Rect) -> bool {
    line.words.len() <= LONGEST_AXIS
        && (line.area.top - figure.bottom).abs() < AXIS_GAP * line.size()
        && (line.area.centre().0 - figure.centre().0).abs() < 0.1 * figure.width()
        && line.area.width() < 0.4 * figure.width()
}

/// Lines that are sorted downwards, with those on one level sorted rightwards. If they make
/// sentences, as on cards side by side, they come as they were drawn, which keeps each whole.
fn in_order(mut lines: Vec<Line>) -> Vec<Line> {
    let goes_on = |line: &&Line| {
        line.words.len() > 2 && line.length > SHORTEST_CLAUSE && line.starts_lowercase()
    };
    let figures = lines.iter().filter(|line| !line.main.text.contains(char::is_alphabetic)).count();
    // The values of a chart mean more in their rows.
    if lines.iter().filter(goes_on).count() > 1 && figures * 2 < lines.len() {
        lines.sort_by_key(|line| line.words.iter().map(|word| word.drawn).min());
        return lines;
    }
    for row in lines.chunk_by_mut(|a, b| a.area.overlap_y(&b.area) > 0.7 * a.area.height()) {
        row.sort_by(|a, b| a.area.left.total_cmp(&b.area.left));
    }
    gather_cards(&mut lines);
    lines
}

/// Moves the lines that stand right under a large number, and say what it counts, up behind it.
fn gather_cards(lines: &mut [Line]) {
    let mut in_card = false;
    for at in 1..lines.len() {
        let above = &lines[at - 1];
        let is_number = above.words.len() <= 2 && above.main.text.contains(char::is_numeric);
        let follows = |line: &Line| {
            let (own, size) = (&line.area, line.size());
            let offsets = [own.left - above.area.left, own.centre().0 - above.area.centre().0];
            let (fits, widest) = match in_card {
                true => (line.is_size_of(above), size),
                false => (is_number && above.size() > HEADLINE * size, above.size()),
            };
            fits && offsets.iter().any(|offset| offset.abs() < size / 2.0)
                && own.top > above.area.centre().1
                && own.top - above.area.bottom < widest
                && line.words.iter().any(|word| word.text.contains(char::is_alphabetic))
        };
        let next = lines[at..].iter().take(MOST_BETWEEN).position(follows);
        in_card = next.is_some();
        lines[at..=at + next.unwrap_or(0)].rotate_right(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_on_a_card_is_followed_by_what_it_counts() {
        let word = |(text, left, top, size): (&'static str, f32, f32, f32)| {
            let area = Rect::new(left, top, left + 60.0, top + size);
            Word { text, area, size, ..Word::default() }
        };
        let words = [
            ("24%", 0.0, 0.0, 24.0),
            ("310", 200.0, 0.0, 24.0),
            ("Fewer", 0.0, 30.0, 10.0),
            ("Ships", 200.0, 30.0, 10.0),
            ("delays", 0.0, 42.0, 10.0),
        ]
        .map(word);
        let lines = in_order(words.chunks(1).map(Line::new).collect());
        let texts: Vec<_> = lines.iter().map(|it| it.words[0].text).collect();
        assert_eq!(texts, ["24%", "Fewer", "delays", "310", "Ships"]);
    }

    #[test]
    fn prose_leaves_a_chart_beside_it_its_values() {
        let word = |(text, at): (&'static str, u8)| {
            let left = 40.0 * f32::from(at);
            Word {
                text,
                area: Rect::new(left, 0.0, left + 30.0, 10.0),
                size: 10.0,
                ..Word::default()
            }
        };
        let words: Vec<_> =
            "Trade grew in every port 2021 40%".split(' ').zip(0..).map(word).collect();
        let mut line = Line::new(&words);
        let values = shed_values(&mut line, &Rect::new(195.0, 0.0, 400.0, 100.0));
        assert_eq!((line.words.len(), values.map(|it| it.words.len())), (5, Some(2)));
    }

    #[test]
    fn sentences_side_by_side_in_a_figure_stay_whole() {
        let texts = [
            (0.0, 0.0, "Ships that came"),
            (0.0, 12.0, "into the harbour"),
            (200.0, 0.0, "Tons of coal"),
            (200.0, 12.0, "landed last year"),
        ];
        let mut words = Vec::new();
        for (mut left, top, line) in texts {
            for text in line.split(' ') {
                let area = Rect::new(left, top, left + 30.0, top + 10.0);
                let drawn = words.len() as u32;
                words.push(Word { text, area, size: 10.0, drawn, ..Word::default() });
                left += 33.0;
            }
        }
        let lines = [0, 6, 3, 9].map(|at| Line::new(&words[at..at + 3]));
        let firsts: Vec<_> = in_order(lines.into()).iter().map(|it| it.words[0].text).collect();
        assert_eq!(firsts, ["Ships", "into", "Tons", "landed"]);
    }
}
