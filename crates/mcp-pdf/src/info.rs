//! What a document says about itself, known without reading its pages.

use serde::{Deserialize, Serialize};

use crate::engine::Bookmark;
use crate::page::{Attachment, Page, PageNumber};

/// What every tool says of a file that is [`Summary::truncated`].
pub(crate) const TRUNCATED: &str =
    "the file is truncated, so pages or parts of them may be missing";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Info {
    pub summary: Summary,
    /// Lines for `get_pdf_info`, from the author to the encryption.
    pub properties: Vec<(String, String)>,
    /// Each page's printed number, or none if the document gives none.
    pub labels: Vec<String>,
    pub bookmarks: Vec<Bookmark>,
    pub attachments: Vec<Attachment>,
}

/// What every use of a document needs. It is encoded first, so it can be decoded alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub pages: usize,
    pub title: String,
    /// Whether it took a password to open, so that nothing of it may reach the disk.
    pub protected: bool,
    /// Whether the end of the file is missing, though what is left could be opened.
    pub truncated: bool,
    /// How many files are embedded in it, other than those pinned to pages.
    pub attachments: usize,
}

impl Info {
    /// The number printed on a page: its label, or else, if that only counts pages, the number in
    /// its running head.
    pub fn printed<'a>(&'a self, number: PageNumber, page: &'a Page) -> Option<&'a str> {
        let label = self.labels.get(number.index()).map(String::as_str);
        label.filter(|label| !label.is_empty() && *label != number.to_string()).or(page.folio())
    }
}
