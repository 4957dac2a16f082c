//! What a reader must know about a page beyond its text, as comments on lines of their own.

use super::Reader;
use crate::page::{Attachment, Need, Origin, Page};
use crate::wording;

const MOST_ATTACHMENTS: usize = 5;

/// Why a page has no text, or not all of it. `late` is whether OCR ran out of time on it.
pub(super) fn origin(page: &Page, empty: bool, late: bool, reader: &Reader) -> String {
    let origin = match &page.origin {
        Origin::Text if empty => "no text here, apart from any running head".into(),
        Origin::Blank => "blank page: it has no text".into(),
        Origin::FormData => "an XFA form, which only Adobe's readers can draw: these are its \
            filled values, as stored, so some may be codes"
            .into(),
        Origin::Ocr { .. } if page.texts().next().is_none() => {
            "no text: OCR found none in the page's picture".into()
        }
        Origin::Ocr { doubtful: true, .. } => {
            "OCR was unsure of this page, so check its picture; Tesseract may lack its language"
                .into()
        }
        Origin::Failed(why) => format!("this page could not be read: {why}"),
        Origin::Unread(need, obstacle) => {
            let need = match need {
                Need::NoText => "no text: the page is a scan or a picture",
                Need::Stamped => "the page is a scan, and its only text is stamped on it",
                Need::Rubbish => "some or all of the page's text decodes to rubbish",
            };
            let why = match obstacle {
                Some(obstacle) => &wording::name(&obstacle.to_string(), 300),
                None if late => "time ran out; read this page again, as OCR goes on meanwhile",
                None => reader.lack_of_ocr(),
            };
            format!("{need}. It needs OCR, but {why}")
        }
        Origin::Text
            if page.texts().any(|text| text.string.contains(char::REPLACEMENT_CHARACTER)) =>
        {
            "\u{FFFD} stands for a sign that its font does not name; the page's picture shows it"
                .into()
        }
        Origin::Text | Origin::Ocr { .. } => String::new(),
    };
    let clipped = if page.clipped { "text outside the visible page is left out" } else { "" };
    let notes = [&*origin, clipped].into_iter().filter(|note| !note.is_empty());
    notes.map(|note| format!("<!-- {note} -->\n")).collect()
}

/// Names embedded files, which may be all that a portfolio has to say.
pub(super) fn attachments(files: Vec<&Attachment>) -> String {
    if files.is_empty() {
        return String::new();
    }
    let names = files.iter().take(MOST_ATTACHMENTS).map(|file| wording::name(&file.name, 100));
    let more = (files.len() > MOST_ATTACHMENTS).then(|| "more in get_pdf_info".into());
    let names: Vec<_> = names.chain(more).collect();
    format!("<!-- attached: {}; read one as FILE#attachment=NAME -->\n", names.join(", "))
}

/// Says so if the Markdown that earlier replies gave ends within code or a table.
pub(super) fn continuation(given: &str) -> &'static str {
    let (mut fence, mut in_table) = (None, false);
    for line in given.lines() {
        match fence {
            Some(open) => fence = fence.filter(|_| line != open),
            None if line.starts_with("```") => fence = Some(line),
            None if line.is_empty() || line == "</table>" => in_table = false,
            None => in_table |= line == "<table>" || line.starts_with("|---"),
        }
    }
    match (fence, in_table) {
        (Some(_), _) => "<!-- a code block goes on from the reply before -->\n",
        (_, true) => "<!-- a table goes on from the reply before, which has its head -->\n",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::continuation;

    #[test]
    fn a_cut_is_known_to_lie_in_code_or_a_table() {
        let text = "````\n```\n\ncode\n````\n\n| a |\n|---|\n| cell |\n\nprose\n";
        let at = |word| continuation(&text[..text.find(word).unwrap()]);
        assert!(at("code").contains("code block") && at("| cell").contains("a table"));
        assert_eq!(at("prose"), "");
    }
}
