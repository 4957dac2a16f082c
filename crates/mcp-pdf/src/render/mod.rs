//! Blocks as the Markdown or plain text that a reply holds.

mod escape;
mod table;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use escape::Place;

use crate::geometry::Rect;
use crate::page::{Block, Body, PageNumber, Text};

/// Opens text that a person looking at the page cannot see.
pub const HIDDEN: &str = "<!-- hidden text -->";
/// Closes hidden text or a comment.
pub const END: &str = "<!-- end -->";

/// The bullets that say no more than Markdown's own.
const PLAIN_BULLETS: &str = "•●○◦▪▫■‣⁃∙·◆❖➢►▶–—";

/// Markdown for blocks of page `number`, without running heads. `before` is the page before.
pub fn markdown(blocks: &[Block], number: PageNumber, before: &[Block]) -> String {
    let mut out = String::new();
    // Where the text of each open list item starts, which is where an item within it must start.
    let mut indents: Vec<usize> = Vec::new();
    for (at, block) in blocks.iter().enumerate() {
        match &block.body {
            Body::Running(_) => continue,
            Body::Item { .. } if !indents.is_empty() => _ = out.pop(),
            _ => indents.clear(),
        }
        match &block.body {
            Body::Heading { depth, text } => heading(&mut out, *depth, text),
            Body::Paragraph(text) | Body::Aside(text) | Body::Running(text) => {
                out += &guarded(escape::string(text, Place::Markdown));
            }
            Body::Item { depth, text } => item(&mut out, *depth, text, &mut indents),
            Body::Code(text) => code(&mut out, text),
            Body::Table(it) => {
                out += table::markdown(it, table::continues(blocks, at, before)).trim_end();
            }
            Body::Figure(Rect { left, top, right, bottom }) => {
                let region = format_args!("{left:.2},{top:.2},{right:.2},{bottom:.2}");
                _ = write!(out, "<!-- figure: view_pdf_page page={number} region={region} -->");
            }
            Body::Comment { kind, text } => comment(&mut out, kind, text, Place::Markdown),
        }
        out += "\n\n";
    }
    out
}

/// Plain text for blocks, running heads included.
pub fn text(blocks: &[Block]) -> String {
    let mut out = String::new();
    for block in blocks {
        match &block.body {
            Body::Figure(_) => continue,
            Body::Table(it) => out += table::text(it).trim_end(),
            Body::Code(text) => escape::write(&mut out, text, Place::Verbatim),
            Body::Comment { kind, text } => comment(&mut out, kind, text, Place::Plain),
            Body::Item { depth, text } => {
                out += &"  ".repeat(usize::from(*depth));
                escape::write(&mut out, text, Place::Plain);
            }
            other => other.texts().for_each(|text| escape::write(&mut out, text, Place::Plain)),
        }
        out += "\n\n";
    }
    out
}

/// A document's words on one line, such that they stay text in Markdown and on a terminal, and
/// can neither open nor close an HTML comment.
pub fn inline(words: &str) -> String {
    let mut out = String::with_capacity(words.len());
    escape::words(&mut out, words, 0..words.len(), Place::Markdown, false);
    out
}

fn heading(out: &mut String, depth: u8, text: &Text) {
    out.extend(std::iter::repeat_n('#', depth.clamp(1, 6).into()));
    out.push(' ');
    escape::write(out, text, Place::Markdown);
    // Markdown drops the number signs that end a heading.
    let rest = out.trim_end_matches('#');
    if rest.len() < out.len() && rest.ends_with(' ') {
        out.insert(rest.len(), '\\');
    }
}

fn item(out: &mut String, depth: u8, text: &Text, indents: &mut Vec<usize>) {
    let line = escape::string(text, Place::Markdown);
    let (marker, rest) = match line.split_once(' ') {
        Some((marker, rest)) if is_ordinal(marker) => (marker, rest),
        Some(("-" | "*", rest)) => ("-", rest),
        _ => {
            let is_bullet = |char: char| PLAIN_BULLETS.contains(char);
            ("-", line.strip_prefix(is_bullet).map_or(&*line, str::trim_start))
        }
    };
    indents.truncate(depth.into());
    let indent = indents.last().copied().unwrap_or(0);
    indents.push(indent + marker.len() + 1);
    _ = write!(out, "{:indent$}{marker} {}", "", guarded(rest.into()));
}

fn code(out: &mut String, text: &Text) {
    let longest = text.string.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    _ = write!(out, "{fence}\n{}\n{fence}", escape::string(text, Place::Verbatim));
}

fn comment(out: &mut String, kind: &str, text: &Text, place: Place) {
    _ = write!(out, "<!-- {} -->{}{END}", inline(kind), escape::string(text, place));
}

/// Whether a word would number an item in Markdown.
fn is_ordinal(word: &str) -> bool {
    word.strip_suffix(['.', ')'])
        .is_some_and(|n| (1..=9).contains(&n.len()) && n.bytes().all(|b| b.is_ascii_digit()))
}

/// A line that cannot be taken for the start of any block but a paragraph.
fn guarded(mut line: String) -> String {
    line.drain(..line.len() - line.trim_start().len());
    let first = line.split(' ').next().unwrap_or("");
    let only = |mark: char| line.chars().all(|c| c == mark || c == ' ');
    let opens = match first.chars().next() {
        Some('#') => first.len() <= 6 && first.bytes().all(|b| b == b'#'),
        Some('>') => true,
        Some(mark @ ('-' | '*' | '+')) => first.len() == 1 || only(mark),
        Some('_') => only('_'),
        Some('`' | '~') => first.starts_with("```") || first.starts_with("~~~"),
        _ => false,
    };
    if opens {
        line.insert(0, '\\');
    } else if is_ordinal(first) {
        line.insert(first.len() - 1, '\\');
    }
    line
}
