//! `read_pdf`: pages in order until the budget or the time is spent, and a cursor for the rest.

use std::time::{Duration, Instant};

use super::arguments::{Format, ReadArgs};
use super::cursor::{Cursor, Seal};
use super::heads::Heads;
use super::plan::{self, Plan};
use super::{Reader, Reply, budget, given, notes};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::info::TRUNCATED;
use crate::page::{Block, Body, Mark, Origin, Page, PageNumber};
use crate::render::{self, END};
use crate::settings::Audience;
use crate::store::Document;
use crate::wording;

/// A guess at a page's tokens, until some have been read.
const USUAL_PAGE: usize = 700;
const LARGEST_BATCH: usize = 512;
/// How many pages for each worker an unbounded read looks ahead from a scan. Those that the workers
/// have yet to reach are made twice, so it is few.
const OCR_ROUNDS: usize = 4;
/// Kept back for the note that ends a partial reply.
const CLOSING_TOKENS: usize = 70;
/// Three pictures of this size, in base64, stay under the 700 KB that clients take.
const PICTURE_BYTES: usize = 165_000;
const MOST_PICTURES: usize = 3;
const PICTURE_TOKENS: usize = 1600;
const PICTURE_TIME: Duration = Duration::from_secs(2);

/// A reply in the making.
struct Writer<'a> {
    reader: &'a Reader,
    document: &'a Document<'a>,
    plan: &'a Plan,
    format: Format,
    reply: Reply,
    budget: usize,
    used: usize,
    heads: Heads,
}

pub(super) fn run(
    reader: &Reader,
    document: &Document,
    args: &ReadArgs,
    call: &Call,
) -> Result<Reply> {
    let format = args.format.unwrap_or_default();
    let query = Seal::of(&(
        &args.pages.clone().unwrap_or_default(),
        given(&args.section),
        format,
        &document.source().attachments,
    ));
    let content = || document.content_hash().map(|hash| Seal::of(&hash));
    let mut at = Cursor { query, ..Cursor::default() };
    if let Some(text) = given(&args.cursor) {
        at = Cursor::parse(text, query)?;
        Cursor::check(at.content, content()?, "the file")?;
    }
    let plan = Plan::new(document, args, call)?;
    let budget = reader.budget(args.max_tokens).saturating_sub(CLOSING_TOKENS);
    let mut writer = Writer {
        reader,
        document,
        plan: &plan,
        format,
        reply: Reply::default(),
        budget,
        used: 0,
        heads: Heads::default(),
    };
    writer.write(&mut at, call)?;
    let mut reply = writer.reply;
    if let Some(rest @ [next, ..]) = plan.numbers.get(at.place..) {
        if reply.text.is_empty() {
            return Err(Error::OutOfTime);
        }
        let rest = match (at.offset, rest) {
            (0, [_]) => format!("page {next} remains"),
            (0, _) => format!("{} remain", wording::pages(rest)),
            (_, [_]) => format!("the rest of page {next} remains"),
            _ => format!("the rest of page {next} and {} remain", wording::pages(&rest[1..])),
        };
        let why = if call.is_over() { " (time ran out)" } else { "" };
        reply.text += &format!(
            "<!-- more: {rest}{why}; {} -->\n",
            Cursor { content: content()?, ..at }.advice()
        );
    }
    if document.summary.truncated {
        reply.text.insert_str(0, &format!("<!-- {TRUNCATED} -->\n"));
        reply.incomplete = true;
    }
    reply.text.truncate(reply.text.trim_end_matches('\n').len() + 1);
    Ok(reply)
}

impl Writer<'_> {
    /// Writes from `at` for as long as there is room and time, and moves `at` to what remains.
    fn write(&mut self, at: &mut Cursor, call: &Call) -> Result<()> {
        let (document, numbers, first) = (self.document, &self.plan.numbers, at.place);
        while at.place < numbers.len() {
            let typical = self.used.checked_div(at.place - first).unwrap_or(USUAL_PAGE).max(1);
            // OCR is slow, so a reply begins only as many pages as can be done at once.
            let (size, at_once) = match self.is_unbounded() {
                true => (numbers.len(), OCR_ROUNDS * call.lanes.max(1)),
                false => ((self.room() / typical).min(LARGEST_BATCH) + 1, call.lanes.max(1)),
            };
            let batch = &numbers[at.place..numbers.len().min(at.place + size)];
            let take = |number, page: &Page, before: &[Block]| {
                let finished = self.page(number, page, before, at, call)?;
                if finished {
                    *at = Cursor { place: at.place + 1, offset: 0, ..*at };
                    (call.progress)(at.place - first, numbers.len() - first);
                }
                Ok(finished)
            };
            if !plan::feed(document, batch, at_once, &call.quiet(), take)? {
                break;
            }
        }
        Ok(())
    }

    fn is_unbounded(&self) -> bool {
        self.budget > usize::MAX / 2
    }

    fn room(&self) -> usize {
        self.budget.saturating_sub(self.used)
    }

    /// Writes as much of a page as belongs in this reply, and tells whether that reached its end.
    fn page(
        &mut self,
        number: PageNumber,
        page: &Page,
        before: &[Block],
        at: &mut Cursor,
        call: &Call,
    ) -> Result<bool> {
        let blocks = self.plan.blocks(number, page);
        let body = match self.format {
            Format::Markdown => render::markdown(blocks, number, before),
            Format::Text => render::text(blocks),
        };
        if at.offset > 0 {
            Cursor::check(at.result, Seal::of(&(&body, at.offset)), "the page's text")?;
        }
        let rest = body.get(at.offset..).unwrap_or_default();
        let is_first = self.reply.text.is_empty();
        let late = matches!(page.origin, Origin::Unread(_, None)) && call.is_over();
        let wants_picture = at.offset == 0
            && self.reader.settings().audience == Audience::Agent
            && matches!(page.origin, Origin::Unread(..) | Origin::Ocr { doubtful: true, .. });
        let mut head = format!(
            "<!-- page {} -->\n",
            wording::page(number, self.document.info().printed(number, page))
        );
        if at.offset == 0 && self.format == Format::Markdown {
            head += &self.running_heads(number, page);
        }
        let mut notes = notes::origin(page, rest.is_empty(), late, self.reader);
        if at.offset == 0 {
            let own = if number.index() == 0 { &self.document.info().attachments[..] } else { &[] };
            notes += &notes::attachments(own.iter().chain(&page.attachments).collect());
        } else if self.format == Format::Markdown {
            notes += notes::continuation(&body[..body.len() - rest.len()]);
        }
        let extra = budget::tokens(&head)
            + budget::tokens(&notes)
            + if wants_picture { PICTURE_TOKENS } else { 0 };
        let cost = extra + if self.is_unbounded() { 0 } else { budget::tokens(rest) };
        // A page that the next reply could hold whole is left for it.
        let waits =
            cost > self.room() && (cost <= self.budget || self.room() < extra + self.budget / 4);
        if !is_first
            && (waits || late || wants_picture && self.reply.pictures.len() == MOST_PICTURES)
        {
            return Ok(false);
        }
        self.reply.text += &head;
        self.reply.incomplete |= matches!(page.origin, Origin::Failed(_) | Origin::Unread(..));
        if wants_picture {
            self.attach(number, call);
        }
        self.reply.text += &notes;
        // However small the budget, a reply gives a fair piece of text.
        let room = self.room().saturating_sub(extra).max(self.budget / 4).max(CLOSING_TOKENS / 2);
        let end =
            at.offset + if cost <= self.room() { rest.len() } else { budget::cut(rest, room) };
        self.text(&body, at.offset..end, &page.origin);
        self.used += cost;
        if end < body.len() {
            *at = Cursor { offset: end, result: Seal::of(&(&body, end)), ..*at };
        }
        Ok(end >= body.len())
    }

    /// Writes a part of a page's text, within all the marks that it stands in.
    fn text(&mut self, body: &str, part: std::ops::Range<usize>, origin: &Origin) {
        let (text, Some(words)) = (&mut self.reply.text, body.get(part.clone())) else { return };
        let languages = match origin {
            Origin::Ocr { languages, .. } if !words.is_empty() => Some(languages),
            _ => None,
        };
        text.extend(languages.map(|languages| {
            format!("<!-- OCR ({languages}): read from the picture, so it may have errors -->\n")
        }));
        text.extend(budget::open_marks(body, part.start));
        *text += words.trim_end_matches('\n');
        if part.end < body.len() {
            *text += &END.repeat(budget::open_marks(body, part.end).len());
        }
        text.extend(languages.map(|_| format!("\n{END}")));
        *text += if words.is_empty() { "\n" } else { "\n\n" };
    }

    /// The page's running heads that a reader of this reply would not assume.
    fn running_heads(&mut self, number: PageNumber, page: &Page) -> String {
        let header =
            page.blocks.iter().take_while(|it| matches!(it.body, Body::Running(_))).count();
        let heads = page.blocks.iter().enumerate().filter_map(|(at, block)| {
            let Body::Running(text) = &block.body else { return None };
            let folio = text.marked(&Mark::Folio).next().unwrap_or_default();
            let words =
                text.string.replacen(folio, "", 1).split_whitespace().collect::<Vec<_>>().join(" ");
            words.contains(char::is_alphanumeric).then_some(((block, text), (words, at < header)))
        });
        let (heads, words): (Vec<_>, Vec<_>) = heads.unzip();
        let (new, mut lines) = (self.heads.turn(number, &words), String::new());
        for ((block, text), _) in heads.into_iter().zip(new).filter(|(_, new)| *new) {
            let body = Body::Comment { kind: "running head".into(), text: text.clone() };
            lines += render::markdown(&[Block { body, ..*block }], number, &[]).trim_end();
            lines += "\n";
        }
        if lines.is_empty() { lines } else { lines + "\n" }
    }

    fn attach(&mut self, number: PageNumber, call: &Call) {
        let call = Call {
            deadline: call.deadline.map(|end| end.max(Instant::now() + PICTURE_TIME)),
            ..*call
        };
        let picture = self.document.view(number, Rect::WHOLE, None, PICTURE_BYTES, &call);
        self.reply.text += &match picture {
            Ok(_) => format!(
                "<!-- its picture is attached as image {} -->\n",
                self.reply.pictures.len() + 1
            ),
            Err(_) => format!("<!-- see it with view_pdf_page page={number} -->\n"),
        };
        self.reply.pictures.extend(picture);
    }
}
