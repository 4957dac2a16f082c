//! The reply of a search: the total, the hits with their places, and what was not searched.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::SearchArgs;
use super::cursor::Cursor;
use super::outline::Outline;
use super::search::{Query, Scope, Tally};
use super::{Reader, Reply, budget};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::info::TRUNCATED;
use crate::page::{Origin, Page, PageNumber};
use crate::search::{Flow, Folding, Gap, Hit, Index, Snippet};
use crate::settings::Audience;
use crate::store::{Document, Ocr};
use crate::{decode, render, wording};

/// Past the call's deadline, for pages that have left the cache since they were searched.
const WRITING_TIME: Duration = Duration::from_secs(2);
/// The share of a reply that the list of what was not searched may take.
const UNSEARCHED_SHARE: usize = 5;
/// For the first line and the cursor.
const FRAME_TOKENS: usize = 300;

pub(super) struct Report<'a> {
    pub reader: &'a Reader,
    pub scope: &'a Scope<'a>,
    pub query: &'a Query,
    pub tallies: &'a [Result<Tally>],
    pub args: &'a SearchArgs,
    /// Matches, or else ranked pages.
    pub total: usize,
    /// How many of them earlier replies gave.
    pub start: usize,
    /// Whether ranking stands in for a phrase that was not found.
    pub fell_back: bool,
    /// Whether reading goes on in the background.
    pub goes_on: bool,
}

impl Report<'_> {
    /// The reply with as many of these hits as fit, each given with its file's index.
    pub fn write(
        &self,
        hits: &[(usize, Hit)],
        call: &Call,
        cursor: impl Fn(usize) -> Result<Cursor>,
    ) -> Result<Reply> {
        let call = Call {
            deadline: call.deadline.map(|end| end.max(Instant::now() + WRITING_TIME)),
            ..call.quiet()
        };
        let mut files: Vec<(usize, Vec<(usize, &Hit)>)> = Vec::new();
        for (place, (file, hit)) in hits.iter().enumerate() {
            match files.iter_mut().find(|(known, _)| known == file) {
                Some((_, own)) => own.push((place, hit)),
                None => files.push((*file, vec![(place, hit)])),
            }
        }
        let mut lines = vec![String::new(); hits.len()];
        for written in call.map(&files, |(file, own)| self.lines(*file, own, &call)) {
            written?.into_iter().for_each(|(place, line)| lines[place] = line);
        }
        let unsearched = self.unsearched();
        let with_headings =
            lines.iter().zip(hits).map(|(line, (file, _))| self.heading(*file) + line);
        let room =
            self.reader.budget(None).saturating_sub(FRAME_TOKENS + budget::tokens(&unsearched));
        let shown = budget::fill(&mut String::new(), with_headings, room).max(1).min(hits.len());
        let mut text = self.summary(shown, !unsearched.is_empty());
        for (file, own) in files.iter().filter(|(_, own)| own[0].0 < shown) {
            text += &self.heading(*file);
            text.extend(
                own.iter()
                    .filter(|(place, _)| *place < shown)
                    .flat_map(|(place, _)| [&*lines[*place], "\n"]),
            );
        }
        let next = self.start + shown;
        if next < self.total && shown > 0 && self.reader.settings().audience == Audience::Agent {
            // The hits of a search that is not finished will change their places.
            let advice = match self.is_unfinished() {
                true => "repeat the call to finish the search, which then gives a cursor".into(),
                false => cursor(next)?.advice(),
            };
            text += &format!("<!-- more: {} remain; {advice} -->\n", self.total - next);
        }
        let matches = if self.fell_back { 0 } else { self.total };
        if let (0, Scope::File(_), [Ok(Tally { pictured, .. })]) =
            (matches, self.scope, self.tallies)
            && !pictured.is_empty()
        {
            let pages = wording::pages(pictured);
            text += &format!("Words in the large pictures on {pages} can only be viewed.\n");
        }
        Ok(Reply {
            incomplete: !unsearched.is_empty(),
            text: text + &unsearched,
            matches,
            pictures: Vec::new(),
        })
    }

    fn summary(&self, shown: usize, has_gaps: bool) -> String {
        let all = || self.tallies.iter().flatten();
        let pages: usize = all().map(|tally| tally.pages).sum();
        let missed =
            all().flat_map(|tally| &tally.gaps).filter(|(_, gap)| *gap != Gap::Doubtful).count();
        let place = match self.scope {
            Scope::File(document) => document
                .source()
                .name
                .rsplit(std::path::is_separator)
                .next()
                .unwrap_or_default()
                .to_owned(),
            Scope::Folder(folder, listing) => format!(
                "{} under {}",
                wording::count(listing.files.len(), "PDF"),
                wording::path(folder)
            ),
        };
        let (matches, found) =
            (wording::count(self.total, "match"), wording::count(self.total, "page"));
        let files = match (self.scope, all().filter(|tally| tally.total > 0).count()) {
            (Scope::Folder(..), files) => format!(" in {}", wording::count(files, "file")),
            _ => String::new(),
        };
        let mut line = match self.query {
            _ if self.total == 0 => format!("0 matches in {place}"),
            Query::Ranked(_) if self.fell_back => format!(
                "0 matches of the exact phrase in {place}, so falling back to ranked search: {found} with some of its words, best first"
            ),
            Query::Ranked(_) => {
                format!("{matches} in {place}, ranked: pages with some of the words, best first")
            }
            Query::Pattern(_) => format!(
                "{matches} on {}{files} of {place}",
                wording::count(all().map(|tally| tally.pages_hit).sum(), "page")
            ),
        };
        if self.is_unfinished() {
            line.insert_str(0, "At least ");
        }
        if has_gaps || self.total == 0 || self.args.pages.is_some() {
            line += &format!(" ({} searched)", wording::count(pages - missed, "page"));
        }
        if shown > 0 {
            line += &format!("; showing {}-{}", self.start + 1, self.start + shown);
        }
        line + "\n"
    }

    fn is_unfinished(&self) -> bool {
        self.tallies.iter().any(|tally| match tally {
            Ok(tally) => tally.gaps.iter().any(|(_, gap)| self.is_late(gap)),
            Err(error) => *error == Error::OutOfTime,
        })
    }

    /// Whether repeating the call would get further with a page.
    fn is_late(&self, gap: &Gap) -> bool {
        let may_recognise =
            || matches!(self.scope, Scope::File(_)) && self.reader.ocr_languages().is_some();
        *gap == Gap::NotReached || *gap == Gap::Unread && may_recognise()
    }

    fn heading(&self, file: usize) -> String {
        match self.scope {
            Scope::File(_) => String::new(),
            Scope::Folder(_, listing) => format!("## {}\n", wording::path(&listing.files[file].0)),
        }
    }

    /// The line for each of one file's hits, by its place in the reply.
    fn lines(
        &self,
        file: usize,
        hits: &[(usize, &Hit)],
        call: &Call,
    ) -> Result<Vec<(usize, String)>> {
        let tally = self.tallies[file].as_ref().map_err(Error::clone)?;
        let document: &Document = match self.scope {
            Scope::File(document) => document,
            Scope::Folder(..) => {
                &self.reader.open(tally.source.clone(), &self.args.password, false, call)?
            }
        };
        let mut outline = Outline::of_bookmarks(document.info());
        if outline.0.is_empty() && (tally.index.is_some() || tally.pages == document.summary.pages)
        {
            let index = tally
                .index
                .clone()
                .map_or_else(|| document.index(Folding::Loose, None, Ocr::Cached, call), Ok)?;
            outline = Outline::of_headings(decode::<Index>(&index)?.headings);
        }
        let folding = match self.query {
            Query::Pattern(pattern) => pattern.folding,
            Query::Ranked(_) => Folding::Loose,
        };
        let mut lines = Vec::new();
        let flow_of = |hit: &Hit| (hit.page, hit.onto, hit.aside);
        for together in hits.chunk_by(|a, b| flow_of(a.1) == flow_of(b.1)) {
            let (number, onto, aside) = flow_of(together[0].1);
            let numbers: Vec<_> = [number].into_iter().chain(onto).collect();
            let pages: Option<Vec<Page>> =
                document.pages_with(&numbers, Ocr::Cached, call)?.into_iter().collect();
            let pages = pages.ok_or(Error::OutOfTime)?;
            let (flow, page) = (Flow::new(&pages, aside, folding), &pages[0]);
            let cited = wording::page(number, document.info().printed(number, page));
            let ocr = if matches!(page.origin, Origin::Ocr { .. }) { "<!-- OCR --> " } else { "" };
            for &(place, hit) in together {
                let snippet = match self.query {
                    Query::Pattern(_) => Snippet::of_match(hit, &flow),
                    Query::Ranked(terms) => {
                        Snippet::of_passage(hit, &flow, terms, &tally.candidates.language)
                    }
                };
                let section = outline.around(number, page, snippet.block());
                let section = section
                    .map_or(String::new(), |it| format!(" · {}", wording::name(&it.title, 80)));
                lines
                    .push((place, format!("- p. {cited}{section}: {ocr}{}", self.words(&snippet))));
            }
        }
        Ok(lines)
    }

    fn words(&self, snippet: &Snippet) -> String {
        let plain = |words: &str| wording::name(words, usize::MAX);
        match self.reader.settings().audience {
            Audience::Agent => snippet.line(["**"; 2], render::inline),
            Audience::Person { colour: false } => snippet.line(["**"; 2], plain),
            Audience::Person { colour: true } => snippet.line(["\x1b[1;31m", "\x1b[0m"], plain),
        }
    }

    /// The line that names every file and page in which a match could have been missed.
    fn unsearched(&self) -> String {
        let (mut items, mut late) = (Vec::new(), Vec::new());
        let name = |path: &Path| match self.scope {
            Scope::Folder(folder, _) => wording::path(path.strip_prefix(folder).unwrap_or(path)),
            Scope::File(_) => String::new(),
        };
        let paths: Vec<&Path> = match self.scope {
            Scope::File(document) => vec![&document.source().path],
            Scope::Folder(_, listing) => {
                items.extend(
                    listing.closed.iter().map(|(path, why)| format!("{} ({why})", name(path))),
                );
                listing.files.iter().map(|(path, _)| &**path).collect()
            }
        };
        for (path, tally) in paths.into_iter().zip(self.tallies) {
            match tally {
                Err(Error::OutOfTime) => late.push(format!("{} (not reached)", name(path))),
                Err(error) => items.push(format!("{} ({})", name(path), error.cause())),
                Ok(tally) => {
                    let mut kinds: BTreeMap<&Gap, Vec<PageNumber>> = BTreeMap::new();
                    tally
                        .gaps
                        .iter()
                        .for_each(|(page, gap)| kinds.entry(gap).or_default().push(*page));
                    let item = |(gap, pages): (&Gap, Vec<_>)| {
                        format!("{} {} ({})", name(path), wording::pages(&pages), self.reason(gap))
                            .trim_start()
                            .to_owned()
                    };
                    items.extend(kinds.into_iter().map(item));
                    let end = || format!("the end of {} ({TRUNCATED})", tally.source.name);
                    items.extend(tally.truncated.then(end));
                    items.extend((tally.attachments > 0).then(|| {
                        let count = wording::count(tally.attachments, "attachment");
                        let of = Some(name(path))
                            .filter(|name| !name.is_empty())
                            .map(|name| format!(" of {name}"));
                        format!(
                            "{count}{} (search each as FILE#attachment=NAME)",
                            of.unwrap_or_default()
                        )
                    }));
                }
            }
        }
        if items.is_empty() && late.is_empty() {
            return String::new();
        }
        let mut line = String::from("Not searched: ");
        if !late.is_empty() {
            let meanwhile =
                if self.goes_on { "reading goes on in the background, so " } else { "" };
            line += &format!(
                "{} not reached in time ({meanwhile}repeat the call); ",
                wording::count(late.len(), "file")
            );
        }
        let all = items.len() + late.len();
        let mut listed = String::new();
        let named = budget::fill(
            &mut listed,
            items.into_iter().chain(late),
            self.reader.budget(None) / UNSEARCHED_SHARE,
        );
        line += &listed.trim_end().replace('\n', "; ");
        line + &if named < all { format!("; and {} more\n", all - named) } else { "\n".into() }
    }

    fn reason(&self, gap: &Gap) -> String {
        match gap {
            _ if self.is_late(gap) => "time ran out; repeat the call to go on".into(),
            Gap::Unread if self.reader.ocr_languages().is_some() => {
                "scanned; search or read that file by itself for OCR".into()
            }
            Gap::Unread | Gap::NotReached => format!("scanned, and {}", self.reader.lack_of_ocr()),
            Gap::Doubtful => "searched only in OCR that was unsure".into(),
            Gap::Missing(why) | Gap::Failed(why) => why.clone(),
        }
    }
}
