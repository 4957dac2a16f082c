//! Writes a document's words so that they stay text, changing as few as that takes.

use std::fmt::Write;

use super::{END, HIDDEN};
use crate::page::{Mark, Text};

/// Where words are written, which decides what could be mistaken for markup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// One line of plain text.
    Plain,
    /// Plain text or fenced code, with its line breaks.
    Verbatim,
    /// Within a line of Markdown.
    Markdown,
    /// A cell of a pipe table.
    PipeCell,
    /// A cell of an HTML table.
    HtmlCell,
}

/// `text` with its links and its hidden stretches marked.
pub fn string(text: &Text, place: Place) -> String {
    let mut out = String::with_capacity(text.string.len());
    write(&mut out, text, place);
    out
}

/// Appends `text` with its links and its hidden stretches marked.
pub fn write(out: &mut String, text: &Text, place: Place) {
    let mut at = 0;
    for (range, mark) in &text.marks {
        let range = (range.start as usize).max(at)..range.end as usize;
        let Some(marked) = text.string.get(range.clone()) else { continue };
        let address = match mark {
            Mark::Hidden => None,
            Mark::Link(address) if shows_target(marked, address, place) => Some(target(address)),
            _ => continue,
        };
        words(out, &text.string, at..range.start, place, false);
        at = range.end;
        let (open, close) = match (address, place) {
            (None, _) => (HIDDEN.into(), END.into()),
            (Some(address), Place::HtmlCell) => (format!("<a href=\"{address}\">"), "</a>".into()),
            (Some(address), _) => ("[".into(), format!("]({address})")),
        };
        if open == "[" && out.ends_with('!') {
            out.insert(out.len() - 1, '\\');
        }
        out.push_str(&open);
        words(out, &text.string, range, place, open == "[");
        out.push_str(&close);
    }
    words(out, &text.string, at..text.string.len(), place, false);
}

/// Whether a link's address is worth writing: it is safe to follow and its words do not spell it.
fn shows_target(words: &str, address: &str, place: Place) -> bool {
    let Some((scheme, rest)) = address.split_once(':') else { return false };
    let known = ["http", "https", "ftp", "mailto"].iter().any(|s| s.eq_ignore_ascii_case(scheme));
    known
        && !matches!(place, Place::Plain | Place::Verbatim)
        && !words.replace(' ', "").contains(rest.trim_matches('/'))
}

/// An address with everything that could end a link, a cell or a comment percent-encoded.
fn target(address: &str) -> String {
    address.bytes().fold(String::new(), |mut out, byte| {
        match byte.is_ascii_graphic() && !b"()<>\"\\|`".contains(&byte) {
            true => out.push(byte.into()),
            false => _ = write!(out, "%{byte:02X}"),
        }
        out
    })
}

/// The bytes at which [`words`] has to look: controls, markup, and the first bytes of C1 controls
/// and of the characters that break lines or override the direction of text.
const SPECIAL: [bool; 256] = {
    let (mut special, mut byte) = ([false; 256], 0);
    while byte < 256 {
        special[byte] = matches!(
            byte as u8,
            ..0x20
                | 0x7F
                | 0xC2
                | 0xE2
                | b'<'
                | b'>'
                | b'&'
                | b'\\'
                | b'`'
                | b'*'
                | b'_'
                | b'~'
                | b'['
                | b']'
                | b'|'
        );
        byte += 1;
    }
    special
};

/// Appends a part of `all`. What is around the part decides what needs an escape.
pub fn words(out: &mut String, all: &str, part: std::ops::Range<usize>, place: Place, label: bool) {
    let markdown = matches!(place, Place::Markdown | Place::PipeCell);
    let mut paired = Pairs::default();
    let mut done = part.start;
    for at in part.clone().filter(|&at| SPECIAL[all.as_bytes()[at] as usize]) {
        let Some(char) = all[at..].chars().next() else { break };
        let (before, after) = (&all[..at], &all[at + char.len_utf8()..]);
        out.push_str(&all[done..at]);
        done = at + char.len_utf8();
        let escaped = match char {
            '\n' if place == Place::Verbatim => false,
            _ if is_control(char) => {
                out.push(' ');
                continue;
            }
            '<' | '>' | '&' if place == Place::HtmlCell => {
                out.push_str(match char {
                    '<' => "&lt;",
                    '>' => "&gt;",
                    _ if is_entity(after) => "&amp;",
                    _ => "&",
                });
                continue;
            }
            '<' if after.starts_with("!--") => {
                out.push_str("<\\");
                continue;
            }
            '>' => before.ends_with("--") || before.ends_with("--!"),
            _ if !markdown => false,
            '<' => after.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)),
            '&' => is_entity(after),
            '\\' => done == part.end || after.starts_with(|c: char| c.is_ascii_punctuation()),
            '|' => place == Place::PipeCell,
            '[' => label,
            ']' => {
                label || after.starts_with('(') || after.starts_with(':') && all.starts_with('[')
            }
            '`' => paired.has(all, char),
            '*' | '_' | '~' => can_open(before, char, after) && paired.closes(all, char, done),
            _ => false,
        };
        if escaped {
            out.push('\\');
        }
        out.push(char);
    }
    out.push_str(&all[done..part.end]);
}

fn is_control(char: char) -> bool {
    char.is_control() || matches!(char, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Whether what follows an ampersand would make a character reference of it.
fn is_entity(after: &str) -> bool {
    let name = after.bytes().take(33).take_while(|b| b.is_ascii_alphanumeric() || *b == b'#');
    let length = name.count();
    length > 1 && after[length..].starts_with(';')
}

/// Whether a delimiter could begin emphasis: text follows it, and an underscore is not in a word.
fn can_open(before: &str, delimiter: char, after: &str) -> bool {
    after.starts_with(|c: char| !c.is_whitespace())
        && !(delimiter == '_' && before.ends_with(char::is_alphanumeric))
}

/// Where each kind of delimiter could last close a span, looked for once.
#[derive(Default)]
struct Pairs([Option<usize>; 4]);

impl Pairs {
    fn has(&mut self, all: &str, delimiter: char) -> bool {
        *self.0[3].get_or_insert_with(|| all.matches(delimiter).count()) > 1
    }

    /// Whether a later run of the delimiter could close a span that opens before `from`.
    fn closes(&mut self, all: &str, delimiter: char, from: usize) -> bool {
        let slot = "*_~".find(delimiter).unwrap_or(0);
        let last = self.0[slot].get_or_insert_with(|| {
            let closes = |&at: &usize| {
                let inside =
                    || all[at..].trim_start_matches('_').starts_with(char::is_alphanumeric);
                all[..at].ends_with(|c: char| !c.is_whitespace() && c != delimiter)
                    && !(delimiter == '_' && inside())
            };
            all.rmatch_indices(delimiter).map(|(at, _)| at).find(closes).unwrap_or(0)
        });
        *last > from
    }
}
