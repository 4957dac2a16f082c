//! Tells a table from what only looks like one: a chart, contents, a list, code or a formula.

use std::ops::Range;

use super::cells::{Ruling, Slot};
use super::draft::Evidence;
use super::phrases::Phrase;
use super::wording;
use crate::content::Role;
use crate::geometry::Rect;

use crate::layout::Word;

/// A possible table with its cells.
pub struct Case<'a> {
    /// Its rows and columns.
    pub ruling: &'a Ruling<'a>,
    /// Its cells, row by row.
    pub slots: &'a [Slot<'a>],
    /// Where its page has charts.
    pub charts: &'a [Rect],
    /// Whether the whole page is in a fixed-pitch font, which then says nothing of code.
    pub typewritten: bool,
}

impl Case<'_> {
    /// Whether it is a table.
    pub fn is_table(&self) -> bool {
        let (rows, width) = (self.ruling.rows.len(), self.ruling.placed.width());
        let evidence = self.ruling.placed.draft.evidence;
        let by_row = self.slots.chunk_by(|a, b| a.rows.start == b.rows.start);
        let full = by_row.filter(|row| row.iter().filter(|it| !it.phrases.is_empty()).count() > 1);
        let full = full.count();
        if rows < 2 || self.is_chart() {
            return false;
        }
        if evidence == Evidence::Walls {
            return if width == 1 {
                rows >= 4 && !self.is_code()
            } else {
                full >= 2 || full == 1 && rows > 2
            };
        }
        if width < 2 || full < 2 || self.is_contents() {
            return false;
        }
        if self.share(|word| matches!(word.role, Role::Cell | Role::HeaderCell)) > 0.9 {
            return true;
        }
        if evidence == Evidence::Floors {
            return full * 2 >= rows
                && !(self.ruling.head == 0 && (self.is_code() || self.is_list()));
        }
        if full * 2 < rows
            || self.is_index()
            || self.is_prose()
            || self.is_code()
            || self.is_formula()
            || self.is_list()
            || !self.is_aligned()
        {
            return false;
        }
        let headed = self.is_headed();
        match (self.figure_columns(), width) {
            (0, 2) => headed && full >= 4,
            (0, _) => {
                full >= if headed { 3 } else { 4 }
                    && self.filled() > 0.7
                    && (headed || !self.is_sorted())
            }
            (1, 2) => full >= if headed { 3 } else { 4 },
            (figures, _) => {
                full >= 3 && self.filled() > 0.45 || figures >= 3 && headed && self.filled() > 0.8
            }
        }
    }

    fn words(&self) -> impl Iterator<Item = &Word<'_>> {
        self.slots.iter().flat_map(|slot| &slot.phrases).flat_map(Phrase::words)
    }

    /// The share of its words that pass a test.
    fn share(&self, test: impl Fn(&Word) -> bool) -> f32 {
        share(self.words(), |word| test(word))
    }

    /// The share of its cells that have text.
    fn filled(&self) -> f32 {
        share(self.slots.iter(), |slot| !slot.phrases.is_empty())
    }

    /// The first phrase of each cell that is in this column alone, below the head.
    fn column(&self, column: usize) -> impl Iterator<Item = &Phrase<'_>> + Clone {
        let own = move |slot: &&Slot| {
            slot.columns == (column..column + 1) && slot.rows.start >= self.ruling.head
        };
        self.slots.iter().filter(own).filter_map(|slot| slot.phrases.first())
    }

    /// How many columns after the first are mostly figures.
    fn figure_columns(&self) -> usize {
        let least = (self.ruling.rows.len() - self.ruling.head).div_ceil(2).min(3);
        let figures = |&at: &usize| {
            self.column(at).count() >= least && share(self.column(at), |it| it.is_value()) > 0.6
        };
        (1..self.ruling.placed.width()).filter(figures).count()
    }

    /// Whether its first row is set apart from the rest by weight, by a floor or as words over figures.
    fn is_headed(&self) -> bool {
        let heads = self.slots.iter().filter(|slot| slot.rows.start < self.ruling.head);
        heads.filter(|slot| !slot.phrases.is_empty()).count() >= 2
    }

    /// Whether in most columns the cells share a side or a middle.
    fn is_aligned(&self) -> bool {
        let sides: [fn(&Rect) -> f32; 3] = [|it| it.left, |it| it.right, |it| it.centre().0];
        let size = self.ruling.placed.draft.size;
        let aligned = |column: usize| {
            sides.iter().any(|side| {
                let at = self.column(column).map(|phrase| side(&phrase.area));
                let usual = super::draft::median(at.clone()).unwrap_or(0.0);
                share(at, |at| (at - usual).abs() < 0.3 * size) > 0.6
            }) || share(self.column(column), |it| it.is_value()) > 0.8
        };
        share(1..self.ruling.placed.width(), |&column| aligned(column)) > 0.7
    }

    /// Whether it is the grid, the legend or the labels of a chart.
    fn is_chart(&self) -> bool {
        let draft = self.ruling.placed.draft;
        let area = draft.area;
        let ink = self.words().map(|word| word.area.area()).sum::<f32>() / area.area();
        let ticks =
            self.column(0).map(|it| it.first().text.replace([',', '%', '$'], "").parse().ok());
        let ticks: Vec<f32> = ticks.flatten().collect();
        let even = |it: &&[f32]| it[0] > it[1] && (it[0] + it[2] - 2.0 * it[1]).abs() < 1e-3;
        let scaled = ticks.len() >= 4 && share(ticks.windows(3), even) > 0.6 && self.filled() < 0.7;
        // A table may have a slanted line or bars in it, or stand right by a chart.
        let solid = |chart: &Rect| {
            let most = draft.evidence > Evidence::Alignment && area.area() > 0.4 * chart.area();
            ink > 0.06
                && self.filled() > 0.75
                && (most || self.ruling.rows.len() >= 4 && self.figure_columns() > 1)
        };
        let within = |chart: &&Rect| chart.shared_area(&area) > 0.5 * area.area().min(chart.area());

        let placed = self.ruling.placed;
        let floored =
            |row: &&Range<usize>| (0..placed.width()).all(|at| placed.is_floored(row.start, at));
        let sparse = ink < 0.04
            || ink < 0.1
                && (self.filled() < 0.7 || !self.is_aligned())
                && self.figure_columns() < 2;
        let diagram = sparse && share(self.ruling.rows.iter(), floored) < 0.7
            || ink < 0.12 && self.is_formula() && self.filled() < 0.7;
        scaled || diagram || self.charts.iter().filter(within).any(|chart| !solid(chart))
    }

    /// Whether it is prose: in columns, or justified with stretched spaces that line up.
    fn is_prose(&self) -> bool {
        let placed = self.ruling.placed;
        let gaps = placed.draft.lines.iter().flat_map(|line| line.phrases.windows(2));
        let phrases = self.slots.iter().flat_map(|slot| &slot.phrases);
        share(gaps, |pair| pair[1].area.left - pair[0].area.right < 1.6 * placed.draft.size) > 0.7
            && share(phrases, |phrase| phrase.starts_midway()) > 0.35
            || share(self.column(0), |phrase| phrase.is_long() && phrase.starts_midway()) > 0.4
    }

    /// Whether it is titles with page numbers that never fall.
    fn is_contents(&self) -> bool {
        let width = self.ruling.placed.width();
        let pages: Vec<_> = self.column(width - 1).map(|phrase| phrase.last().text).collect();
        let numbers: Vec<u32> = pages.iter().filter_map(|page| page.parse().ok()).collect();
        let roman = pages.iter().filter(|page| wording::is_roman(page)).count();
        let titled = (0..width - 1).filter(|&at| share(self.column(at), |it| it.is_value()) < 0.5);
        let led = share(self.slots.iter().flat_map(|slot| &slot.phrases), |it| it.has_leader());
        self.share(|word| word.role == Role::Contents) > 0.5
            || led > 0.2
                && self.figure_columns() * 2 <= width
                && (numbers.len() + roman) * 2 > pages.len()
            || width <= 4
                && self.figure_columns() <= 1
                && (1..=2).contains(&titled.count())
                && (numbers.len() + roman) * 10 >= pages.len() * 8
                && share(numbers.windows(2), |pair| pair[0] <= pair[1]) > 0.85
    }

    /// Whether it is bullets or numbers beside text.
    fn is_list(&self) -> bool {
        let marker = |phrase: &&Phrase| {
            let first = phrase.first().text;
            wording::is_bullet(first)
                || phrase.indices.len() == 1
                    && (wording::is_ordinal(first) || wording::is_blank(first))
        };
        let width = self.ruling.placed.width();
        let marked = (0..width).filter(|&column| share(self.column(column), marker) > 0.6).count();
        let worded = (0..width).filter(|&at| share(self.column(at), |it| it.is_value()) < 0.5);
        share(self.column(0), marker) > 0.6
            && !self.is_headed()
            && worded.count() > 0
            && (marked * 2 >= width && self.figure_columns() < marked)
    }

    /// Whether it is a listing or a program's output.
    fn is_code(&self) -> bool {
        let cells =
            self.slots.iter().filter_map(|slot| Some((slot.rows.start, slot.phrases.first()?)));
        let fixed = share(cells.clone(), |(_, phrase)| phrase.first().face.mono);
        let mut first = cells.clone().filter(|(row, _)| *row == 0);
        let titled = first.clone().count() > 1 && first.all(|(_, it)| !it.first().face.mono);
        let comment = |it: &Phrase| ["#", "//", "/*", "--", ";"].contains(&it.first().text);
        let commented = share(cells, |(_, phrase)| comment(phrase) && phrase.indices.len() > 1);
        fixed > 0.75
            && !titled
            && !(self.typewritten && self.figure_columns() > 0 && self.is_headed())
            || fixed > 0.3 && commented > 0.15
    }

    /// Whether it is an index: terms with the numbers of their pages.
    fn is_index(&self) -> bool {
        let paged = |phrase: &&Phrase| {
            let mut words = phrase.words().rev().map(|word| word.text);
            words.next().is_some_and(wording::is_figure)
                && words.next().is_some_and(|it| it.ends_with(','))
                && !wording::is_year(phrase.last().text)
        };
        let phrases = || self.slots.iter().flat_map(|slot| &slot.phrases);
        let width = self.ruling.placed.width();
        let led = (0..width).filter(|&column| self.column(column).any(Phrase::has_leader)).count();
        share(phrases(), paged) > 0.25
            || share(phrases(), |it| it.has_leader()) > 0.1 && self.figure_columns() <= led
    }

    fn is_formula(&self) -> bool {
        let symbols = self.share(|word| word.text.chars().any(wording::is_mathematical));
        let short =
            self.share(|word| word.text.chars().count() <= 2 && !wording::is_figure(word.text));
        let numbered = |it: &Phrase| {
            it.indices.len() == 1
                && it.first().text.starts_with('(')
                && wording::is_ordinal(it.first().text)
        };
        symbols > 0.0
            && self
                .slots
                .iter()
                .filter(|it| it.columns.end == self.ruling.placed.width())
                .flat_map(|it| &it.phrases)
                .any(numbered)
            || symbols > 0.15
            || symbols > 0.03 && short > 0.4
    }

    /// Whether it is one list that is set in columns, each in alphabetical order.
    fn is_sorted(&self) -> bool {
        let sorted = |column: usize| {
            let initials = self.column(column).filter_map(|it| it.first().text.chars().next());
            let initials: Vec<char> =
                initials.map(|initial| initial.to_ascii_lowercase()).collect();
            share(initials.windows(2), |pair| pair[0] <= pair[1]) > 0.8
        };
        (0..self.ruling.placed.width()).all(sorted)
    }
}

/// The share of some things that pass a test; none of nothing.
fn share<T>(things: impl Iterator<Item = T>, test: impl Fn(&T) -> bool) -> f32 {
    let (passed, all) =
        things.fold((0, 0), |(passed, all), it| (passed + u32::from(test(&it)), all + 1));
    passed as f32 / all.max(1) as f32
}
