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
/// stands between the two, they have as many columns, and the second has no new head.
pub fn continues<'a>(blocks: &[Block], at: usize, before: &'a [Block]) -> Option<&'a Table> {
    let in_flow = |block: &&Block| {
        !matches!(
            block.body,
            Body::Running(_) | Body::Aside(_) | Body::Comment { .. } | Body::Figure(_)
        )
    };
    if blocks[..at].iter().rfind(in_flow).is_some() {
        return None;
    }
    let (Body::Table(above), Body::Table(table)) =
        (&before.iter().rfind(in_flow)?.body, &blocks[at].body)
    else {
        return None;
    };
    let has_digit = |string: &str| string.contains(|c: char| c.is_ascii_digit());
    let words_over_figures = table.header_rows > 0
        && strings(table).all(|string| !has_digit(string) && !string.is_empty())
        && above.rows.last()?.iter().any(|cell| has_digit(&cell.text.string));
    let goes_on = strings(above).eq(strings(table)) || !words_over_figures;
    (width(above) == width(table) && goes_on).then_some(above)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    fn table(rows: &[&[&str]]) -> Table {
        let cell = |text: &&str| Cell { text: text.to_string().into(), down: 1, across: 1 };
        Table {
            header_rows: 1,
            rows: rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
        }
    }

    fn page(bodies: impl IntoIterator<Item = Body>) -> Vec<Block> {
        bodies.into_iter().map(|body| Block { body, area: Rect::default() }).collect()
    }

    #[test]
    fn a_plain_table_has_pipes_that_its_text_cannot_break() {
        let table = table(&[&["Sign", "Means"], &["a|b", ""]]);
        assert_eq!(markdown(&table, None), "| Sign | Means |\n|---|---|\n| a\\|b | |\n");
    }

    #[test]
    fn merged_cells_make_html_with_a_row_a_line() {
        let mut table = table(&[&["Sales"], &["</td>", "2"]]);
        table.rows[0][0].across = 2;
        let rows = "<tr><th colspan=\"2\">Sales</th></tr>\n<tr><td>&lt;/td&gt;</td><td>2</td></tr>";
        assert_eq!(markdown(&table, None), format!("<table>\n{rows}\n</table>\n"));
    }

    #[test]
    fn plain_text_keeps_figures_under_each_other() {
        let mut table =
            table(&[&["Fruit", "Kind", "Sold"], &["Pear", "red", "1,200"], &["green", "7"]]);
        table.rows[1][0].down = 2;
        assert_eq!(text(&table), "Fruit  Kind   Sold\nPear   red    1,200\n       green      7\n");
    }

    #[test]
    fn the_first_row_of_a_continued_table_is_not_made_its_head() {
        let before = page([Body::Table(table(&[&["Town", "People"], &["Ely", "20"]]))]);
        let rest = table(&[&["Rye", "4"]]);
        let blocks =
            page([Body::Running(String::from("Census").into()), Body::Table(rest.clone())]);
        let written = markdown(&rest, continues(&blocks, 1, &before));
        assert!(written.ends_with("before -->\n| | |\n|---|---|\n| Rye | 4 |\n"), "{written}");
    }

    #[test]
    fn a_table_with_a_new_head_or_after_text_continues_none() {
        let before = page([Body::Table(table(&[&["Town", "People"], &["Ely", "20"]]))]);
        let other = page([Body::Table(table(&[&["River", "Miles"], &["Cam", "43"]]))]);
        assert!(continues(&other, 0, &before).is_none());
        let later = page([Body::Paragraph(String::from("Next").into()), before[0].body.clone()]);
        assert!(continues(&later, 1, &before).is_none());
    }
}
