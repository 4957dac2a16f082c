//! Tesseract's hOCR output as lines of words, in pixels.

use image::GrayImage;
use roxmltree::{Document, Node, ParsingOptions};

use crate::content::DESCENT;
use crate::geometry::Rect;
use crate::search::is_unspaced;

/// Below this confidence, of 100, a whole line is the texture of a picture and not print.
const NOISE: f32 = 30.0;
/// Sizes within this ratio of a paragraph's or the page's differ only by Tesseract's guessing.
const SAME_SIZE: f32 = 1.22;

/// The width and height of a bullet, in font sizes: more than a full stop, less than a letter.
const BULLET: std::ops::Range<f32> = 0.2..0.6;

#[derive(Debug, Default)]
pub(super) struct Reading {
    pub words: Vec<Word>,
    /// The mean over all characters, those of dropped lines too, from 0 to 100.
    pub confidence: f32,
}

#[derive(Debug)]
pub(super) struct Word {
    pub text: String,
    /// As tall as the font, and level with the rest of its line even on a skewed scan.
    pub area: Rect,
    /// Whether it lies on its side, to be read upwards.
    pub sideways: bool,
}

struct Line<'a> {
    words: Vec<(&'a str, Rect, f32)>,
    baseline: f32,
    size: f32,
    sideways: bool,
}

pub(super) fn parse(hocr: &str, picture: &GrayImage) -> Option<Reading> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(hocr, options).ok()?;
    let paragraphs =
        document.descendants().filter(|node| node.attribute("class") == Some("ocr_par"));
    let mut lines = Vec::new();
    for paragraph in paragraphs {
        let mut own: Vec<_> = paragraph.children().filter_map(line).collect();
        for line in &mut own {
            if let [(text, area, _), _, ..] = &mut line.words[..]
                && is_bullet(*area, line.size, picture)
            {
                *text = "•";
            }
        }
        even_out(&mut own);
        lines.append(&mut own);
    }
    let mean = confidence(&lines);
    lines.retain(|line| confidence(std::slice::from_ref(line)) >= NOISE);
    even_out(&mut lines);
    Some(Reading { words: lines.iter().flat_map(words).collect(), confidence: mean })
}

/// The numbers after a name in an element's `title`, such as `bbox 1 2 3 4; x_size 12`.
fn numbers(node: Node, name: &str) -> Vec<f32> {
    let mut entries = node.attribute("title").unwrap_or_default().split(';');
    let entry = entries.find_map(|entry| entry.trim().strip_prefix(name)).unwrap_or_default();
    entry.split_whitespace().filter_map(|number| number.parse().ok()).collect()
}

fn bounds(node: Node) -> Option<Rect> {
    let [left, top, right, bottom] = numbers(node, "bbox")[..] else { return None };
    Some(Rect::new(left, top, right, bottom))
}

fn line<'a>(node: Node<'a, '_>) -> Option<Line<'a>> {
    let area = bounds(node)?;
    let word = |node: Node<'a, '_>| {
        let text = node
            .descendants()
            .filter(Node::is_text)
            .filter_map(|n| n.text())
            .map(str::trim)
            .find(|t| !t.is_empty())?;
        Some((text, bounds(node)?, *numbers(node, "x_wconf").first()?))
    };
    let baseline = match numbers(node, "baseline")[..] {
        [slope, offset] => area.bottom + offset + slope * area.width() / 2.0,
        _ => area.bottom,
    };
    let size = numbers(node, "x_size").first().copied().unwrap_or(area.height());
    let words: Vec<_> = node.children().filter_map(word).collect();
    let sideways = numbers(node, "textangle") == [90.0];
    (!words.is_empty()).then_some(Line { words, baseline, size, sideways })
}

/// Whether a word is a solid dot, for which Tesseract knows no character and guesses a letter.
fn is_bullet(area: Rect, size: f32, picture: &GrayImage) -> bool {
    let inner = area.grown(-area.width() / 5.0);
    let mut pixels = (inner.top as u32..=inner.bottom as u32)
        .flat_map(|y| (inner.left as u32..=inner.right as u32).map(move |x| (x, y)));
    [area.width(), area.height()].iter().all(|side| BULLET.contains(&(side / size)))
        && pixels.all(|(x, y)| picture.get_pixel_checked(x, y).is_some_and(|pixel| pixel[0] < 128))
}

fn confidence(lines: &[Line]) -> f32 {
    let words = || lines.iter().flat_map(|line| &line.words);
    let weight = |text: &str| text.chars().count() as f32;
    let all: f32 = words().map(|(text, ..)| weight(text)).sum();
    words().map(|(text, _, confidence)| weight(text) * confidence).sum::<f32>() / all.max(1.0)
}

/// Gives the median size to the lines that are near it.
fn even_out(lines: &mut [Line]) {
    let mut sizes: Vec<f32> =
        lines.iter().flat_map(|line| line.words.iter().map(|_| line.size)).collect();
    sizes.sort_by(f32::total_cmp);
    let Some(&median) = sizes.get(sizes.len() / 2) else { return };
    for line in
        lines.iter_mut().filter(|line| line.size.max(median) < line.size.min(median) * SAME_SIZE)
    {
        line.size = median;
    }
}

fn words(line: &Line) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let bottom = line.baseline + line.size * DESCENT;
    let across = Rect::around(line.words.iter().map(|word| word.1)).unwrap_or_default();
    for &(text, area, _) in &line.words {
        let area = match line.sideways {
            true => Rect { left: across.left, right: across.right, ..area },
            false => Rect { top: bottom - line.size, bottom, ..area },
        };
        // Where a script has no spaces, Tesseract's words and their boxes are guesses.
        let runs_on = |last: &&mut Word| {
            let unspaced = last.text.ends_with(is_unspaced) || text.starts_with(is_unspaced);
            unspaced && !line.sideways && area.left - last.area.right < line.size
        };
        match words.last_mut().filter(runs_on) {
            Some(last) => {
                last.text += text;
                last.area = last.area.union(&area);
            }
            None => words.push(Word { text: text.to_owned(), area, sideways: line.sideways }),
        }
    }
    words
}
