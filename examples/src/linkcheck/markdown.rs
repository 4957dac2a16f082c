//! Finds the links in a Markdown document.

use std::collections::HashSet;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    /// Where it first appears.
    pub line: usize,
    /// Without its fragment, which a server never sees.
    pub url: String,
}

#[derive(Default)]
pub(super) struct Links {
    /// Each distinct http or https link.
    pub web: Vec<Link>,
    /// How many distinct links of other kinds there are.
    pub others: usize,
}

/// Links, images and bare URLs, but nothing in code.
pub(super) fn links(document: &str) -> Links {
    let line_ends: Vec<_> = document.match_indices('\n').map(|(offset, _)| offset).collect();
    let (mut links, mut seen) = (Links::default(), HashSet::new());
    let mut add = |url: &str, offset: usize| {
        let is_web = url
            .split_once(':')
            .is_some_and(|(scheme, _)| matches!(&*scheme.to_lowercase(), "http" | "https"));
        let url = url.split_once('#').filter(|_| is_web).map_or(url, |(page, _)| page).to_owned();
        match (seen.insert(url.clone()), is_web) {
            (true, true) => links
                .web
                .push(Link { line: line_ends.partition_point(|end| *end < offset) + 1, url }),
            (true, false) => links.others += 1,
            (false, _) => {}
        }
    };
    let mut bare = LinkFinder::new();
    bare.kinds(&[LinkKind::Url]);
    // Text in a code block or in a link's label is no link, whatever it looks like.
    let mut quoting = 0;
    let parser = Parser::new_ext(document, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
    for (event, span) in TextMergeWithOffset::new(parser.into_offset_iter()) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                add(&dest_url, span.start);
                quoting += 1;
            }
            Event::Start(Tag::CodeBlock(_)) => quoting += 1,
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => quoting -= 1,
            Event::Text(text) if quoting == 0 => {
                bare.links(&text).for_each(|link| add(link.as_str(), span.start))
            }
            _ => {}
        }
    }
    links
}
