//! The text layers of scans.

use super::*;

#[test]
fn columns_are_parted_though_they_lean_and_their_gutter_is_a_mere_space() {
    let lines = [
        "silt comes down from hills BARGES GO UP WITH TIDES",
        "rivers overflowing in June UNLOADING THEIR CARGOES",
        "a meadow is fertilised too AND RETURNING OVERNIGHT",
    ];
    let mut page = Page::new();
    for (row, line) in (0..40u8).map(f32::from).zip(lines.iter().cycle()) {
        let (x, y) = (100.0 + 0.2 * row, 200.0 + 12.0 * row);
        page.put(x, y, line).colour = [0; 4];
    }
    let text = page.markdown();
    assert!(text.rfind("hills") < text.find("BARGES"), "{text}");
}

#[test]
fn a_word_that_is_measured_small_is_no_superscript() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "Telephone ").colour = [0; 4];
    page.sized(150.0, 198.0, 7.0, "278").colour = [0; 4];
    assert_eq!(page.markdown(), "Telephone 278");
}
