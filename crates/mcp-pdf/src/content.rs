//! What is drawn on a page, as plain data: what the engine and OCR make and the layout takes.
//!
//! Every box is in points on the page as displayed, after its rotation and cropping.

use std::ops::Range;

use crate::geometry::Rect;
pub use crate::graphics::{Fill, Graphics};

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

/// How much of a font's size a glyph's box reaches below the baseline; the rest is above it.
pub const DESCENT: f32 = 0.2;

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
    /// The areas that lead to an address outside the document.
    pub links: Vec<Link>,
    /// Whether text that lies outside the visible page was left out.
    pub clipped: bool,
    /// Whether the page has letters that are not among its glyphs.
    pub lacks_letters: bool,
}

/// One character.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    /// What it reads as; U+FFFD if the font does not say. A space only hints at a break.
    pub char: char,
    /// Its advance by the size of its font.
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
    /// Whether something other than its own paint may keep it from view.
    pub sight: Sight,
    /// Whether a person looking at the page cannot see it.
    pub hidden: bool,
    /// Its font.
    pub face: Face,
    /// What the document's tags say that it is.
    pub tag: Tag,
    /// Whether it runs at an angle that is no quarter turn, as a watermark may.
    pub slanted: bool,
    /// Whether it came through [`Content::write`], so that its boxes are rough.
    pub written: bool,
}

impl Run {
    /// How far a glyph with this box moves along the run, in font sizes.
    pub fn advance(&self, glyph: Rect) -> f32 {
        (if self.turns.is_multiple_of(2) { glyph.width() } else { glyph.height() }) / self.size
    }

    /// Whether it is drawn as OCR programs draw their words: unpainted, or under the picture.
    pub fn is_unshown(&self) -> bool {
        self.colour[3] == 0 || self.sight == Sight::Covered
    }
}

/// What, apart from its own paint, may keep text from view. Only the page's picture can tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sight {
    /// Nothing.
    #[default]
    Clear,
    /// A fill or a picture is painted over it.
    Covered,
    /// It is clipped away, on an optional layer, or on a picture that may be of its own colour.
    Doubtful,
}

/// What a font looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Face {
    /// A hash of its name, the same on every page.
    pub name: u16,
    /// Whether it is heavy.
    pub bold: bool,
    /// Whether it leans.
    pub italic: bool,
    /// Whether all its letters are equally wide.
    pub mono: bool,
}

/// The place of some text in a tagged document's structure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    /// What kind of element holds it.
    pub role: Role,
    /// Which paragraph, heading or the like that is, from 1 in the page's logical order; else 0.
    pub element: u32,
}

/// The kinds of structure element that the layout tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Untagged, or of no special kind.
    #[default]
    Plain,
    /// A heading of this depth, from 1.
    Heading(u8),
    /// Part of a list's item.
    Item,
    /// Part of a table's heading cell.
    HeaderCell,
    /// Part of any other cell.
    Cell,
    /// A caption.
    Caption,
    /// An entry in a table of contents.
    Contents,
}

/// An area that leads to an address.
#[derive(Clone, Debug)]
pub struct Link {
    /// Where it is.
    pub area: Rect,
    /// Where it leads.
    pub address: String,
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
        let colour = [0, 0, 0, 255];
        self.runs.push(Run { glyphs, size, colour, written: true, ..Run::default() });
    }
}
