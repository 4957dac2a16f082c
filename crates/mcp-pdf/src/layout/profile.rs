//! What a fixed sample of pages tells about the whole document.

use super::frame::Frame;
use super::hyphens::Vocabulary;
use super::line::Line;
use super::markers::section_depth;
use super::paragraphs::pitch;
use super::running::Heads;
use super::{glyphs, lines, words};
use crate::content::{Colour, Content, Face};

/// How many pairs of facing pages are sampled. Pairs show both sides' running heads.
const PAIRS: usize = 5;
/// The body's size is the one that this share of the text does not exceed. It is above a half
/// because notes, tables and captions are smaller and may outweigh the body.
const BODY_SHARE: f32 = 0.72;
/// Fewer bytes than this are a cover, a slide or a form, where it is titles that outweigh the body.
const SPARSE: usize = 300;
/// The share for those.
const SPARSE_BODY_SHARE: f32 = 0.4;

/// What a fixed sample of pages tells about the whole document.
#[derive(Debug, Default)]
pub struct Profile {
    pub(super) typography: Option<Typography>,
    /// The sizes that headings have, from the largest.
    pub(super) heading_sizes: Vec<f32>,
    /// Whether the sample is less than a quarter of the document.
    pub(super) long: bool,
    pub(super) heads: Heads,
    pub(super) vocabulary: Vocabulary,
}

impl Profile {
    /// The indices of the pages to sample in a document of `count` pages.
    pub fn sample(count: usize) -> Vec<usize> {
        if count <= 2 * PAIRS {
            return (0..count).collect();
        }
        let starts = (0..PAIRS).map(|pair| (2 * pair + 1) * (count - 1) / (2 * PAIRS));
        starts.flat_map(|start| [start, start + 1]).collect()
    }

    /// Studies the sampled pages, each with its index.
    pub fn new(sample: &[(usize, Content)]) -> Self {
        let long = sample.iter().any(|(index, _)| *index > 8 * PAIRS);
        let mut profile = Self { long, ..Self::default() };
        let mut letters = vec![[const { String::new() }; 4]; sample.len()];
        let mut pages = Vec::new();
        for ((index, content), letters) in sample.iter().zip(&mut letters) {
            for (turns, (glyphs, letters)) in (0..).zip(glyphs::by_way(content).iter().zip(letters))
            {
                let words = words::find(glyphs, content, letters);
                profile.vocabulary.learn(&words);
                pages.push((*index, Frame { turns, page: content.area }, words));
            }
        }
        let pages: Vec<_> = pages
            .iter_mut()
            .map(|(index, frame, words)| (*index, *frame, lines::find(words)))
            .collect();
        let Some(typography) = Typography::of(pages.iter().map(|page| &page.2[..])) else {
            return profile;
        };
        let sightings = pages
            .iter()
            .flat_map(|(index, frame, lines)| Heads::sight(lines, *frame, *index, typography.size));
        profile.heads = Heads::new(sightings.collect(), sample.len());
        profile.heading_sizes = heading_sizes(pages.iter().flat_map(|page| &page.2), &typography);
        profile.typography = Some(typography);
        profile
    }
}

/// The sizes of large lines, from the largest, such that "2.1" is at the second whatever the title is.
fn heading_sizes<'a>(lines: impl Iterator<Item = &'a Line<'a>>, body: &Typography) -> Vec<f32> {
    let is_large = |line: &&Line| line.size() > 1.08 * body.size && line.length > 3 && line.uniform;
    let mut large: Vec<&Line> = lines.filter(is_large).collect();
    large.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let mut sizes: Vec<f32> = large.iter().map(|line| line.size()).collect();
    sizes.dedup_by(|smaller, kept| *smaller > 0.93 * *kept);
    let numbered =
        |line: &&Line| line.word(1).and(section_depth(line.first().text)).zip(Some(line.size()));
    if let Some((depth, size)) = large.iter().find_map(numbered) {
        let larger = sizes.partition_point(|&other| 0.93 * other >= size);
        sizes.drain(..larger.saturating_sub(usize::from(depth) - 1));
    }
    sizes
}

/// How the body of a text is set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Typography {
    pub size: f32,
    pub face: Face,
    pub colour: Colour,
    /// From baseline to baseline in a paragraph, in font sizes.
    pub leading: f32,
    /// Whether prose is in a font of fixed pitch, which then does not mark listings.
    pub typewritten: bool,
    /// How many bytes of text this rests on.
    pub weight: usize,
}

impl Typography {
    /// The typography of some pages' lines, if there are any.
    pub fn of<'a>(pages: impl Iterator<Item = &'a [Line<'a>]> + Clone) -> Option<Self> {
        let all = || pages.clone().flatten();
        // Listings and labels say little about the body.
        let weigh = |line: &Line| {
            if line.mono || line.words.len() < 3 && line.length < 20 {
                line.length.div_ceil(4)
            } else {
                line.length
            }
        };
        let mut by_size: Vec<(&Line, usize)> = all().map(|line| (line, weigh(line))).collect();
        by_size.sort_by(|a, b| a.0.size().total_cmp(&b.0.size()));
        let weight: usize = by_size.iter().map(|line| line.1).sum();
        let share = if weight < SPARSE { SPARSE_BODY_SHARE } else { BODY_SHARE };
        let mut below = 0;
        let typical = by_size
            .iter()
            .find(|(_, own)| {
                below += own;
                below as f32 >= share * weight as f32
            })?
            .0;
        by_size.retain(|(line, _)| line.is_size_of(typical));
        let style = |line: &Line| (line.main.face.name, line.main.bold, line.main.colour);
        by_size.sort_by_key(|(line, _)| style(line));
        let styles = by_size.chunk_by(|a, b| style(a.0) == style(b.0));
        let main =
            styles.max_by_key(|lines| lines.iter().map(|line| line.1).sum::<usize>())?[0].0.main;
        let mono: usize = all().filter(|line| line.mono).map(|line| line.length).sum();
        let signs = || {
            all()
                .flat_map(|line| line.words)
                .filter(|word| word.text.contains(['{', '}', '=', '<', '_']))
                .count()
        };
        let typewritten =
            mono * 10 > all().map(|line| line.length).sum::<usize>() * 8 && signs() * 60 < mono;
        let leading = leading(pages, typical);
        Some(Self {
            size: typical.size(),
            face: main.face,
            colour: main.colour,
            leading,
            typewritten,
            weight,
        })
    }
}

/// The usual pitch under the long lines that are the size of `typical`.
fn leading<'a>(pages: impl Iterator<Item = &'a [Line<'a>]>, typical: &Line) -> f32 {
    let mut pitches = Vec::new();
    for lines in pages {
        for (at, line) in lines.iter().enumerate() {
            if line.is_size_of(typical)
                && line.area.width() > lines::PROSE * line.size()
                && !line.ends_sentence()
            {
                let under = lines[at + 1..]
                    .iter()
                    .take(6)
                    .find(|other| other.area.overlap_x(&line.area) > 0.0);
                pitches.extend(
                    under.filter(|under| under.is_size_of(line)).map(|under| pitch(line, under)),
                );
            }
        }
    }
    pitches.retain(|pitch| (0.9..2.6).contains(pitch));
    pitches.sort_by(f32::total_cmp);
    if pitches.len() < 3 { 1.2 } else { pitches[pitches.len() / 3] }
}
