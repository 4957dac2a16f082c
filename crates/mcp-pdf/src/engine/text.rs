//! The glyphs of a page.

use super::Sheet;
use super::sheet::NO_RECT;
use crate::content::Content;

impl Sheet<'_> {
    pub(super) fn read_text(&self, content: &mut Content) {
        let pdfium = self.pdfium;
        let text = unsafe { pdfium.FPDFText_LoadPage(self.handle) };
        for index in 0..unsafe { pdfium.FPDFText_CountChars(text) } {
            let code = unsafe { pdfium.FPDFText_GetUnicode(text, index) };
            let mut area = NO_RECT;
            unsafe { pdfium.FPDFText_GetLooseCharBox(text, index, &mut area) };
            let char = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
            content.write(char.encode_utf8(&mut [0; 4]), self.rect(area), 10.0);
        }
        unsafe { pdfium.FPDFText_ClosePage(text) };
    }
}
