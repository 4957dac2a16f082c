//! Notes, as a page's objects go by in the order of painting, which text may be kept from view.

use foldhash::HashMap;
use pdfium_render::prelude::FPDF_PAGEOBJECT;

use crate::content::Sight;
use crate::geometry::Rect;

/// Each cover is compared with all the text before it, so only this many are.
const MOST_COVERS: usize = 2000;
const MOST_GROUNDS: usize = 64;
/// How far apart letters start, in points.
const LETTER_STEP: std::ops::Range<f32> = 1.0..16.0;
/// So many such letters are words.
const FEWEST_LOST: usize = 24;
/// Under more covers than this, all of a text object counts as covered.
const MOST_PATCHES: usize = 16;

#[derive(Default)]
pub(super) struct Sights {
    /// Each text object so far, with its box.
    texts: Vec<(FPDF_PAGEOBJECT, Rect)>,
    grounds: Vec<Rect>,
    covers: usize,
    /// How an object can be seen where nothing is painted over it, and what is.
    unclear: HashMap<FPDF_PAGEOBJECT, (Sight, Vec<Rect>)>,
}

impl Sights {
    /// Adds a text object. `doubtful` is whether it is clipped away or on an optional layer.
    pub fn text(&mut self, object: FPDF_PAGEOBJECT, area: Rect, doubtful: bool) {
        self.texts.push((object, area));
        if doubtful || self.grounds.iter().any(|ground| ground.contains(area.centre())) {
            self.unclear.insert(object, (Sight::Doubtful, Vec::new()));
        }
    }

    /// Adds something that may be opaque.
    pub fn cover(&mut self, area: Rect) {
        self.covers += 1;
        let texts = if self.covers <= MOST_COVERS { &self.texts[..] } else { &[] };
        for (object, _) in texts.iter().filter(|(_, text)| text.touches(&area)) {
            match self.unclear.entry(*object).or_default() {
                (_, covers) if covers.len() < MOST_PATCHES => covers.push(area),
                (sight, _) => *sight = Sight::Covered,
            }
        }
    }

    /// Adds a picture that may be of one colour, which later text may have too.
    pub fn ground(&mut self, area: Rect) {
        self.grounds.extend((self.grounds.len() < MOST_GROUNDS).then_some(area));
    }

    /// Whether many letters have no width, as when a font is damaged, so that PDFium leaves them out
    /// of the text. Spaces have none either, but follow each other at equal steps.
    pub fn lack_letters(&self) -> bool {
        let is_letter = |three: &&[(FPDF_PAGEOBJECT, Rect)]| {
            let [a, b, c] = [0, 1, 2].map(|at| three[at].1);
            let steps = [b.left - a.left, c.left - b.left];
            [a, b, c].iter().all(|area| area.width() == 0.0 && area.top == a.top)
                && steps.iter().all(|step| LETTER_STEP.contains(step))
                && (steps[0] - steps[1]).abs() > 0.5
        };
        self.texts.windows(3).filter(is_letter).count() >= FEWEST_LOST
    }

    pub fn of(&self, object: FPDF_PAGEOBJECT) -> (Sight, &[Rect]) {
        self.unclear.get(&object).map(|(sight, covers)| (*sight, &covers[..])).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_without_width_are_lost_letters_unless_they_are_evenly_spaced() {
        let lack = |steps: [f32; 3]| {
            let (mut sights, mut left) = (Sights::default(), 0.0);
            for step in steps.iter().cycle().take(40) {
                left += step;
                sights.text(std::ptr::null_mut(), Rect::new(left, 9.0, left, 9.0), false);
            }
            sights.lack_letters()
        };
        assert!(lack([3.0, 6.0, 8.0]) && !lack([3.0; 3]));
    }
}
