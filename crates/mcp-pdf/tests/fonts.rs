//! PDFium loads once in a process and stays on its thread, so this file has one test.

use std::io::Cursor;

use mcp_pdf::engine::{Document, Pdfium};

/// PDFium rebuilds the cross-reference table that this leaves out.
const JAPANESE: &str = "%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
  /Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length 32>> stream
BT/F 12 Tf 50 99 Td<5DDD>Tj ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type0/BaseFont/Absent/Encoding/UniJIS-UCS2-H/DescendantFonts[
  <</Type/Font/Subtype/CIDFontType0/BaseFont/Absent
    /CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>
    /FontDescriptor<</Type/FontDescriptor/FontName/Absent/Flags 6>>>>]>> endobj
trailer <</Root 1 0 R>>";

#[test]
fn japanese_in_a_font_that_is_not_embedded_is_read() {
    let (pdfium, length) = (Pdfium::load().unwrap(), JAPANESE.len() as u64);
    let document = Document::open(pdfium, Cursor::new(JAPANESE), length, None).unwrap();
    let content = document.sheet(0).unwrap().content();
    assert_eq!(content.glyphs.iter().map(|glyph| glyph.char).collect::<String>(), "川");
}
