//! Boxes on a page as it is displayed: the origin is at the top left and y grows downwards.

use serde::{Deserialize, Serialize};

/// An upright box, in points unless its holder says that it is in fractions of the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the sides name themselves")]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    /// The whole page, in fractions.
    pub const WHOLE: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// The box with these sides.
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The box with these opposite corners.
    pub fn between((x0, y0): (f32, f32), (x1, y1): (f32, f32)) -> Self {
        Self::new(x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1))
    }

    /// From left to right.
    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    /// From top to bottom.
    pub fn height(&self) -> f32 {
        self.bottom - self.top
    }

    /// Width times height.
    pub fn area(&self) -> f32 {
        self.width() * self.height()
    }

    /// The middle point.
    pub fn centre(&self) -> (f32, f32) {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    /// Whether a point is inside or on the edge.
    pub fn contains(&self, (x, y): (f32, f32)) -> bool {
        self.left <= x && x <= self.right && self.top <= y && y <= self.bottom
    }

    /// The width that both share; if negative, the gap between them.
    pub fn overlap_x(&self, other: &Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    /// The height that both share; if negative, the gap between them.
    pub fn overlap_y(&self, other: &Self) -> f32 {
        self.bottom.min(other.bottom) - self.top.max(other.top)
    }

    /// Whether they share any point.
    pub fn touches(&self, other: &Self) -> bool {
        self.overlap_x(other) >= 0.0 && self.overlap_y(other) >= 0.0
    }

    /// The area that both share.
    pub fn shared_area(&self, other: &Self) -> f32 {
        self.overlap_x(other).max(0.0) * self.overlap_y(other).max(0.0)
    }

    /// The smallest box around both.
    pub fn union(&self, other: &Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
    }

    /// The smallest box around all of these, if there are any.
    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Option<Self> {
        boxes.into_iter().reduce(|all, one| all.union(&one))
    }

    /// The part of this box that lies in `other`, if they touch.
    pub fn within(&self, other: &Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let part = Self::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom));
        self.touches(other).then_some(part)
    }

    /// This box with x and y exchanged, so that what works on rows works on columns.
    pub fn transposed(&self) -> Self {
        Self::new(self.top, self.left, self.bottom, self.right)
    }

    /// This box with each side moved outwards.
    pub fn grown(&self, by: f32) -> Self {
        Self::new(self.left - by, self.top - by, self.right + by, self.bottom + by)
    }

    /// This box with its coordinates multiplied.
    pub fn scaled(&self, x: f32, y: f32) -> Self {
        Self::new(self.left * x, self.top * y, self.right * x, self.bottom * y)
    }
}
