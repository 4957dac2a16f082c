//! Decides whether a draft with its cells is a table. The less that marks it as one, the more
//! regular it must be. [`super::lookalikes`] knows what else lines up.

use super::cells::{Ruling, Slot};
use super::draft::{Evidence, median, share};
use super::phrases::Phrase;
use crate::content::Role;
use crate::geometry::Rect;
use crate::layout::Word;

/// Sides this close, in font sizes, are aligned.
const ALIGNED: f32 = 0.3;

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
        let (rows, width) = (self.ruling.rows.len(), self.width());
        let by_row = self.slots.chunk_by(|a, b| a.rows.start == b.rows.start);
        // How many rows relate one thing to another.
        let full = by_row.filter(|row| row.iter().filter(|it| it.is_filled()).count() > 1).count();
        let divided = full >= 2 && full * 2 >= rows;
        let fits = match self.ruling.placed.draft.evidence {
            Evidence::Walls if width == 1 => rows >= 4 && !self.is_code(),
            Evidence::Walls => {
                (full >= 2 || full == 1 && rows > 2) && !self.is_form() && !self.is_scale()
            }
            _ if !divided || self.is_contents() => false,
            Evidence::Floors => {
                (full >= 3 || full == rows || self.figure_columns() > 0)
                    && (self.ruling.head > 0 || !self.is_code() && !self.is_list())
            }
            Evidence::Alignment => {
                self.is_tagged() && (full >= 3 || self.is_headed())
                    || self.is_large_enough(full)
                        && self.is_aligned()
                        && !(self.is_prose() || self.is_index() || self.is_list())
                        && !(self.is_code() || self.is_formula())
            }
        };
        fits && !(self.is_chart() || self.is_diagram() || self.is_scattered() || self.is_choices())
    }

    /// Whether so many `full` rows are more than chance. Figures and heads count for much; two
    /// columns of words with neither read as well as lines of text.
    fn is_large_enough(&self, full: usize) -> bool {
        let headed = self.is_headed();
        let least = if headed { 3 } else { 4 };
        match (self.figure_columns(), self.width()) {
            (_, 3..) if full == 2 => self.is_record(),
            (0, 2) => full >= 4 && (headed || self.is_labelled()),
            (0, _) => {
                full >= least
                    && if headed {
                        self.filled() > 0.55
                    } else {
                        self.filled() > 0.7 && !self.is_sorted()
                    }
            }
            (_, 2) => full >= least || self.column(1).filter(|it| it.is_sum()).count() == full,
            _ => full >= 3 && self.filled() > 0.45,
        }
    }

    /// Whether it is one row of data under its heads, as an invoice for one thing has.
    fn is_record(&self) -> bool {
        let figures = self.figure_columns();
        let has_sum = (1..self.width()).any(|at| self.column(at).any(Phrase::is_sum))
            && !self.phrases().take(1).any(Phrase::starts_midway);
        let is_bold = |slot: &Slot| slot.phrases.iter().all(Phrase::is_bold);
        let labelled = self.width() > 3
            && self.ruling.rows.len() == 2
            && (self.slots.iter().filter(|slot| slot.is_filled()))
                .all(|slot| is_bold(slot) == (slot.rows.start == 0));
        self.is_headed()
            && self.filled() > if labelled { 0.7 } else { 0.8 }
            && (figures >= 3 || has_sum || labelled || figures > 0 && self.is_head_marked())
    }

    /// Whether the document's tags call it a table, and do not just set two lists side by side.
    fn is_tagged(&self) -> bool {
        share(self.words(), |word| matches!(word.role, Role::Cell | Role::HeaderCell)) > 0.9
            && self.filled() > 0.7
            && (self.is_headed() || self.width() > 2 || !self.column(0).any(Phrase::is_long))
            && !self.is_list()
    }

    /// How many columns it has.
    pub fn width(&self) -> usize {
        self.ruling.placed.width()
    }

    /// All its phrases.
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase<'_>> {
        self.slots.iter().flat_map(|slot| &slot.phrases)
    }

    /// All its words.
    pub fn words(&self) -> impl Iterator<Item = &Word<'_>> {
        self.phrases().flat_map(Phrase::words)
    }

    /// The share of its cells that have text.
    pub fn filled(&self) -> f32 {
        share(self.slots.iter(), |slot| slot.is_filled())
    }

    /// The first phrase of each cell that is in this column alone, below the head.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &Phrase<'_>> + Clone {
        let own = move |slot: &&Slot| {
            slot.columns == (column..column + 1) && slot.rows.start >= self.ruling.head
        };
        self.slots.iter().filter(own).filter_map(|slot| slot.phrases.first())
    }

    /// The share of a column's cells that are figures.
    pub fn figures(&self, column: usize) -> f32 {
        share(self.column(column), |phrase| phrase.is_value())
    }

    /// How many columns after the first are mostly figures.
    pub fn figure_columns(&self) -> usize {
        let least = (self.ruling.rows.len() - self.ruling.head).div_ceil(2).min(3);
        (1..self.width())
            .filter(|&at| self.figures(at) > 0.6 && self.column(at).count() >= least)
            .count()
    }

    /// Whether several columns have heads.
    pub fn is_headed(&self) -> bool {
        let heads = self.slots.iter().filter(|slot| slot.rows.start < self.ruling.head);
        heads.filter(|slot| slot.is_filled()).count() >= 2
    }

    /// Whether it has three or more columns, each with a bold head over a floor.
    pub fn is_head_marked(&self) -> bool {
        let Ruling { placed, rows, head } = self.ruling;
        let Some(body) = rows.get(*head).filter(|_| *head > 0) else { return false };
        let heads = placed.lines[..body.start].iter().flatten();
        heads.clone().count() >= self.width().max(3)
            && heads.clone().all(|it| it.phrase.is_bold())
            && (0..self.width()).all(|column| placed.is_floored(body.start, column))
    }

    /// Whether it is labels, in bold or with colons, each with a short value.
    fn is_labelled(&self) -> bool {
        let mut labels = self.slots.iter().filter(|it| it.columns == (0..1) && it.is_filled());
        let bold = self.column(0).all(Phrase::is_bold) && !self.column(1).any(Phrase::is_bold);
        (bold || labels.all(|slot| slot.phrases.iter().any(|it| it.last().text.ends_with(':'))))
            && !self.column(0).any(Phrase::is_value)
            && share(self.column(1), |it| it.is_long()) < 0.3
    }

    /// Whether in most columns the cells share a side or a middle, or are figures.
    pub fn is_aligned(&self) -> bool {
        let sides: [fn(&Rect) -> f32; 3] = [|it| it.left, |it| it.right, |it| it.centre().0];
        let slack = ALIGNED * self.ruling.placed.draft.size;
        let aligned = |column: usize, side: &fn(&Rect) -> f32| {
            let at = self.column(column).map(|phrase| side(&phrase.area));
            median(at.clone()).is_none_or(|usual| share(at, |at| (at - usual).abs() < slack) > 0.6)
        };
        let tidy =
            |&at: &usize| sides.iter().any(|side| aligned(at, side)) || self.figures(at) > 0.8;
        share(1..self.width(), tidy) > 0.7
    }
}
