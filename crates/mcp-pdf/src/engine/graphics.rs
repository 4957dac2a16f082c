//! The lines, fills and pictures of a page, read from its objects and those of its forms.

use std::ffi::{c_int, c_ulong};
use std::ptr::null_mut;

use pdfium_render::prelude::{FPDF_PAGEOBJECT, FPDF_PATHSEGMENT, FS_MATRIX};

use super::Sheet;
use super::sheet::NO_RECT;
use super::sight::Sights;
use crate::content::{Colour, Content};
use crate::geometry::Rect;
use crate::graphics::{Graphics, Paint, Step};

const OBJECT_TEXT: c_int = 1;
const OBJECT_PATH: c_int = 2;
const OBJECT_IMAGE: c_int = 3;
const OBJECT_SHADING: c_int = 4;
const OBJECT_FORM: c_int = 5;
const SEGMENT_CURVE: c_int = 1;
const SEGMENT_MOVE: c_int = 2;
const FILL_NONE: c_int = 0;

const IDENTITY: FS_MATRIX = FS_MATRIX { a: 1.0, b: 0.0, c: 0.0, d: 1.0, e: 0.0, f: 0.0 };
/// Stands for a gradient or a pattern, which has no one colour.
const GREY: Colour = [128, 128, 128, 255];
/// A clipping path is read again for each object under it, so one this intricate is ignored.
const MOST_CLIP_SEGMENTS: c_int = 64;
/// The clip of a form of which nothing is left.
const NOWHERE: Rect = Rect { left: -1.0, top: -1.0, right: -1.0, bottom: -1.0 };
/// An image of one colour is stored in fewer bytes than this. Text on a photograph is taken as
/// visible, since drawing that costs many times as much as reading the page.
const FLAT_IMAGE: c_ulong = 16_000;
/// `OC`, as PDFium spells the name of a mark.
const LAYER_MARK: [u16; 3] = [b'O' as u16, b'C' as u16, 0];

/// The page or form that an object is drawn in.
#[derive(Clone, Copy)]
struct Frame {
    /// From its coordinates to the page's own.
    matrix: FS_MATRIX,
    /// What can be seen of it, as displayed.
    clip: Rect,
    /// Whether it is on a layer that a viewer can turn off.
    optional: bool,
}

/// What has been found so far.
#[derive(Default)]
struct Found {
    graphics: Graphics,
    sights: Sights,
    /// Scratch space.
    path: Vec<Step>,
}

impl Sheet<'_> {
    pub(super) fn read_graphics(&self, content: &mut Content) -> Sights {
        let (frame, mut found) =
            (Frame { matrix: IDENTITY, clip: content.area, optional: false }, Found::default());
        for index in 0..unsafe { self.pdfium.FPDFPage_CountObjects(self.handle()) } {
            let object = unsafe { self.pdfium.FPDFPage_GetObject(self.handle(), index) };
            self.read_object(object, &frame, &mut found);
        }
        content.graphics = found.graphics;
        found.sights
    }

    /// PDFium bounds the nesting of forms, and so this recursion.
    fn read_object(&self, object: FPDF_PAGEOBJECT, frame: &Frame, found: &mut Found) {
        let (pdfium, clip) = (self.pdfium, self.clip_of(object, frame));
        let Found { graphics, sights, path } = found;
        let matrix = || {
            let mut own = IDENTITY;
            unsafe { pdfium.FPDFPageObj_GetMatrix(object, &mut own) };
            chain(&own, &frame.matrix)
        };
        let (fills, images) = (graphics.fills.len(), graphics.images.len());
        match (unsafe { pdfium.FPDFPageObj_GetType(object) }, clip) {
            (OBJECT_TEXT, clip) => {
                let area = self.bounds_of(object, frame);
                let clipped = clip.is_none_or(|clip| !clip.touches(&area));
                sights.text(object, area, clipped || self.is_optional(object, frame));
            }
            (OBJECT_FORM, clip) => {
                let (clip, optional) = (clip.unwrap_or(NOWHERE), self.is_optional(object, frame));
                let frame = Frame { matrix: matrix(), clip, optional };
                for index in 0..unsafe { pdfium.FPDFFormObj_CountObjects(object) } {
                    let inner = unsafe { pdfium.FPDFFormObj_GetObject(object, index as c_ulong) };
                    self.read_object(inner, &frame, found);
                }
                return;
            }
            (OBJECT_PATH, Some(clip)) => {
                let segment = |index| unsafe { pdfium.FPDFPath_GetPathSegment(object, index) };
                let (count, matrix) = (unsafe { pdfium.FPDFPath_CountSegments(object) }, matrix());
                path.clear();
                path.extend((0..count).map(|index| self.step(segment(index), &matrix)));
                graphics.add_path(path, self.paint_of(object, &matrix), clip);
            }
            (OBJECT_IMAGE, Some(clip)) => graphics.add_image(self.bounds_of(object, frame), clip),
            (OBJECT_SHADING, Some(clip)) => {
                graphics.add_fill(self.bounds_of(object, frame), GREY, clip)
            }
            _ => {}
        }
        let opaque = graphics.fills.iter().skip(fills).filter(|fill| fill.colour[3] == u8::MAX);
        opaque.for_each(|fill| sights.cover(fill.area));
        if let Some(&area) = graphics.images.get(images) {
            sights.cover(area);
            if unsafe { pdfium.FPDFImageObj_GetImageDataRaw(object, null_mut(), 0) } < FLAT_IMAGE {
                sights.ground(area);
            }
        }
    }

    /// Whether an object is on a layer that a viewer can turn off.
    fn is_optional(&self, object: FPDF_PAGEOBJECT, frame: &Frame) -> bool {
        let is_layer = |index| {
            let (mut name, mut length) = ([0; LAYER_MARK.len()], 0);
            let size = size_of_val(&name) as c_ulong;
            unsafe {
                let mark = self.pdfium.FPDFPageObj_GetMark(object, index as c_ulong);
                self.pdfium.FPDFPageObjMark_GetName(mark, name.as_mut_ptr(), size, &mut length)
            };
            name == LAYER_MARK
        };
        frame.optional || (0..unsafe { self.pdfium.FPDFPageObj_CountMarks(object) }).any(is_layer)
    }

    fn step(&self, segment: FPDF_PATHSEGMENT, matrix: &FS_MATRIX) -> Step {
        let (mut x, mut y) = (0.0, 0.0);
        unsafe { self.pdfium.FPDFPathSegment_GetPoint(segment, &mut x, &mut y) };
        let point = self.point(apply(matrix, (x, y)));
        match unsafe { self.pdfium.FPDFPathSegment_GetType(segment) } {
            SEGMENT_MOVE => Step::Move(point),
            SEGMENT_CURVE => Step::Curve(point),
            _ => Step::Line(point),
        }
    }

    fn paint_of(&self, path: FPDF_PAGEOBJECT, matrix: &FS_MATRIX) -> Paint {
        let pdfium = self.pdfium;
        let (mut fill, mut stroke, mut width) = (FILL_NONE, 0, 0.0);
        unsafe { pdfium.FPDFPath_GetDrawMode(path, &mut fill, &mut stroke) };
        unsafe { pdfium.FPDFPageObj_GetStrokeWidth(path, &mut width) };
        let colour = |of_stroke: bool| {
            let [mut r, mut g, mut b, mut a] = GREY.map(u32::from);
            unsafe {
                match of_stroke {
                    true => pdfium.FPDFPageObj_GetStrokeColor(path, &mut r, &mut g, &mut b, &mut a),
                    false => pdfium.FPDFPageObj_GetFillColor(path, &mut r, &mut g, &mut b, &mut a),
                }
            };
            (a > 0).then_some([r, g, b, a].map(|part| part as u8))
        };
        Paint {
            fill: if fill == FILL_NONE { None } else { colour(false) },
            stroke: if stroke == 0 { None } else { colour(true) },
            width: width * (matrix.a * matrix.d - matrix.b * matrix.c).abs().sqrt(),
        }
    }

    fn bounds_of(&self, object: FPDF_PAGEOBJECT, frame: &Frame) -> Rect {
        let mut own = NO_RECT;
        let (left, bottom, right, top) =
            (&mut own.left, &mut own.bottom, &mut own.right, &mut own.top);
        unsafe { self.pdfium.FPDFPageObj_GetBounds(object, left, bottom, right, top) };
        let corner = |x, y| self.point(apply(&frame.matrix, (x, y)));
        let falling = Rect::between(corner(own.left, own.top), corner(own.right, own.bottom));
        falling.union(&Rect::between(corner(own.left, own.bottom), corner(own.right, own.top)))
    }

    /// The box that an object is clipped to, unless nothing is left of it.
    fn clip_of(&self, object: FPDF_PAGEOBJECT, frame: &Frame) -> Option<Rect> {
        let pdfium = self.pdfium;
        let paths = unsafe { pdfium.FPDFPageObj_GetClipPath(object) };
        let mut clip = frame.clip;
        for path in 0..unsafe { pdfium.FPDFClipPath_CountPaths(paths) } {
            let count = unsafe { pdfium.FPDFClipPath_CountPathSegments(paths, path) };
            if (1..=MOST_CLIP_SEGMENTS).contains(&count) {
                let segment = |at| unsafe { pdfium.FPDFClipPath_GetPathSegment(paths, path, at) };
                let points = (0..count).map(|at| self.step(segment(at), &frame.matrix).point());
                clip = clip.within(&Rect::around(points.map(|at| Rect::between(at, at)))?)?;
            }
        }
        Some(clip)
    }
}

fn apply(matrix: &FS_MATRIX, (x, y): (f32, f32)) -> (f32, f32) {
    (matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f)
}

/// The matrix that applies `first` and then `second`.
fn chain(first: &FS_MATRIX, second: &FS_MATRIX) -> FS_MATRIX {
    let linear = FS_MATRIX { e: 0.0, f: 0.0, ..*second };
    let ((a, b), (c, d)) = (apply(&linear, (first.a, first.b)), apply(&linear, (first.c, first.d)));
    let (e, f) = apply(second, (first.e, first.f));
    FS_MATRIX { a, b, c, d, e, f }
}
