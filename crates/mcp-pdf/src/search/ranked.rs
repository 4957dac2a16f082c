//! Ranks passages by BM25, with weight for headings, for words side by side and for their page.

use std::cmp::max_by_key;

use super::index::{Hit, Index};
use super::terms::{MOST_TERMS, Terms};

/// How soon more of the same word stops counting.
const SATURATION: f32 = 1.2;
/// How far a long passage is held against itself.
const LENGTH_WEIGHT: f32 = 0.6;
/// How many occurrences in the body one in a heading is worth.
const HEADING_WEIGHT: u8 = 3;
/// How many one in a heading further up is worth, since a section seldom repeats its subject.
const ABOVE_WEIGHT: f32 = 1.0;
/// Two words of the question at most this many bytes apart stand together.
const NEAR: usize = 12;
/// What that adds, as a share of the commoner word's weight.
const NEAR_WEIGHT: f32 = 0.4;
/// The bytes of a short sentence.
const SENTENCE: usize = 80;
/// What the further words within so many add, as a share of their weights.
const SENTENCE_WEIGHT: f32 = 0.4;
/// What a word adds, as a share of its weight, by being elsewhere on the passage's page.
const PAGE_WEIGHT: f32 = 0.5;
/// What a word on the page before counts for, since a subject runs on without being named again.
const PAGE_BEFORE: f32 = 0.3;
/// Contents lists and indexes name every subject and explain none.
const LEADERS_WEIGHT: f32 = 0.4;
/// What each further hit from one file keeps of its score, so that no file crowds out the rest.
const SAME_FILE: f32 = 0.95;

/// One document's passages that hold any of the words.
#[derive(Default)]
pub(crate) struct Candidates {
    list: Vec<Candidate>,
    passages: usize,
    bytes: usize,
    pub language: String,
}

struct Candidate {
    hit: Hit,
    counts: [u8; MOST_TERMS],
    /// A bit for each word that stands beside the one before it in the question.
    near: u32,
    /// A bit for each of the most words that are within a sentence's length.
    together: u32,
    /// A bit for each word in the headings that it stands under.
    above: u32,
    has_leaders: bool,
}

impl Candidates {
    pub fn new(index: &Index, terms: &Terms) -> Self {
        let mut all = Self {
            list: Vec::new(),
            passages: index.passages.len(),
            bytes: index.text.len(),
            language: index.language.clone(),
        };
        let Some(finder) = terms.finder(&index.language).filter(|_| all.passages > 0) else {
            return all;
        };
        let leaders = [". . . .", "......"].map(memchr::memmem::Finder::new);
        let (mut passage, mut end, mut last) = (0, 0, (0, 0));
        // For each passage, a bit for each word in its heading.
        let mut titled = vec![0; all.passages];
        // Where each word would have to recur by, to be in one sentence with its last occurrence.
        let mut reach = [0; MOST_TERMS];
        for (term, range) in finder.find(&index.text) {
            if range.start >= end {
                passage =
                    index.passages.partition_point(|passage| passage.start <= range.start).max(1)
                        - 1;
                let whole = index.passage(passage);
                (end, reach) = (whole.end, [0; MOST_TERMS]);
                let has_leaders =
                    leaders.iter().any(|dots| dots.find(&index.text[whole.clone()]).is_some());
                let hit = index.hit(whole);
                all.list.extend(hit.map(|hit| Candidate {
                    hit,
                    counts: [0; MOST_TERMS],
                    near: 0,
                    together: 0,
                    above: index.above(passage).fold(0, |bits, outer| bits | titled[outer]),
                    has_leaders,
                }));
            }
            let Some(candidate) = all.list.last_mut() else { continue };
            let in_heading =
                range.start < index.passages[passage].start + index.passages[passage].heading;
            titled[passage] |= u32::from(in_heading) << term;
            let count = &mut candidate.counts[term];
            *count = count.saturating_add(if in_heading { HEADING_WEIGHT } else { 1 });
            if term.abs_diff(last.0) == 1 && range.start <= last.1 + NEAR {
                candidate.near |= 1 << term.max(last.0);
            }
            last = (term, range.end);
            reach[term] = range.end + SENTENCE;
            let within = (0..MOST_TERMS).filter(|&term| reach[term] > range.start);
            let together = within.fold(0, |bits, term| bits | 1 << term);
            candidate.together = max_by_key(candidate.together, together, |bits| bits.count_ones());
        }
        all.list.sort_by_key(|candidate| candidate.hit.page);
        all
    }
}

/// The best passage of each page, best first, each with its document's index.
pub(crate) fn rank(documents: &[&Candidates]) -> Vec<(usize, Hit)> {
    let passages = documents.iter().map(|document| document.passages).sum::<usize>() as f32;
    let mean_length =
        documents.iter().map(|document| document.bytes).sum::<usize>() as f32 / passages;
    let mut holding = [0.0; MOST_TERMS];
    for candidate in documents.iter().flat_map(|document| &document.list) {
        holding
            .iter_mut()
            .zip(candidate.counts)
            .for_each(|(sum, count)| *sum += f32::from(count.min(1)));
    }
    let weights =
        holding.map(|holding: f32| (1.0 + (passages - holding + 0.5) / (holding + 0.5)).ln());
    let mut ranked = Vec::new();
    for (document, candidates) in documents.iter().enumerate() {
        let pages = candidates.list.chunk_by(|a, b| a.hit.page == b.hit.page);
        let before = [&[][..]].into_iter().chain(pages.clone());
        let mut best: Vec<_> = pages
            .zip(before)
            .filter_map(|(page, before)| best_on(page, before, &weights, mean_length))
            .collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        let shares = std::iter::successors(Some(1.0), |share| Some(share * SAME_FILE));
        ranked.extend(
            best.into_iter()
                .zip(shares)
                .map(|((score, hit), share)| (score * share, document, hit)),
        );
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, document, hit)| (document, hit.clone())).collect()
}

fn best_on<'a>(
    page: &'a [Candidate],
    before: &[Candidate],
    weights: &[f32; MOST_TERMS],
    mean_length: f32,
) -> Option<(f32, &'a Hit)> {
    let mut on_page = [0.0; MOST_TERMS];
    let next = page.first()?.hit.page.index();
    let before = before.iter().filter(|candidate| candidate.hit.page.index() + 1 == next);
    for (candidate, share) in
        page.iter().map(|own| (own, 1.0)).chain(before.map(|earlier| (earlier, PAGE_BEFORE)))
    {
        on_page
            .iter_mut()
            .zip(candidate.counts)
            .for_each(|(sum, count)| *sum += share * f32::from(count));
    }
    let saturated =
        |count: f32, length: f32| count * (SATURATION + 1.0) / (count + SATURATION * length);
    let page_score: f32 =
        weights.iter().zip(on_page).map(|(weight, count)| weight * saturated(count, 1.0)).sum();
    let score = |candidate: &Candidate| {
        let length =
            1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * candidate.hit.range.len() as f32 / mean_length;
        let count = |term: usize| {
            f32::from(candidate.counts[term]) + ABOVE_WEIGHT * (candidate.above >> term & 1) as f32
        };
        let own: f32 =
            (0..MOST_TERMS).map(|term| weights[term] * saturated(count(term), length)).sum();
        let near = (1..MOST_TERMS).filter(|term| candidate.near & 1 << term != 0);
        let near: f32 = near.map(|term| weights[term].min(weights[term - 1])).sum();
        let together = (0..MOST_TERMS).filter(|term| candidate.together & 1 << term != 0);
        let together = together.map(|term| weights[term]);
        let further = together.clone().sum::<f32>() - together.fold(0.0, f32::max);
        (own + NEAR_WEIGHT * near + SENTENCE_WEIGHT * further + PAGE_WEIGHT * page_score)
            * if candidate.has_leaders { LEADERS_WEIGHT } else { 1.0 }
    };
    page.iter()
        .map(|candidate| (score(candidate), &candidate.hit))
        .max_by(|a, b| a.0.total_cmp(&b.0))
}
