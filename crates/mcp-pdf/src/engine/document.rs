//! An open PDF and what it says about itself.

use std::ffi::{c_int, c_uchar, c_ulong, c_void};
use std::io::{BufReader, Read, Seek};

use pdfium_render::prelude::{FPDF_DOCUMENT, FPDF_FILEACCESS, FPDF_FORMFILLINFO, FPDF_FORMHANDLE};
use serde::{Deserialize, Serialize};

use super::{Pdfium, strings};

const ERROR_PASSWORD: c_ulong = 4;
const ERROR_SECURITY: c_ulong = 5;
const FORM_NONE: c_int = 0;

/// Why a file did not open.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OpenError {
    /// The password is missing or wrong.
    Password,
    /// It is encrypted in a way that takes more than a password.
    Security,
    /// Its structure cannot be recovered.
    Damaged,
}

trait Bytes: Read + Seek {}
impl<T: Read + Seek> Bytes for T {}

/// What PDFium reads a document through. It must stay in place while the document is open.
struct Input {
    reader: BufReader<Box<dyn Bytes>>,
    position: i64,
}

/// An open PDF.
pub struct Document {
    pub(super) pdfium: Pdfium,
    pub(super) handle: FPDF_DOCUMENT,
    /// Null unless the document has a form.
    pub(super) form: FPDF_FORMHANDLE,
    input: *mut Input,
    form_callbacks: *mut FPDF_FORMFILLINFO,
}

impl Document {
    /// Opens the `length` bytes of a PDF, reading only what is needed.
    pub fn open(
        pdfium: Pdfium,
        bytes: impl Read + Seek + 'static,
        length: u64,
        password: Option<&str>,
    ) -> Result<Self, OpenError> {
        if password.is_some_and(|password| password.contains('\0')) {
            return Err(OpenError::Password);
        }
        #[allow(clippy::useless_conversion, reason = "it is narrower on Windows")]
        let length = length.try_into().map_err(|_| OpenError::Damaged)?;
        let reader = BufReader::with_capacity(4096, Box::new(bytes) as Box<dyn Bytes>);
        let input = Box::into_raw(Box::new(Input { reader, position: 0 }));
        let mut access =
            FPDF_FILEACCESS { m_FileLen: length, m_GetBlock: Some(read), m_Param: input.cast() };
        let handle = unsafe { pdfium.FPDF_LoadCustomDocument(&mut access, password) };
        // Version 1 with no callbacks: fields can be read and drawn, and no script runs.
        let callbacks = FPDF_FORMFILLINFO { version: 1, ..unsafe { std::mem::zeroed() } };
        let form_callbacks = Box::into_raw(Box::new(callbacks));
        let mut document =
            Self { pdfium, handle, form: std::ptr::null_mut(), input, form_callbacks };
        if handle.is_null() {
            return Err(match unsafe { pdfium.FPDF_GetLastError() } {
                ERROR_PASSWORD => OpenError::Password,
                ERROR_SECURITY => OpenError::Security,
                _ => OpenError::Damaged,
            });
        }
        if unsafe { pdfium.FPDF_GetFormType(handle) } != FORM_NONE {
            document.form =
                unsafe { pdfium.FPDFDOC_InitFormFillEnvironment(handle, form_callbacks) };
        }
        Ok(document)
    }

    /// How many pages it has.
    pub fn page_count(&self) -> usize {
        unsafe { self.pdfium.FPDF_GetPageCount(self.handle) }.max(0) as usize
    }

    /// An entry of its information dictionary, such as `Title`; empty if absent.
    pub fn property(&self, name: &str) -> String {
        strings::utf16(|to, size| unsafe {
            self.pdfium.FPDF_GetMetaText(self.handle, name, to, size)
        })
    }

    /// Its PDF version, such as `1.7`.
    pub fn version(&self) -> Option<String> {
        let mut version = 0;
        let known = unsafe { self.pdfium.FPDF_GetFileVersion(self.handle, &mut version) } != 0;
        known.then(|| format!("{}.{}", version / 10, version % 10))
    }

    /// The revision of its security handler, if it is encrypted.
    pub fn encryption(&self) -> Option<u8> {
        unsafe { self.pdfium.FPDF_GetSecurityHandlerRevision(self.handle) }.try_into().ok()
    }

    /// Whether its cross-reference table was broken and had to be rebuilt.
    pub fn repaired(&self) -> bool {
        unsafe { self.pdfium.FPDF_DocumentHasValidCrossReferenceTable(self.handle) == 0 }
    }

    /// The printed number of every page, or none if the document gives none.
    pub fn labels(&self) -> Vec<String> {
        let label = |index| {
            strings::utf16(|to, size| unsafe {
                self.pdfium.FPDF_GetPageLabel(self.handle, index as c_int, to, size)
            })
        };
        let labels: Vec<String> = (0..self.page_count()).map(label).collect();
        if labels.iter().all(String::is_empty) { Vec::new() } else { labels }
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        unsafe {
            if !self.form.is_null() {
                self.pdfium.FPDFDOC_ExitFormFillEnvironment(self.form);
            }
            if !self.handle.is_null() {
                self.pdfium.FPDF_CloseDocument(self.handle);
            }
            drop(Box::from_raw(self.input));
            drop(Box::from_raw(self.form_callbacks));
        }
    }
}

/// PDFium's callback for `size` bytes at `position`; 0 tells it that they could not be read.
unsafe extern "C" fn read(
    input: *mut c_void,
    position: c_ulong,
    buffer: *mut c_uchar,
    size: c_ulong,
) -> c_int {
    let input = unsafe { &mut *input.cast::<Input>() };
    let buffer = unsafe { std::slice::from_raw_parts_mut(buffer, size as usize) };
    let moved = input.reader.seek_relative(position as i64 - input.position);
    let read = moved.and_then(|()| input.reader.read_exact(buffer)).is_ok();
    input.position = match read {
        true => position as i64 + size as i64,
        false => input.reader.stream_position().unwrap_or(0) as i64,
    };
    read.into()
}
