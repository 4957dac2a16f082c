//! Everything on a page that is not text, as plain data, in points on the page as displayed.

use crate::content::Colour;
use crate::geometry::Rect;

/// The lines, fills and pictures of a page, each cut to what its clipping leaves visible.
#[derive(Clone, Debug, Default)]
pub struct Graphics {
    /// Level and plumb lines, whether stroked or filled, as boxes of their thickness.
    pub rules: Vec<Fill>,
    /// Filled areas of any outline, in the order in which they are painted.
    pub fills: Vec<Fill>,
    /// Where raster images are.
    pub images: Vec<Rect>,
    /// The box around each path that has curves or slanted lines.
    pub drawings: Vec<Rect>,
    /// How many outlines those paths have, such as curves and letters turned into outlines.
    pub shapes: usize,
}

/// An area painted in one colour.
#[derive(Clone, Copy, Debug)]
pub struct Fill {
    /// The box around it.
    pub area: Rect,
    /// Its paint.
    pub colour: Colour,
}

impl Graphics {
    /// The same graphics with every box moved by `to`.
    pub fn mapped(&self, to: impl Fn(Rect) -> Rect) -> Self {
        let fills = |all: &[Fill]| all.iter().map(|f| Fill { area: to(f.area), ..*f }).collect();
        let boxes = |all: &[Rect]| all.iter().copied().map(&to).collect();
        Self {
            rules: fills(&self.rules),
            fills: fills(&self.fills),
            images: boxes(&self.images),
            drawings: boxes(&self.drawings),
            shapes: self.shapes,
        }
    }
}
