//! The page as it looks when turned so that some of its text is upright.

use crate::geometry::Rect;

/// A way of holding the page.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The clockwise quarter turns of the text that is upright in it.
    pub turns: u8,
    /// The page as displayed.
    pub page: Rect,
}

impl Frame {
    /// The page in this frame.
    pub fn area(&self) -> Rect {
        self.upright(self.page)
    }

    /// Where a displayed box is in this frame.
    pub fn upright(&self, area: Rect) -> Rect {
        turn(area, self.turns, self.page)
    }

    /// Where a box of this frame is displayed.
    pub fn displayed(&self, area: Rect) -> Rect {
        turn(area, (4 - self.turns) % 4, self.area())
    }
}

/// Where a box goes when its page is turned anticlockwise.
fn turn(area: Rect, turns: u8, page: Rect) -> Rect {
    let Rect { left, top, right, bottom } = area;
    let (width, height) = (page.right, page.bottom);
    match turns {
        0 => area,
        1 => Rect::new(top, width - right, bottom, width - left),
        2 => Rect::new(width - right, height - bottom, width - left, height - top),
        _ => Rect::new(height - bottom, left, height - top, right),
    }
}
