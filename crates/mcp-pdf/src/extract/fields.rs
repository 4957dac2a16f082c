//! Writes a form's values into the page where they are shown, so that they read beside their labels.

use super::hidden;
use crate::content::Content;
use crate::engine::{Field, Note, Value};
use crate::geometry::Rect;

/// The size, in points, that viewers give a value with room to spare.
const USUAL_SIZE: f32 = 9.0;
/// The width of an average letter, in font sizes.
const LETTER: f32 = 0.5;
/// From one line to the next, in font sizes.
const LEADING: f32 = 1.2;
/// Keeps a value off its box's border and its neighbour's text, in points.
const PADDING: f32 = 2.0;

/// The boxes of a page's printed text, from the top down.
pub(super) struct Labels(Vec<Rect>);

impl Labels {
    pub fn new(content: &Content) -> Self {
        let printed = content.runs.iter().filter(|run| !run.hidden && run.turns == 0);
        let mut boxes: Vec<_> = printed.filter_map(|run| hidden::area(content, run)).collect();
        boxes.sort_by(|a, b| a.centre().1.total_cmp(&b.centre().1));
        Self(boxes)
    }

    /// The nearest text that is level with a field and ends before it, whose line its value joins.
    fn left_of(&self, field: Rect) -> Option<Rect> {
        let from = self.0.partition_point(|label| label.centre().1 < field.top);
        let level = self.0[from..].iter().take_while(|label| label.centre().1 <= field.bottom);
        let before = level.filter(|label| {
            label.right <= field.left + PADDING && label.height() < 2.0 * USUAL_SIZE
        });
        before.max_by(|a, b| a.right.total_cmp(&b.right)).copied()
    }
}

/// Adds a field's value to the content, or returns it as a note if it has no place in the text.
pub(super) fn write(field: &Field, labels: &Labels, content: &mut Content) -> Option<Note> {
    let Field { area, hidden, .. } = *field;
    let note =
        |kind, contents: &str| Note { kind, area, contents: contents.into(), ..Note::default() };
    let shown = !hidden && area.area() > 0.0 && content.area.contains(area.centre());
    let label = labels.left_of(area);
    let size = label.map_or(area.height().min(USUAL_SIZE), |label| label.height());
    match &field.value {
        Value::Signature(name, Some(true)) => {
            return Some(note("signature field, signed (validity not checked)", name));
        }
        Value::Signature(name, Some(false)) => {
            return Some(note("signature field, not signed", name));
        }
        Value::Signature(name, None) => return Some(note("signature field, state unknown", name)),
        Value::Text(text) if text.trim().is_empty() => {}
        Value::Text(text) if !shown => {
            return Some(Note { hidden: true, ..note("form field", text) });
        }
        Value::Text(text) => write_text(text.trim(), area, size, label, content),
        Value::Ticked(on) if shown => {
            let (x, y, half) = (area.centre().0, label.unwrap_or(area).centre().1, size / 2.0);
            let square = Rect::new(x - half * 0.7, y - half, x + half * 0.7, y + half);
            content.write(if *on { "☒" } else { "☐" }, square, size);
        }
        Value::Ticked(_) => {}
    }
    None
}

/// Wraps text in a box, at the largest size up to `size` at which it fits.
fn write_text(text: &str, area: Rect, mut size: f32, label: Option<Rect>, content: &mut Content) {
    let width = (area.width() - 2.0 * PADDING).max(area.width() / 2.0);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let columns = |size: f32| (width / (size * LETTER)) as usize;
    let fits = |lines: &[String], size: f32| {
        (lines.len() == 1 || lines.len() as f32 * size * LEADING <= area.height())
            && lines.iter().all(|line| line.chars().count() <= columns(size) * 3 / 2 + 1)
    };
    let mut lines = wrap(&text, columns(size));
    while !fits(&lines, size) && size > 0.1 {
        size *= 0.85;
        lines = wrap(&text, columns(size));
    }
    let one_line = area.height() < 3.0 * USUAL_SIZE && lines.len() == 1;
    let top = match label.filter(|_| lines.len() == 1) {
        Some(label) => label.bottom - size,
        None if one_line => area.centre().1 - size / 2.0,
        None => area.top,
    };
    let left = area.centre().0 - width / 2.0;
    for (row, line) in lines.iter().enumerate() {
        let top = top + row as f32 * size * LEADING;
        let right = left + width.min(line.chars().count() as f32 * size * LETTER);
        super::ocr::write_logical(content, line, Rect::new(left, top, right, top + size), size);
    }
}

fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines().filter(|line| !line.trim().is_empty()) {
        let mut used = columns;
        for word in paragraph.split_whitespace() {
            let length = word.chars().count();
            used += 1 + length;
            match lines.last_mut().filter(|_| used <= columns) {
                Some(line) => *line = format!("{line} {word}"),
                None => {
                    lines.push(word.to_owned());
                    used = length;
                }
            }
        }
    }
    lines
}
