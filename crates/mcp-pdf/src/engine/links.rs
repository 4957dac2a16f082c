//! The areas of a page that lead to an address.

use std::ffi::c_ulong;

use super::sheet::NO_RECT;
use super::{Sheet, strings};
use crate::content::Link;
use crate::geometry::Rect;

const ACTION_URI: c_ulong = 3;

impl Sheet<'_> {
    pub(super) fn links(&self) -> Vec<Link> {
        let pdfium = self.pdfium;
        let (mut links, mut position, mut link) = (Vec::new(), 0, std::ptr::null_mut());
        while unsafe { pdfium.FPDFLink_Enumerate(self.handle(), &mut position, &mut link) } != 0 {
            let action = unsafe { pdfium.FPDFLink_GetAction(link) };
            if action.is_null() || unsafe { pdfium.FPDFAction_GetType(action) } != ACTION_URI {
                continue;
            }
            let address = strings::utf8(|to, size| unsafe {
                pdfium.FPDFAction_GetURIPath(self.document.handle, action, to, size)
            });
            // A link that wraps has a quadrilateral for each line, and a box around them all.
            let lines = unsafe { pdfium.FPDFLink_CountQuadPoints(link) };
            for line in 0..lines {
                let mut quad = unsafe { std::mem::zeroed() };
                unsafe { pdfium.FPDFLink_GetQuadPoints(link, line, &mut quad) };
                let diagonal = |from, to| Rect::between(self.point(from), self.point(to));
                let area = diagonal((quad.x1, quad.y1), (quad.x3, quad.y3))
                    .union(&diagonal((quad.x2, quad.y2), (quad.x4, quad.y4)));
                links.push(Link { area, address: address.clone() });
            }
            let mut area = NO_RECT;
            if lines <= 0 && unsafe { pdfium.FPDFLink_GetAnnotRect(link, &mut area) } != 0 {
                links.push(Link { area: self.rect(area), address });
            }
        }
        links
    }
}
