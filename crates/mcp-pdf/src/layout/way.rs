//! The pipeline for the words that run one way on a page.

use super::blocks::{self, of_kind};
use super::compose::Composer;
use super::flow::{self, Inset};
use super::frame::Frame;
use super::headings::Judge;
use super::line::{Line, mirror, reads_leftwards};
use super::markers::is_integer;
use super::profile::{Profile, Typography};
use super::{Hint, Word, asides, bookmarks, figure, insets, lines, running, seams, table};
use crate::content::Content;
use crate::geometry::Rect;
use crate::page::{Block, Body};

/// A page with this many bytes of prose shows how its own body is set, whatever the rest does.
const OWN_BODY: usize = 600;
/// A row at the page's edge that is this many font sizes clear of the text is not part of it.
const DETACHED: f32 = 0.8;

/// The words that are upright in one frame.
pub struct Way<'a> {
    pub frame: Frame,
    pub words: Vec<Word<'a>>,
    pub content: &'a Content,
    pub profile: &'a Profile,
    /// The page's index.
    pub index: usize,
}

impl<'a> Way<'a> {
    /// The blocks of the way that most of a page runs. Its tables take their words from `others`.
    pub fn main_blocks(self, others: &mut [Way], hints: &[Hint]) -> Vec<Block> {
        self.blocks(Some(others), hints)
    }

    /// The blocks of any other way, which has no figures of its own.
    pub fn other_blocks(self) -> Vec<Block> {
        self.blocks(None, &[])
    }

    /// Takes out the `chosen` words as one aside, for text at an angle, which has no lines.
    pub fn stamp(&mut self, chosen: impl Fn(&Word) -> bool) -> Option<Block> {
        let words: Vec<Word> = self.words.extract_if(.., |word| chosen(word)).collect();
        let lines: Vec<Line> = words.chunks(1).map(Line::new).collect();
        (!lines.is_empty()).then(|| of_kind(Body::Aside, &lines, &self.composer(&words)))
    }

    /// What writes this way's text. `words` are those that tell how words are spelt.
    pub fn composer<'b>(&self, words: &'b [Word]) -> Composer<'b>
    where
        'a: 'b,
    {
        Composer::new(self.frame, &self.content.links, words, &self.profile.vocabulary)
    }

    fn blocks(mut self, others: Option<&mut [Way]>, hints: &[Hint]) -> Vec<Block> {
        let (frame, page) = (self.frame, self.frame.area());
        let mut words = std::mem::take(&mut self.words);
        let numbers = asides::take_line_numbers(&mut words, page);
        let composer = self.composer(&words);
        let turned = (frame.turns > 0).then(|| self.content.graphics.mapped(|a| frame.upright(a)));
        let graphics = turned.as_ref().unwrap_or(&self.content.graphics);
        let grids = table::find(&words, graphics, page);
        let figures = others.is_some().then(|| figure::find(&words, graphics, &grids, page));
        let mut free = insets::outside(&grids, &words);
        let mut insets = insets::tables(grids, &words, &composer, others.unwrap_or_default());
        let leftwards = reads_leftwards(&free);
        seams::divide(&mut free, leftwards);
        let zones = free.chunk_by_mut(|a, b| a.zone == b.zone);
        let mut lines: Vec<Line> = zones.flat_map(lines::find).collect();
        let [mut blocks, foot] =
            [true, false].map(|top| self.take_running(&mut lines, top, &composer));
        let typography = self.typography(&lines);
        insets.extend(insets::figures(&figures.unwrap_or_default(), &mut lines, &composer));
        let detached = [true, false]
            .map(|top| self.take_detached(&mut lines, &insets, top, &typography, hints));
        if leftwards {
            lines
                .iter_mut()
                .for_each(|line| (line.area, line.mirrored) = (mirror(line.area), true));
            insets.iter_mut().for_each(|inset| inset.area = mirror(inset.area));
        }
        // Hidden text may lie over other text, so it is read by itself.
        let hidden: Vec<Line> =
            lines.extract_if(.., |line| line.words.iter().all(|w| w.hidden)).collect();
        let alone = |line: &Line| of_kind(Body::Aside, &[*line], &composer);
        blocks.extend(detached[0].iter().map(alone));
        for (lines, insets) in by_zone(&lines, insets) {
            blocks.extend(self.body(lines, insets, &typography, hints, &composer));
        }
        blocks.extend(self.body(&hidden, Vec::new(), &typography, &[], &composer));
        if !numbers.is_empty() {
            let lines: Vec<Line> = numbers.chunks(1).map(Line::new).collect();
            blocks.push(of_kind(Body::Aside, &lines, &composer));
        }
        blocks.extend(detached[1].iter().map(alone).chain(foot));
        blocks
    }

    fn body(
        &self,
        lines: &[Line],
        insets: Vec<Inset>,
        typography: &Typography,
        hints: &[Hint],
        composer: &Composer,
    ) -> Vec<Block> {
        let mut parts = flow::parts(lines, insets, typography, hints);
        let notes = asides::take_footnotes(&mut parts, typography, self.frame.area());
        let judge =
            Judge { typography, sizes: &self.profile.heading_sizes, long: self.profile.long };
        let mut blocks = blocks::name(parts, &judge, composer);
        blocks.extend(notes.iter().map(|note| of_kind(Body::Aside, &note.lines, composer)));
        blocks
    }

    /// The document's typography, unless the page has a body of its own that is no smaller.
    fn typography(&self, lines: &[Line]) -> Typography {
        let own = Typography::of([lines].into_iter());
        match (own, self.profile.typography) {
            (Some(own), Some(usual)) if own.weight >= OWN_BODY && own.size > 0.97 * usual.size => {
                Typography { typewritten: usual.typewritten, ..own }
            }
            (own, usual) => usual.or(own).unwrap_or_default(),
        }
    }

    fn take_running(&self, lines: &mut Vec<Line>, top: bool, composer: &Composer) -> Vec<Block> {
        let heads = &self.profile.heads;
        let running = |line: &Line| {
            let body = |mut text| {
                heads.mark_folio(&mut text, self.index);
                Body::Running(text)
            };
            of_kind(body, &[*line], composer)
        };
        let found = heads.find(lines, self.frame, self.index, top);
        take(lines, &found).iter().map(running).collect()
    }

    /// Takes out a header or footer that is not known to repeat. It stays text, but is in no column
    /// and is no heading.
    fn take_detached<'b>(
        &self,
        lines: &mut Vec<Line<'b>>,
        insets: &[Inset],
        top: bool,
        body: &Typography,
        hints: &[Hint],
    ) -> Vec<Line<'b>> {
        let Some(row) = running::margin(lines, self.frame, top).into_iter().next() else {
            return Vec::new();
        };
        let is_detached = |&at: &usize| {
            let line = &lines[at];
            let (_, y) = line.area.centre();
            let edge =
                if top { y } else { self.frame.area().bottom - y } / self.frame.area().bottom;
            let beyond =
                |inset: &Inset| if top { inset.area.bottom < y } else { inset.area.top > y };
            let numbered = is_integer(line.first().text) || is_integer(line.last().text);
            let plain = match top {
                true => {
                    line.size() < 0.97 * body.size
                        || line.is_parted()
                        || numbered && line.size() < 1.05 * body.size && !line.bold
                }
                false => line.size() < 1.3 * body.size,
            };
            edge < (if numbered && !top { 0.14 } else { 0.1 })
                && plain
                && !line.main.hidden
                && !line.raises(line.first())
                && !insets.iter().any(beyond)
                && !(top && row.lines.len() == 1 && bookmarks::is_title(line, hints))
        };
        match row.clearance > DETACHED && row.lines.iter().all(is_detached) {
            true => take(lines, &row.lines),
            false => Vec::new(),
        }
    }
}

/// The lines of each zone, with the insets that stand in or over it. The last has all the rest.
fn by_zone<'a>(lines: &'a [Line<'a>], mut insets: Vec<Inset>) -> Vec<(&'a [Line<'a>], Vec<Inset>)> {
    let mut zones: Vec<_> = lines.chunk_by(|a, b| a.main.zone == b.main.zone).collect();
    let last = zones.pop().unwrap_or_default();
    let with_insets = |lines: &'a [Line]| {
        let zone = Rect::around(lines.iter().map(|line| line.area)).unwrap_or_default();
        let is_in =
            |inset: &mut Inset| Rect { top: f32::MIN, ..zone }.contains(inset.area.centre());
        (lines, insets.extract_if(.., is_in).collect())
    };
    let mut zones: Vec<_> = zones.into_iter().map(with_insets).collect();
    zones.push((last, insets));
    zones
}

/// Removes the lines at these indices and gives them in that order.
fn take<'a>(lines: &mut Vec<Line<'a>>, indices: &[usize]) -> Vec<Line<'a>> {
    let taken = indices.iter().map(|&at| lines[at]).collect();
    let mut kept = vec![true; lines.len()];
    indices.iter().for_each(|&at| kept[at] = false);
    let mut kept = kept.into_iter();
    lines.retain(|_| kept.next() == Some(true));
    taken
}
