//! The glyphs of a page, in runs.

use std::ffi::c_int;

use foldhash::HashMap;
use pdfium_render::prelude::{FPDF_FONT, FPDF_PAGEOBJECT, FPDF_TEXTPAGE, FS_MATRIX};

use super::characters::{Repertoire, character};
use super::codes::{self, Unmapped};
use super::faces::Font;
use super::sheet::NO_RECT;
use super::sight::Sights;
use super::tags::Tags;
use super::{Sheet, measure, tex};
use crate::content::{Colour, Content, DESCENT, Glyph, Run, Sight};
use crate::geometry::Rect;

/// What PDFium puts in place of a hyphen at the end of a line.
const LINE_END_HYPHEN: u32 = 2;
const MODE_STROKE: c_int = 1;
const MODE_FILL_AND_STROKE: c_int = 2;
const MODE_INVISIBLE: c_int = 3;
const MODE_STROKE_AND_CLIP: c_int = 5;
const MODE_CLIP: c_int = 7;
/// The slope, about ten degrees, beyond which text is set at an angle and not just scanned askew.
const SLANT: f32 = 0.18;
/// Glyphs this near, in font sizes, were set with nothing between them.
const ABUTTING: f32 = 0.015;

/// How the glyphs of one text object lie on the page as displayed.
#[derive(Clone, Copy, Default)]
struct Baseline {
    origin: (f32, f32),
    /// How far it strays sideways for each point along.
    slope: f32,
}

/// The state of reading one page's characters.
struct Reader<'a> {
    sheet: &'a Sheet<'a>,
    sights: &'a Sights,
    text: FPDF_TEXTPAGE,
    /// The fonts met so far, numbered.
    fonts: HashMap<FPDF_FONT, (usize, Font)>,
    /// The number of the font in use, and of that of each finished run.
    font: usize,
    run_fonts: Vec<usize>,
    /// Read when the first marked content is met, since most documents have none.
    tags: Option<Tags>,
    object: FPDF_PAGEOBJECT,
    run: Run,
    repertoire: Repertoire,
    baseline: Baseline,
    /// How the object can be seen, and what is painted over parts of it.
    sight: (Sight, &'a [Rect]),
    unmapped: Vec<Unmapped>,
}

impl Sheet<'_> {
    pub(super) fn read_text(&self, content: &mut Content, sights: &Sights) {
        let text = unsafe { self.pdfium.FPDFText_LoadPage(self.handle()) };
        if text.is_null() {
            return;
        }
        let mut reader = Reader {
            sheet: self,
            sights,
            text,
            fonts: HashMap::default(),
            font: 0,
            run_fonts: Vec::new(),
            tags: None,
            object: std::ptr::null_mut(),
            run: Run::default(),
            repertoire: Repertoire::default(),
            baseline: Baseline::default(),
            sight: Default::default(),
            unmapped: Vec::new(),
        };
        reader.read(content);
        codes::recover(&mut content.glyphs, reader.unmapped);
        measure::correct(content, &reader.run_fonts);
        unsafe { self.pdfium.FPDFText_ClosePage(text) };
        content.links = self.links();
    }
}

impl Reader<'_> {
    fn read(&mut self, content: &mut Content) {
        let (pdfium, text) = (self.sheet.pdfium, self.text);
        let count = unsafe { pdfium.FPDFText_CountChars(text) }.max(0);
        content.glyphs.reserve(count as usize);
        let mut indices = 0..count;
        while let Some(index) = indices.next() {
            let mut code = unsafe { pdfium.FPDFText_GetUnicode(text, index) };
            if matches!(code, 0x0A | 0x0D | 0x20) && !self.is_unmapped(index, code) {
                if code == 0x20 {
                    if !self.unmapped.is_empty() && self.has_no_character(index) {
                        self.note(content, code, Rect::default());
                    }
                    space(content);
                }
                continue;
            }
            let object = unsafe { pdfium.FPDFText_GetTextObject(text, index) };
            if object.is_null() {
                continue;
            }
            if object != self.object {
                self.end_run(content);
                self.start_run(object, index);
            }
            if (0xD800..0xDC00).contains(&code)
                && let low @ 0xDC00..0xE000 = unsafe { pdfium.FPDFText_GetUnicode(text, index + 1) }
            {
                code = 0x1_0000 + ((code - 0xD800) << 10) + (low - 0xDC00);
                indices.next();
            }
            let area = self.area(index);
            let char = self.char(index, code, area);
            if char == ' ' {
                space(content);
            } else if area.touches(&content.area) && area.area().is_finite() {
                if char.is_lowercase() && self.ends_in_idle_space(content, index, area) {
                    unspace(content);
                }
                self.watch(content, area);
                if char == char::REPLACEMENT_CHARACTER && self.has_no_character(index) {
                    self.note(content, code, area);
                }
                push(content, Glyph { char, area });
            } else {
                content.clipped = true;
            }
        }
        self.end_run(content);
    }

    /// Whether the space before a glyph takes no room. Some programs put one inside a ligature, or
    /// where a word could have been broken.
    fn ends_in_idle_space(&self, content: &Content, index: c_int, area: Rect) -> bool {
        let [.., before, last, Glyph { char: ' ', .. }] = content.glyphs[..] else { return false };
        let near = |a: f32, b: f32| (a - b).abs() < ABUTTING * self.run.size;
        let is_set =
            || unsafe { self.sheet.pdfium.FPDFText_IsGenerated(self.text, index - 1) } == 0;
        let is_ligature = before.area == last.area && before.char == 'f' && !self.run.face.italic;
        near(last.area.right, area.left)
            && near(last.area.top, area.top)
            && last.char.is_lowercase()
            && self.run.colour[3] > 0
            && is_set()
            && (is_ligature || near(self.origin(index - 1).0, self.origin(index).0))
    }

    /// Where a character's baseline starts, as displayed.
    fn origin(&self, index: c_int) -> (f32, f32) {
        let (mut x, mut y) = (0.0, 0.0);
        unsafe { self.sheet.pdfium.FPDFText_GetCharOrigin(self.text, index, &mut x, &mut y) };
        self.sheet.point((x as f32, y as f32))
    }

    /// Starts another run where a glyph goes under what is painted over its object, or comes out.
    fn watch(&mut self, content: &mut Content, area: Rect) {
        let (own, covers) = self.sight;
        let covered = covers.iter().any(|cover| cover.contains(area.centre()));
        let sight = if covered { Sight::Covered } else { own };
        if sight != self.run.sight {
            self.end_run(content);
            self.run.sight = sight;
        }
    }

    /// Notes that the next glyph has only a code.
    fn note(&mut self, content: &Content, code: u32, area: Rect) {
        let (place, advance) = (content.glyphs.len(), self.run.advance(area));
        self.unmapped.push(Unmapped { place, font: self.font, code, advance });
    }

    /// Whether PDFium gives a glyph's code in its font for want of a character.
    fn has_no_character(&self, index: c_int) -> bool {
        unsafe { self.sheet.pdfium.FPDFText_HasUnicodeMapError(self.text, index) == 1 }
    }

    /// The same, but code 32 is a space by the PDF standard unless it draws something.
    fn is_unmapped(&self, index: c_int, code: u32) -> bool {
        let (pdfium, text) = (self.sheet.pdfium, self.text);
        if !self.has_no_character(index) {
            return false;
        }
        let [mut left, mut right, mut bottom, mut top] = [0.0; 4];
        unsafe {
            pdfium.FPDFText_GetCharBox(text, index, &mut left, &mut right, &mut bottom, &mut top)
        };
        code != 0x20 || top - bottom > f64::from(self.run.size * DESCENT)
    }

    fn char(&self, index: c_int, code: u32, area: Rect) -> char {
        let (pdfium, text) = (self.sheet.pdfium, self.text);
        if code == LINE_END_HYPHEN && unsafe { pdfium.FPDFText_IsHyphen(text, index) } == 1 {
            return '-';
        }
        match (self.repertoire, self.is_unmapped(index, code)) {
            (Repertoire::Letters, false) if (0x21..0x7F).contains(&code) => code as u8 as char,
            (repertoire, true)
                if !matches!(repertoire, Repertoire::Symbol | Repertoire::Wingdings) =>
            {
                tex::sign(code, repertoire, self.run.advance(area))
                    .unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            (repertoire, _) => character(code, repertoire),
        }
    }

    /// A glyph's box. PDFium's reaches as high as the font's tallest glyph, which in a font for
    /// mathematics is several lines, so only its advance is kept.
    fn area(&self, index: c_int) -> Rect {
        let mut loose = NO_RECT;
        unsafe { self.sheet.pdfium.FPDFText_GetLooseCharBox(self.text, index, &mut loose) };
        let area = self.sheet.rect(loose);
        let Baseline { origin: (x, y), slope } = self.baseline;
        let (low, high) = (self.run.size * DESCENT, self.run.size * (1.0 - DESCENT));
        let (x, y) = (x + slope * (area.top - y), y + slope * (area.left - x));
        match self.run.turns {
            _ if self.run.slanted => area,
            // Characters set one below the other leave the baseline on which their run began.
            0 | 2 if y < area.top - high || y > area.bottom + low || self.stacked(area) => area,
            0 => Rect { top: y - high, bottom: y + low, ..area },
            2 => Rect { top: y - low, bottom: y + high, ..area },
            1 => Rect { left: x - low, right: x + high, ..area },
            _ => Rect { left: x - high, right: x + low, ..area },
        }
    }

    /// Whether a box is that of a font for vertical writing, whose origin is above its middle.
    fn stacked(&self, area: Rect) -> bool {
        (area.centre().0 - self.baseline.origin.0).abs() < self.run.size * 0.05
            && area.width() > self.run.size * 0.9
    }

    fn start_run(&mut self, object: FPDF_PAGEOBJECT, index: c_int) {
        let (sheet, pdfium) = (self.sheet, self.sheet.pdfium);
        let mut matrix = FS_MATRIX { a: 1.0, b: 0.0, c: 0.0, d: 1.0, e: 0.0, f: 0.0 };
        let mut size = 0.0;
        let (handle, mode, id) = unsafe {
            pdfium.FPDFText_GetMatrix(self.text, index, &mut matrix);
            pdfium.FPDFTextObj_GetFontSize(object, &mut size);
            (
                pdfium.FPDFTextObj_GetFont(object),
                pdfium.FPDFTextObj_GetTextRenderMode(object) as c_int,
                pdfium.FPDFPageObj_GetMarkedContentID(object),
            )
        };
        let count = self.fonts.len();
        let (number, font) =
            *self.fonts.entry(handle).or_insert_with(|| (count, Font::read(pdfium, handle)));
        let (from, to) = (sheet.point((0.0, 0.0)), sheet.point((matrix.a * size, matrix.b * size)));
        let (turns, slope) = direction(to.0 - from.0, to.1 - from.1);
        // The height across the baseline, which a slant that imitates italics does not change.
        let scale = (matrix.a * matrix.d - matrix.b * matrix.c) / matrix.a.hypot(matrix.b);
        let tags = (id >= 0).then(|| &*self.tags.get_or_insert_with(|| sheet.tags()));
        self.run = Run {
            size: (size * scale).abs().max(f32::EPSILON),
            turns,
            face: font.face,
            tag: tags.and_then(|tags| tags.get(&id).copied()).unwrap_or_default(),
            colour: self.colour(object, mode),
            slanted: slope.abs() > SLANT,
            ..Run::default()
        };
        self.sight = self.sights.of(object);
        self.run.face.bold |= mode == MODE_FILL_AND_STROKE;
        self.baseline = Baseline { origin: self.origin(index), slope };
        (self.object, self.font, self.repertoire) = (object, number, font.repertoire);
    }

    fn end_run(&mut self, content: &mut Content) {
        let glyphs = content.runs.last().map_or(0, |run| run.glyphs.end)..content.glyphs.len();
        if !glyphs.is_empty() {
            content.runs.push(Run { glyphs, ..self.run });
            self.run_fonts.push(self.font);
        }
    }

    fn colour(&self, object: FPDF_PAGEOBJECT, mode: c_int) -> Colour {
        let pdfium = self.sheet.pdfium;
        let mut colour = [0, 0, 0, 255];
        let [r, g, b, a] = &mut colour;
        match mode {
            MODE_INVISIBLE | MODE_CLIP => return [0; 4],
            MODE_STROKE | MODE_STROKE_AND_CLIP => unsafe {
                pdfium.FPDFPageObj_GetStrokeColor(object, r, g, b, a)
            },
            _ => unsafe { pdfium.FPDFPageObj_GetFillColor(object, r, g, b, a) },
        };
        colour.map(|part| part as u8)
    }
}

/// Adds a glyph, or makes one sign of it and the last, which it is drawn into.
fn push(content: &mut Content, glyph: Glyph) {
    if let Some(last) = content.glyphs.last_mut()
        && let Some(char) = tex::joined(last.char, glyph.char)
        && last.area.grown(0.5).touches(&glyph.area)
    {
        *last = Glyph { char, area: last.area.union(&glyph.area) };
    } else {
        content.glyphs.push(glyph);
    }
}

/// Notes a break after the last glyph.
fn space(content: &mut Content) {
    if let Some(&last) = content.glyphs.last().filter(|last| last.char != ' ') {
        content.glyphs.push(Glyph { char: ' ', ..last });
    }
}

/// Takes back the last break.
fn unspace(content: &mut Content) {
    content.glyphs.pop();
    if let Some(run) = content.runs.last_mut() {
        run.glyphs.end = run.glyphs.end.min(content.glyphs.len());
    }
}

/// The quarter turns nearest to a direction, and the slope that is left over.
fn direction(x: f32, y: f32) -> (u8, f32) {
    match x.abs() >= y.abs() {
        true if x == 0.0 => (0, 0.0),
        true => (if x > 0.0 { 0 } else { 2 }, y / x),
        false => (if y > 0.0 { 1 } else { 3 }, x / y),
    }
}
