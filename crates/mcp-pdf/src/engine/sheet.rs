//! A loaded page, and the way from its own coordinates to those of the page as displayed.

use std::ffi::c_int;

use pdfium_render::prelude::{FPDF_PAGE, FS_RECTF};

use super::{Document, Pdfium};
use crate::content::Content;
use crate::geometry::Rect;

/// A loaded page.
pub struct Sheet<'a> {
    pub(super) pdfium: Pdfium,
    pub(super) document: &'a Document,
    pub(super) handle: FPDF_PAGE,
    /// Clockwise quarter turns that the page is displayed with.
    pub(super) turns: u8,
    /// The visible part, in the page's own coordinates.
    crop: FS_RECTF,
}

pub(super) const NO_RECT: FS_RECTF = FS_RECTF { left: 0.0, top: 0.0, right: 0.0, bottom: 0.0 };

impl Document {
    /// Loads the page at `index`, unless it is damaged.
    pub fn sheet(&self, index: usize) -> Option<Sheet<'_>> {
        let pdfium = self.pdfium;
        let handle = unsafe { pdfium.FPDF_LoadPage(self.handle, index as c_int) };
        if handle.is_null() {
            return None;
        }
        let mut crop = NO_RECT;
        unsafe { pdfium.FPDF_GetPageBoundingBox(handle, &mut crop) };
        let turns = unsafe { pdfium.FPDFPage_GetRotation(handle) }.rem_euclid(4) as u8;
        if !self.form.is_null() {
            unsafe { pdfium.FORM_OnAfterLoadPage(handle, self.form) };
        }
        Some(Sheet { pdfium, document: self, handle, turns, crop })
    }
}

impl Sheet<'_> {
    /// Everything drawn on the page, apart from its annotations and fields.
    pub fn content(&self) -> Content {
        let mut content = Content { area: self.area(), ..Content::default() };
        let sights = self.read_graphics(&mut content);
        self.read_text(&mut content, &sights);
        content
    }

    /// The page as displayed, in points.
    pub fn area(&self) -> Rect {
        self.rect(self.crop)
    }

    /// Where a point of the page's own coordinates is displayed.
    pub fn point(&self, (x, y): (f32, f32)) -> (f32, f32) {
        let crop = &self.crop;
        match self.turns {
            0 => (x - crop.left, crop.top - y),
            1 => (y - crop.bottom, x - crop.left),
            2 => (crop.right - x, y - crop.bottom),
            _ => (crop.top - y, crop.right - x),
        }
    }

    /// Where a box of the page's own coordinates is displayed.
    pub(super) fn rect(&self, rect: FS_RECTF) -> Rect {
        Rect::between(self.point((rect.left, rect.top)), self.point((rect.right, rect.bottom)))
    }
}

impl Drop for Sheet<'_> {
    fn drop(&mut self) {
        if !self.document.form.is_null() {
            unsafe { self.pdfium.FORM_OnBeforeClosePage(self.handle, self.document.form) };
        }
        unsafe { self.pdfium.FPDF_ClosePage(self.handle) };
    }
}
