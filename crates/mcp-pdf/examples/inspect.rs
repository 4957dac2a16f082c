//! Runs the layout on PDFs in this process, to study it: `inspect [--draw] OUT_DIR FILE[:PAGE]...`.
//!
//! It writes `NAME.md`. With `--draw` it also writes `NAME-PAGE.png`: the page with a box around
//! each block and each cell's text, and a line through the blocks in reading order.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

use image::{Rgb, RgbImage};
use mcp_pdf::engine::{Document, Pdfium, Sheet};
use mcp_pdf::geometry::Rect;
use mcp_pdf::layout::{self, Hint, Profile};
use mcp_pdf::page::{Block, Body, PageNumber};
use mcp_pdf::render;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The longer side of a picture, in pixels.
const PICTURE_SIZE: f32 = 1400.0;

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1).peekable();
    let draw = arguments.next_if_eq("--draw").is_some();
    let out = arguments.next().ok_or("usage: inspect [--draw] OUT_DIR FILE[:PAGE]...")?;
    fs::create_dir_all(&out)?;
    let pdfium = Pdfium::load()?;
    for argument in arguments {
        let paged = argument.rsplit_once(':').and_then(|(path, n)| Some((path, n.parse().ok()?)));
        let path = Path::new(paged.map_or(&*argument, |(path, _)| path));
        let name = path.file_stem().ok_or("not a file")?.to_string_lossy();
        let stem = format!("{out}/{name}");
        match Document::open(pdfium, File::open(path)?, path.metadata()?.len(), None) {
            Ok(document) => convert(&document, paged.map(|(_, page)| page), &stem, draw)?,
            Err(error) => eprintln!("{}: {error:?}", path.display()),
        }
    }
    Ok(())
}

fn convert(document: &Document, only: Option<usize>, stem: &str, draw: bool) -> Outcome<()> {
    let sample = Profile::sample(document.page_count()).into_iter();
    let sample: Vec<_> = sample.filter_map(|i| Some((i, document.sheet(i)?.content()))).collect();
    let (profile, bookmarks) = (Profile::new(&sample), document.bookmarks());
    let (mut markdown, mut before) = (String::new(), Vec::new());
    for index in (0..document.page_count()).filter(|i| only.is_none_or(|page| page == i + 1)) {
        let Some(sheet) = document.sheet(index) else { continue };
        let number = PageNumber::from_index(index);
        let hints: Vec<_> = (bookmarks.iter().filter(|bookmark| bookmark.page == Some(number)))
            .map(|b| Hint {
                title: &b.title,
                depth: b.depth,
                top: b.point.map(|p| sheet.point(p).1),
            })
            .collect();
        let blocks = layout::blocks(&sheet.content(), index, &profile, &hints);
        markdown += &format!("<!-- page {number} -->\n");
        markdown += &render::markdown(&blocks, number, &before);
        if draw {
            picture(&sheet, &blocks).save(format!("{stem}-{number}.png"))?;
        }
        before = blocks;
    }
    Ok(fs::write(format!("{stem}.md"), markdown)?)
}

fn picture(sheet: &Sheet, blocks: &[Block]) -> RgbImage {
    let page = sheet.area();
    let scale = PICTURE_SIZE / page.width().max(page.height());
    let mut canvas = Canvas { image: sheet.picture(page, scale), scale };
    for pair in blocks.windows(2) {
        let [from, to] = [&pair[0], &pair[1]].map(|block| (block.area.left, block.area.top));
        canvas.line(from, to, [255, 170, 170]);
    }
    for block in blocks {
        canvas.frame(block.area.grown(1.5), colour(&block.body));
        let Body::Table(table) = &block.body else { continue };
        for (index, row) in table.rows.iter().enumerate() {
            // Rows alternate in colour, so that a cell in the wrong one shows.
            let colour = match index {
                _ if index < table.header_rows.into() => [230, 0, 230],
                _ if index % 2 == 0 => [255, 0, 0],
                _ => [0, 70, 255],
            };
            let cells = row.iter().map(|cell| cell.text.words.iter().map(|word| word.1));
            cells.filter_map(Rect::around).for_each(|area| canvas.frame(area, colour));
        }
    }
    canvas.image
}

fn colour(body: &Body) -> [u8; 3] {
    match body {
        Body::Heading { .. } => [150, 0, 200],
        Body::Paragraph(_) => [120, 170, 220],
        Body::Item { .. } => [0, 180, 180],
        Body::Code(_) => [140, 90, 30],
        Body::Table(_) => [255, 0, 0],
        Body::Figure(_) => [0, 190, 0],
        Body::Aside(_) | Body::Comment { .. } => [255, 150, 0],
        Body::Running(_) => [150, 150, 150],
    }
}

/// A picture to draw on in points.
struct Canvas {
    image: RgbImage,
    scale: f32,
}

impl Canvas {
    fn frame(&mut self, Rect { left, top, right, bottom }: Rect, colour: [u8; 3]) {
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        corners.windows(2).for_each(|side| self.line(side[0], side[1], colour));
    }

    fn line(&mut self, from: (f32, f32), to: (f32, f32), colour: [u8; 3]) {
        let steps = ((to.0 - from.0).hypot(to.1 - from.1) * self.scale).ceil().max(1.0);
        for step in 0..=steps as u32 {
            let at = |from: f32, to: f32| (from + (to - from) * step as f32 / steps) * self.scale;
            let (x, y) = (at(from.0, to.0) as u32, at(from.1, to.1) as u32);
            for (x, y) in [(x, y), (x + 1, y + 1)] {
                if let Some(pixel) = self.image.get_pixel_mut_checked(x, y) {
                    *pixel = Rgb(colour);
                }
            }
        }
    }
}
