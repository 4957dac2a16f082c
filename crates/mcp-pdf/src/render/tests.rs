//! Whatever a document says stays text, as a CommonMark parser sees it.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;
use crate::page::Mark;

fn rendered(body: Body) -> String {
    markdown(&[Block { body, area: Rect::default() }], PageNumber::from_index(0), &[])
}

/// The text that a parser finds, and how many elements it opens.
fn parsed(markdown: &str) -> (String, usize) {
    let (mut text, mut elements) = (String::new(), 0);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Text(part) => text += &part,
            Event::End(_) | Event::Start(Tag::List(_)) => {}
            _ => elements += 1,
        }
    }
    (text, elements)
}

fn markup() -> impl Strategy<Value = String> {
    let parts =
        "<!--,-->,<b>,&amp;,*,**,_,__,~,`,```,[,],(,),:,#,>,-,+,1.,\\,!,|,a,b, , ".split(',');
    prop::collection::vec(prop::sample::select(parts.collect::<Vec<_>>()), 1..10)
        .prop_map(|parts| parts.concat().trim().to_owned())
        .prop_filter("a block has words", |words| !words.is_empty())
}

#[test]
fn what_cannot_be_markup_is_left_alone() {
    let words = "a_b_c < 2 * 3 & x[1] in C:\\dir costs ~5 #1 or more*";
    assert_eq!(inline(words), words);
}

#[test]
fn controls_become_spaces() {
    assert_eq!(inline("a\u{1B}[0m\nb\u{202E}c\u{85}d"), "a [0m b c d");
}

#[test]
fn only_links_that_say_more_than_their_words_are_written() {
    let link = |words: &str, address: &str| {
        let marks = vec![(0..words.len() as u32, Mark::Link(address.into()))];
        rendered(Body::Paragraph(Text { marks, ..words.to_owned().into() }))
    };
    assert_eq!(link("map", "https://example.org/-->"), "[map](https://example.org/--%3E)\n\n");
    assert_eq!(link("example.org", "https://example.org/"), "example.org\n\n");
    assert_eq!(link("map", "javascript:run()"), "map\n\n");
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 4000, ..crate::seeded() })]

    #[test]
    fn words_stay_words_in_every_block(words in markup()) {
        let text = || Text::from(words.clone());
        let item = Body::Item { depth: 0, text: format!("• {words}").into() };
        for body in [Body::Paragraph(text()), Body::Heading { depth: 2, text: text() }, item] {
            let markdown = rendered(body);
            prop_assert!(!markdown.contains("<!--") && !markdown.contains("-->"), "{markdown}");
            prop_assert_eq!(parsed(&markdown), (words.clone(), 1), "{}", markdown);
        }
    }

    #[test]
    fn code_stays_in_its_fence_and_plain_text_forges_no_comment(words in markup()) {
        let code = Body::Code(format!("{words}\n{words}").into());
        let plain = text(&[Block { body: code.clone(), area: Rect::default() }]);
        prop_assert!(!plain.contains("<!--") && !plain.contains("-->"));
        prop_assert_eq!(parsed(&rendered(code)).1, 1);
    }
}
