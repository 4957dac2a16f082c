//! What was added on top of a page: form fields, comments and pinned files.

use std::ffi::c_int;

use pdfium_render::prelude::{FPDF_ANNOTATION, FS_QUADPOINTSF};

use super::sheet::NO_RECT;
use super::{Embedded, Sheet, strings};
use crate::content::Colour;
use crate::geometry::Rect;
use crate::xml;

const LINK: c_int = 2;
const POPUP: c_int = 16;
const WIDGET: c_int = 20;
const FLAGS_UNSEEN: c_int = 1 << 1 | 1 << 5;
const FIELD_FLAG_PASSWORD: c_int = 1 << 13;

/// A form field.
#[derive(Clone, Debug)]
pub struct Field {
    /// Where it is.
    pub area: Rect,
    /// What it holds.
    pub value: Value,
    /// Whether it is kept off the screen.
    pub hidden: bool,
}

/// What a form field holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Typed text, or the chosen entries of a list.
    Text(String),
    /// Whether a check box or radio button is on.
    Ticked(bool),
    /// A signature field's name, and whether it is signed, if that can be told.
    Signature(String, Option<bool>),
}

/// A comment of any kind.
#[derive(Clone, Debug, Default)]
pub struct Note {
    /// Which kind it is.
    pub kind: &'static str,
    /// Where it is.
    pub area: Rect,
    /// The stretches of lines that it marks.
    pub covers: Vec<Rect>,
    /// Who made it.
    pub author: String,
    /// What it says.
    pub contents: String,
    /// Whether it is kept off the screen.
    pub hidden: bool,
}

/// An open annotation.
pub struct Annotation<'a> {
    sheet: &'a Sheet<'a>,
    handle: FPDF_ANNOTATION,
}

impl Sheet<'_> {
    /// The page's annotations, in order.
    pub fn annotations(&self) -> impl Iterator<Item = Annotation<'_>> {
        let count = || unsafe { self.pdfium.FPDFPage_GetAnnotCount(self.handle()) };
        (0..if self.stub.bare { 0 } else { count() })
            .map(|index| unsafe { self.pdfium.FPDFPage_GetAnnot(self.handle(), index) })
            .filter(|handle| !handle.is_null())
            .map(|handle| Annotation { sheet: self, handle })
            .filter(|annotation| !matches!(annotation.subtype(), LINK | POPUP))
    }
}

impl Annotation<'_> {
    /// The comment that this is, unless it is a field or says nothing.
    pub fn note(&self) -> Option<Note> {
        let (kind, marks_text) = match self.subtype() {
            WIDGET => return None,
            1 if self.has("IRT") => ("reply", false),
            1 => ("note", false),
            3 => ("free text", false),
            4..=8 | 15 => ("drawing", false),
            9 => ("highlight", true),
            10 | 11 => ("underline", true),
            12 => ("strike-out", true),
            13 => ("stamp", false),
            14 => ("insertion", false),
            17 => ("attached file", false),
            28 => ("marked for redaction", true),
            _ => ("annotation", false),
        };
        let mut contents = self.string("Contents");
        if contents.trim().is_empty() {
            contents = xml::words_of(&self.string("RC"));
        }
        if contents.trim().is_empty() && kind == "stamp" {
            contents = self.string("Name");
        }
        if let Some(name) =
            self.file().map(|file| file.name()).filter(|name| !contents.contains(name))
        {
            contents = format!("{name} {contents}");
        }
        let covers = if marks_text { self.covers() } else { Vec::new() };
        let (area, author, hidden) = (self.area(), self.string("T"), self.hidden());
        (kind != "annotation" || !contents.is_empty()).then_some(Note {
            kind,
            area,
            covers,
            author,
            contents,
            hidden,
        })
    }

    /// The field that this is, unless it is a comment or a push button.
    pub fn field(&self) -> Option<Field> {
        let (pdfium, form, handle) = (self.sheet.pdfium, self.sheet.document.form, self.handle);
        if self.subtype() != WIDGET {
            return None;
        }
        let text = || {
            strings::utf16(|to, size| unsafe {
                pdfium.FPDFAnnot_GetFormFieldValue(form, handle, to.cast(), size)
            })
        };
        let value = match unsafe { pdfium.FPDFAnnot_GetFormFieldType(form, handle) } {
            1 => return None,
            2 | 3 => Value::Ticked(self.ticked()),
            4 | 5 => Value::Text(self.chosen().unwrap_or_else(text)),
            6 if unsafe { pdfium.FPDFAnnot_GetFormFieldFlags(form, handle) }
                & FIELD_FLAG_PASSWORD
                != 0 =>
            {
                Value::Text("•".repeat(text().chars().count()))
            }
            6 => Value::Text(text()),
            7 => {
                let name = strings::utf16(|to, size| unsafe {
                    pdfium.FPDFAnnot_GetFormFieldName(form, handle, to.cast(), size)
                });
                Value::Signature(name, self.signed())
            }
            // Merging or splitting files leaves fields that belong to no form.
            _ if self.has("AS") => Value::Ticked(self.ticked()),
            _ => Value::Text(self.string("V")),
        };
        Some(Field { area: self.area(), value, hidden: self.hidden() })
    }

    /// The colour that a field or free text says that its words have.
    pub fn text_colour(&self) -> Option<Colour> {
        let (pdfium, form) = (self.sheet.pdfium, self.sheet.document.form);
        let [mut r, mut g, mut b] = [0; 3];
        let known =
            unsafe { pdfium.FPDFAnnot_GetFontColor(form, self.handle, &mut r, &mut g, &mut b) };
        (known != 0).then_some([r, g, b, 255].map(|part| part as u8))
    }

    /// The file that this pins to the page.
    pub fn file(&self) -> Option<Embedded<'_>> {
        let handle = unsafe { self.sheet.pdfium.FPDFAnnot_GetFileAttachment(self.handle) };
        (!handle.is_null()).then_some(Embedded { pdfium: &self.sheet.pdfium, handle })
    }

    /// The state that is drawn decides, and the field's value where there is none.
    fn ticked(&self) -> bool {
        match &*self.string("AS") {
            "" => unsafe {
                self.sheet.pdfium.FPDFAnnot_IsChecked(self.sheet.document.form, self.handle) != 0
            },
            state => state != "Off",
        }
    }

    fn chosen(&self) -> Option<String> {
        let (pdfium, form, handle) = (self.sheet.pdfium, self.sheet.document.form, self.handle);
        let label = |index| {
            strings::utf16(|to, size| unsafe {
                pdfium.FPDFAnnot_GetOptionLabel(form, handle, index, to.cast(), size)
            })
        };
        let labels: Vec<_> = (0..unsafe { pdfium.FPDFAnnot_GetOptionCount(form, handle) })
            .filter(|&index| unsafe { pdfium.FPDFAnnot_IsOptionSelected(form, handle, index) } != 0)
            .map(label)
            .collect();
        (!labels.is_empty()).then(|| labels.join(", "))
    }

    /// PDFium shows no value that a widget's parent holds, but does list the signatures.
    fn signed(&self) -> Option<bool> {
        if self.has("V") || self.has("T") {
            return Some(self.has("V"));
        }
        let (pdfium, document) = (self.sheet.pdfium, self.sheet.document.handle);
        let mut all = (0..unsafe { pdfium.FPDF_GetSignatureCount(document) }).map(|index| unsafe {
            let signature = pdfium.FPDF_GetSignatureObject(document, index);
            pdfium.FPDFSignatureObj_GetContents(signature, std::ptr::null_mut(), 0) > 0
        });
        all.next().filter(|&first| all.all(|signed| signed == first))
    }

    fn covers(&self) -> Vec<Rect> {
        let pdfium = self.sheet.pdfium;
        let quad = |index| {
            let mut q: FS_QUADPOINTSF = unsafe { std::mem::zeroed() };
            unsafe { pdfium.FPDFAnnot_GetAttachmentPoints(self.handle, index, &mut q) };
            let span = |a, b| Rect::between(self.sheet.point(a), self.sheet.point(b));
            span((q.x1, q.y1), (q.x2, q.y2)).union(&span((q.x3, q.y3), (q.x4, q.y4)))
        };
        match unsafe { pdfium.FPDFAnnot_CountAttachmentPoints(self.handle) } {
            0 => vec![self.area()],
            count => (0..count).map(quad).collect(),
        }
    }

    fn subtype(&self) -> c_int {
        unsafe { self.sheet.pdfium.FPDFAnnot_GetSubtype(self.handle) }
    }

    fn area(&self) -> Rect {
        let mut rect = NO_RECT;
        unsafe { self.sheet.pdfium.FPDFAnnot_GetRect(self.handle, &mut rect) };
        self.sheet.rect(rect)
    }

    fn hidden(&self) -> bool {
        unsafe { self.sheet.pdfium.FPDFAnnot_GetFlags(self.handle) & FLAGS_UNSEEN != 0 }
    }

    fn has(&self, key: &str) -> bool {
        unsafe { self.sheet.pdfium.FPDFAnnot_HasKey(self.handle, key) != 0 }
    }

    fn string(&self, key: &str) -> String {
        strings::utf16(|to, size| unsafe {
            self.sheet.pdfium.FPDFAnnot_GetStringValue(self.handle, key, to.cast(), size)
        })
    }
}

impl Drop for Annotation<'_> {
    fn drop(&mut self) {
        unsafe { self.sheet.pdfium.FPDFPage_CloseAnnot(self.handle) };
    }
}
