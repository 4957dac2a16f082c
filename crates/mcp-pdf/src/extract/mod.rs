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
use std::rc::Rc;

pub(crate) use tesseract::{Tesseract, stop as stop_tesseract};
pub use view::Picture;

use crate::content::Content;
use crate::engine::{Document, Note, Pdfium, Sheet, Stub, Value};
use crate::error::{Error, Result};
use crate::info::{Info, Summary};
use crate::layout::{self, Hint, Profile};
use crate::page::{Block, Body, Need, Origin, Page, PageNumber};
use crate::worker::{PageJob, Reply, Target, ViewJob};

/// How many pages, and what part of them all, a document serves at least before it is reopened.
/// Opening takes time in step with their number.
const STINT: (usize, usize) = (280, 9);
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
    /// How many pages it has made.
    served: usize,
    profile: Option<Rc<Profile>>,
    /// The pages that the profile was made from, kept until they are asked for.
    sample: HashMap<usize, (Content, Stub)>,
}

impl Extractor {
    pub fn open(pdfium: Pdfium, target: &Target) -> Result<Self> {
        open::open(pdfium, target)
    }

    /// The same document, opened again if it has served many pages, since PDFium keeps all that it
    /// has parsed.
    pub fn refreshed(self, pdfium: Pdfium, target: &Target) -> Result<Self> {
        let profile = match self {
            Self::Pdf(pdf) if pdf.served > STINT.0.max(pdf.document.page_count() / STINT.1) => {
                pdf.profile.clone()
            }
            fresh => return Ok(fresh),
        };
        let mut fresh = Self::open(pdfium, target)?;
        fresh.pdf()?.profile = profile;
        Ok(fresh)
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

    /// Does now what the first page would have to wait for.
    pub fn study(&mut self, tell: Tell) {
        if let Self::Pdf(pdf) = self {
            pdf.study(tell);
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
            served: 0,
            profile: None,
            sample: HashMap::new(),
        }
    }

    /// The profile, made from the sample if there is none yet.
    fn study(&mut self, tell: Tell) -> Rc<Profile> {
        let profile = self.profile.get_or_insert_with(|| {
            let wanted = Profile::sample(self.document.page_count()).into_iter();
            let sound =
                wanted.filter(|&index| !self.avoid.contains(&PageNumber::from_index(index)));
            let read = |index| {
                tell(Reply::Starting(PageNumber::from_index(index)));
                let sheet = self.document.sheet(index)?;
                Some(((index, sheet.content()), sheet.into_stub()))
            };
            let (sample, stubs): (Vec<_>, Vec<_>) = sound.filter_map(read).unzip();
            let profile = Rc::new(Profile::new(&sample));
            let kept = |((index, content), stub)| (index, (content, stub));
            self.sample = sample.into_iter().zip(stubs).map(kept).collect();
            profile
        });
        profile.clone()
    }

    /// Makes a page. `ocr` is `Some` if its picture may be studied, with Tesseract if there is one.
    fn page(
        &mut self,
        job: &PageJob,
        ocr: Option<Option<&Tesseract>>,
        tell: Tell,
    ) -> Result<Page, &'static str> {
        let index = job.number.index();
        let profile = self.study(tell);
        self.served += 1;
        tell(Reply::Starting(job.number));

        let (mut content, sheet) = match self.sample.remove(&index) {
            Some((content, stub)) => (content, self.document.resume(stub)),
            None => self.document.sheet(index).map(|s| (s.content(), s)).ok_or(UNLOADABLE)?,
        };
        hidden::mark(&mut content, |area, scale| sheet.bare_picture(area, scale));
        let mut origin = scans::origin(&content, |area, scale| sheet.bare_picture(area, scale));
        if origin == Origin::Unread(Need::Stamped, None) {
            // What little is unpainted on such a page is no layer of OCR.
            content.runs.iter_mut().for_each(|run| run.hidden |= run.colour[3] == 0);
        }
        if let (&Origin::Unread(need, _), Some(tesseract)) = (&origin, ocr) {
            origin = ocr::read(&sheet, &mut content, need, tesseract, tell);
            tell(Reply::Starting(job.number));
        }
        let mut page = assemble(&sheet, content, origin, job, &profile);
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
        let unseen = |area| {
            hidden::is_blank_annotation(annotation.text_colour(), area, |area, scale| {
                sheet.picture(area, scale)
            })
        };
        if let Some(mut field) = annotation.field() {
            field.hidden |=
                matches!(&field.value, Value::Text(text) if !text.is_empty()) && unseen(field.area);
            page.fields += 1;
            let labels = labels.get_or_insert_with(|| fields::Labels::new(&content));
            notes.extend(fields::write(&field, labels, &mut content));
        }
        notes.extend(annotation.note().map(|note| Note {
            hidden: note.hidden || note.kind == "free text" && unseen(note.area),
            ..note
        }));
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
    if page.origin == Origin::Blank && page.texts().next().is_some() {
        page.origin = Origin::Text;
    }
    page
}
