//! What is drawn on a page, as plain data: what the engine and OCR make and the layout takes.
//!
//! Every box is in points on the page as displayed, after its rotation and cropping.

use std::ops::Range;

use crate::geometry::Rect;
pub use crate::graphics::{Fill, Graphics};

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

/// Everything drawn on one page.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// The page itself, with its corner at the origin.
    pub area: Rect,
    /// The characters of all runs.
    pub glyphs: Vec<Glyph>,
    /// Stretches of glyphs in one style.
    pub runs: Vec<Run>,
    /// Everything that is not text.
    pub graphics: Graphics,
    /// Whether text that lies outside the visible page was left out.
    pub clipped: bool,
}

/// One character.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    /// What it reads as; U+FFFD if the font does not say.
    pub char: char,
    /// Its advance by the height of its font.
    pub area: Rect,
}

/// Glyphs drawn together, in one font and direction.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// Its part of [`Content::glyphs`].
    pub glyphs: Range<usize>,
    /// The font size in points, as displayed.
    pub size: f32,
    /// Clockwise quarter turns from upright, 0 to 3.
    pub turns: u8,
    /// What it is painted with; opacity 0 if it is not painted at all.
    pub colour: Colour,
    /// Whether a person looking at the page cannot see it.
    pub hidden: bool,
}

impl Content {
    /// Adds one line of upright text that the page does not draw as glyphs, such as a field's
    /// value or a word read by OCR, spread evenly over `area`.
    pub fn write(&mut self, text: &str, area: Rect, size: f32) {
        let start = self.glyphs.len();
        let step = area.width() / text.chars().count() as f32;
        self.glyphs.extend(text.chars().enumerate().map(|(index, char)| {
            let left = area.left + step * index as f32;
            Glyph { char, area: Rect { left, right: left + step, ..area } }
        }));
        let glyphs = start..self.glyphs.len();
        self.runs.push(Run { glyphs, size, colour: [0, 0, 0, 255], ..Run::default() });
    }
}
