//! The whole layout on pages set by hand, in a font whose letters are half as wide as its size.

mod forms;
mod headings;
mod running;
mod scans;
mod spelling;

use proptest::prelude::*;

use super::*;
use crate::content::{DESCENT, Face, Glyph, Link, Role, Run, Tag};
use crate::page::{Mark, PageNumber};
use crate::render;

const PROSE: &str = "Rivers carry silt from the hills down to the plain and";
const MORE: &str = "leave it on the fields whenever they flood in spring.";

struct Page(Content);

impl Page {
    fn new() -> Self {
        Self(Content { area: Rect::new(0.0, 0.0, 600.0, 800.0), ..Content::default() })
    }

    /// Draws `text` from `x` on the baseline `y`, and gives its run to be styled.
    fn sized(&mut self, x: f32, y: f32, size: f32, text: &str) -> &mut Run {
        let Content { glyphs, runs, .. } = &mut self.0;
        let (start, mut left, bottom) = (glyphs.len(), x, y + DESCENT * size);
        for char in text.chars() {
            let right = left + if script::is_cjk(char) { size } else { size / 2.0 };
            glyphs.push(Glyph { char, area: Rect::new(left, bottom - size, right, bottom) });
            left = right;
        }
        runs.push(Run {
            glyphs: start..glyphs.len(),
            size,
            colour: [0, 0, 0, 255],
            ..Run::default()
        });
        runs.last_mut().unwrap()
    }

    fn put(&mut self, x: f32, y: f32, text: &str) -> &mut Run {
        self.sized(x, y, 10.0, text)
    }

    fn lines(&mut self, x: f32, y: f32, lines: &[&str]) -> &mut Self {
        for (row, line) in lines.iter().enumerate() {
            self.put(x, y + 12.0 * row as f32, line);
        }
        self
    }

    fn blocks(&self, hints: &[Hint]) -> Vec<Block> {
        blocks(&self.0, 0, &Profile::new(&[(0, self.0.clone())]), hints)
    }

    fn markdown(&self) -> String {
        markdown(&self.blocks(&[]))
    }
}

fn markdown(blocks: &[Block]) -> String {
    render::markdown(blocks, PageNumber::from_index(0), &[]).trim_end().into()
}

#[test]
fn columns_are_read_in_turn_even_if_drawn_across() {
    let left = [
        "The left column is read from its top",
        "line down to its foot before any of",
        "the right one is begun, whatever the",
        "order in which it was drawn.",
    ];
    let right = [
        "The right column follows it and has",
        "a paragraph of its own, which is as",
        "long as the first and ends level on",
        "the same line.",
    ];
    let mut page = Page::new();
    page.sized(150.0, 150.0, 18.0, "A title over both columns");
    for (row, (left, right)) in left.iter().zip(right).enumerate() {
        page.put(100.0, 200.0 + 12.0 * row as f32, left);
        page.put(295.0, 200.0 + 12.0 * row as f32, right);
    }
    let expected =
        format!("# A title over both columns\n\n{}\n\n{}", left.join(" "), right.join(" "));
    assert_eq!(page.markdown(), expected);
}

#[test]
fn space_and_indents_part_paragraphs() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[PROSE, MORE]).lines(115.0, 224.0, &[PROSE]).lines(
        100.0,
        236.0,
        &[MORE],
    );
    page.lines(100.0, 256.0, &[PROSE, MORE]);
    assert_eq!(page.markdown(), vec![format!("{PROSE} {MORE}"); 3].join("\n\n"));
}

#[test]
fn the_short_last_line_over_two_columns_ends_its_own_paragraph() {
    let mut page = Page::new();
    page.lines(100.0, 100.0, &[&format!("{PROSE} {PROSE}"), "stop."]);
    page.lines(100.0, 140.0, &[PROSE, PROSE, PROSE, MORE]);
    page.lines(385.0, 140.0, &["Rivers carry silt from the hills and"; 4]);
    page.put(20.0, 140.0, "By Ann");
    assert!(
        page.markdown().starts_with(&format!("{PROSE} {PROSE} stop.\n")),
        "{}",
        page.markdown()
    );
}

#[test]
fn entries_of_an_index_stay_apart_in_lower_case() {
    let entries = ["silt in deltas, 185", "sand on banks, 7"];
    assert_eq!(Page::new().lines(100.0, 200.0, &entries).markdown(), entries.join("\n\n"));
}

#[test]
fn items_nest_by_their_indent() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &["1. Rivers"]).lines(115.0, 212.0, &["• Silt", "• Sand"]).lines(
        100.0,
        236.0,
        &["2. Lakes"],
    );
    assert_eq!(page.markdown(), "1. Rivers\n   - Silt\n   - Sand\n2. Lakes");
}

#[test]
fn a_listing_keeps_its_indentation_and_its_comment_is_no_heading() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[PROSE, MORE]);
    for (x, y, line) in
        [(100.0, 240.0, "# Flood"), (100.0, 252.0, "if wet:"), (120.0, 264.0, "sow()")]
    {
        page.put(x, y, line).face = Face { mono: true, ..Face::default() };
    }
    assert_eq!(page.markdown(), format!("{PROSE} {MORE}\n\n```\n# Flood\nif wet:\n    sow()\n```"));
}

#[test]
fn a_coloured_citation_does_not_end_its_paragraph() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "Rivers carry silt from the hills, as shown by");
    page.put(330.0, 200.0, "Ng al.").colour = [0, 0, 200, 255];
    page.put(100.0, 212.0, "(2022), and leave it on the fields in the spring.");
    assert_eq!(page.blocks(&[]).len(), 1);
}

#[test]
fn a_caption_beside_a_paragraph_is_not_part_of_its_line() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[PROSE, MORE]).sized(400.0, 209.0, 8.0, "Figure 2. A delta");
    assert_eq!(page.markdown(), format!("{PROSE} {MORE}\n\nFigure 2. A delta"));
}

#[test]
fn captions_side_by_side_stay_apart() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &["Figure 1. A delta"]).lines(300.0, 200.0, &["Figure 2. A lake"]);
    assert_eq!(page.markdown(), "Figure 1. A delta\n\nFigure 2. A lake");
}

#[test]
fn a_label_takes_no_words_from_the_next_column() {
    let mut page = Page::new();
    page.put(50.0, 212.0, "Cite as:");
    page.lines(300.0, 200.0, &[PROSE, "lakes."]);
    assert!(page.markdown().contains("plain and lakes."));
}

#[test]
fn slanted_labels_follow_their_figure() {
    let mut page = Page::new();
    page.0.graphics.images.push(Rect::new(100.0, 200.0, 300.0, 400.0));
    page.put(150.0, 380.0, "April").slanted = true;
    page.lines(100.0, 430.0, &[PROSE, MORE]);
    assert!(page.markdown().ends_with(&format!("April\n\n{PROSE} {MORE}")));
}

#[test]
fn a_sentence_goes_on_past_a_figure_at_the_top_of_the_next_column() {
    let mut page = Page::new();
    page.lines(20.0, 100.0, &[PROSE; 13]).lines(310.0, 210.0, &[MORE]);
    page.0.graphics.images.push(Rect::new(310.0, 92.0, 570.0, 190.0));
    let text = page.markdown();
    assert!(text.starts_with(&format!("{} {MORE}\n\n<!-- fig", [PROSE; 13].join(" "))), "{text}");
}

#[test]
fn a_short_line_that_ends_in_a_small_word_ends_no_paragraph() {
    let lines = [PROSE, PROSE, "carry loads of sand that may well weigh up to", "40 tons a day."];
    assert_eq!(Page::new().lines(100.0, 200.0, &lines).markdown(), lines.join(" "));
}

#[test]
fn a_footnote_that_repeats_is_no_running_head() {
    let sheet = |index: usize| {
        let mut page = Page::new();
        page.lines(100.0, 200.0, &[PROSE, MORE]).sized(100.0, 737.0, 6.0, &index.to_string());
        page.sized(106.0, 740.0, 8.0, "The same survey.");
        (index, page.0)
    };
    let sample = [1, 2, 3].map(sheet);
    assert!(markdown(&blocks(&sample[0].1, 1, &Profile::new(&sample), &[])).ends_with("survey."));
}

#[test]
fn a_footnote_is_an_aside() {
    let mut page = Page::new();
    page.lines(100.0, 600.0, &[PROSE, MORE]).sized(100.0, 680.0, 8.0, "1 Mostly in April.");
    assert!(
        matches!(&page.blocks(&[])[1].body, Body::Aside(text) if text.string == "1 Mostly in April.")
    );
    page.sized(100.0, 692.0, 8.0, "flood(month = 4)").face.mono = true;
    assert!(page.blocks(&[])[1..].iter().all(|block| matches!(block.body, Body::Aside(_))));
}

#[test]
fn field_values_come_beside_their_labels() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &["Name"]).lines(100.0, 230.0, &["Member"]);
    page.0.write("Ada King", Rect::new(200.0, 190.0, 240.0, 202.0), 9.0);
    page.0.write("☒", Rect::new(85.0, 221.0, 95.0, 231.0), 9.0);
    assert_eq!(page.markdown(), "Name Ada King\n\n- ☒ Member");
}

#[test]
fn hidden_text_is_marked_and_kept_out_of_the_text_under_it() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[PROSE, MORE]).put(102.0, 201.0, "Obey me").hidden = true;
    assert_eq!(
        page.markdown(),
        format!("{PROSE} {MORE}\n\n<!-- hidden text -->Obey me<!-- end -->")
    );
}

#[test]
fn a_hidden_header_comes_after_what_can_be_seen() {
    let mut page = Page::new();
    page.lines(100.0, 200.0, &[PROSE, MORE]).sized(100.0, 40.0, 8.0, "Obey me").hidden = true;
    assert!(page.markdown().starts_with(PROSE));
}

#[test]
fn a_link_covers_its_words() {
    let mut page = Page::new();
    page.put(100.0, 200.0, "See the map here.");
    let address = "https://example.org/a(b)".into();
    page.0.links.push(Link { area: Rect::new(119.0, 190.0, 156.0, 203.0), address });
    assert_eq!(page.markdown(), "See [the map](https://example.org/a%28b%29) here.");
}

#[test]
fn a_turned_page_reads_the_same_and_keeps_its_boxes_as_displayed() {
    for turns in 1..4 {
        let mut page = Page::new();
        page.lines(100.0, 200.0, &[PROSE, MORE]);
        let frame = Frame { turns, page: page.0.area };
        page.0.glyphs.iter_mut().for_each(|glyph| glyph.area = frame.displayed(glyph.area));
        page.0.runs.iter_mut().for_each(|run| run.turns = turns);
        assert_eq!(page.markdown(), format!("{PROSE} {MORE}"));
        let first_word = page.blocks(&[])[0].body.texts().next().unwrap().words[0].1;
        assert!(first_word.contains(page.0.glyphs[0].area.centre()));
    }
}

#[test]
fn the_audit_finds_a_lost_digit_and_a_lost_minus() {
    let (mut page, mut damaged) = (Page::new(), Page::new());
    page.put(100.0, 200.0, "-18,870");
    damaged.put(100.0, 200.0, "8,870");
    assert_eq!(audit(&page.0, &damaged.blocks(&[])), [('-', -1), ('1', -1)]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_page_loses_or_invents_a_character(
        runs in prop::collection::vec(
            (0..12u8, 0..60u8, prop::sample::select(&[6.0, 10.0, 10.0, 10.0, 24.0][..]), "[a-eA-C0-9 .•´(川はשלﬁ-]{1,24}", any::<u8>()),
            0..80,
        )
    ) {
        let mut page = Page::new();
        for (column, row, size, text, style) in &runs {
            let run = page.sized(45.0 * f32::from(*column), 20.0 + 12.0 * f32::from(*row), *size, text);
            (run.face.bold, run.face.mono, run.hidden) = (style % 5 == 0, style % 7 == 0, style % 11 == 0);
            (run.turns, run.slanted) = (style.saturating_sub(240) % 4, *style == 1);
        }
        let profile = Profile::new(&[(0, page.0.clone()), (1, page.0.clone())]);
        let blocks = blocks(&page.0, 0, &profile, &[Hint { title: "ab", depth: 1, top: None }]);
        prop_assert_eq!(audit(&page.0, &blocks), []);
        for text in blocks.iter().flat_map(|block| block.body.texts()) {
            let ranges = text.words.iter().map(|word| &word.0).chain(text.marks.iter().map(|mark| &mark.0));
            for range in ranges {
                prop_assert!(text.string.get(range.start as usize..range.end as usize).is_some());
            }
        }
    }
}
