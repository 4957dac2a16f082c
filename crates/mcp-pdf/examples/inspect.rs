//! Runs the layout on PDFs in this process, to study it: `inspect OUT_DIR FILE...`.

use std::error::Error;
use std::fs::{self, File};
use std::path::PathBuf;

use mcp_pdf::engine::{Document, Pdfium};
use mcp_pdf::layout::{self, Hint, Profile};
use mcp_pdf::page::PageNumber;
use mcp_pdf::render;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let out = paths.next().ok_or("usage: inspect OUT_DIR FILE...")?;
    fs::create_dir_all(&out)?;
    let pdfium = Pdfium::load()?;
    for path in paths {
        match Document::open(pdfium, File::open(&path)?, path.metadata()?.len(), None) {
            Ok(document) => {
                let name = path.with_extension("md");
                fs::write(out.join(name.file_name().ok_or("not a file")?), convert(&document))?;
            }
            Err(error) => eprintln!("{}: {error:?}", path.display()),
        }
    }
    Ok(())
}

fn convert(document: &Document) -> String {
    let sample = Profile::sample(document.page_count()).into_iter();
    let sample: Vec<_> = sample.filter_map(|i| Some((i, document.sheet(i)?.content()))).collect();
    let (profile, bookmarks) = (Profile::new(&sample), document.bookmarks());
    let (mut markdown, mut before) = (String::new(), Vec::new());
    for index in 0..document.page_count() {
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
        before = blocks;
    }
    markdown
}
