//! The filled values of a dynamic XFA form, each beside its label.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use crate::page::{Block, Body, Cell, Origin, Page, Table};
use crate::xml::{is, words};

/// Puts a form's values on its first page, in place of the text there if that is `only_a_notice`.
pub(super) fn fill(page: &mut Page, xml: &str, only_a_notice: bool) {
    let Some((table, fields)) = values(xml) else {
        page.origin = Origin::Failed("it is an XFA form whose data is damaged".into());
        return;
    };
    page.blocks.retain(|block| !only_a_notice || matches!(block.body, Body::Comment { .. }));
    page.blocks.push(Block { body: Body::Table(table), area: Default::default() });
    (page.origin, page.fields) = (Origin::FormData, fields);
}

/// The filled values, and how many fields there are.
fn values(xml: &str) -> Option<(Table, usize)> {
    // Form scripts store ampersands unescaped, and Adobe's readers take them.
    let ampersands =
        regex::Regex::new(r"(?s)(<!\[CDATA\[.*?]]>|&(?:amp|lt|gt|quot|apos|#x?[[:xdigit:]]+);)|&")
            .ok()?;
    let xml = ampersands.replace_all(xml, |found: &regex::Captures| {
        found.get(1).map_or("&amp;", |sound| sound.as_str()).to_owned()
    });
    let xml = Document::parse(&xml).ok()?;
    let packet =
        |name: &str| xml.root_element().children().find(|node| node.tag_name().name() == name);
    let mut fields: HashMap<&str, Vec<Node>> = HashMap::new();
    for field in
        packet("template")?.descendants().filter(|node| is(node, "field") || is(node, "exclGroup"))
    {
        fields.entry(field.attribute("name").unwrap_or_default()).or_default().push(field);
    }
    let data = packet("datasets").and_then(|datasets| child(datasets, "data"));
    let mut rows = vec![row(["Field", "Label", "Value"].map(String::from))];
    for entry in data.iter().flat_map(Node::descendants).filter(|node| is_value(*node)) {
        let value = words(entry);
        if value.is_empty() {
            continue;
        }
        let above = entry.ancestors().take_while(|node| Some(*node) != data);
        let mut path: Vec<&str> = above.map(|node| node.tag_name().name()).collect();
        let field = fields.get(path[0]).and_then(|namesakes| bound_field(namesakes, &path));
        path.reverse();
        let label = field.and_then(label).unwrap_or_default();
        let value = field.and_then(|field| shown(field, &value)).unwrap_or(value);
        rows.push(row([path[1.min(path.len() - 1)..].join("."), label, value]));
    }
    Some((Table { header_rows: 1, rows }, fields.values().map(Vec::len).sum()))
}

fn row(cells: [String; 3]) -> Vec<Cell> {
    cells.into_iter().map(|text| Cell { text: text.into(), down: 1, across: 1 }).collect()
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|child| is(child, name))
}

/// Whether an element holds plain or rich text, as against other entries or a picture.
fn is_value(node: Node) -> bool {
    let rich = |node: &Node| node.tag_name().namespace() == Some("http://www.w3.org/1999/xhtml");
    let picture =
        node.attributes().any(|a| a.name() == "contentType" && a.value().starts_with("image/"));
    node.is_element()
        && !rich(&node)
        && !picture
        && node.children().filter(Node::is_element).all(|child| rich(&child))
}

/// Of the fields with an entry's name, the one whose named subforms match its path the furthest.
fn bound_field<'a, 'x>(namesakes: &[Node<'a, 'x>], path: &[&str]) -> Option<Node<'a, 'x>> {
    let likeness = |field: &Node| {
        let mut names = field.ancestors().filter_map(|node| node.attribute("name"));
        path.iter().take_while(|step| names.any(|name| name == **step)).count()
    };
    let best = namesakes.iter().map(likeness).max()?;
    let mut tied = namesakes.iter().copied().filter(|field| likeness(field) == best);
    // A label is given only where it is certain.
    tied.next().filter(|first| tied.all(|other| label(other) == label(*first)))
}

fn label(field: Node) -> Option<String> {
    let caption = child(field, "caption").and_then(|caption| child(caption, "value"));
    let assist = |kind| child(field, "assist").and_then(|assist| child(assist, kind));
    [caption, assist("toolTip"), assist("speak")]
        .into_iter()
        .flatten()
        .map(words)
        .find(|label| !label.is_empty())
}

/// What a list or a group of radio buttons shows for a stored value.
fn shown(field: Node, value: &str) -> Option<String> {
    let lists = |field: Node<'_, '_>| -> Vec<(bool, Vec<String>)> {
        let list = |items: Node| {
            (
                items.attribute("save") == Some("1"),
                items.children().filter(Node::is_element).map(words).collect(),
            )
        };
        field.children().filter(|node| is(node, "items")).map(list).collect()
    };
    if is(&field, "exclGroup") {
        let is_on = |button: &Node| {
            lists(*button)
                .first()
                .and_then(|(_, items)| items.first())
                .is_some_and(|on| on == value)
        };
        return label(field.children().find(is_on)?);
    }
    let [(true, stored), (false, shown)] = &{
        let mut lists = lists(field);
        lists.sort_by_key(|(saved, _)| !saved);
        lists
    }[..] else {
        return None;
    };
    shown.get(stored.iter().position(|item| item == value)?).cloned()
}
