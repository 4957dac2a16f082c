//! The files and XFA packets that a document carries.

use std::ffi::{c_int, c_ulong, c_void};

use pdfium_render::prelude::{FPDF_ATTACHMENT, FPDF_DOCUMENT};

use super::{Document, Pdfium, strings};
use crate::page::Attachment;

const FORM_DYNAMIC_XFA: c_int = 2;

// Every build of PDFium has these, but pdfium-render binds them only for builds with XFA.
type PacketCount = unsafe extern "C" fn(FPDF_DOCUMENT) -> c_int;
type PacketContent =
    unsafe extern "C" fn(FPDF_DOCUMENT, c_int, *mut c_void, c_ulong, *mut c_ulong) -> c_int;

/// A file inside an open document.
pub struct Embedded<'a> {
    pub(super) pdfium: &'a Pdfium,
    pub(super) handle: FPDF_ATTACHMENT,
}

impl Embedded<'_> {
    /// The name that the document gives it.
    pub fn name(&self) -> String {
        strings::utf16(|to, size| unsafe {
            self.pdfium.FPDFAttachment_GetName(self.handle, to.cast(), size)
        })
    }

    /// Its name and size.
    pub fn describe(&self) -> Attachment {
        let mut size = 0;
        unsafe {
            self.pdfium.FPDFAttachment_GetFile(self.handle, std::ptr::null_mut(), 0, &mut size)
        };
        Attachment { name: self.name(), size: size as _ }
    }

    /// Its content.
    pub fn bytes(&self) -> Vec<u8> {
        stream(|to, size, needed| unsafe {
            self.pdfium.FPDFAttachment_GetFile(self.handle, to, size, needed)
        })
    }
}

impl Document {
    /// The files attached to the document as a whole.
    pub fn embedded(&self) -> impl Iterator<Item = Embedded<'_>> {
        let pdfium = &self.pdfium;
        (0..unsafe { pdfium.FPDFDoc_GetAttachmentCount(self.handle) })
            .map(|index| unsafe { pdfium.FPDFDoc_GetAttachment(self.handle, index) })
            .filter(|handle| !handle.is_null())
            .map(|handle| Embedded { pdfium, handle })
    }

    /// The XML of a dynamic XFA form, whose pages hold only a notice.
    pub fn dynamic_form(&self) -> Option<String> {
        let (library, document) = (self.pdfium.library, self.handle);
        if unsafe { self.pdfium.FPDF_GetFormType(document) } != FORM_DYNAMIC_XFA {
            return None;
        }
        let count = unsafe { library.get::<PacketCount>(c"FPDF_GetXFAPacketCount") }.ok()?;
        let content = unsafe { library.get::<PacketContent>(c"FPDF_GetXFAPacketContent") }.ok()?;
        let packet = |index| {
            stream(|to, size, needed| unsafe { content(document, index, to, size, needed) })
        };
        let bytes: Vec<u8> = (0..unsafe { count(document) }).flat_map(packet).collect();
        Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }
}

/// The bytes that `get(buffer, length, needed)` gives.
fn stream(get: impl Fn(*mut c_void, c_ulong, *mut c_ulong) -> c_int) -> Vec<u8> {
    let mut size = 0;
    get(std::ptr::null_mut(), 0, &mut size);
    let mut bytes = vec![0; size as usize];
    get(bytes.as_mut_ptr().cast(), size, &mut size);
    bytes
}
