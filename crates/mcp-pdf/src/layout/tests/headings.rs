//! Which lines are headings.

use super::*;

#[test]
fn headings_come_from_looks_tags_and_bookmarks() {
    let mut page = Page::new();
    page.put(100.0, 180.0, "2.1 Deltas").face.bold = true;
    page.lines(100.0, 200.0, &[PROSE, MORE]);
    page.put(100.0, 240.0, "on banks").tag = Tag { role: Role::Heading(3), element: 1 };
    page.lines(100.0, 260.0, &[PROSE, MORE, "2.2 Plains and", "their farms", PROSE, MORE]);
    let hint = Hint { title: "Plains and their farms", depth: 4, top: None };
    let text = markdown(&page.blocks(&[hint]));
    let headings: Vec<&str> = text.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(headings, ["## 2.1 Deltas", "### on banks", "#### 2.2 Plains and their farms"]);
}

#[test]
fn a_bookmark_names_the_line_that_its_title_leads() {
    let mut page = Page::new();
    page.lines(100.0, 180.0, &["silt"]).lines(200.0, 180.0, &["Measure what a river carries"]);
    page.lines(100.0, 210.0, &[PROSE, MORE]);
    let hint = Hint { title: "silt", depth: 2, top: Some(160.0) };
    assert!(markdown(&page.blocks(&[hint])).starts_with("## silt Measure"));
}

#[test]
fn the_name_of_an_axis_is_no_heading() {
    let mut page = Page::new();
    page.0.graphics.images.push(Rect::new(100.0, 200.0, 300.0, 400.0));
    page.put(190.0, 411.0, "Year").face.bold = true;
    assert!(!page.lines(100.0, 430.0, &[PROSE, MORE]).markdown().contains('#'));
}

#[test]
fn a_title_is_a_heading_on_a_page_with_little_else() {
    let mut page = Page::new();
    page.sized(100.0, 200.0, 30.0, "Rivers of the northern plain");
    page.lines(100.0, 400.0, &["A survey for the county", "Second edition"]);
    assert!(page.markdown().starts_with("# Rivers"));
}

#[test]
fn a_bold_line_over_a_figure_is_a_heading() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[PROSE, MORE]).put(100.0, 240.0, "Deltas").face.bold = true;
    page.0.graphics.images.push(Rect::new(100.0, 250.0, 300.0, 400.0));
    assert!(page.markdown().contains("# Deltas\n"));
}

#[test]
fn a_small_heading_stands_out_by_weight_font_and_colour() {
    let mut page = Page::new();
    let run = page.sized(100.0, 180.0, 8.8, "Deltas");
    (run.face, run.colour) = (Face { bold: true, name: 1, ..Face::default() }, [200, 0, 0, 255]);
    assert!(page.lines(100.0, 200.0, &[PROSE, MORE]).markdown().starts_with("# Deltas"));
}

#[test]
fn bold_labels_with_values_are_a_paragraph_each_and_no_headings() {
    let mut page = Page::new();
    for (y, label, value) in
        [(160.0, "Surveyed by:", "Ada King of Hull"), (172.0, "Date of work:", "1/9/2015")]
    {
        page.put(100.0, y, label).face.bold = true;
        page.put(170.0, y, value);
    }
    assert_eq!(page.markdown(), "Surveyed by: Ada King of Hull\n\nDate of work: 1/9/2015");
}

#[test]
fn a_heading_is_not_listed_with_the_bold_item_under_it() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[PROSE, MORE]).put(100.0, 240.0, "Friday").face.bold = true;
    page.put(110.0, 254.0, "• No school").face.bold = true;
    assert!(page.markdown().contains("# Friday\n"));
}

#[test]
fn a_heading_may_stand_over_a_paragraph_that_runs_into_the_next_column() {
    let (line, last) = ("and the river runs on past the mill", "until it comes to the sea.");
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[line, line, last]).put(100.0, 250.0, "Deltas").face.bold = true;
    page.lines(100.0, 268.0, &["Silt is left where the water slows,", line, line]);
    page.lines(300.0, 200.0, &[line, line, line, line, line, last]);
    assert!(page.markdown().contains("# Deltas\n"));
}

#[test]
fn a_title_may_stand_far_over_its_text() {
    let mut page = Page::new();
    page.sized(100.0, 140.0, 11.0, "Contents").face.bold = true;
    assert!(page.lines(100.0, 220.0, &[PROSE, MORE]).markdown().starts_with("# Contents"));
}

#[test]
fn the_lines_of_a_title_may_be_far_apart() {
    let mut page = Page::new();
    page.sized(100.0, 140.0, 14.0, "How the rivers of the plain were first");
    page.sized(100.0, 168.0, 14.0, "surveyed");
    page.lines(100.0, 200.0, &[PROSE, MORE, PROSE, MORE]);
    assert!(page.markdown().contains("first surveyed\n"));
}

#[test]
fn a_bookmark_names_a_line_whose_number_is_spelt_out_or_that_tops_the_page() {
    for (y, line, title) in [(160.0, "CHAPTER THREE: Deltas", "3: Deltas"), (40.0, "Silt", "Silt")]
    {
        let mut page = Page::new();
        page.sized(100.0, y, 9.0, line);
        page.lines(100.0, 200.0, &[PROSE, MORE]);
        let blocks = page.blocks(&[Hint { title, depth: 1, top: None }]);
        assert!(markdown(&blocks).starts_with(&format!("# {line}\n")));
    }
}

#[test]
fn a_large_sentence_that_leads_to_a_list_is_no_heading() {
    let mut page = Page::new();
    page.sized(100.0, 170.0, 12.0, "The rivers that were surveyed in that year are these:");
    assert!(!page.lines(100.0, 200.0, &[PROSE, MORE, PROSE, MORE]).markdown().contains('#'));
}

#[test]
fn a_remark_or_ordinary_text_beside_small_print_is_no_heading() {
    let mut page = Page::new();
    page.sized(100.0, 150.0, 14.0, "(in thousands)");
    for row in 0..20 {
        page.sized(100.0, 200.0 + 8.0 * row as f32, 6.5, PROSE);
    }
    page.put(100.0, 400.0, "Continued overleaf");
    assert!(!page.markdown().contains('#'), "{}", page.markdown());
}
