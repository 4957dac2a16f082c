//! A worker's open document, and the steps from one of its pages to the page model.

mod anchors;
mod comments;
mod fields;
mod hidden;
mod hocr;
mod ink;
mod ocr;
mod open;
mod properties;
mod scans;
mod tesseract;
mod view;
mod xfa;

use std::collections::HashMap;

pub(crate) use tesseract::{Tesseract, stop as stop_tesseract};
pub use view::Picture;

use crate::content::Content;
use crate::engine::{Document, Pdfium, Sheet};
use crate::error::{Error, Result};
use crate::info::{Info, Summary};
use crate::layout::{self, Hint, Profile};
use crate::page::{Block, Body, Origin, Page, PageNumber};
use crate::worker::{PageJob, Reply, Target, ViewJob};

const UNLOADABLE: &str = "it is damaged and cannot be loaded";

/// Tells the server what is about to happen.
type Tell<'a> = &'a mut dyn FnMut(Reply);

/// An open document.
pub(crate) enum Extractor {
    Pdf(Box<Pdf>),
    /// An embedded text file, cut into pages.
    Text(Vec<String>),
}

pub(crate) struct Pdf {
    document: Document,
    protected: bool,
    truncated: bool,
    avoid: Vec<PageNumber>,
    profile: Option<Profile>,
    /// The pages that the profile was made from, kept until they are asked for.
    sample: HashMap<usize, Content>,
}

impl Extractor {
    pub fn open(pdfium: Pdfium, target: &Target) -> Result<Self> {
        open::open(pdfium, target)
    }

    /// Keeps these pages, on which a worker has died, out of the profile's sample.
    pub fn avoid(&mut self, pages: Vec<PageNumber>) {
        if let Self::Pdf(pdf) = self {
            pdf.avoid = pages;
        }
    }

    pub fn info(&self) -> Info {
        match self {
            Self::Pdf(pdf) => properties::info(pdf),
            Self::Text(pages) => {
                // Its container may have taken a password, so it is kept off the disk.
                let summary = Summary { pages: pages.len(), protected: true, ..Summary::default() };
                let properties = vec![("Format".into(), "text, not PDF".into())];
                Info { summary, properties, ..Info::default() }
            }
        }
    }

    /// A page as the file holds it, without OCR.
    pub fn page(&mut self, job: &PageJob, tell: Tell) -> Page {
        match self {
            Self::Pdf(pdf) => pdf.page(job, None, tell).unwrap_or_else(Page::failed),
            Self::Text(pages) => {
                let body =
                    Body::Code(pages.get(job.number.index()).cloned().unwrap_or_default().into());
                Page { blocks: vec![Block { body, area: Default::default() }], ..Page::default() }
            }
        }
    }

    /// A page that needs OCR, read from its picture or else found blank, if either can be done.
    pub fn recognised(
        &mut self,
        job: &PageJob,
        tesseract: Option<&Tesseract>,
        tell: Tell,
    ) -> Result<Page> {
        Ok(self.pdf()?.page(job, Some(tesseract), tell).unwrap_or_else(Page::failed))
    }

    pub fn view(&mut self, job: &ViewJob, tell: Tell) -> Result<Picture> {
        let pdf = self.pdf()?;
        let unloadable =
            |why| Error::Unreadable(format!("Page {} cannot be shown: {why}.", job.page.number));
        let marks = match &job.highlight {
            Some(phrase) => {
                let page = pdf.page(&job.page, Some(job.tesseract.as_ref()), tell);
                crate::search::boxes(&page.map_err(unloadable)?, phrase)
            }
            None => Vec::new(),
        };
        tell(Reply::Starting(job.page.number));
        let sheet = pdf.document.sheet(job.page.number.index());
        view::draw(&sheet.ok_or_else(|| unloadable(UNLOADABLE))?, job, &marks)
    }

    fn pdf(&mut self) -> Result<&mut Pdf> {
        let cure = "That attachment is a text file and has no picture. Use read_pdf.";
        match self {
            Self::Pdf(pdf) => Ok(pdf),
            Self::Text(_) => Err(Error::Argument(cure.into())),
        }
    }
}

impl Pdf {
    fn new(document: Document, protected: bool, truncated: bool) -> Self {
        Self {
            document,
            protected,
            truncated,
            avoid: Vec::new(),
            profile: None,
            sample: HashMap::new(),
        }
    }

    /// Makes a page. `ocr` is `Some` if its picture may be studied, with Tesseract if there is one.
    fn page(
        &mut self,
        job: &PageJob,
        ocr: Option<Option<&Tesseract>>,
        tell: Tell,
    ) -> Result<Page, &'static str> {
        let index = job.number.index();
        let profile = self.profile.get_or_insert_with(|| {
            let wanted = Profile::sample(self.document.page_count()).into_iter();
            let sound =
                wanted.filter(|&index| !self.avoid.contains(&PageNumber::from_index(index)));
            let read = |index| {
                tell(Reply::Starting(PageNumber::from_index(index)));
                Some((index, self.document.sheet(index)?.content()))
            };
            let sample: Vec<_> = sound.filter_map(read).collect();
            let profile = Profile::new(&sample);
            self.sample = sample.into_iter().collect();
            profile
        });
        tell(Reply::Starting(job.number));

        let sheet = self.document.sheet(index).ok_or(UNLOADABLE)?;
        let mut content = self.sample.remove(&index).unwrap_or_else(|| sheet.content());
        hidden::mark(&mut content, |area, scale| sheet.bare_picture(area, scale));
        let mut origin = scans::origin(&content, |area, scale| sheet.bare_picture(area, scale));
        if let (&Origin::Unread(need, _), Some(tesseract)) = (&origin, ocr) {
            origin = ocr::read(&sheet, &mut content, need, tesseract, tell);
            tell(Reply::Starting(job.number));
        }
        let mut page = assemble(&sheet, content, origin, job, profile);
        if let Some(xml) = (index == 0).then(|| self.document.dynamic_form()).flatten() {
            xfa::fill(&mut page, &xml, self.document.page_count() == 1);
        }
        Ok(page)
    }
}

/// Lays out a page's content with its fields, and adds its comments.
fn assemble(
    sheet: &Sheet,
    mut content: Content,
    origin: Origin,
    job: &PageJob,
    profile: &Profile,
) -> Page {
    let mut page = Page { origin, clipped: content.clipped, ..Page::default() };
    let (mut notes, mut labels) = (Vec::new(), None);
    for annotation in sheet.annotations() {
        if let Some(field) = annotation.field() {
            page.fields += 1;
            let labels = labels.get_or_insert_with(|| fields::Labels::new(&content));
            notes.extend(fields::write(&field, labels, &mut content));
        }
        notes.extend(annotation.note());
        page.attachments.extend(annotation.file().map(|file| file.describe()));
    }
    let hints: Vec<_> = (job.bookmarks.iter())
        .map(|b| Hint { title: &b.title, depth: b.depth, top: b.point.map(|at| sheet.point(at).1) })
        .collect();
    page.blocks = comments::place(
        layout::blocks(&content, job.number.index(), profile, &hints),
        notes,
        content.area,
    );
    page.anchors = anchors::find(&page.blocks, &hints);
    if page.origin == Origin::Blank && page.blocks.iter().any(|b| b.body.texts().next().is_some()) {
        page.origin = Origin::Text;
    }
    page
}
