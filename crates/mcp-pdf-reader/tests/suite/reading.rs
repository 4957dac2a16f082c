//! Pages, sections, budgets and cursors.

use std::time::Instant;

use mcp_pdf::{Call, Error};
use proptest::prelude::*;
use serde_json::json;

use crate::desk::{Desk, Tools, book, cursor, has, lacks, seeded, words};
use crate::pdf::{Pdf, line, lines};

#[test]
fn reading_by_cursor_at_any_budget_gives_all_the_text_once() {
    let desk = Desk::new();
    desk.write("book.pdf", book(4));
    let reader = desk.reader();
    proptest!(seeded(24), |(budget in prop_oneof![1..200_u32, 200..3000_u32], format in "markdown|text", file in "book|marked")| {
        let read = |budget: u32| reader.all("read", json!({"file_path": format!("{file}.pdf"), "format": format, "max_tokens": budget}));
        prop_assert_eq!(words(&read(budget).concat()).concat(), words(&read(200_000).concat()).concat());
    });
}

#[test]
fn a_reply_keeps_to_its_budget_and_says_what_remains() {
    let desk = Desk::new();
    desk.write("book.pdf", book(40));
    let reply = desk.reader().text("read", json!({"file_path": "book.pdf"}));
    let pages = reply.matches("<!-- page ").count();
    assert!((4000..32_000).contains(&reply.len()), "{}", reply.len());
    has(&reply, &format!("<!-- more: pages {}-40 remain; repeat the call with cursor=", pages + 1));
}

#[test]
fn hidden_text_that_is_cut_stays_marked_in_every_reply() {
    let desk = Desk::new();
    let secret = vec!["secret ".repeat(12); 20];
    desk.write("a.pdf", Pdf::of([lines(80.0, ["Seen."]) + "1 g " + &lines(120.0, secret)]).bytes());
    let replies = desk.reader().all("read", json!({"file_path": "a.pdf", "max_tokens": 200}));
    assert!(replies.len() > 2);
    for reply in replies {
        let seen = reply
            .split("<!-- hidden text -->")
            .map(|part| part.split_once("<!-- end -->").map_or(part, |(_, after)| after));
        lacks(&seen.collect::<String>(), "secret");
    }
}

#[test]
fn a_cursor_goes_on_in_a_copy_and_is_refused_after_a_change() {
    let (here, there) = (Desk::new(), Desk::new());
    here.write("a.pdf", book(3));
    there.write("b.pdf", book(3));
    let replies = here.reader().all("read", json!({"file_path": "a.pdf", "max_tokens": 500}));
    let next = json!({"file_path": "b.pdf", "max_tokens": 500, "cursor": cursor(&replies[0])});
    assert_eq!(there.reader().text("read", next.clone()), replies[1]);
    there.write("b.pdf", book(4));
    has(&there.reader().error("read", next), "the file changed");
}

#[test]
fn a_section_is_read_from_its_heading_to_the_next_of_its_rank() {
    let reader = &Desk::new();
    let read = |section: &str| {
        reader.reader().text("read", json!({"file_path": "report.pdf", "section": section}))
    };
    let revenue = read("2.1");
    assert!(
        revenue.contains("18,870") && !revenue.contains("pear trees") && !revenue.contains("Costs"),
        "{revenue}"
    );
    let results = read("results");
    assert!(results.contains("packing") && !results.contains("<!-- page 4"), "{results}");
    assert!(read("Summary").trim_end().ends_with("field with pear trees."));
}

#[test]
fn without_bookmarks_the_headings_make_the_outline_and_ambiguity_gets_candidates() {
    let desk = Desk::new();
    let page =
        |title: &str, body: &str| line('B', 18.0, 72.0, 200.0, title) + &lines(240.0, [body; 4]);
    desk.write(
        "a.pdf",
        Pdf::of([
            page("1 Method", "We counted the trees by hand."),
            page("2 Method", "We weighed the fruit in crates."),
        ])
        .bytes(),
    );
    let reader = desk.reader();
    has(
        &reader.text("info", json!({"file_path": "a.pdf"})),
        "headings on pages 1-2):\n- 1 Method · p. 1\n- 2 Method · p. 2",
    );
    has(
        &reader.error("read", json!({"file_path": "a.pdf", "section": "method"})),
        "- 2 Method (p. 2)",
    );
    lacks(
        &reader.text("read", json!({"file_path": "a.pdf", "section": "2 Method (p. 2)"})),
        "trees",
    );
}

#[test]
fn a_range_past_the_end_is_cut_and_a_cyclic_outline_is_read_once() {
    let desk = Desk::new();
    let mut pdf = Pdf::of([lines(100.0, ["Only page."])]);
    let entry = pdf.reference(0);
    pdf.object(&format!("/Title (Loop) /First {entry} /Next {entry}"));
    pdf.catalog = format!("/Outlines << /First {entry} >>");
    desk.write("a.pdf", pdf.bytes());
    assert_eq!(
        desk.reader().text("info", json!({"file_path": "a.pdf"})).matches("Loop").count(),
        1
    );
    assert_eq!(
        desk.reader().text("read", json!({"file_path": "a.pdf", "pages": "1-99"})),
        "<!-- page 1 -->\nOnly page.\n"
    );
}

#[test]
fn a_call_with_no_time_left_gives_what_is_cached_and_says_what_is_missing() {
    let desk = Desk::new();
    desk.pdf("a.pdf", ["Quinces first.", "Medlars second.", "Damsons third."]);
    let (reader, late) =
        (desk.reader(), Call { deadline: Some(Instant::now()), ..Call::default() });
    assert_eq!(
        reader.reply("read", json!({"file_path": "a.pdf"}), &late).unwrap_err(),
        Error::OutOfTime
    );
    reader.text("read", json!({"file_path": "a.pdf", "pages": 1}));
    has(
        &reader.reply("read", json!({"file_path": "a.pdf"}), &late).unwrap().text,
        "pages 2-3 remain (time ran out)",
    );
    let search = reader
        .reply("search", json!({"file_path": "a.pdf", "search_text": "quinces"}), &late)
        .unwrap()
        .text;
    assert!(
        search.starts_with("At least 1 match on 1 page of a.pdf (1 page searched)"),
        "{search}"
    );
    has(&search, "\nNot searched: pages 2-3 (time ran out");
}

#[test]
fn a_truncated_file_that_still_opens_says_so_in_every_tool() {
    let desk = Desk::new();
    let whole = book(2);
    let end = whole.windows(9).position(|window| window == b"startxref").unwrap();
    desk.write("a.pdf", &whole[..end]);
    let (reader, file) = (desk.reader(), json!({"file_path": "a.pdf"}));
    let search = reader.text("search", json!({"file_path": "a.pdf", "search_text": "frost"}));
    for reply in [reader.text("info", file.clone()), reader.text("read", file), search] {
        has(&reply, "the file is truncated");
    }
}

#[test]
fn a_section_keeps_its_last_page_if_that_cannot_be_read() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let pages =
        [pdf.page(&lines(100.0, ["Start"]), ""), pdf.page("100 100 m 300 500 l 400 90 l f", "")];
    let [group, first, second] = [0, 1, 2].map(|later| pdf.reference(later));
    pdf.object(&format!("/Title (Group) /First {first} /Next {second}"));
    pdf.object(&format!("/Title (Start) /Dest [{} /Fit]", pages[0]));
    pdf.object(&format!("/Title (Next) /Dest [{} /XYZ 0 50 0]", pages[1]));
    pdf.catalog = format!("/Outlines << /First {group} >>");
    desk.write("a.pdf", pdf.bytes());
    let reply = desk.reader().text("read", json!({"file_path": "a.pdf", "section": "Group"}));
    assert!(reply.contains("Start") && reply.contains("<!-- page 2 -->"), "{reply}");
}

#[test]
fn a_bookmark_that_comes_a_page_before_its_heading_leads_to_the_heading() {
    let desk = Desk::new();
    let mut pdf = Pdf::default();
    let page = |title, body| line('B', 18.0, 72.0, 200.0, title) + &lines(240.0, [body; 4]);
    let first = pdf.page(&page("Method", "We counted the trees by hand."), "");
    pdf.page(&page("Sources", "The parish keeps the old maps."), "");
    let [method, sources] = [0, 1].map(|later| pdf.reference(later));
    pdf.object(&format!("/Title (Method) /Dest [{first} /XYZ 0 620 0] /Next {sources}"));
    pdf.object(&format!("/Title (Sources) /Dest [{first} /XYZ 0 560 0]"));
    pdf.catalog = format!("/Outlines << /First {method} >>");
    desk.write("a.pdf", pdf.bytes());
    let read =
        |section| desk.reader().text("read", json!({"file_path": "a.pdf", "section": section}));
    let (method, sources) = (read("Method"), read("Sources"));
    assert_eq!(method.matches("trees").count(), 4, "{method}");
    assert!(sources.starts_with("<!-- page 2 -->") && !method.contains("parish"), "{sources}");
}
