//! How glyphs become the words of the text.

use super::*;

#[test]
fn a_broken_word_is_joined_and_a_compound_keeps_its_hyphen() {
    let mut page = Page::new();
    page.lines(
        100.0,
        200.0,
        &["It is an inter-", "esting and well-", "known pre-1990 x-", "ray result."],
    );
    assert_eq!(page.markdown(), "It is an interesting and well-known pre-1990 x-ray result.");
    let address = Page::new().lines(100.0, 200.0, &["Write to ann-", "lee@example.org"]).markdown();
    assert_eq!(address, "Write to ann-lee@example.org");
}

#[test]
fn a_superscript_never_fuses_with_a_number() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "It rose to 18,870");
    page.sized(185.0, 196.0, 7.0, "12");
    assert_eq!(page.markdown(), "It rose to 18,870¹²");
}

#[test]
fn an_overprint_is_read_once_and_a_double_letter_twice() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "Full 1100");
    page.put(100.0, 212.0, "stop.");
    page.put(100.4, 200.3, "Full 1100");
    assert_eq!(page.markdown(), "Full 1100 stop.");
}

#[test]
fn a_number_drawn_in_part_and_then_whole_is_read_whole() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "Yield 54 5");
    page.put(100.0, 200.0, "Yield 54.5");
    assert_eq!(page.markdown(), "Yield 54.5");
}

#[test]
fn spread_letters_make_words_even_where_kerning_holds_a_pair() {
    let (mut page, mut left) = (Page::new(), 100.0);
    for (letters, gap) in [("Wi", 1.7), ("n", 1.7), ("e", 6.0), ("l", 1.7), ("i", 1.7), ("st", 0.0)]
    {
        page.put(left, 200.0, &format!("{letters} "));
        left += 5.0 * letters.len() as f32 + gap;
    }
    assert_eq!(page.markdown(), "Wine list");
}

#[test]
fn text_that_overflows_a_wall_does_not_fuse_with_the_next_cell() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "Orchard");
    page.put(133.0, 200.0, "756");
    assert_eq!(page.markdown(), "Orchard756");
    let area = Rect::new(131.0, 190.0, 131.5, 204.0);
    page.0.graphics.rules.push(crate::content::Fill { area, colour: [0, 0, 0, 255] });
    assert_eq!(page.markdown(), "Orchard 756");
}

#[test]
fn an_accent_drawn_by_itself_joins_its_letter() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "caf´");
    page.put(115.0, 200.0, "e");
    assert_eq!(page.markdown(), "café");
}

#[test]
fn a_drop_cap_starts_its_word() {
    let mut page = Page::new();
    page.sized(80.0, 212.0, 32.0, "R");
    page.lines(100.0, 200.0, &[&PROSE[1..], MORE]);
    assert_eq!(page.markdown(), format!("{PROSE} {MORE}"));
}

#[test]
fn japanese_gets_no_spaces_across_or_down() {
    let mut across = Page::new();
    across.lines(100.0, 200.0, &["川は山から土を運", "んで平野を作る。"]);
    let mut down = Page::new();
    for (column, line) in ["川は山から土を運", "んで平野を作る。"].iter().enumerate()
    {
        for (row, char) in line.chars().enumerate() {
            down.put(300.0 - 14.0 * column as f32, 200.0 + 10.0 * row as f32, &char.to_string());
        }
    }
    assert_eq!([across.markdown(), down.markdown()], ["川は山から土を運んで平野を作る。"; 2]);
}

#[test]
fn hebrew_comes_in_logical_order_around_numbers_and_latin() {
    let mut page = Page::new();
    page.put(100.0, 200.0, ".םלוע PDF 120 םולש");
    assert_eq!(page.markdown(), "שלום PDF 120 עולם.");
}

#[test]
fn an_arrow_at_the_end_of_a_line_is_no_hyphen() {
    assert_eq!(
        Page::new().lines(100.0, 200.0, &["Call is.na<-", "to set it."]).markdown(),
        "Call is.na<- to set it."
    );
}

#[test]
fn a_small_figure_far_from_other_words_is_no_superscript() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "Depth of the river ");
    page.sized(204.0, 197.5, 7.0, "65");
    assert_eq!(page.markdown(), "Depth of the river 65");
}
