//! Tables as Markdown and as aligned text.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::escape::{self, Place};
use crate::page::{Block, Body, Cell, Table};

/// In plain text, cells wider than this push the rest of their row aside and pad no other row.
const WIDEST_COLUMN: usize = 48;
const GUTTER: usize = 2;

/// A table in Markdown, ending in a line break. `above` is the table that it continues.
pub fn markdown(table: &Table, above: Option<&Table>) -> String {
    let mut out = String::new();
    if above.is_some() {
        out += "<!-- table continues from the page before -->\n";
    }
    let repeats = |above: &Table| strings(above).eq(strings(table));
    let headless = above.is_some_and(|above| !repeats(above));
    match table.rows.iter().flatten().any(|cell| cell.down > 1 || cell.across > 1) {
        true => html(&mut out, table, if headless { 0 } else { table.header_rows.into() }),
        false => pipes(&mut out, table, headless),
    }
    out
}

/// What the first row says.
fn strings(table: &Table) -> impl Iterator<Item = &str> {
    table.rows.iter().take(1).flatten().map(|cell| cell.text.string.as_str())
}

/// A pipe table must have a head, which stays empty if the first row is none.
fn pipes(out: &mut String, table: &Table, headless: bool) {
    let width = width(table);
    let rule = "|---".repeat(width) + "|\n";
    if headless {
        _ = write!(out, "{}|\n{rule}", "| ".repeat(width));
    }
    for (index, row) in table.rows.iter().enumerate() {
        for cell in row {
            out.push_str("| ");
            escape::write(out, &cell.text, Place::PipeCell);
            out.push_str(if cell.text.string.is_empty() { "" } else { " " });
        }
        out.push_str("|\n");
        if index == 0 && !headless {
            out.push_str(&rule);
        }
    }
}

fn html(out: &mut String, table: &Table, header_rows: usize) {
    out.push_str("<table>\n");
    for (index, row) in table.rows.iter().enumerate() {
        let tag = if index < header_rows { "th" } else { "td" };
        out.push_str("<tr>");
        for cell in row {
            _ = write!(out, "<{tag}");
            for (name, span) in [("rowspan", cell.down), ("colspan", cell.across)] {
                if span > 1 {
                    _ = write!(out, " {name}=\"{span}\"");
                }
            }
            out.push('>');
            escape::write(out, &cell.text, Place::HtmlCell);
            _ = write!(out, "</{tag}>");
        }
        out.push_str("</tr>\n");
    }
    out.push_str("</table>\n");
}

/// A table as plain text with its columns aligned, figures to the right, ending in a line break.
pub fn text(table: &Table) -> String {
    let cells: Vec<_> = (positions(table).into_iter())
        .map(|(row, column, cell)| {
            let columns = column..column + usize::from(cell.across.max(1));
            (row, columns, escape::string(&cell.text, Place::Plain))
        })
        .collect();
    // Where each column starts, and past the last one where it would.
    let mut starts = vec![0; cells.iter().map(|cell| cell.1.end).max().unwrap_or(0) + 1];
    let mut by_end: Vec<_> = cells.iter().collect();
    by_end.sort_by_key(|(_, columns, _)| columns.end);
    for (_, columns, string) in by_end {
        let end = starts[columns.start] + string.width().min(WIDEST_COLUMN) + GUTTER;
        starts[columns.end] = starts[columns.end].max(starts[columns.end - 1]).max(end);
    }
    let mut out = String::new();
    for row in cells.chunk_by(|a, b| a.0 == b.0) {
        let mut at = 0;
        for (_, columns, string) in row.iter().filter(|cell| !cell.2.is_empty()) {
            let figure = columns.start > 0 && !string.contains(char::is_alphabetic);
            let flush_right = starts[columns.end].saturating_sub(GUTTER + string.width());
            let start = starts[columns.start].max(if figure && columns.len() == 1 {
                flush_right
            } else {
                0
            });
            let padding = start.saturating_sub(at).max(if at > 0 { GUTTER } else { 0 });
            _ = write!(out, "{:padding$}{string}", "");
            at += padding + string.width();
        }
        out.push('\n');
    }
    out
}

/// Each cell with the row and the column that it starts in.
fn positions(table: &Table) -> Vec<(usize, usize, &Cell)> {
    // For each column, the first row that no cell from above covers.
    let (mut free, mut found) = (Vec::<usize>::new(), Vec::new());
    for (row, cells) in table.rows.iter().enumerate() {
        let mut column = 0;
        for cell in cells {
            column += free.iter().skip(column).take_while(|&&free| free > row).count();
            found.push((row, column, cell));
            let end = column + usize::from(cell.across);
            free.resize(free.len().max(end), 0);
            free[column..end].fill(row + usize::from(cell.down));
            column = end;
        }
    }
    found
}

fn width(table: &Table) -> usize {
    table.rows.iter().take(1).flatten().map(|cell| usize::from(cell.across)).sum()
}

/// The table on the page `before` that the table at `blocks[at]` goes on from, if any: nothing
/// stands between the two, and they have as many columns.
pub fn continues<'a>(blocks: &[Block], at: usize, before: &'a [Block]) -> Option<&'a Table> {
    let in_flow = |block: &&Block| {
        !matches!(
            block.body,
            Body::Running(_) | Body::Aside(_) | Body::Comment { .. } | Body::Figure(_)
        )
    };
    if blocks[..at].iter().rev().any(|block| in_flow(&block)) {
        return None;
    }
    match (&before.iter().rfind(in_flow)?.body, &blocks[at].body) {
        (Body::Table(above), Body::Table(table)) if width(above) == width(table) => Some(above),
        _ => None,
    }
}
