//! Writes a form's values into the page where they are shown, so that they read beside their labels.

use super::hidden;
use crate::content::Content;
use crate::engine::{Field, Note, Value};
use crate::geometry::Rect;

/// The size, in points, that viewers give a value with room to spare.
const USUAL_SIZE: f32 = 9.0;
/// The width of an average letter, in font sizes.
const LETTER: f32 = 0.5;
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

    fn between(&self, top: f32, bottom: f32) -> impl Iterator<Item = Rect> + Clone {
        let from = self.0.partition_point(|label| label.centre().1 < top);
        let within = self.0[from..].iter().take_while(move |label| label.centre().1 <= bottom);
        within.filter(|label| label.height() < 2.0 * USUAL_SIZE).copied()
    }

    /// The nearest text that is level with a field and ends before it.
    fn left_of(&self, field: Rect) -> Option<Rect> {
        let level = self.between(field.top, field.bottom);
        level
            .filter(|label| label.right <= field.left + PADDING)
            .max_by(|a, b| a.right.total_cmp(&b.right))
    }

    /// The line that stands right on a field's left corner, if it leaves room beside it.
    fn above(&self, field: Rect) -> Option<Rect> {
        let near = self.between(field.top - USUAL_SIZE, field.top + PADDING);
        let over = near.filter(|label| label.overlap_x(&field) > 0.0);
        let first =
            over.clone().filter(|label| (label.left - field.left).abs() < USUAL_SIZE).last()?;
        let line = Rect::around(over.filter(|label| label.overlap_y(&first) > 0.0))?;
        (line.right + 2.0 * USUAL_SIZE < field.right).then_some(Rect { right: line.right, ..first })
    }

    /// The label whose line a typed value joins.
    fn of(&self, field: Rect) -> Option<Rect> {
        // One letter is more often a part of something else, such as a word set downwards.
        let is_close = |label: &Rect| {
            field.left - label.right < 2.0 * USUAL_SIZE && label.width() > label.height()
        };
        let left = self.left_of(field);
        left.filter(is_close).or_else(|| self.above(field)).or(left)
    }
}

/// Adds a field's value to the content, or returns it as a note if it has no place in the text.
pub(super) fn write(field: &Field, labels: &Labels, content: &mut Content) -> Option<Note> {
    let Field { area, hidden, .. } = *field;
    let note =
        |kind, contents: &str| Note { kind, area, contents: contents.into(), ..Note::default() };
    let shown = !hidden && area.area() > 0.0 && content.area.contains(area.centre());
    let label =
        if matches!(field.value, Value::Text(_)) { labels.of(area) } else { labels.left_of(area) };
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

/// Writes a value as one line, with letters as narrow as it takes, so that nothing comes between
/// its words.
fn write_text(text: &str, area: Rect, size: f32, label: Option<Rect>, content: &mut Content) {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let top = match label {
        Some(label) => label.bottom - size,
        None if area.height() < 3.0 * USUAL_SIZE => area.centre().1 - size / 2.0,
        None => area.top,
    };
    let padding = PADDING.min(area.width() / 4.0);
    let left = label.map_or(area.left, |label| label.right.max(area.left)) + padding;
    let width = text.chars().count() as f32 * size * LETTER;
    let right = left + width.min(area.right - padding - left).max(padding);
    super::ocr::write_logical(content, &text, Rect::new(left, top, right, top + size), size);
}
