//! Checks that the layout loses and invents no character in any PDF under a folder: `audit DIR`.

use std::error::Error;
use std::fs::File;

use mcp_pdf::engine::{Document, Pdfium};
use mcp_pdf::layout::{self, Profile};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("usage: audit DIR")?;
    let pdfium = Pdfium::load()?;
    let (mut pages, mut faulty) = (0, 0);
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf")) {
            continue;
        }
        let name = path.display();
        let Ok(document) = Document::open(pdfium, File::open(&path)?, path.metadata()?.len(), None)
        else {
            println!("{name}: not checked, since it does not open");
            continue;
        };
        let page = |index| Some((index, document.sheet(index)?.content()));
        let sample = Profile::sample(document.page_count()).into_iter().filter_map(page);
        let profile = Profile::new(&sample.collect::<Vec<_>>());
        for (index, content) in (0..document.page_count()).filter_map(page) {
            let excess = layout::audit(&content, &layout::blocks(&content, index, &profile, &[]));
            pages += 1;
            if !excess.is_empty() {
                faulty += 1;
                println!("{name}, page {}: {excess:?}", index + 1);
            }
        }
    }
    println!("{faulty} of {pages} pages lose or invent characters");
    if faulty == 0 && pages > 0 { Ok(()) } else { Err("the check failed".into()) }
}
