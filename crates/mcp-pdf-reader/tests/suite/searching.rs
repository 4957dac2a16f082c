//! Phrases, patterns, ranking and folders.

use std::time::{Duration, Instant};

use mcp_pdf::Call;
use proptest::prelude::*;
use serde_json::json;

use crate::desk::{Desk, Tools, book, eventually, has, lacks, prose, seeded};

fn hits(replies: &[String]) -> Vec<&str> {
    replies
        .iter()
        .flat_map(|reply| reply.lines())
        .filter(|line| line.starts_with("- p. "))
        .collect()
}

#[test]
fn any_phrase_of_a_page_is_found_on_that_page() {
    let desk = Desk::new();
    desk.write("book.pdf", book(6));
    let reader = desk.reader();
    proptest!(seeded(150), |(page in 0..5_usize, start in 0..225_usize, length in 3..14_usize, shout: bool)| {
        let text = [prose(page), prose(page + 1)].concat().join(" ");
        let phrase = text.split(' ').skip(start).take(length).collect::<Vec<_>>().join(" ");
        let typed = if shout { phrase.to_uppercase().replace('É', "E").replace(' ', "  ") } else { phrase };
        let reply = reader.text("search", json!({"file_path": "book.pdf", "search_text": typed, "mode": "exact", "case_sensitive": !shout}));
        prop_assert!(reply.starts_with("1 match on 1 page") && reply.contains(&format!("\n- p. {}:", page + 1)), "{}", reply);
    });
}

#[test]
fn a_phrase_runs_over_a_hyphen_and_past_running_heads_and_is_shown_as_printed() {
    let desk = Desk::new();
    let search = |text: &str| {
        desk.reader().text(
            "search",
            json!({"file_path": "report.pdf", "search_text": text, "mode": "exact"}),
        )
    };
    has(&search("to international buyers"), "**to international buyers**");
    has(&search("the lower field"), "- p. 2 (printed 1) · 1 Summary: ");
    has(&search("| North | 18,870 |"), "**North 18,870**");
    has(&search("## 2.1 Revenue"), "**2.1 Revenue**");
    has(&search("CAFE"), "**café**");
    has(&search("north 18,870"), "· 2.1 Revenue: ");
    assert!(search("amounts in thousands").starts_with("3 matches on 3 pages"));
}

#[test]
fn paging_gives_every_hit_once_and_the_total_is_true() {
    let desk = Desk::new();
    desk.write("book.pdf", book(6));
    let total = (0..6).flat_map(prose).map(|line| line.matches("frost").count()).sum::<usize>();
    let search = |most: u32| {
        desk.reader().all(
            "search",
            json!({"file_path": "book.pdf", "search_text": "frost", "max_results": most}),
        )
    };
    let replies = search(7);
    assert!(
        total > 20
            && replies[0]
                .starts_with(&format!("{total} matches on 6 pages of book.pdf; showing 1-7\n"))
    );
    assert_eq!((hits(&replies).len(), hits(&replies)), (total, hits(&search(400))));
}

#[test]
fn case_patterns_and_pages_narrow_a_search() {
    let desk = Desk::new();
    let total = |mut args: serde_json::Value| {
        args["file_path"] = "report.pdf".into();
        desk.reader().reply("search", args, &Call::default()).unwrap().matches
    };
    assert_eq!(total(json!({"search_text": "Revenue"})), 3);
    assert_eq!(total(json!({"search_text": "Revenue", "case_sensitive": true})), 1);
    assert_eq!(total(json!({"search_text": "cafe", "case_sensitive": true})), 0);
    assert_eq!(total(json!({"search_text": "Revenue", "pages": "1-2"})), 0);
    assert_eq!(total(json!({"search_text": r"\b\d{2},\d{3}\b", "mode": "regex"})), 5);
    assert_eq!(total(json!({"search_text": "q*", "mode": "regex"})), 1);
}

#[test]
fn a_folder_is_searched_fairly_and_what_is_left_out_is_named() {
    let desk = Desk::new();
    desk.pdf("many.pdf", (0..30).map(|page| format!("{} marmalade", "z".repeat(page + 1))));
    desk.pdf("deep/er/one", ["Some marmalade."]);
    desk.pdf(".hidden/no.pdf", ["Hidden marmalade."]);
    desk.write("broken.pdf", "%PDF-1.4 nothing");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&desk.docs, desk.docs.join("deep/loop")).unwrap();
    let args = json!({"file_path": ".", "search_text": "marmalade", "max_results": 5});
    let replies = desk.reader().all("search", args);
    assert!(replies[0].starts_with("31 matches on 31 pages in 2 files"), "{}", replies[0]);
    has(&replies[0], "one\n- p. 1: Some **marmalade**.");
    assert_eq!(hits(&replies).len(), 31);
    let last = replies[0].lines().last().unwrap();
    assert!(last.starts_with("Not searched: broken.pdf (The PDF is truncated"), "{last}");
    has(last, "locked.pdf (The PDF needs a password); 2 attachments of parcel.pdf");
    has(last, "; scan.pdf pages 1-4 (scanned");
}

#[test]
fn a_folder_too_large_for_one_call_goes_on_in_the_background() {
    let desk = Desk::new();
    for file in 0..12 {
        desk.pdf(&format!("library/{file:02}.pdf"), [format!("Volume{file} is about quinces.")]);
    }
    let (reader, args) = (desk.reader(), json!({"file_path": "library", "search_text": "quinces"}));
    let deadline = Instant::now() + Duration::from_secs(1);
    // The first file to be done uses up the time.
    let dawdle = |_, _| std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
    let call = Call { deadline: Some(deadline), progress: &dawdle, lanes: 1, ..Call::default() };
    let first = reader.reply("search", args.clone(), &call).unwrap().text;
    assert!(first.starts_with("At least "), "{first}");
    has(&first, "reading goes on in the background");
    eventually(|| desk.cache_holds("volume11 is about").then_some(()));
    lacks(&reader.text("search", args), "Not searched");
}

#[test]
fn a_phrase_in_quotes_is_found_with_them_or_else_without() {
    let desk = Desk::new();
    desk.pdf("a.pdf", ["Say \"pear\" and mean pear, not a quince."]);
    for (text, found) in [("\"pear\"", "**\"pear\"**"), ("“a quince”", "**a quince**")] {
        let reply =
            desk.reader().text("search", json!({"file_path": "a.pdf", "search_text": text}));
        assert!(reply.starts_with("1 match on") && reply.contains(found), "{reply}");
    }
}

#[test]
fn attachments_are_named_where_they_are_not_read_or_searched() {
    let desk = Desk::new();
    let reader = desk.reader();
    has(
        &reader.text("read", json!({"file_path": "parcel.pdf"})),
        "<!-- attached: inner.pdf, invoice.xml;",
    );
    has(
        &reader.text("search", json!({"file_path": "parcel.pdf", "search_text": "41.50"})),
        "\nNot searched: 2 attachments",
    );
}
