//! `get_pdf_info`: what a document is and holds, or which documents a folder has.

use std::path::Path;

use super::arguments::InfoArgs;
use super::outline::{Outline, Section};
use super::{LONG_DOCUMENT, Reader, Reply, budget, given};
use crate::call::Call;
use crate::error::Result;
use crate::layout::Profile;
use crate::page::{Attachment, Body, Origin, Page, PageNumber};
use crate::search::Heading;
use crate::source::Location;
use crate::store::Document;
use crate::{render, wording};

/// The pages that an estimate of the text and a count of scans, fields and comments rest on.
const SAMPLE: usize = 24;
/// The first pages, whose headings make the outline where there are no bookmarks.
const OUTLINE_PAGES: usize = 120;
/// An outline is for choosing what to read, and leaves room in the context for reading it.
const OUTLINE_SHARE: usize = 2;
const LONGEST_VALUE: usize = 300;
const MOST_ATTACHMENTS: usize = 50;
const MOST_LABEL_RANGES: usize = 12;

pub(super) fn run(
    reader: &Reader,
    location: Location,
    args: &InfoArgs,
    call: &Call,
) -> Result<Reply> {
    let source = match location {
        Location::File(source) => source,
        Location::Folder(folder) => return Ok(list(reader, &folder, args, call)),
    };
    let document = reader.open(source, &args.password, true, call)?;
    let (info, source, count) = (document.info(), document.source(), document.summary.pages);
    let mut text = format!("Path: {}\n", source.name);
    let mut line = |name: &str, value: &str| {
        text.extend((!value.is_empty()).then(|| format!("{name}: {value}\n")))
    };
    if source.attachments.is_empty() {
        line("Size", &size(source.identity.size));
    }
    line("Pages", &count.to_string());
    line("Title", &wording::name(&info.summary.title, LONGEST_VALUE));
    info.properties
        .iter()
        .for_each(|(name, value)| line(name, &wording::name(value, LONGEST_VALUE)));
    line("Page labels", &label_ranges(&info.labels));
    let sample = read(&document, &sample(count), call)?;
    holdings(&document, &sample).iter().for_each(|(name, value)| line(name, value));
    let most = reader.budget(None) / OUTLINE_SHARE + budget::tokens(&text);
    if let Some(query) = given(&args.section) {
        let (outline, index) = Outline::find(&document, query, call)?;
        write_outline(
            &mut text,
            "Outline of the section",
            outline.within(index),
            &info.labels,
            most,
        );
    } else if !info.bookmarks.is_empty() {
        write_outline(
            &mut text,
            "Outline (bookmarks)",
            &Outline::of_bookmarks(info).0,
            &info.labels,
            most,
        );
    } else {
        let pages = read(&document, &document.numbers()[..count.min(OUTLINE_PAGES)], call)?;
        let outline = Outline::of_headings(
            pages.iter().flat_map(|(number, page)| Heading::all_on(*number, page)),
        );
        let title = format!("Outline (no bookmarks; headings on {})", covered(&pages));
        write_outline(&mut text, &title, &outline.0, &info.labels, most);
    }
    Ok(Reply { text, ..Reply::default() })
}

/// Evenly spread pages, or for a long document those that the layout reads in any case.
fn sample(count: usize) -> Vec<PageNumber> {
    let spread = (0..SAMPLE.min(count)).map(|at| at * count / SAMPLE.min(count));
    let indices = if count > LONG_DOCUMENT { Profile::sample(count) } else { spread.collect() };
    indices.into_iter().map(PageNumber::from_index).collect()
}

/// Those of some pages that there is time for, without OCR.
fn read(
    document: &Document,
    numbers: &[PageNumber],
    call: &Call,
) -> Result<Vec<(PageNumber, Page)>> {
    let pages = document.pages(numbers, &call.quiet())?;
    Ok(numbers.iter().zip(pages).filter_map(|(&number, page)| Some((number, page?))).collect())
}

fn covered(pages: &[(PageNumber, Page)]) -> String {
    match &pages.iter().map(|(number, _)| *number).collect::<Vec<_>>()[..] {
        [] => "no pages, as time ran out".into(),
        numbers => wording::pages(numbers),
    }
}

/// Lines on what a sample of pages shows the document to hold.
fn holdings(document: &Document, sample: &[(PageNumber, Page)]) -> Vec<(&'static str, String)> {
    let count = document.summary.pages;
    let tally = |of: &dyn Fn(&Page) -> usize, noun: Option<&str>| {
        let pages: Vec<_> =
            sample.iter().filter(|(_, page)| of(page) > 0).map(|(number, _)| *number).collect();
        let total: usize = sample.iter().map(|(_, page)| of(page)).sum();
        match (total, noun) {
            (0, _) => String::new(),
            (_, None) => wording::pages(&pages),
            (_, Some(noun)) => {
                format!("{} on {}", wording::count(total, noun), wording::pages(&pages))
            }
        }
    };
    let or_none = |text: String| match (text.is_empty(), sample.len() < count) {
        (true, false) => "none".into(),
        (true, true) => "none in the sample".into(),
        (false, false) => text,
        (false, true) => text + " of the sample",
    };
    let tokens: usize = sample
        .iter()
        .map(|(number, page)| budget::tokens(&render::markdown(&page.blocks, *number, &[])))
        .sum();
    let tokens = tokens * count / sample.len().max(1);
    let precision = 10_usize.pow(tokens.max(10).ilog10() - 1);
    let is_comment =
        |body: &Body| matches!(body, Body::Comment { kind, .. } if !kind.contains("field"));
    let scans = tally(&|page| matches!(page.origin, Origin::Unread(..)).into(), None);
    let unread = if scans.is_empty() { "" } else { ", not counting scans" };
    let pinned = sample.iter().flat_map(|(_, page)| &page.attachments);
    let files: Vec<_> = document.info().attachments.iter().chain(pinned).collect();
    vec![
        ("Sample", if sample.len() < count { covered(sample) } else { String::new() }),
        ("Text", format!("about {} tokens{unread}", tokens.next_multiple_of(precision))),
        ("Scans (need OCR)", or_none(scans)),
        ("Form fields", or_none(tally(&|page| page.fields, Some("field")))),
        (
            "Comments",
            or_none(tally(
                &|page| page.blocks.iter().filter(|block| is_comment(&block.body)).count(),
                Some("comment"),
            )),
        ),
        ("Unreadable", tally(&|page| matches!(page.origin, Origin::Failed(_)).into(), None)),
        (
            "Attachments",
            if files.is_empty() { or_none(String::new()) } else { attachments(&files) },
        ),
    ]
}

fn attachments(files: &[&Attachment]) -> String {
    let mut text = format!("{}; open one as FILE#attachment=NAME", files.len());
    for file in files.iter().take(MOST_ATTACHMENTS) {
        text += &format!("\n- {} ({})", wording::name(&file.name, 100), size(file.size));
    }
    if files.len() > MOST_ATTACHMENTS {
        text += &format!(
            "\n- and more, which open by number, as FILE#attachment={}",
            MOST_ATTACHMENTS + 1
        );
    }
    text
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1000 => wording::count(bytes as usize, "byte"),
        1000..1_000_000 => format!("{:.1} KB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// Printed numbers by runs of one style: `i-xii on pages 1-12, 1-200 on pages 13-212`.
fn label_ranges(labels: &[String]) -> String {
    let split = |label: &String| {
        let prefix = label.trim_end_matches(|char: char| char.is_ascii_digit());
        (prefix.to_owned(), label[prefix.len()..].parse::<usize>().ok())
    };
    let roman = |label: &String| {
        !label.is_empty() && label.chars().all(|char| "ivxlcdmIVXLCDM".contains(char))
    };
    let follows = |a: &String, b: &String| {
        let ((a_prefix, a_number), (b_prefix, b_number)) = (split(a), split(b));
        a_prefix == b_prefix && a_number.map(|number| number.saturating_add(1)) == b_number
            || roman(a) && roman(b)
    };
    let (mut ranges, mut start) = (Vec::new(), 0);
    for run in labels.chunk_by(follows) {
        let pages: Vec<_> = (start..start + run.len()).map(PageNumber::from_index).collect();
        start += run.len();
        let printed = match run {
            [first, .., last] if first != last => format!("{first}-{last}"),
            _ if run[0].is_empty() => "none".into(),
            _ => run[0].clone(),
        };
        ranges.push(format!("{} on {}", wording::name(&printed, 60), wording::pages(&pages)));
    }
    let more = if ranges.len() > MOST_LABEL_RANGES { ", ..." } else { "" };
    ranges.truncate(MOST_LABEL_RANGES);
    ranges.join(", ") + more
}

/// Writes as many levels of an outline as fit, and says what was left out.
fn write_outline(
    text: &mut String,
    title: &str,
    sections: &[Section],
    labels: &[String],
    most: usize,
) {
    let Some(top) = sections.iter().map(|section| section.depth).min() else {
        return *text += &format!("{title}: none\n");
    };
    let lines = |deepest: u8| {
        sections.iter().filter(move |section| section.depth <= deepest).map(
            |Section { title, depth, page, .. }| {
                let page = page
                    .map(|page| wording::page(page, labels.get(page.index()).map(String::as_str)));
                let place = page.map_or("no page".into(), |page| format!("p. {page}"));
                format!(
                    "{}- {} · {place}",
                    "  ".repeat(usize::from(depth - top)),
                    wording::name(title, 120)
                )
            },
        )
    };
    *text += &format!("{title}:\n");
    let fits = |&deepest: &u8| {
        budget::fill(&mut text.clone(), lines(deepest), most)
            == sections.iter().filter(|s| s.depth <= deepest).count()
    };
    let bottom = sections.iter().map(|section| section.depth).max().unwrap_or(top);
    let deepest = (top..=bottom).take_while(fits).last().unwrap_or(top);
    let mut shown = budget::fill(text, lines(deepest), most);
    if shown == 1 && deepest < bottom {
        text.truncate(text.trim_end().rfind('\n').map_or(0, |at| at + 1));
        shown = budget::fill(text, lines(deepest + 1), most);
    }
    if shown < sections.len() {
        *text += &format!(
            "Left out: {} of {} entries. Pass `section` to see those under a heading, or use search_in_pdf.\n",
            sections.len() - shown,
            sections.len()
        );
    }
}

fn list(reader: &Reader, folder: &Path, args: &InfoArgs, call: &Call) -> Reply {
    let listing = reader.0.sources.local.list(folder, call);
    let most = reader.budget(None);
    // No line takes fewer tokens than this, so later files need not be opened.
    let files = &listing.files[..listing.files.len().min(most / 8)];
    let summaries =
        reader.sweep(files, &args.password, call, |document, _| Ok(document.summary.clone()));
    let name = |path: &Path| wording::path(path.strip_prefix(folder).unwrap_or(path));
    let closed =
        listing.closed.iter().map(|(path, why)| format!("- {}: not listed ({why})", name(path)));
    let lines = files.iter().zip(&summaries).map(|((path, _), summary)| match summary {
        Ok(summary) if summary.title.is_empty() => {
            format!("- {} · {}", name(path), wording::count(summary.pages, "page"))
        }
        Ok(summary) => format!(
            "- {} · {} · {}",
            name(path),
            wording::count(summary.pages, "page"),
            wording::name(&summary.title, 100)
        ),
        Err(error) => format!("- {} · {}", name(path), error.cause()),
    });
    let mut text = format!("Folder: {}\nPDFs: {}\n", wording::path(folder), listing.files.len());
    let left = listing.closed.len() + listing.files.len()
        - budget::fill(&mut text, closed.chain(lines), most.saturating_sub(50));
    if left > 0 {
        text += &format!(
            "Left out: {left} more. Ask about a subfolder, or use search_in_pdf, which covers them all.\n"
        );
    }
    Reply { text, incomplete: summaries.iter().any(Result::is_err), ..Reply::default() }
}
