//! A page, or a part of one, as pixels.

use std::ffi::c_int;

use image::{GrayImage, ImageBuffer, Pixel, RgbImage};

use super::Sheet;
use crate::geometry::Rect;

const FORMAT_GREY: c_int = 1;
const FORMAT_THREE_BYTES: c_int = 2;
const WITH_ANNOTATIONS: c_int = 0x01;
const RED_FIRST: c_int = 0x10;

impl Sheet<'_> {
    /// Draws `region`, in points, at `scale` pixels a point, with annotations and field values.
    pub fn picture(&self, region: Rect, scale: f32) -> RgbImage {
        self.raster(region, scale, FORMAT_THREE_BYTES, RED_FIRST | WITH_ANNOTATIONS)
    }

    /// Draws `region` without what was added to the page.
    pub fn bare_picture(&self, region: Rect, scale: f32) -> RgbImage {
        self.raster(region, scale, FORMAT_THREE_BYTES, RED_FIRST)
    }

    /// Draws the whole page in grey, without what was added to it.
    pub fn grey_picture(&self, scale: f32) -> GrayImage {
        self.raster(self.area(), scale, FORMAT_GREY, 0)
    }

    /// `format` must have as many bytes a pixel as `P`.
    fn raster<P: Pixel<Subpixel = u8>>(
        &self,
        region: Rect,
        scale: f32,
        format: c_int,
        flags: c_int,
    ) -> ImageBuffer<P, Vec<u8>> {
        let pixels = |points: f32| (points * scale).round() as c_int;
        let (width, height) = (pixels(region.width()).max(1), pixels(region.height()).max(1));
        let (x, y) = (-pixels(region.left), -pixels(region.top));
        let (across, down) = (pixels(self.area().width()), pixels(self.area().height()));
        let stride = width * c_int::from(P::CHANNEL_COUNT);
        let mut bytes = vec![u8::MAX; stride as usize * height as usize];
        let (pdfium, page, form) = (self.pdfium, self.handle(), self.document.form);
        unsafe {
            let bitmap = pdfium.FPDFBitmap_CreateEx(
                width,
                height,
                format,
                bytes.as_mut_ptr().cast(),
                stride,
            );
            pdfium.FPDF_RenderPageBitmap(bitmap, page, x, y, across, down, 0, flags);
            if flags & WITH_ANNOTATIONS != 0 && !form.is_null() {
                pdfium.FPDF_FFLDraw(form, bitmap, page, x, y, across, down, 0, flags);
            }
            pdfium.FPDFBitmap_Destroy(bitmap);
        }
        ImageBuffer::from_raw(width as u32, height as u32, bytes).unwrap_or_default()
    }
}
