//! A rough picture of part of a page, for asking where something can be seen.

use image::{Rgb, RgbImage};

use crate::geometry::Rect;

/// The least difference in one channel, of 255, that a person reads print by.
pub(super) const LEAST_CONTRAST: u8 = 16;
/// Bounds the picture of a poster, in pixels.
const LONGEST_SIDE: f32 = 2000.0;

/// Draws an area of the page at a number of pixels a point.
pub(super) trait Draw: Fn(Rect, f32) -> RgbImage {}
impl<F: Fn(Rect, f32) -> RgbImage> Draw for F {}

pub(super) struct Ink {
    pub image: RgbImage,
    area: Rect,
    scale: f32,
}

impl Ink {
    pub fn new(area: Rect, draw: impl Draw) -> Self {
        let scale = (LONGEST_SIDE / area.width().max(area.height())).min(1.0);
        Self { image: draw(area, scale), area, scale }
    }

    /// Whether anything stands out from the rest within an area.
    pub fn shows(&self, area: Rect) -> bool {
        self.shows_beside(area, &[])
    }

    /// The same, leaving some other areas out of account.
    pub fn shows_beside(&self, area: Rect, others: &[Rect]) -> bool {
        let (mut least, mut most) = ([u8::MAX; 3], [0; 3]);
        let is_own = |&(x, y): &(u32, u32)| {
            let at = |pixel: u32, origin: f32| origin + (pixel as f32 + 0.5) / self.scale;
            !others
                .iter()
                .any(|other| other.contains((at(x, self.area.left), at(y, self.area.top))))
        };
        self.pixels(area).filter(is_own).any(|(x, y)| {
            let Rgb(pixel) = self.image[(x, y)];
            (0..3).any(|channel| {
                least[channel] = least[channel].min(pixel[channel]);
                most[channel] = most[channel].max(pixel[channel]);
                most[channel] - least[channel] >= LEAST_CONTRAST
            })
        })
    }

    /// Paints an area white.
    pub fn erase(&mut self, area: Rect) {
        for at in self.pixels(area) {
            self.image[at] = Rgb([u8::MAX; 3]);
        }
    }

    fn pixels(&self, area: Rect) -> impl Iterator<Item = (u32, u32)> + use<> {
        let span = |from: f32, to: f32, origin: f32, end: u32| {
            let at = |point: f32| (point - origin) * self.scale;
            at(from) as u32..(at(to).ceil() as u32).min(end)
        };
        let across = span(area.left, area.right, self.area.left, self.image.width());
        let down = span(area.top, area.bottom, self.area.top, self.image.height());
        down.flat_map(move |y| across.clone().map(move |x| (x, y)))
    }
}
