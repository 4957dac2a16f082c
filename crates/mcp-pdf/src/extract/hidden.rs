//! Finds the text that a person looking at the page cannot see.
//!
//! Colours and boxes only raise a suspicion, which ordinary pages seldom do; the picture decides.

use super::ink::{Draw, Ink, LEAST_CONTRAST};
use crate::content::{Colour, Content, Run, Sight};
use crate::geometry::Rect;

/// The smallest print, in points, that can be read from a page of ordinary size.
const SMALLEST_PRINT: f32 = 1.5;
/// Smaller pages than this many points across are enlarged to be read, and their print with them.
const ORDINARY_PAGE: f32 = 400.0;
/// Text and background this close, in every channel, are worth a look at the picture.
const SUSPECT: u8 = 2 * LEAST_CONTRAST;
/// Past this many fills, a look at the picture costs less than a look at each.
const MOST_FILLS: usize = 2000;
/// So few tiny letters on a page say nothing, and are specks that OCR took for letters.
const SPECKS: usize = 3;
/// The least mean width of letters, as a share of the smallest print.
const NARROWEST_LETTER: f32 = 0.2;
/// The most that a field's border takes of its box, in points.
const BORDER: f32 = 2.5;
const WHITE: Colour = [u8::MAX; 4];

pub(super) fn mark(content: &mut Content, draw: impl Draw) {
    let page = content.area;
    let smallest = SMALLEST_PRINT * (page.width().max(page.height()) / ORDINARY_PAGE).min(1.0);
    let mut backgrounds: Vec<Colour> =
        content.graphics.fills.iter().map(|fill| fill.colour).collect();
    backgrounds.push(WHITE);
    backgrounds.sort_unstable();
    backgrounds.dedup();
    let layer = has_text_layer(content);
    let (mut tiny, mut suspects) = (Vec::new(), Vec::new());
    for (index, run) in content.runs.iter().enumerate() {
        let unclear = run.colour[3] < SUSPECT || run.sight != Sight::Clear;
        let may_blend =
            || backgrounds.len() > MOST_FILLS || backgrounds.iter().any(|c| alike(*c, run.colour));
        let is_tiny = run.size < smallest || is_squeezed(content, run, smallest);
        if !unclear && !is_tiny && !may_blend() {
            continue;
        }
        let Some(area) = area(content, run) else { continue };
        if layer && run.is_unshown() && on_picture(content, area) {
            continue;
        }
        if is_tiny {
            tiny.push(index);
        } else if unclear || blends(content, run.colour, area) {
            suspects.push((index, area));
        }
    }
    if tiny.iter().map(|&index| content.runs[index].glyphs.len()).sum::<usize>() <= SPECKS {
        tiny.clear();
    }
    let unseen = unseen(content, &suspects, draw);
    for index in tiny.into_iter().chain(unseen) {
        content.runs[index].hidden = true;
    }
    put_replaced_last(content);
}

/// Moves the runs that were painted out and typed over to the end, so that what took their place
/// goes on from the words before it.
fn put_replaced_last(content: &mut Content) {
    let is_gone = |run: &Run| run.hidden && run.sight == Sight::Covered;
    if !content.runs.iter().any(is_gone) {
        return;
    }
    let shown = content.runs.iter().filter(|run| !run.hidden && !run.slanted);
    let shown: Vec<_> = shown.filter_map(|run| area(content, run)).take(MOST_FILLS).collect();
    let mut runs = std::mem::take(&mut content.runs);
    runs.sort_by_cached_key(|run| {
        let inside = |area: Rect| area.grown(-0.3 * area.width().min(area.height()));
        let is_under = |own: Rect| shown.iter().any(|other| other.touches(&own));
        is_gone(run) && area(content, run).map(inside).is_some_and(is_under)
    });
    content.runs = runs;
}

/// Whether the words of a field or of free text, in this colour, leave their box blank.
pub(super) fn is_blank_annotation(colour: Option<Colour>, area: Rect, draw: impl Draw) -> bool {
    colour.is_some_and(|colour| alike(colour, WHITE))
        && !Ink::new(area, draw).shows(area.grown(-BORDER))
}

/// Whether a run's letters are pressed together too closely to be told apart.
fn is_squeezed(content: &Content, run: &Run, smallest: f32) -> bool {
    let [first, .., last] = &content.glyphs[run.glyphs.clone()] else { return false };
    let span = first.area.union(&last.area);
    let span = if run.turns.is_multiple_of(2) { span } else { span.transposed() };
    let limit = NARROWEST_LETTER * smallest * run.glyphs.len() as f32;
    run.glyphs.len() > SPECKS && span.width() < limit && span.height() < 2.0 * run.size
}

/// The suspects with no ink where they are, other than that of text which is more likely to show.
fn unseen(content: &Content, suspects: &[(usize, Rect)], draw: impl Draw) -> Vec<usize> {
    let around = Rect::around(suspects.iter().map(|(_, area)| *area));
    let Some(around) = around.and_then(|around| around.within(&content.area)) else {
        return Vec::new();
    };
    let ink = Ink::new(around, draw);
    let others =
        content.runs.iter().enumerate().filter(|(_, run)| !run.slanted && !run.is_unshown());
    let others = others.filter_map(|(index, run)| {
        let is_sure = suspects.binary_search_by_key(&index, |(index, _)| *index).is_err();
        Some((run, area(content, run).filter(|area| area.touches(&around))?, is_sure))
    });
    let others: Vec<_> = others.take(MOST_FILLS).collect();
    let is_unseen = |&&(index, area): &&(usize, Rect)| {
        // Much larger letters, as of a watermark, leave room for others to be read.
        let own = &content.runs[index];
        let over = others.iter().filter(|(run, at, is_sure)| {
            (*is_sure || own.is_unshown()) && run.size < 2.0 * own.size && at.touches(&area)
        });
        let letters = over.flat_map(|(run, ..)| &content.glyphs[run.glyphs.clone()]);
        let letters = letters.map(|glyph| glyph.area.grown(1.0)).filter(|at| at.touches(&area));
        !shows_letters(&ink, area, &letters.collect::<Vec<_>>())
    };
    suspects.iter().filter(is_unseen).map(|(index, _)| *index).collect()
}

/// Looks inside a run's box, clear of the edge of a bar or a rule that it may touch.
fn shows_letters(ink: &Ink, area: Rect, others: &[Rect]) -> bool {
    let margin = area.height().min(area.width()) * 0.2;
    ink.shows_beside(area.grown(-margin), others)
        || area.width() < 2.0 * area.height() && ink.shows_beside(area, others)
}

/// Whether most of the text is not shown and most of the page a picture, as in a scan with OCR.
fn has_text_layer(content: &Content) -> bool {
    let unshown = content.runs.iter().filter(|run| run.is_unshown());
    let covered: f32 = content.graphics.images.iter().map(Rect::area).sum();
    unshown.map(|run| run.glyphs.len()).sum::<usize>() * 2 > content.glyphs.len()
        && covered * 2.0 > content.area.area()
}

fn on_picture(content: &Content, area: Rect) -> bool {
    content.graphics.images.iter().take(MOST_FILLS).any(|image| image.contains(area.centre()))
}

/// Whether the last fill under an area, or else the paper, may be of this colour.
fn blends(content: &Content, colour: Colour, area: Rect) -> bool {
    let fills = &content.graphics.fills;
    let under = || fills.iter().rev().find(|fill| fill.area.contains(area.centre()));
    fills.len() > MOST_FILLS || alike(under().map_or(WHITE, |fill| fill.colour), colour)
}

fn alike(a: Colour, b: Colour) -> bool {
    (0..3).all(|channel| a[channel].abs_diff(b[channel]) < SUSPECT)
}

/// The box around a run's letters, unless it has none.
pub(super) fn area(content: &Content, run: &Run) -> Option<Rect> {
    let letters =
        content.glyphs[run.glyphs.clone()].iter().filter(|glyph| !glyph.char.is_whitespace());
    Rect::around(letters.map(|glyph| glyph.area))
}
