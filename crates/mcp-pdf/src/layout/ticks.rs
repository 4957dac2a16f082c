//! Check boxes that are drawn with lines, as word processors print them, into `☒` and `☐`.

use std::borrow::Cow;

use crate::content::{Content, Glyph, Run};
use crate::geometry::Rect;

/// More squares or strokes than this are the marks of a chart, and each is tried on each glyph.
const MOST_MARKS: usize = 200;
/// A cross covers at least this share of its box.
const LEAST_COVER: f32 = 0.5;
/// A box's label starts within so many of its widths.
const FURTHEST_LABEL: f32 = 3.0;
/// The sides of a box are no thicker, in points.
const STROKE: f32 = 1.5;

/// The page with a character in each box, if any is crossed. Else they may be mere bullets.
pub fn spelt(content: &Content) -> Cow<'_, Content> {
    let (squares, slashes) = (&content.graphics.squares, &content.graphics.slashes);
    let is_crossed = |square: &Rect| {
        let covers = |slash: &&Rect| slash.shared_area(square) > LEAST_COVER * square.area();
        slashes.iter().filter(covers).count() == 2
    };
    let mut spelt = Cow::Borrowed(content);
    if squares.len().max(slashes.len()) > MOST_MARKS || !squares.iter().any(is_crossed) {
        return spelt;
    }
    for square in squares {
        let mut letters = spelt.glyphs.iter().filter(|glyph| !glyph.char.is_whitespace());
        if !letters.any(|glyph| square.contains(glyph.area.centre())) {
            let sign = if is_crossed(square) { "☒" } else { "☐" };
            put(spelt.to_mut(), sign, *square);
        }
    }
    spelt
}

/// Draws a sign right before its label and in its style, as if it were typed there.
fn put(content: &mut Content, sign: &str, square: Rect) {
    // Its sides are now part of a character, and of no table.
    let outline = square.grown(STROKE);
    content.graphics.rules.retain(|rule| outline.union(&rule.area) != outline);
    let reach = square.right + FURTHEST_LABEL * square.width();
    let starts = content.runs.iter().enumerate().filter_map(|(at, run)| {
        let first = content.glyphs.get(run.glyphs.clone())?.iter().find(|it| it.char != ' ')?;
        let (x, y) = first.area.centre();
        ((square.right..reach).contains(&x) && (square.top..square.bottom).contains(&y))
            .then_some((at, first.area))
    });
    let label = starts.min_by(|a, b| a.1.left.total_cmp(&b.1.left));
    let Some((at, letter)) = label else { return content.write(sign, square, square.height()) };
    let (start, area) =
        (content.glyphs.len(), Rect { left: square.left, right: square.right, ..letter });
    content.glyphs.extend(format!(" {sign} ").chars().map(|char| Glyph { char, area }));
    let run = Run { glyphs: start..content.glyphs.len(), ..content.runs[at].clone() };
    content.runs.insert(at, run);
}
