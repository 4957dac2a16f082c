//! The lines, fills and pictures of a page, read from its objects and those of its forms.

use std::ffi::{c_int, c_ulong};

use pdfium_render::prelude::{FPDF_PAGEOBJECT, FPDF_PATHSEGMENT, FS_MATRIX};

use super::Sheet;
use super::sheet::NO_RECT;
use crate::content::{Colour, Content};
use crate::geometry::Rect;
use crate::graphics::{Graphics, Paint, Step};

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

/// The page or form that an object is drawn in.
#[derive(Clone, Copy)]
struct Frame {
    /// From its coordinates to the page's own.
    matrix: FS_MATRIX,
    /// What can be seen of it, as displayed.
    clip: Rect,
}

impl Sheet<'_> {
    pub(super) fn read_graphics(&self, content: &mut Content) {
        let (frame, mut path) = (Frame { matrix: IDENTITY, clip: content.area }, Vec::new());
        for index in 0..unsafe { self.pdfium.FPDFPage_CountObjects(self.handle) } {
            let object = unsafe { self.pdfium.FPDFPage_GetObject(self.handle, index) };
            self.read_graphic(object, &frame, &mut path, &mut content.graphics);
        }
    }

    /// PDFium bounds the nesting of forms, and so this recursion. `path` is scratch space.
    fn read_graphic(
        &self,
        object: FPDF_PAGEOBJECT,
        frame: &Frame,
        path: &mut Vec<Step>,
        graphics: &mut Graphics,
    ) {
        let pdfium = self.pdfium;
        let kind = unsafe { pdfium.FPDFPageObj_GetType(object) };
        if !(OBJECT_PATH..=OBJECT_FORM).contains(&kind) {
            return;
        }
        let Some(clip) = self.clip_of(object, frame) else { return };
        let mut own = IDENTITY;
        unsafe { pdfium.FPDFPageObj_GetMatrix(object, &mut own) };
        let matrix = chain(&own, &frame.matrix);
        match kind {
            OBJECT_PATH => {
                let segment = |index| unsafe { pdfium.FPDFPath_GetPathSegment(object, index) };
                let count = unsafe { pdfium.FPDFPath_CountSegments(object) };
                path.clear();
                path.extend((0..count).map(|index| self.step(segment(index), &matrix)));
                graphics.add_path(path, self.paint_of(object, &matrix), clip);
            }
            OBJECT_IMAGE => graphics.add_image(self.bounds_of(object, frame), clip),
            OBJECT_SHADING => graphics.add_fill(self.bounds_of(object, frame), GREY, clip),
            _ => {
                for index in 0..unsafe { pdfium.FPDFFormObj_CountObjects(object) } {
                    let inner = unsafe { pdfium.FPDFFormObj_GetObject(object, index as c_ulong) };
                    self.read_graphic(inner, &Frame { matrix, clip }, path, graphics);
                }
            }
        }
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
