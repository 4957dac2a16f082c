//! Check boxes that are drawn with lines, as word processors print them, into `☒` and `☐`.

use std::borrow::Cow;

use crate::content::Content;
use crate::geometry::Rect;

/// More squares or strokes than this are the marks of a chart, and each is tried on each glyph.
const MOST_MARKS: usize = 200;
/// A cross covers at least this share of its box.
const LEAST_COVER: f32 = 0.5;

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
            spelt.to_mut().write(sign, *square, square.height());
        }
    }
    spelt
}
