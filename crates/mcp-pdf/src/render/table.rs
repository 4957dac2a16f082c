//! Tables as Markdown and as aligned text.

use super::escape::{self, Place};
use crate::page::{Block, Table};

/// A table in Markdown, ending in a line break. `above` is the table that it continues.
pub fn markdown(table: &Table, _above: Option<&Table>) -> String {
    text(table)
}

/// A table as plain text, ending in a line break.
pub fn text(table: &Table) -> String {
    let row = |row: &Vec<crate::page::Cell>| {
        let cells: Vec<_> = row.iter().map(|c| escape::string(&c.text, Place::Plain)).collect();
        cells.join("  ") + "\n"
    };
    table.rows.iter().map(row).collect()
}

/// The table on the page `before` that the table at `blocks[at]` goes on from, if any.
pub fn continues<'a>(_blocks: &[Block], _at: usize, _before: &'a [Block]) -> Option<&'a Table> {
    None
}
