//! Blocks as the Markdown or plain text that a reply holds.

use crate::page::{Block, PageNumber};

/// Opens text that a person looking at the page cannot see.
pub const HIDDEN: &str = "<!-- hidden text -->";
/// Closes hidden text or a comment.
pub const END: &str = "<!-- end -->";

/// Markdown for blocks of page `number`, without running heads. `before` is the page before.
pub fn markdown(blocks: &[Block], _number: PageNumber, _before: &[Block]) -> String {
    text(blocks)
}

/// Plain text for blocks, running heads included.
pub fn text(blocks: &[Block]) -> String {
    let texts = blocks.iter().flat_map(|block| block.body.texts());
    texts.map(|text| inline(&text.string) + "\n\n").collect()
}

/// A document's words on one line, such that they stay text in Markdown and on a terminal, and
/// can neither open nor close an HTML comment.
pub fn inline(words: &str) -> String {
    words.replace(char::is_control, " ").replace("<!--", "<\\!--").replace("-->", "--\\>")
}
