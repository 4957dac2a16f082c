//! What has rows and columns and is no table: charts, forms, contents, lists, code and formulas.

use std::collections::BTreeSet;
use std::ops::Range;

use super::columns::HEAD_LINES;
use super::draft::{Draft, Evidence, median, share};
use super::phrases::{Line, Phrase, STRETCHED};
use super::verdict::Case;
use super::wording;
use crate::content::Role;
use crate::geometry::Rect;

/// Text covers about a quarter of a table. Under this share of an area it is a few labels.
const FAINT: f32 = 0.04;
/// Under this share it is labels unless it is orderly.
const SPARSE: f32 = 0.1;
/// No chart has text on this share of it.
const DENSE: f32 = 0.2;
/// The rows of a table merge cells in at most so many ways.
const MOST_SPANS: usize = 5;
/// A title is this many times the size of the text, as no label of a row is.
const DISPLAY: f32 = 1.8;
/// A head such as "Page No." is narrower, in font sizes. A wider one names a quantity.
const PAGE_HEAD: f32 = 5.0;

impl Case<'_> {
    /// The share of its area that text covers.
    fn ink(&self) -> f32 {
        self.words().map(|word| word.area.area()).sum::<f32>()
            / self.ruling.placed.draft.area.area()
    }

    /// Whether it is the grid, the legend or the labels of a chart.
    pub fn is_chart(&self) -> bool {
        let Draft { area, evidence, .. } = *self.ruling.placed.draft;
        let tick = |it: &Phrase| it.first().text.replace([',', '%', '$'], "").parse().ok();
        let ticks: Vec<f32> = self.column(0).filter_map(tick).collect();
        let even = |it: &&[f32]| it[0] > it[1] && (it[0] + it[2] - 2.0 * it[1]).abs() < 1e-3;
        let scale = ticks.len() >= 4 && share(ticks.windows(3), even) > 0.6 && self.filled() < 0.7;
        // A table may have a slanted line or bars in it, or stand right by a chart.
        let solid = |chart: &Rect| {
            let most = evidence > Evidence::Alignment
                && area.area() > 0.4 * chart.area()
                && (self.is_headed() || self.figure_columns() > 0);
            self.ink() > 1.5 * FAINT
                && self.filled() > 0.75
                && (most
                    || evidence > Evidence::Alignment && self.ink() > DENSE
                    || self.ruling.rows.len() >= 4 && self.figure_columns() > 1 && self.is_headed())
        };
        let over = |chart: &&Rect| chart.shared_area(&area) > 0.5 * area.area().min(chart.area());
        // The parts of stacked bars have their shares on them, and their labels elsewhere.
        let stacked = self.words().all(|word| word.text.ends_with('%'));
        scale || stacked || self.charts.iter().filter(over).any(|chart| !solid(chart))
    }

    /// Whether it is a few labels among lines that do not run through.
    pub fn is_diagram(&self) -> bool {
        let (ink, placed, rows) = (self.ink(), self.ruling.placed, &self.ruling.rows);
        // However airy, a label in each row and a head over each column make a table.
        let heads =
            self.slots.iter().filter(|it| it.rows.end == self.ruling.head && it.is_filled());
        let body = rows.len() - self.ruling.head;
        let labelled = self.column(0).filter(|it| !it.is_value()).count() == body;
        if body > 2
            && labelled
            && heads.count() == self.width()
            && self.figure_columns() > 0
            && self.is_aligned()
        {
            return false;
        }
        if ink > if self.ruling.head == 0 { 2.0 * SPARSE } else { SPARSE } {
            return false;
        }
        let floored = |row: &&Range<usize>| {
            share(0..self.width(), |&at| placed.is_floored(row.start, at)) > 0.6
        };
        let long =
            placed.draft.edges.floors.iter().filter(|it| it.to - it.from > 2.5 * placed.draft.size);
        let cluttered = long.count() > 2 * self.slots.len();
        let gridded = share(rows.iter(), floored) > 0.7 && self.partial_walls() < 0.5 && !cluttered;
        let patchy = self.filled() < if ink > SPARSE { 0.6 } else { 0.7 };
        let untidy = (patchy || cluttered || !self.is_aligned()) && self.figure_columns() < 2;
        !gridded && (ink < FAINT || untidy) || patchy && self.is_formula()
    }

    /// Whether it is marks on a grid, or labels in boxes that are strewn about and not stacked.
    pub fn is_scattered(&self) -> bool {
        let placed = self.ruling.placed;
        // Shaded heads have short walls too, but all beside the same line.
        let in_head = |line: &Line| {
            (0..self.width() - 1)
                .all(|at| placed.divides[at].walled == 0 || placed.is_walled(at, line.middle))
        };
        let strewn = || {
            self.partial_walls() >= 0.5 && !placed.draft.lines.iter().take(HEAD_LINES).any(in_head)
        };
        let filled = self.filled();
        !self.words().any(|word| word.text.contains(char::is_alphanumeric))
            || self.figure_columns() == 0
                && (filled < 0.75 && strewn()
                    || filled < 0.6 && !self.is_aligned()
                    || self.spans() >= MOST_SPANS && self.partial_walls() > 0.0)
    }

    /// In how many ways the cells below its head are merged across.
    fn spans(&self) -> usize {
        let body = self.slots.iter().filter(|slot| slot.rows.start >= self.ruling.head);
        let merged = body.map(|slot| &slot.columns).filter(|columns| columns.len() > 1);
        merged.map(|columns| (columns.start, columns.end)).collect::<BTreeSet<_>>().len()
    }

    /// The share of its divides that are drawn, but beside few of its lines.
    fn partial_walls(&self) -> f32 {
        let placed = self.ruling.placed;
        share(placed.divides.iter(), |it| it.walled > 0 && it.walled * 3 < placed.lines.len())
    }

    /// Whether it is symbols along a line with ticks, which some of them straddle.
    pub fn is_scale(&self) -> bool {
        self.ruling.rows.len() == 2 && self.spans() > 0 && self.is_formula()
    }

    /// Whether it is choices to tick, some with fields of their own, under no head.
    pub fn is_choices(&self) -> bool {
        let mut first = self.slots.iter().take(1).flat_map(|slot| &slot.phrases);
        first.any(|it| wording::is_tick(it.first().text))
            && self.slots.iter().any(|slot| slot.columns.len() > 1)
            && self.figure_columns() == 0
    }

    /// Whether it is boxes of all sizes, which make a fine grid that is mostly empty.
    pub fn is_form(&self) -> bool {
        self.filled() < 0.6
            && (self.filled() < 0.5 && self.partial_walls() > 0.5 || self.spans() > MOST_SPANS)
            && self.figure_columns() * 2 < self.width()
    }

    /// Whether it is prose: in columns, or justified with stretched spaces that line up.
    pub fn is_prose(&self) -> bool {
        let Draft { lines, size, .. } = self.ruling.placed.draft;
        let gaps = lines.iter().flat_map(|line| line.phrases.windows(2));
        let close = share(gaps, |it| it[1].area.left - it[0].area.right < STRETCHED * size) > 0.7;
        let flush = |it: &&[Line]| (it[0].area.right - it[1].area.right).abs() < 1.0;
        let runs_on =
            |at: usize| share(self.column(at), |it| it.is_long() && it.starts_midway()) > 0.4;
        let justified = share(lines.windows(2), flush) > 0.6 && self.figure_columns() == 0;
        (close || justified) && share(self.phrases(), |it| it.starts_midway()) > 0.35
            || runs_on(0)
            || !self.is_headed()
                && self.figure_columns() == 0
                && ((1..self.width()).any(runs_on) || self.is_titled_text())
    }

    /// Whether it is lines of prose beside the lines of a large title.
    fn is_titled_text(&self) -> bool {
        let size = median(self.words().map(|word| word.size)).unwrap_or(0.0);
        self.column(0).all(|it| it.size > DISPLAY * size)
            && share(self.column(1), |it| it.is_long()) > 0.5
    }

    /// Whether it is titles with page numbers that never fall.
    pub fn is_contents(&self) -> bool {
        let width = self.width();
        let paged = self.are_pages(&[width - 1]);
        // Contents in two columns go on at the top of the second.
        let half = width / 2;
        let start =
            if half > 1 && self.are_pages(&[half - 1]) && self.are_pages(&[half - 1, width - 1]) {
                half
            } else {
                0
            };
        let led = |line: &&Line| matches!(line.phrases[..], [.., title, _] if title.has_leader());
        // Sections may be numbered before their titles, but no figures follow those.
        let titled = || {
            let after_numbers =
                (start..width - 1).skip_while(|&column| self.figures(column) >= 0.5);
            (1..=2).contains(&after_numbers.clone().count())
                && after_numbers.into_iter().all(|column| self.figures(column) < 0.5)
        };
        let heads = self.slots.iter().filter(|it| it.rows.start < self.ruling.head);
        let measured = (heads.filter(|slot| slot.columns == (width - 1..width)))
            .flat_map(|slot| &slot.phrases)
            .any(|head| head.area.width() > PAGE_HEAD * head.size);
        share(self.words(), |word| word.role == Role::Contents) > 0.5
            || paged
                && (titled() && !measured
                    || share(self.ruling.placed.draft.lines.iter(), led) > 0.5)
    }

    /// Whether some columns, read one after the other, are numbers that never fall.
    fn are_pages(&self, columns: &[usize]) -> bool {
        let cells = columns.iter().flat_map(|&column| self.column(column));
        let pages: Vec<_> = cells.map(|phrase| phrase.last().text).collect();
        let numbers: Vec<u32> = pages.iter().filter_map(|page| page.parse().ok()).collect();
        let roman = pages.iter().filter(|page| wording::is_roman(page)).count();
        (numbers.len() + roman) * 10 >= pages.len().max(1) * 8
            && share(numbers.windows(2), |pair| pair[0] <= pair[1]) > 0.85
            && share(pages.iter(), |page| wording::is_year(page)) < 0.8
    }

    /// Whether it is terms with the numbers of their pages, after commas or rows of dots.
    pub fn is_index(&self) -> bool {
        let paged = |phrase: &&Phrase| {
            let mut words = phrase.words().rev().map(|word| word.text);
            words.next().is_some_and(|last| wording::is_figure(last) && !wording::is_year(last))
                && words.next().is_some_and(|before| before.ends_with(','))
        };
        let led =
            || (0..self.width()).filter(|&at| self.column(at).any(Phrase::has_leader)).count();
        share(self.phrases(), paged) > 0.25
            || share(self.phrases(), |it| it.has_leader()) > 0.1 && self.figure_columns() <= led()
    }

    /// Whether it is one list that is set in columns, each in alphabetical order.
    pub fn is_sorted(&self) -> bool {
        (0..self.width()).all(|column| {
            let initials = self.column(column).filter_map(|it| it.first().text.chars().next());
            let initials: Vec<char> = initials.map(|it| it.to_ascii_lowercase()).collect();
            share(initials.windows(2), |pair| pair[0] <= pair[1]) > 0.8
        })
    }

    /// Whether it is bullets or numbers beside text.
    pub fn is_list(&self) -> bool {
        let marker = |phrase: &&Phrase| {
            let first = phrase.first().text;
            wording::is_bullet(first)
                || phrase.indices.len() == 1
                    && (wording::is_ordinal(first)
                        || wording::is_blank(first)
                        || wording::is_tick(first))
        };
        let is_marked = |&column: &usize| share(self.column(column), marker) > 0.6;
        let marked = (0..self.width()).filter(is_marked).count();
        let item = |it: &&Phrase| {
            it.indices.len() > 1
                && it.first().text.ends_with(['.', ')'])
                && wording::is_ordinal(it.first().text)
        };
        share((0..self.width()).flat_map(|column| self.column(column)), item) > 0.6
            || is_marked(&0)
                && !self.is_headed()
                && marked * 2 >= self.width()
                && self.figure_columns() < marked
                && (0..self.width()).any(|column| self.figures(column) < 0.5)
    }

    /// Whether it is a listing or a program's output.
    pub fn is_code(&self) -> bool {
        let cells = self.slots.iter().filter_map(|it| Some((it.rows.start, it.phrases.first()?)));
        let worded =
            cells.clone().filter(|(_, it)| it.first().text.contains(char::is_alphanumeric));
        let fixed = share(worded, |(_, phrase)| phrase.first().face.mono);
        let mut first = cells.clone().filter(|(row, _)| *row == 0);
        let titled = self.is_head_marked()
            || first.clone().count() == self.width() && first.all(|(_, it)| !it.first().face.mono);
        let comment = |it: &Phrase| ["#", "//", "/*", "--", ";"].contains(&it.first().text);
        let commented = share(cells, |(_, phrase)| comment(phrase) && phrase.indices.len() > 1);
        let assigns =
            self.words().filter(|word| word.text == "=").count() * 2 > self.ruling.rows.len();
        let typed = self.typewritten && !assigns && self.figure_columns() > 0 && self.is_headed();
        fixed > 0.75 && !titled && !typed || fixed > 0.3 && commented > 0.15
    }

    /// Whether it is aligned equations, a matrix, or mostly signs.
    pub fn is_formula(&self) -> bool {
        let symbols = share(self.words(), |word| word.text.chars().any(wording::is_mathematical));
        let letters =
            share(self.words(), |it| it.text.chars().count() <= 2 && !wording::is_figure(it.text));
        let number = |it: &Phrase| {
            let number = it.last().text.strip_prefix('(')?.strip_suffix(')')?;
            number.rsplit('.').next()?.parse::<u32>().ok()
        };
        let last = self.slots.iter().filter(|slot| slot.columns.end == self.width());
        let numbers: Vec<u32> = last.flat_map(|it| &it.phrases).filter_map(number).collect();
        let counted =
            share(numbers.windows(2), |pair| pair[1].checked_sub(pair[0]) == Some(1)) > 0.9;
        let worded =
            |it: &&Phrase| it.words().any(|word| word.text.contains(char::is_alphanumeric));
        symbols > 0.15
            || symbols > 0.03 && (letters > 0.4 || !numbers.is_empty())
            || counted && numbers.len() * 2 > self.ruling.rows.len()
            || !self.is_headed() && share(self.phrases(), worded) < 0.6
    }
}
