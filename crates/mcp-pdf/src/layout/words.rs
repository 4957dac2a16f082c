//! Glyphs into words.

use super::frame::Frame;
use crate::content::{Colour, Content, Face, Role};
use crate::geometry::Rect;

/// Glyphs in one style with no space between them. A raised footnote mark is a word of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word<'a> {
    /// What it says; never empty.
    pub text: &'a str,
    /// Its advance by the size of its font, with the text upright.
    pub area: Rect,
    /// The font size.
    pub size: f32,
    /// Whether its font is heavy.
    pub bold: bool,
    /// What the document's tags say that it is part of.
    pub role: Role,
    /// Which tagged paragraph or the like it is in, from 1; else 0.
    pub element: u32,
    /// Its font.
    pub face: Face,
    /// Its paint.
    pub colour: Colour,
    /// Whether a person cannot see it.
    pub hidden: bool,
}

/// The words that are upright in `frame`, in the order in which they are drawn.
pub fn find<'a>(content: &Content, frame: Frame, letters: &'a mut String) -> Vec<Word<'a>> {
    let mut found: Vec<(usize, Word)> = Vec::new();
    let mut open = false;
    for run in content.runs.iter().filter(|run| run.turns == frame.turns) {
        for glyph in &content.glyphs[run.glyphs.clone()] {
            if glyph.char == ' ' {
                open = false;
                continue;
            }
            let area = frame.upright(glyph.area);
            match found.last_mut() {
                Some((_, word))
                    if open
                        && (area.bottom - word.area.bottom).abs() < 0.1 * run.size
                        && (-run.size..0.2 * run.size).contains(&(area.left - word.area.right)) =>
                {
                    word.area = word.area.union(&area)
                }
                _ => found.push((
                    letters.len(),
                    Word {
                        text: "",
                        area,
                        size: run.size,
                        bold: run.face.bold,
                        role: run.tag.role,
                        element: run.tag.element,
                        face: run.face,
                        colour: run.colour,
                        hidden: run.hidden,
                    },
                )),
            }
            letters.push(glyph.char);
            open = true;
        }
    }
    let ends = found.iter().skip(1).map(|(start, _)| *start).chain([letters.len()]);
    let letters = &*letters;
    (found.iter().zip(ends))
        .map(|(&(start, word), end)| Word { text: &letters[start..end], ..word })
        .collect()
}
