//! What a font looks like, from its name and its descriptor.

use pdfium_render::prelude::FPDF_FONT;
use xxhash_rust::xxh3::xxh3_64;

use super::characters::Repertoire;
use super::{Pdfium, strings};
use crate::content::Face;

const FLAG_ITALIC: i32 = 1 << 6;
const FLAG_FORCE_BOLD: i32 = 1 << 18;
/// PDFium works a weight out from the stem's width, which puts the lightest bold fonts here.
const BOLD_WEIGHT: i32 = 560;

const BOLD: &[&str] =
    &["bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx", "ssbx", "sfsx", "-bd", "-sb"];
const REGULAR: &[&str] =
    &["regu", "roman", "light", "book", "cmr", "cmmi", "cmsy", "cmex", "arial"];
const ITALIC: &[&str] = &["ital", "obli", "-it", "boldit", "cmti", "cmsl", "cmmi", "sfti", "slant"];
const MONO: &[&str] =
    &["mono", "courier", "consol", "cmtt", "sltt", "sftt", "monl", "menlo", "typew"];

/// A font in use on a page.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub face: Face,
    pub repertoire: Repertoire,
}

impl Font {
    pub fn read(pdfium: Pdfium, font: FPDF_FONT) -> Self {
        let name = strings::utf8(|to, size| unsafe {
            pdfium.FPDFFont_GetBaseFontName(font, to.cast(), size as _) as _
        });
        let flags = unsafe { pdfium.FPDFFont_GetFlags(font) }.max(0);
        Self::named(&name, flags, unsafe { pdfium.FPDFFont_GetWeight(font) })
    }

    fn named(name: &str, flags: i32, weight: i32) -> Self {
        // A subset's name starts with six letters and a plus sign.
        let name = name.rsplit('+').next().unwrap_or(name).to_ascii_lowercase();
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let heavy = flags & FLAG_FORCE_BOLD != 0 || weight >= BOLD_WEIGHT;
        let face = Face {
            name: xxh3_64(name.as_bytes()) as u16,
            bold: has(BOLD) || (heavy && !has(REGULAR)),
            italic: has(ITALIC) || flags & FLAG_ITALIC != 0,
            mono: has(MONO) && !has(&["monotype"]),
        };
        let repertoire = match name.strip_prefix("wingdings") {
            Some(rest) if !rest.contains(['2', '3']) => Repertoire::Wingdings,
            _ if name.starts_with("symbol") => Repertoire::Symbol,
            _ if has(&["cmex", "lmmathextension"]) => Repertoire::TexExtension,
            _ if has(&["cmmi", "lmmathitalic"]) => Repertoire::TexItalics,
            _ if has(&["cmsy", "cmbsy", "lmmathsymbols"]) => Repertoire::TexSymbols,
            _ => Repertoire::Letters,
        };
        Self { face, repertoire }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_outweighs_a_weight() {
        assert!(Font::named("Helvetica-Bold", 0, 0).face.bold);
        assert!(!Font::named("Minion-Regular", 0, 700).face.bold);
        assert!(Font::named("F1", 0, 700).face.bold);
    }

    #[test]
    fn subsets_of_a_font_have_one_face() {
        assert_eq!(Font::named("BOLDXY+Lato", 0, 0).face, Font::named("Lato", 0, 0).face);
    }
}
