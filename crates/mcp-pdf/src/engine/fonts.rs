//! A stand-in for Chinese, Japanese and Korean fonts that are neither embedded nor installed.
//!
//! Without a font, such text has no width, and PDFium leaves it out of the page's text. The
//! stand-in draws every character as a box, which is enough to keep it.

use std::ffi::{c_char, c_int, c_uchar, c_uint, c_ulong, c_void};
use std::sync::{LazyLock, OnceLock};

use pdfium_render::prelude::FPDF_SYSFONTINFO;

use super::Pdfium;

/// Shift JIS, Hangul, GB 2312 and Big5.
const CJK_CHARSETS: [c_int; 4] = [128, 129, 134, 136];
const NAME: &[u8] = b"StandIn\0";

/// PDFium's own callbacks, which find the installed fonts.
static SYSTEM: OnceLock<FPDF_SYSFONTINFO> = OnceLock::new();
static FONT: LazyLock<Vec<u8>> = LazyLock::new(stand_in);

/// Puts the stand-in behind the system's fonts.
pub(super) fn install(pdfium: Pdfium) {
    // PDFium allocates the table, which is never freed, and passes it back to each callback.
    let Some(info) = (unsafe { pdfium.FPDF_GetDefaultSystemFontInfo().as_mut() }) else { return };
    SYSTEM.get_or_init(|| *info);
    info.MapFont = Some(map);
    info.GetFontData = Some(data);
    info.GetFaceName = Some(name);
    info.GetFontCharset = Some(charset);
    info.DeleteFont = Some(delete);
    unsafe { pdfium.FPDF_SetSystemFontInfo(info) };
}

fn handle() -> *mut c_void {
    FONT.as_ptr().cast_mut().cast()
}

/// The system's callbacks, unless `font` is the stand-in.
fn system(font: *mut c_void) -> Option<&'static FPDF_SYSFONTINFO> {
    SYSTEM.get().filter(|_| font != handle())
}

unsafe extern "C" fn map(
    this: *mut FPDF_SYSFONTINFO,
    weight: c_int,
    italic: c_int,
    charset: c_int,
    pitch: c_int,
    face: *const c_char,
    exact: *mut c_int,
) -> *mut c_void {
    let found =
        SYSTEM.get().and_then(|system| system.MapFont).map_or(std::ptr::null_mut(), |map| unsafe {
            map(this, weight, italic, charset, pitch, face, exact)
        });
    if found.is_null() && CJK_CHARSETS.contains(&charset) { handle() } else { found }
}

unsafe extern "C" fn data(
    this: *mut FPDF_SYSFONTINFO,
    font: *mut c_void,
    table: c_uint,
    buffer: *mut c_uchar,
    size: c_ulong,
) -> c_ulong {
    match system(font) {
        Some(system) => {
            system.GetFontData.map_or(0, |get| unsafe { get(this, font, table, buffer, size) })
        }
        // Table 0 is the whole file.
        None => unsafe { give(if table == 0 { &FONT } else { &[] }, buffer, size) },
    }
}

unsafe extern "C" fn name(
    this: *mut FPDF_SYSFONTINFO,
    font: *mut c_void,
    buffer: *mut c_char,
    size: c_ulong,
) -> c_ulong {
    match system(font) {
        Some(system) => {
            system.GetFaceName.map_or(0, |get| unsafe { get(this, font, buffer, size) })
        }
        None => unsafe { give(NAME, buffer.cast(), size) },
    }
}

unsafe extern "C" fn charset(this: *mut FPDF_SYSFONTINFO, font: *mut c_void) -> c_int {
    system(font)
        .and_then(|system| system.GetFontCharset)
        .map_or(0, |get| unsafe { get(this, font) })
}

unsafe extern "C" fn delete(this: *mut FPDF_SYSFONTINFO, font: *mut c_void) {
    if let Some(delete) = system(font).and_then(|system| system.DeleteFont) {
        unsafe { delete(this, font) };
    }
}

/// Copies `bytes` if `buffer` has room for them, and returns their length.
unsafe fn give(bytes: &[u8], buffer: *mut u8, size: c_ulong) -> c_ulong {
    if !buffer.is_null() && size as usize >= bytes.len() {
        unsafe { buffer.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
    bytes.len() as c_ulong
}

/// A TrueType font of 1,000 units that has a hollow box for every character.
fn stand_in() -> Vec<u8> {
    #[rustfmt::skip]
    let tables: [(&[u8; 4], &[i16]); 7] = [
        // One Unicode subtable of format 13, which gives glyph 1 from U+0021 to U+10FFFF.
        (b"cmap", &[0, 1, 3, 10, 0, 12, 13, 0, 0, 28, 0, 0, 0, 1, 0, 0x21, 0x10, -1, 0, 1]),
        // Two contours and their box, their last points, no hints, eight flags, steps in x and y.
        (b"glyf", &[2, 100, 0, 900, 800, 3, 7, 0, 0x101, 0x101, 0x101, 0x101,
                    100, 0, 800, 0, -740, 680, 0, -680, 0, 800, 0, -800, 60, 0, 680, 0]),
        (b"head", &[1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0,
                    100, 0, 900, 800, 0, 8, 2, 0, 0, 0]),
        (b"hhea", &[1, 0, 880, -120, 0, 1000, 100, 100, 900, 1, 0, 0, 0, 0, 0, 0, 0, 1]),
        (b"hmtx", &[1000, 0, 100]),
        (b"loca", &[0, 0, 28]),
        (b"maxp", &[1, 0, 2, 8, 2, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]),
    ];
    let bytes =
        |words: &[i16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>();
    let (mut font, mut body) = (bytes(&[1, 0, 7, 64, 2, 48]), Vec::new());
    let start = font.len() + 16 * tables.len();
    for (tag, words) in tables {
        font.extend(tag);
        // The checksum, which FreeType does not read, then the offset and the length.
        font.extend(
            [0, start + body.len(), 2 * words.len()].iter().flat_map(|&n| (n as u32).to_be_bytes()),
        );
        body.extend(bytes(words));
    }
    [font, body].concat()
}
