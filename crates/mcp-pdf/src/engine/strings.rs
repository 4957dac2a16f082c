//! PDFium's way of returning data: it says how long it is, and fills a buffer that is long enough.

use std::ffi::{c_ulong, c_void};

/// Enough for most strings, which then take one call and not two.
const FIRST_TRY: usize = 128;

/// The bytes that `get(buffer, length)` gives, where it returns the length that it needs.
pub(super) fn bytes(mut get: impl FnMut(*mut c_void, c_ulong) -> c_ulong) -> Vec<u8> {
    let mut buffer = vec![0; FIRST_TRY];
    let needed = get(buffer.as_mut_ptr().cast(), FIRST_TRY as c_ulong);
    buffer.resize(needed as usize, 0);
    if buffer.len() > FIRST_TRY {
        get(buffer.as_mut_ptr().cast(), needed);
    }
    buffer
}

/// A string that PDFium gives in UTF-16LE.
pub(super) fn utf16(get: impl FnMut(*mut c_void, c_ulong) -> c_ulong) -> String {
    let units: Vec<u16> = bytes(get).as_chunks().0.iter().map(|b| u16::from_le_bytes(*b)).collect();
    String::from_utf16_lossy(&units).replace('\0', "")
}

/// A string that PDFium gives in UTF-8.
pub(super) fn utf8(get: impl FnMut(*mut c_void, c_ulong) -> c_ulong) -> String {
    String::from_utf8_lossy(&bytes(get)).replace('\0', "")
}
