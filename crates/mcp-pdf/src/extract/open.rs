//! Opens a file or an attachment in one, or says what is wrong with it.

use std::io::{Cursor, Read, Seek, SeekFrom};

use unicode_normalization::UnicodeNormalization;

use super::{Extractor, Pdf};
use crate::engine::{Document, Embedded, OpenError, Pdfium};
use crate::error::{Error, Result};
use crate::wording;
use crate::worker::Target;

/// How far from either end readers look for a PDF's first and last lines.
const MARGIN: u64 = 1024;
const LARGEST_TEXT: usize = 32 << 20;
/// The bytes of a text file that make a page: an invoice is one, and a search cites a short stretch.
const TEXT_PAGE: usize = 20_000;

pub(super) fn open(pdfium: Pdfium, Target { source, password }: &Target) -> Result<Extractor> {
    let password = password.as_deref();
    let mut opened = pdf(pdfium, || source.open(), password)?;
    for (depth, name) in source.attachments.iter().enumerate() {
        let bytes: std::rc::Rc<[u8]> = attachment(&opened.document, name)?.into();
        match pdf(pdfium, || Ok(Cursor::new(bytes.clone())), password) {
            Ok(inner) => opened = Pdf { protected: opened.protected || inner.protected, ..inner },
            // A text may well mention a PDF's first line.
            Err(error @ (Error::NotPdf(_) | Error::Truncated | Error::Damaged))
                if depth + 1 == source.attachments.len() && !bytes.starts_with(b"%PDF") =>
            {
                return text(&bytes).map(|text| Extractor::Text(pages(&text))).ok_or(error);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(Extractor::Pdf(Box::new(opened)))
}

fn pdf<B: Read + Seek + 'static>(
    pdfium: Pdfium,
    bytes: impl Fn() -> Result<B>,
    password: Option<&str>,
) -> Result<Pdf> {
    let (length, head, tail) = ends(bytes()?).map_err(|_| Error::Changed)?;
    let has = |part: &[u8], word: &[u8]| memchr::memmem::find(part, word).is_some();
    let broken = match (has(&head, b"%PDF"), has(&tail, b"%%EOF")) {
        _ if length == 0 => return Err(Error::Empty),
        (false, _) => return Err(Error::NotPdf(kind(&head))),
        (true, false) => Error::Truncated,
        (true, true) => Error::Damaged,
    };
    // The same letters may be typed composed or not, and pasted with spaces around them.
    let spellings =
        password.into_iter().flat_map(|p| [p.into(), p.nfkc().collect(), p.trim().into()]);
    for password in [None].into_iter().chain(spellings.map(Some::<String>)) {
        match Document::open(pdfium, bytes()?, length, password.as_deref()) {
            Ok(document) if document.page_count() > 0 => {
                // Some files that are whole have padding after their last line.
                let truncated = broken == Error::Truncated && document.repaired();
                return Ok(Pdf::new(document, password.is_some(), truncated));
            }
            Err(OpenError::Password) => {}
            Err(OpenError::Security) => return Err(Error::Locked),
            Ok(_) | Err(OpenError::Damaged) => return Err(broken),
        }
    }
    Err(if password.is_some() { Error::PasswordWrong } else { Error::PasswordNeeded })
}

/// The length of some bytes, with the first and the last of them.
fn ends(mut bytes: impl Read + Seek) -> std::io::Result<(u64, Vec<u8>, Vec<u8>)> {
    let (mut head, mut tail) = (Vec::new(), Vec::new());
    bytes.by_ref().take(MARGIN * 8).read_to_end(&mut head)?;
    let length = bytes.seek(SeekFrom::End(0))?;
    bytes.seek(SeekFrom::Start(length.saturating_sub(MARGIN)))?;
    bytes.take(MARGIN).read_to_end(&mut tail)?;
    Ok((length, head, tail))
}

/// What a file that starts so seems to be.
fn kind(head: &[u8]) -> String {
    match infer::get(head) {
        Some(kind) => format!("a .{} file ({})", kind.extension(), kind.mime_type()),
        None if text(head).is_some() => "plain text".into(),
        None => "binary data of no known kind".into(),
    }
}

fn text(bytes: &[u8]) -> Option<String> {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes.get(..LARGEST_TEXT + 1).is_none().then_some(bytes)?, true);
    let text = detector.guess(None, true).decode(bytes).0;
    (!text.contains('\0')).then(|| text.into_owned())
}

/// A text cut at the ends of lines, or else of tags or words.
fn pages(text: &str) -> Vec<String> {
    let (text, mut pages) = (text.replace("\r\n", "\n"), Vec::new());
    let mut rest = &text[..];
    while rest.len() > TEXT_PAGE {
        let most = (0..=TEXT_PAGE).rfind(|&at| rest.is_char_boundary(at)).unwrap_or(TEXT_PAGE);
        let seam = |mark| rest[..most].rfind(mark).filter(|&at| at > most / 2);
        let end = ['\n', '>', ' '].into_iter().find_map(seam).map_or(most, |at| at + 1);
        pages.push(rest[..end].to_owned());
        rest = &rest[end..];
    }
    pages.push(rest.to_owned());
    pages
}

/// The embedded file with this name, or this number in the list, attached to the file or a page.
fn attachment(document: &Document, name: &str) -> Result<Vec<u8>> {
    let decoded = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    let mut names = Vec::new();
    let mut look = |file: Embedded| {
        let own = file.name();
        let found = [name, &decoded].iter().any(|wanted| wanted.nfc().eq(own.nfc()));
        names.push(wording::name(&own, 100));
        (found || name == names.len().to_string()).then(|| file.bytes())
    };
    let found = document.embedded().find_map(&mut look).or_else(|| {
        let mut sheets = (0..document.page_count()).filter_map(|index| document.sheet(index));
        sheets.find_map(|sheet| sheet.annotations().find_map(|pin| look(pin.file()?)))
    });
    found.ok_or_else(|| {
        let has =
            if names.is_empty() { "none".into() } else { wording::name(&names.join(", "), 1000) };
        let name = wording::name(name, 255);
        Error::NotFound(format!("The PDF has no attachment named {name}. It has: {has}."))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_into_pages_at_its_seams_and_loses_nothing() {
        for (unit, end) in [("a line\n", "\n"), ("<a>x y</a>", ">"), ("日本語", "")] {
            let text = unit.repeat(TEXT_PAGE);
            let pages = pages(&text);
            assert!(pages.iter().all(|page| page.len() <= TEXT_PAGE && page.ends_with(end)));
            assert_eq!(pages.concat(), text);
        }
    }
}
