//! Notes, as a page's objects go by in the order of painting, which text may be kept from view.

use foldhash::HashMap;
use pdfium_render::prelude::FPDF_PAGEOBJECT;

use crate::content::Sight;
use crate::geometry::Rect;

/// Each cover is compared with all the text before it, so only this many are.
const MOST_COVERS: usize = 2000;
const MOST_GROUNDS: usize = 64;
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

    pub fn of(&self, object: FPDF_PAGEOBJECT) -> (Sight, &[Rect]) {
        self.unclear.get(&object).map(|(sight, covers)| (*sight, &covers[..])).unwrap_or_default()
    }
}
