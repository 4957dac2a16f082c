//! A document's bookmarks.

use std::collections::HashSet;

use pdfium_render::prelude::{FPDF_BOOKMARK, FPDF_DEST, FS_SIZEF};
use serde::{Deserialize, Serialize};

use super::{Document, strings};
use crate::page::PageNumber;

/// More than the largest manuals have, and few enough to read in a second.
const MOST_BOOKMARKS: usize = 100_000;
const ACTION_GO_TO: std::ffi::c_ulong = 1;

/// An entry of the outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// What it is called.
    pub title: String,
    /// How deep it is nested, from 1.
    pub depth: u8,
    /// The page that it leads to, if it leads to one.
    pub page: Option<PageNumber>,
    /// The point that it leads to, in that page's own coordinates.
    pub point: Option<(f32, f32)>,
}

impl Document {
    /// The bookmarks in order, each once even if the outline is cyclic.
    pub fn bookmarks(&self) -> Vec<Bookmark> {
        let (pdfium, document) = (self.pdfium, self.handle);
        let first_child = |of| unsafe { pdfium.FPDFBookmark_GetFirstChild(document, of) };
        let (mut bookmarks, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = vec![(first_child(std::ptr::null_mut()), 1_u8)];
        if !pending[0].0.is_null() {
            // Asking for the last page makes PDFium list them all, and not walk its tree for each bookmark.
            let mut size = FS_SIZEF { width: 0.0, height: 0.0 };
            unsafe {
                pdfium.FPDF_GetPageSizeByIndexF(document, self.page_count() as i32 - 1, &mut size)
            };
        }
        while let Some((entry, depth)) = pending.pop().filter(|_| seen.len() < MOST_BOOKMARKS) {
            if entry.is_null() || !seen.insert(entry) {
                continue;
            }
            bookmarks.push(self.bookmark(entry, depth));
            pending.push((unsafe { pdfium.FPDFBookmark_GetNextSibling(document, entry) }, depth));
            pending.push((first_child(entry), depth.saturating_add(1)));
        }
        bookmarks
    }

    fn bookmark(&self, entry: FPDF_BOOKMARK, depth: u8) -> Bookmark {
        let pdfium = self.pdfium;
        let title =
            strings::utf16(|to, size| unsafe { pdfium.FPDFBookmark_GetTitle(entry, to, size) });
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        let (page, point) = self.destination(entry).map_or((None, None), |destination| {
            let index = unsafe { pdfium.FPDFDest_GetDestPageIndex(self.handle, destination) };
            let index = usize::try_from(index).ok().filter(|&index| index < self.page_count());
            (index.map(PageNumber::from_index), self.point(destination))
        });
        Bookmark { title, depth, page, point }
    }

    /// Where a bookmark leads, unless that is in another file.
    fn destination(&self, entry: FPDF_BOOKMARK) -> Option<FPDF_DEST> {
        let action = unsafe { self.pdfium.FPDFBookmark_GetAction(entry) };
        if !action.is_null() && unsafe { self.pdfium.FPDFAction_GetType(action) } != ACTION_GO_TO {
            return None;
        }
        Some(unsafe { self.pdfium.FPDFBookmark_GetDest(self.handle, entry) })
            .filter(|d| !d.is_null())
    }

    fn point(&self, destination: FPDF_DEST) -> Option<(f32, f32)> {
        let (mut has_x, mut has_y, mut has_zoom) = (0, 0, 0);
        let (mut x, mut y, mut zoom) = (0.0, 0.0, 0.0);
        unsafe {
            self.pdfium.FPDFDest_GetLocationInPage(
                destination,
                &mut has_x,
                &mut has_y,
                &mut has_zoom,
                &mut x,
                &mut y,
                &mut zoom,
            )
        };
        (has_y != 0).then_some((x, y))
    }
}
