//! Notes, as a page's objects go by in the order of painting, which text may be kept from view.

use foldhash::HashMap;
use pdfium_render::prelude::FPDF_PAGEOBJECT;

use crate::content::Sight;
use crate::geometry::Rect;

/// Each cover is compared with all the text before it, so only this many are.
const MOST_COVERS: usize = 2000;
const MOST_GROUNDS: usize = 64;

#[derive(Default)]
pub(super) struct Sights {
    /// Each text object so far, with its centre.
    texts: Vec<(FPDF_PAGEOBJECT, (f32, f32))>,
    grounds: Vec<Rect>,
    covers: usize,
    unclear: HashMap<FPDF_PAGEOBJECT, Sight>,
}

impl Sights {
    /// Adds a text object. `doubtful` is whether it is clipped away or on an optional layer.
    pub fn text(&mut self, object: FPDF_PAGEOBJECT, centre: (f32, f32), doubtful: bool) {
        self.texts.push((object, centre));
        if doubtful || self.grounds.iter().any(|ground| ground.contains(centre)) {
            self.unclear.insert(object, Sight::Doubtful);
        }
    }

    /// Adds something that may be opaque.
    pub fn cover(&mut self, area: Rect) {
        self.covers += 1;
        if self.covers <= MOST_COVERS {
            let under = self.texts.iter().filter(|(_, centre)| area.contains(*centre));
            self.unclear.extend(under.map(|(object, _)| (*object, Sight::Covered)));
        }
    }

    /// Adds a picture that may be of one colour, which later text may have too.
    pub fn ground(&mut self, area: Rect) {
        self.grounds.extend((self.grounds.len() < MOST_GROUNDS).then_some(area));
    }

    pub fn of(&self, object: FPDF_PAGEOBJECT) -> Sight {
        self.unclear.get(&object).copied().unwrap_or_default()
    }
}
