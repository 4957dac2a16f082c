//! What each tool takes. The comments on the fields are what a model reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::selection::{Pages, Region};

/// The arguments of `get_pdf_info`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct InfoArgs {
    /// A PDF or a folder: absolute, ~/..., or relative to the workspace.
    pub file_path: String,
    /// Show only the outline under this heading (title or number).
    pub section: Option<String>,
    /// Only if the PDF needs one.
    pub password: Option<String>,
}

/// The arguments of `read_pdf`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct ReadArgs {
    /// The PDF: a path, an allowed URL, or FILE#attachment=NAME.
    pub file_path: String,
    /// Counted from 1: "3", "1-5,9", "12-". Printed numbers: "label:xii", "label:970-975".
    pub pages: Option<Pages>,
    /// Read just this section: a heading's title or number.
    pub section: Option<String>,
    /// markdown (default), or text, which keeps headers and footers in place.
    pub format: Option<Format>,
    /// The size of the reply (default 8000).
    #[schemars(range(min = 1, max = 200_000))]
    pub max_tokens: Option<u32>,
    /// From the previous reply, with the other arguments unchanged.
    pub cursor: Option<String>,
    /// Only if the PDF needs one.
    pub password: Option<String>,
}

/// The arguments of `search_in_pdf`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct SearchArgs {
    /// A PDF, or a folder to search recursively.
    pub file_path: String,
    /// A phrase, a regular expression, or the words of a question.
    pub search_text: String,
    /// Match case and accents (default false).
    pub case_sensitive: Option<bool>,
    /// auto (default): the exact phrase, else ranked. ranked: the pages most about the words.
    pub mode: Option<Mode>,
    /// Search only these pages, as in read_pdf.
    pub pages: Option<Pages>,
    /// Hits in one reply (default 20).
    #[schemars(range(min = 1))]
    pub max_results: Option<u32>,
    /// From the previous reply, with the other arguments unchanged.
    pub cursor: Option<String>,
    /// Only if the PDF needs one.
    pub password: Option<String>,
}

/// The arguments of `view_pdf_page`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct ViewArgs {
    /// The PDF, as in read_pdf.
    pub file_path: String,
    /// One page, counted from 1: "3". A printed number: "label:xii".
    pub page: Pages,
    /// "left,top,right,bottom" in fractions of the page, as in "0,0.5,1,1" for the lower half.
    pub region: Option<Region>,
    /// A phrase to mark in yellow.
    pub highlight: Option<String>,
    /// Only if the PDF needs one.
    pub password: Option<String>,
}

/// How pages are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "they would be repeated in the schema")]
pub enum Format {
    #[default]
    Markdown,
    Text,
}

/// How a search matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "they would be repeated in the schema")]
pub enum Mode {
    #[default]
    Auto,
    Exact,
    Regex,
    Ranked,
}
