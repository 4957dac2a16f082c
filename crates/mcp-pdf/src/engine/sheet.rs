//! A page, and the way from its own coordinates to those of the page as displayed.

use std::cell::OnceCell;
use std::ffi::c_int;

use pdfium_render::prelude::{FPDF_PAGE, FS_RECTF};

use super::{Document, Pdfium};
use crate::content::Content;
use crate::geometry::Rect;

/// A page of an open document.
pub struct Sheet<'a> {
    pub(super) pdfium: Pdfium,
    pub(super) document: &'a Document,
    pub(super) stub: Stub,
    loaded: OnceCell<FPDF_PAGE>,
}

/// What is remembered of a page, which often spares loading it again.
#[derive(Clone, Copy)]
pub struct Stub {
    index: usize,
    /// Clockwise quarter turns that the page is displayed with.
    turns: u8,
    /// The visible part, in the page's own coordinates.
    crop: FS_RECTF,
    /// Whether it is known to have no fields or comments.
    pub(super) bare: bool,
}

pub(super) const NO_RECT: FS_RECTF = FS_RECTF { left: 0.0, top: 0.0, right: 0.0, bottom: 0.0 };

impl Document {
    /// Loads the page at `index`, unless it is damaged.
    pub fn sheet(&self, index: usize) -> Option<Sheet<'_>> {
        let mut sheet = self.resume(Stub { index, turns: 0, crop: NO_RECT, bare: false });
        let handle = Some(sheet.handle()).filter(|handle| !handle.is_null())?;
        unsafe { self.pdfium.FPDF_GetPageBoundingBox(handle, &mut sheet.stub.crop) };
        sheet.stub.turns = unsafe { self.pdfium.FPDFPage_GetRotation(handle) }.rem_euclid(4) as u8;
        Some(sheet)
    }

    /// A page that was loaded before, and is loaded again only if need be.
    pub fn resume(&self, stub: Stub) -> Sheet<'_> {
        Sheet { pdfium: self.pdfium, document: self, stub, loaded: OnceCell::new() }
    }
}

impl Sheet<'_> {
    /// Closes the page.
    pub fn into_stub(self) -> Stub {
        Stub { bare: self.annotations().next().is_none(), ..self.stub }
    }

    /// Null if the page cannot be loaded, which PDFium's functions take for an empty one.
    pub(super) fn handle(&self) -> FPDF_PAGE {
        *self.loaded.get_or_init(|| {
            let Document { pdfium, handle, form, .. } = *self.document;
            let page = unsafe { pdfium.FPDF_LoadPage(handle, self.stub.index as c_int) };
            if !form.is_null() {
                unsafe { pdfium.FORM_OnAfterLoadPage(page, form) };
            }
            page
        })
    }

    /// Everything drawn on the page, apart from its annotations and fields.
    pub fn content(&self) -> Content {
        let mut content = Content { area: self.area(), ..Content::default() };
        let sights = self.read_graphics(&mut content);
        self.read_text(&mut content, &sights);
        content.lacks_letters = sights.lack_letters();
        content
    }

    /// The page as displayed, in points.
    pub fn area(&self) -> Rect {
        self.rect(self.stub.crop)
    }

    /// Where a point of the page's own coordinates is displayed.
    pub fn point(&self, (x, y): (f32, f32)) -> (f32, f32) {
        let Stub { crop, turns, .. } = &self.stub;
        match turns {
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
        let Some(&handle) = self.loaded.get() else { return };
        if !self.document.form.is_null() {
            unsafe { self.pdfium.FORM_OnBeforeClosePage(handle, self.document.form) };
        }
        unsafe { self.pdfium.FPDF_ClosePage(handle) };
    }
}
