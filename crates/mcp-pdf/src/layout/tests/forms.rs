//! Check boxes, and the short lines that stand side by side on forms.

use super::*;

#[test]
fn drawn_check_boxes_are_read_once_one_is_crossed() {
    let mut page = Page::new();
    for (x, label) in [(50.0, "Member:"), (115.0, "Yes"), (165.0, "No")] {
        page.put(x, 200.0, label);
    }
    let squares = [100.0, 150.0].map(|left| Rect::new(left, 192.0, left + 9.0, 201.0));
    page.0.graphics.squares = squares.into();
    assert_eq!(page.markdown(), "Member: Yes No");
    page.0.graphics.slashes = vec![squares[1]; 2];
    assert_eq!(page.markdown(), "Member: ☐ Yes ☒ No");
}

#[test]
fn two_columns_of_drawn_check_boxes_are_read_in_turn() {
    let mut page = Page::new();
    for (x, labels) in [(100.0, ["Rye", "Oats", "Flax"]), (300.0, ["Hens", "Pigs", "Bees"])] {
        page.lines(x + 15.0, 200.0, &labels);
        let square = |top| Rect::new(x, top, x + 9.0, top + 9.0);
        page.0.graphics.squares.extend([192.0, 204.0, 216.0].map(square));
    }
    page.0.graphics.slashes = vec![page.0.graphics.squares[1]; 2];
    assert!(page.markdown().starts_with("- ☐ Rye\n- ☒ Oats\n- ☐ Flax\n- ☐ Hens"));
}

#[test]
fn an_item_keeps_its_second_line_beside_another_list() {
    let mut page = Page::new();
    page.put(300.0, 200.0, "• Hens that are kept for their eggs and");
    page.lines(100.0, 200.0, &["• Rye", "• Oats"]).put(310.0, 212.0, "feathers");
    assert!(page.markdown().contains("eggs and feathers"));
}

#[test]
fn two_lines_of_a_cell_stay_apart_beside_a_large_sign() {
    let mut page = Page::new();
    page.sized(100.0, 207.0, 13.0, "▲ ");
    page.sized(113.0, 200.0, 7.0, "Make sure that it ");
    page.sized(115.0, 208.0, 7.0, "is correct.");
    let mut letters = String::new();
    let mut words = words::find(&glyphs::distinct(&page.0), &page.0, &mut letters);
    let rows = lines::rows(&mut words);
    assert_eq!(rows.iter().map(|row| row.words.len()).collect::<Vec<_>>(), [5, 2]);
}
