//! `search_in_pdf`: looks through a file or a folder, and chooses the hits for this reply.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::arguments::{Mode, SearchArgs};
use super::cursor::{Cursor, Seal};
use super::hits::Report;
use super::selection::Pages;
use super::{Reader, Reply, background, given};
use crate::call::Call;
use crate::decode;
use crate::error::{Error, Result};
use crate::page::PageNumber;
use crate::search::{Candidates, Folding, Gap, Hit, Index, Pattern, Terms, rank};
use crate::settings::Audience;
use crate::source::{Listing, Location, Source};
use crate::store::{Bytes, Document, Ocr};

const USUAL_RESULTS: usize = 20;
/// More than fit in a reply to an agent.
const MOST_RESULTS: usize = 400;
/// The bytes of `search_text`; a page of prose has fewer.
const LONGEST_QUERY: usize = 8000;
/// What people put around a phrase, and Markdown around a word.
const WRAPPING: [char; 10] = ['"', '\'', '“', '”', '‘', '’', '«', '»', '*', '`'];

/// What to look for.
pub(super) enum Query {
    Pattern(Pattern),
    Ranked(Terms),
}

/// Where to look.
pub(super) enum Scope<'a> {
    File(Box<Document<'a>>),
    Folder(PathBuf, Listing),
}

/// What one file holds.
pub(super) struct Tally {
    pub source: Source,
    /// How many pages were to be searched.
    pub pages: usize,
    pub gaps: Vec<(PageNumber, Gap)>,
    /// The pages that are mostly pictures.
    pub pictured: Vec<PageNumber>,
    pub truncated: bool,
    /// How many embedded files were passed over.
    pub attachments: usize,
    pub total: usize,
    pub pages_hit: usize,
    /// The first of its matches.
    hits: Vec<Hit>,
    pub candidates: Candidates,
    /// Kept for a single file, whose headings name the sections of its hits.
    pub index: Option<Bytes>,
}

pub(super) fn run(
    reader: &Reader,
    location: Location,
    args: &SearchArgs,
    call: &Call,
) -> Result<Reply> {
    if args.search_text.len() > LONGEST_QUERY {
        return Err(Error::Argument(format!(
            "`search_text` is over {LONGEST_QUERY} bytes. Search for a part of it."
        )));
    }
    let (mode, cased) = (args.mode.unwrap_or_default(), args.case_sensitive.unwrap_or(false));
    let mut queries = Query::all(&args.search_text, mode, cased)?.into_iter();
    let seal = Seal::of(&(&args.search_text, cased, mode, args.pages.clone().unwrap_or_default()));
    let cursor = given(&args.cursor).map(|text| Cursor::parse(text, seal)).transpose()?;
    let scope = match location {
        Location::File(source) => {
            Scope::File(Box::new(reader.open(source, &args.password, true, call)?))
        }
        Location::Folder(folder) => {
            background::stop(reader);
            let listing = reader.0.sources.local.list(&folder, call);
            Scope::Folder(folder, listing)
        }
    };
    if let Some(cursor) = cursor {
        Cursor::check(cursor.content, scope.content()?, "the file")?;
    }
    let start = cursor.map_or(0, |cursor| cursor.place);
    let end = |usual: usize| match (args.max_results, reader.settings().audience) {
        (asked, Audience::Agent) => {
            start.saturating_add(asked.map_or(USUAL_RESULTS, |n| n as usize).min(MOST_RESULTS))
        }
        (asked, Audience::Person { .. }) => {
            start.saturating_add(asked.map_or(usual, |n| n as usize))
        }
    };
    let (query, tallies) = loop {
        let query = queries.next().ok_or(Error::OutOfTime)?;
        let tallies = scope.look(reader, &query, args, end(usize::MAX), call)?;
        let found = tallies.iter().flatten().any(|tally| tally.total > 0);
        if found || call.is_over() || queries.len() == 0 {
            break (query, tallies);
        }
    };
    let fell_back = mode == Mode::Auto && matches!(query, Query::Ranked(_));
    let (hits, total) = match query {
        Query::Pattern(_) => in_turns(&tallies, end(usize::MAX)),
        Query::Ranked(_) => by_rank(&tallies, end(USUAL_RESULTS)),
    };
    let result = Seal::of(
        &tallies
            .iter()
            .flatten()
            .map(|tally| (tally.source.identity.size, tally.total, tally.gaps.len()))
            .collect::<Vec<_>>(),
    );
    if let Some(cursor) = cursor {
        Cursor::check(cursor.result, result, "the files, or how much of them has been searched,")?;
    }
    let goes_on = matches!(&scope, Scope::Folder(_, listing) if call.is_over() && background::start(reader, listing, args, call));
    let report = Report {
        reader,
        scope: &scope,
        query: &query,
        tallies: &tallies,
        args,
        total,
        start,
        fell_back,
        goes_on,
    };
    report.write(hits.get(start..).unwrap_or_default(), call, |place| {
        Ok(Cursor { place, offset: 0, query: seal, content: scope.content()?, result })
    })
}

impl Query {
    /// What to look for, each only if those before it found nothing.
    fn all(text: &str, mode: Mode, cased: bool) -> Result<Vec<Self>> {
        if mode == Mode::Regex {
            return Ok(vec![Self::Pattern(Pattern::regex(text, cased)?)]);
        }
        let (phrase, ranked) = (Pattern::phrase(text, cased)?, Self::Ranked(Terms::new(text)));
        if mode == Mode::Ranked {
            return Ok(vec![ranked]);
        }
        let bare = unmarked(text);
        let bare = (bare != text.trim()).then(|| Pattern::phrase(&bare, cased).ok()).flatten();
        let phrases = [phrase].into_iter().chain(bare).map(Self::Pattern);
        Ok(phrases.chain((mode == Mode::Auto).then_some(ranked)).collect())
    }
}

/// A phrase without the quotes around it, and the Markdown that was copied with it.
fn unmarked(phrase: &str) -> String {
    static MARKS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let marks = r"(?m)^\s*(?:#{1,6}|-)\s|\*\*|\[([^\]]*)\]\(\S*\)|\\([[:punct:]])";
        Regex::new(marks).ok()
    });
    let phrase = phrase.trim().trim_matches(WRAPPING);
    let words = MARKS.as_ref().map_or(phrase.into(), |marks| marks.replace_all(phrase, "$1$2"));
    let cells = words.split(" | ").flat_map(|cell| cell.split("</td><td>"));
    cells.map(|cell| cell.trim_matches('|')).collect::<Vec<_>>().join(" ")
}

impl Scope<'_> {
    fn content(&self) -> Result<Seal> {
        Ok(match self {
            Self::File(document) => {
                Seal::of(&(document.content_hash()?, &document.source().attachments))
            }
            Self::Folder(..) => Seal::default(),
        })
    }

    /// Each file's tally, with up to `most` matches.
    fn look(
        &self,
        reader: &Reader,
        query: &Query,
        args: &SearchArgs,
        most: usize,
        call: &Call,
    ) -> Result<Vec<Result<Tally>>> {
        Ok(match self {
            Self::File(document) => vec![Ok(tally(document, query, args, most, Ocr::Run, call)?)],
            Self::Folder(_, listing) => {
                reader.sweep(&listing.files, &args.password, call, |document, call| {
                    Ok(Tally {
                        index: None,
                        ..tally(document, query, args, most, Ocr::Cached, call)?
                    })
                })
            }
        })
    }
}

fn tally(
    document: &Document,
    query: &Query,
    args: &SearchArgs,
    most: usize,
    ocr: Ocr,
    call: &Call,
) -> Result<Tally> {
    let only =
        Pages::of(&args.pages, document, call)?.filter(|only| only.len() < document.summary.pages);
    let index = |folding| document.index(folding, only.as_deref(), ocr, call);
    let mut bytes = index(Folding::Loose)?;
    if let Query::Pattern(pattern) = query
        && pattern.needs_more_than(&decode(&bytes)?)
    {
        bytes = index(pattern.folding)?;
    }
    let index: Index = decode(&bytes)?;
    let ((hits, total, pages_hit), candidates) = match query {
        Query::Pattern(pattern) => (pattern.search(&index, most, call)?, Candidates::default()),
        Query::Ranked(terms) => (Default::default(), Candidates::new(&index, terms)),
    };
    let attachments =
        index.attachments + if only.is_none() { document.summary.attachments } else { 0 };
    let (source, pages, gaps) = (
        document.source().clone(),
        only.map_or(document.summary.pages, |only| only.len()),
        index.gaps,
    );
    Ok(Tally {
        source,
        pages,
        gaps,
        pictured: index.pictured,
        truncated: document.summary.truncated,
        attachments,
        total,
        pages_hit,
        hits,
        candidates,
        index: Some(bytes),
    })
}

/// The first matches, taking one from each file in turn, and how many there are in all.
fn in_turns(tallies: &[Result<Tally>], most: usize) -> (Vec<(usize, Hit)>, usize) {
    let files = || {
        tallies.iter().enumerate().filter_map(|(file, tally)| Some((file, tally.as_ref().ok()?)))
    };
    let mut turns: Vec<_> = files()
        .flat_map(|(file, tally)| {
            tally
                .hits
                .iter()
                .enumerate()
                .map(move |(turn, hit)| ((turn, usize::MAX - tally.total, file), hit))
        })
        .collect();
    turns.sort_unstable_by_key(|(order, _)| *order);
    let hits = turns.into_iter().take(most).map(|((.., file), hit)| (file, hit.clone()));
    (hits.collect(), files().map(|(_, tally)| tally.total).sum())
}

/// The best pages, and how many hold any of the words.
fn by_rank(tallies: &[Result<Tally>], most: usize) -> (Vec<(usize, Hit)>, usize) {
    let none = Candidates::default();
    let documents: Vec<_> = tallies
        .iter()
        .map(|tally| tally.as_ref().map_or(&none, |tally| &tally.candidates))
        .collect();
    let mut hits = rank(&documents);
    let total = hits.len();
    hits.truncate(most);
    (hits, total)
}
