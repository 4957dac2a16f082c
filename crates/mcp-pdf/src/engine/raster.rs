//! A page, or a part of one, as pixels.

use std::ffi::c_int;

use image::RgbImage;

use super::Sheet;
use crate::geometry::Rect;

const FORMAT_BGRX: c_int = 3;
const WITH_ANNOTATIONS: c_int = 0x01;

impl Sheet<'_> {
    /// Draws `region`, in points, at `scale` pixels a point, with annotations and field values.
    pub fn picture(&self, region: Rect, scale: f32) -> RgbImage {
        self.raster(region, scale, true)
    }

    /// Draws `region` without what was added to the page.
    pub fn bare_picture(&self, region: Rect, scale: f32) -> RgbImage {
        self.raster(region, scale, false)
    }

    fn raster(&self, region: Rect, scale: f32, annotated: bool) -> RgbImage {
        let pixels = |points: f32| (points * scale).round() as c_int;
        let (width, height) = (pixels(region.width()).max(1), pixels(region.height()).max(1));
        let (x, y) = (-pixels(region.left), -pixels(region.top));
        let (across, down) = (pixels(self.area().width()), pixels(self.area().height()));
        let flags = if annotated { WITH_ANNOTATIONS } else { 0 };
        let mut bgrx = vec![u8::MAX; width as usize * height as usize * 4];
        let (pdfium, page, form) = (self.pdfium, self.handle, self.document.form);
        unsafe {
            let first = bgrx.as_mut_ptr().cast();
            let bitmap = pdfium.FPDFBitmap_CreateEx(width, height, FORMAT_BGRX, first, width * 4);
            pdfium.FPDF_RenderPageBitmap(bitmap, page, x, y, across, down, 0, flags);
            if annotated && !form.is_null() {
                pdfium.FPDF_FFLDraw(form, bitmap, page, x, y, across, down, 0, flags);
            }
            pdfium.FPDFBitmap_Destroy(bitmap);
        }
        let mut image = RgbImage::new(width as u32, height as u32);
        for (rgb, [b, g, r, _]) in image.as_chunks_mut().0.iter_mut().zip(bgrx.as_chunks().0) {
            *rgb = [*r, *g, *b];
        }
        image
    }
}
