//! Reads a page from its picture, and puts the words where the layout expects glyphs.

use std::collections::HashSet;

use image::{GrayImage, imageops};

use super::hocr::{self, Reading};
use super::ink::Ink;
use super::tesseract::{self, Tesseract};
use super::{Tell, hidden, scans};
use crate::content::{Content, Glyph};
use crate::engine::Sheet;
use crate::geometry::Rect;
use crate::page::{Need, Obstacle, Origin, is_right_to_left};
use crate::worker::Reply;

/// Tesseract reads ordinary print no better above this.
const DPI: f32 = 300.0;
/// Bounds the time and memory that a poster takes; a little more than A3 at full resolution.
const MOST_PIXELS: f32 = 18e6;
/// Below this mean confidence, of 100, a reading is in doubt.
const SOUND: f32 = 70.0;

/// Replaces what cannot be trusted in `content` by what its picture says, if that can be done.
pub(super) fn read(
    sheet: &Sheet,
    content: &mut Content,
    need: Need,
    tesseract: Option<&Tesseract>,
    tell: Tell,
) -> Origin {
    let page = content.area;
    if need == Need::NoText
        && !Ink::new(page, |area, scale| sheet.bare_picture(area, scale)).shows(page)
    {
        return Origin::Blank;
    }
    let Some(tesseract) = tesseract else { return Origin::Unread(need, None) };
    let scale = (DPI / 72.0).min((MOST_PIXELS / page.area()).sqrt());
    let picture = sheet.grey_picture(scale);
    tell(Reply::Recognising);
    let (reading, turns, languages) = match recognise(tesseract, &picture, scale * 72.0) {
        Ok(found) => found,
        Err(why) => return Origin::Unread(need, Some(why)),
    };
    let (runs, sound) = (content.runs.clone(), need == Need::Rubbish && agrees(content, &reading));
    let is_patch = need == Need::Rubbish && scans::drop_rubbish(content);
    if sound && !is_patch {
        content.runs = runs;
        return Origin::Text;
    }
    if !reading.words.is_empty() {
        // The image is the page itself, and no figure on it.
        content.graphics.images.retain(|image| image.area() < page.area() / 2.0);
    }
    let kept = content.runs.len();
    write(content, &reading, scale, turns);
    // Words that mend a page's text are laid out as a part of it, and not as values beside it.
    content.runs[kept..].iter_mut().for_each(|run| run.written = !is_patch);
    Origin::Ocr { languages, doubtful: reading.confidence < SOUND }
}

/// The best reading, the quarter turns that it took, and its languages; or what is missing.
fn recognise(
    tesseract: &Tesseract,
    picture: &GrayImage,
    dpi: f32,
) -> Result<(Reading, u8, String), Obstacle> {
    let attempt = |turns: u8, languages: String| {
        let upright = match turns {
            1 => &imageops::rotate90(picture),
            2 => &imageops::rotate180(picture),
            3 => &imageops::rotate270(picture),
            _ => picture,
        };
        let hocr = tesseract.recognise(upright, dpi, &languages).map_err(|e| e.to_string());
        let reading = hocr.and_then(|hocr| {
            hocr::parse(&hocr, upright).ok_or("its output could not be read".into())
        });
        Ok((reading.map_err(Obstacle::Failure)?, turns, languages))
    };
    let usual = tesseract.usual_languages().ok_or_else(|| missing("Latin"))?;
    let (turns, script) = tesseract.orientation(picture, dpi).unwrap_or((0, "Latin".into()));
    let fitting = tesseract.languages_for(&script);
    let mut best = attempt(turns, fitting.clone().unwrap_or(usual.clone()))?;
    // Orientation and script are often misjudged on a page with little text.
    if best.0.confidence < SOUND && (turns != 0 || best.2 != usual) {
        let plain = attempt(if best.2 == usual { 0 } else { turns }, usual)?;
        if plain.0.confidence > best.0.confidence {
            best = plain;
        }
    }
    match fitting {
        None if best.0.confidence < SOUND => Err(missing(&script)),
        _ => Ok(best),
    }
}

fn missing(script: &str) -> Obstacle {
    let language = tesseract::languages_of(script).next().unwrap_or("all").replace('_', "-");
    Obstacle::Language { script: script.into(), language }
}

/// Whether most of the words in the picture are in the text as well, which was sound after all.
fn agrees(content: &Content, reading: &Reading) -> bool {
    let letters: Vec<char> = content.glyphs.iter().map(|glyph| glyph.char).collect();
    let known: HashSet<&[char]> = letters.windows(4).collect();
    let starts = reading.words.iter().map(|word| word.text.chars().take(4).collect::<Vec<_>>());
    let found: Vec<bool> =
        starts.filter(|start| start.len() == 4).map(|start| known.contains(&start[..])).collect();
    found.iter().filter(|&&found| found).count() * 10 > found.len() * 9
}

/// Adds the words that the content lacks, turned back to where they are on the page.
fn write(content: &mut Content, reading: &Reading, scale: f32, turns: u8) {
    let (width, height) = (content.area.right, content.area.bottom);
    let back = |x: f32, y: f32| match turns {
        0 => (x, y),
        1 => (y, height - x),
        2 => (width - x, height - y),
        _ => (width - y, x),
    };
    let back = |area: Rect| Rect::between(back(area.left, area.top), back(area.right, area.bottom));
    let stamps = content.runs.iter().filter(|run| !run.hidden);
    let stamps: Vec<_> = stamps.filter_map(|run| hidden::area(content, run)).collect();
    for word in &reading.words {
        let area = word.area.scaled(1.0 / scale, 1.0 / scale);
        if stamps.iter().any(|stamp| stamp.contains(back(area).centre())) {
            continue;
        }
        let start = content.glyphs.len();
        let level = if word.sideways { area.transposed() } else { area };
        write_logical(content, &word.text, level, level.height());
        for glyph in &mut content.glyphs[start..] {
            let Rect { left, right, .. } = glyph.area;
            let mirror = level.left + level.right;
            let upwards = Rect { top: mirror - right, bottom: mirror - left, ..area };
            glyph.area = back(if word.sideways { upwards } else { glyph.area });
        }
        content.glyphs.push(Glyph { char: ' ', area: back(area) });
        if let Some(run) = content.runs.last_mut() {
            run.glyphs.end += 1;
            run.turns = (4 - turns + if word.sideways { 3 } else { 0 }) % 4;
        }
    }
}

/// Writes a line that is in logical order in the order in which it is seen.
pub(super) fn write_logical(content: &mut Content, text: &str, area: Rect, size: f32) {
    if !text.contains(is_right_to_left) {
        return content.write(text, area, size);
    }
    let bidi = unicode_bidi::ParagraphBidiInfo::new(text, None);
    content.write(&bidi.reorder_line(0..text.len()), area, size);
}
