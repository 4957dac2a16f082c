//! The words in XML, such as a comment's rich text or an XFA form's labels.

use roxmltree::{Document, Node};

/// Whether an element has this name, in any namespace.
pub(crate) fn is(node: &Node, name: &str) -> bool {
    node.tag_name().name() == name
}

/// The text within an element, on one line.
pub(crate) fn words(node: Node) -> String {
    let mut text = String::new();
    for node in node.descendants() {
        text += if node.is_text() { node.text().unwrap_or_default() } else { "" };
        text += if is(&node, "p") || is(&node, "br") { " " } else { "" };
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text within a document, or none if it is not XML.
pub(crate) fn words_of(xml: &str) -> String {
    Document::parse(xml).map(|xml| words(xml.root())).unwrap_or_default()
}
