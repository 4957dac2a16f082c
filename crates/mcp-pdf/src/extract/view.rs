//! A page or a region of it as an image file that a model can take in.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, GrayImage, ImageResult, RgbImage};
use serde::{Deserialize, Serialize};

use crate::engine::Sheet;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::worker::ViewJob;

/// Models shrink what is longer than this many pixels.
const LONGEST_SIDE: f32 = 1568.0;
/// Pixels a point, past which the smallest print gains nothing.
const LARGEST_SCALE: f32 = 12.0;
const JPEG_QUALITIES: [u8; 3] = [85, 65, 45];
/// How much smaller each further try is, once no quality fits.
const SHRINK: f32 = 0.75;
const MARKER: [u16; 3] = [255, 228, 64];

/// An image of a page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// A PNG or JPEG file.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// `image/png` or `image/jpeg`.
    pub mime_type: String,
    /// Its width and height in pixels.
    pub size: (u32, u32),
    /// How many matches of the phrase are marked on it.
    pub marked: usize,
}

/// Draws a job's region, with a marker pen over the boxes of each match.
pub(super) fn draw(sheet: &Sheet, job: &ViewJob, matches: &[Vec<Rect>]) -> Result<Picture> {
    let page = sheet.area();
    let region = job.region.scaled(page.width(), page.height());
    let mut scale = (LONGEST_SIDE / region.width().max(region.height())).min(LARGEST_SCALE);
    let marked =
        matches.iter().filter(|boxes| boxes.iter().any(|area| area.touches(&region))).count();
    loop {
        let mut image = sheet.picture(region, scale);
        for area in matches.iter().flatten() {
            let Rect { left, top, .. } = region;
            let moved =
                Rect::new(area.left - left, area.top - top, area.right - left, area.bottom - top);
            mark(&mut image, moved.scaled(scale, scale));
        }
        let size = image.dimensions();
        let failed = |error| Error::Unreadable(format!("The image could not be encoded: {error}."));
        if let Some((bytes, mime_type)) = encode(image, job.most_bytes).map_err(failed)? {
            return Ok(Picture { bytes, mime_type: mime_type.into(), size, marked });
        }
        scale *= SHRINK;
    }
}

fn mark(image: &mut RgbImage, area: Rect) {
    for y in area.top as u32..(area.bottom.ceil() as u32).min(image.height()) {
        for x in area.left as u32..(area.right.ceil() as u32).min(image.width()) {
            for (channel, marker) in image[(x, y)].0.iter_mut().zip(MARKER) {
                // Mostly ink over ink, with enough paint to show on a dark ground.
                let channel16 = u16::from(*channel);
                *channel = ((channel16 * marker / 255 * 3 + marker) / 4) as u8;
            }
        }
    }
}

/// PNG, which keeps print sharp, or else the best JPEG that fits.
fn encode(image: RgbImage, most: usize) -> ImageResult<Option<(Vec<u8>, &'static str)>> {
    let pixels = image.as_chunks::<3>().0;
    let grey = pixels.iter().all(|[r, g, b]| r == g && g == b).then(|| {
        GrayImage::from_raw(
            image.width(),
            image.height(),
            pixels.iter().map(|[r, ..]| *r).collect(),
        )
    });
    let image = grey.flatten().map_or(DynamicImage::from(image), DynamicImage::from);
    let mut bytes = Vec::new();
    image.write_with_encoder(PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Fast,
        FilterType::Up,
    ))?;
    if bytes.len() <= most {
        return Ok(Some((bytes, "image/png")));
    }
    for quality in JPEG_QUALITIES {
        bytes.clear();
        image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))?;
        if bytes.len() <= most {
            return Ok(Some((bytes, "image/jpeg")));
        }
    }
    Ok(None)
}
