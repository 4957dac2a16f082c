//! Cuts the text layer of a scan into zones along its narrow gutters.
//!
//! Such a layer is askew, its boxes are rough, and its lines may run on from one column into the
//! next. No single gap tells a gutter from a space there, but a long seam of gaps does.

use std::ops::Range;

use super::Word;
use super::lines::PROSE;
use crate::geometry::Rect;

/// So many lines end at a seam, and so many start there, at least.
const FEWEST_LINES: i32 = 15;
/// So many run on over one as over a space, or else the page needs no cutting.
const FEWEST_FUSED: i32 = 8;
/// A gap of this many font sizes may still be taken for a space.
const WIDEST_SPACE: f32 = 1.1;
/// Lines end and start within this many font sizes of a seam.
const REACH: f32 = 0.9;
/// A word may jut over a seam by this many font sizes.
const JUT: f32 = 0.25;
/// A word across a seam outweighs so many beside it, so that only a stray one is passed over.
const CROSSING: i32 = 12;
/// A word this many times the usual size is in a headline, which always ends a seam.
const HEADLINE: f32 = 1.5;
/// The leanings that are tried: so many steps to either side, of this slope each.
const LEANINGS: (i8, f32) = (15, 0.002);
/// Seams are looked for at so many places across a zone.
const PLACES: usize = 512;
/// How often a zone is cut, and its parts again.
const DEEPEST: usize = 10;

/// Numbers the zones of a text layer in reading order, and sorts its words by them.
pub fn divide(words: &mut [Word], leftwards: bool) {
    if !words.first().is_some_and(|word| word.scanned) {
        return;
    }
    let mut sizes: Vec<f32> = words.iter().map(|word| word.size).collect();
    let size = sizes.select_nth_unstable_by(words.len() / 2, f32::total_cmp).1.abs();
    let fuse = |pair: &&[Word]| {
        pair[0].area.overlap_y(&pair[1].area) > 0.0
            && pair[0].area.overlap_x(&pair[1].area) > -WIDEST_SPACE * size
    };
    let fused = words.windows(2).filter(fuse).map(|pair| pair[1].drawn).collect();
    let mut scan = Scan { size, lean: lean(words, size), leftwards, fused, zones: 0 };
    words.sort_by(|a, b| a.baseline().total_cmp(&b.baseline()));
    scan.cut(words, 0);
    words.sort_by_key(|word| (word.zone, word.drawn));
}

/// The slope against the plumb at which the most words start under each other.
fn lean(words: &[Word], size: f32) -> f32 {
    let sharpness = |step: &i8| {
        let (mut starts, lean) = ([0u64; 4 * PLACES], f32::from(*step) * LEANINGS.1);
        for Word { area, .. } in words {
            let place = ((area.left - lean * area.top) / (JUT * size)) as i64;
            starts[place.rem_euclid(starts.len() as i64) as usize] += 1;
        }
        starts.iter().map(|count| count * count).sum::<u64>()
    };
    (-LEANINGS.0..=LEANINGS.0).max_by_key(sharpness).map_or(0.0, f32::from) * LEANINGS.1
}

struct Scan {
    size: f32,
    lean: f32,
    leftwards: bool,
    /// The words that follow the one drawn before them closely, in order of [`Word::drawn`].
    fused: Vec<u32>,
    /// How many zones it has so far.
    zones: u32,
}

/// A stretch down one place, between two words that cross it.
#[derive(Clone, Copy, Default)]
struct Seam {
    /// The indices of the first word beside it and of the one after the last.
    words: (usize, usize),
    ends: i32,
    starts: i32,
    /// How many of those that start there seem to go on with a line.
    fused: i32,
    /// The words beside it, less what the crossings have cost.
    credit: i32,
}

impl Scan {
    /// Where a word would be if the page were straight.
    fn upright(&self, word: &Word) -> Rect {
        let (area, shift) = (word.area, self.lean * word.area.top);
        Rect { left: area.left - shift, right: area.right - shift, ..area }
    }

    /// Parts words, which come from top to bottom, into those over, beside and under a seam.
    fn cut(&mut self, words: &mut [Word], depth: usize) {
        let Some((x, beside)) =
            (depth < DEEPEST).then(|| self.tallest(words, depth == 0)).flatten()
        else {
            words.iter_mut().for_each(|word| word.zone = self.zones);
            self.zones += 1;
            return;
        };
        let is_later = |word: &Word| (self.upright(word).centre().0 > x) != self.leftwards;
        words[beside.clone()].sort_by_key(is_later);
        let later = beside.start + words[beside.clone()].partition_point(|word| !is_later(word));
        for part in [0, beside.start, later, beside.end, words.len()].windows(2) {
            self.cut(&mut words[part[0]..part[1]], depth + 1);
        }
    }

    /// The place of the seam that has the most words beside it, and which those are.
    fn tallest(&self, words: &[Word], is_page: bool) -> Option<(f32, Range<usize>)> {
        let all = Rect::around(words.iter().map(|word| self.upright(word)))?;
        let step = (all.width() / PLACES as f32).max(JUT * self.size / 2.0);
        let place = |x: f32| (((x - all.left) / step).ceil() as usize).min(PLACES);
        let (jut, reach) = (JUT * self.size, REACH * self.size);
        let (mut open, mut found) = ([Seam::default(); PLACES], Vec::new());
        let inner = place(all.left + PROSE * self.size)..place(all.right - PROSE * self.size);
        let mut close = |at: usize, seam: &Seam, end: usize| {
            if seam.credit > CROSSING
                && seam.ends.min(seam.starts) >= FEWEST_LINES
                && inner.contains(&at)
            {
                found.push((at, Seam { words: (seam.words.0, end), ..*seam }));
            }
        };
        for (index, word) in words.iter().enumerate() {
            let Rect { left, right, .. } = self.upright(word);
            let places = open.iter_mut().enumerate();
            for (at, seam) in places.take(place(right - jut)).skip(place(left + jut)) {
                close(at, seam, index);
                seam.credit = seam.credit.min(2 * CROSSING) - CROSSING;
                if seam.credit <= 0 || word.size > HEADLINE * self.size {
                    *seam = Seam { words: (index + 1, 0), ..Seam::default() };
                }
            }
            // The numbers of a list end in line too, and are no column.
            if word.text.chars().filter(|char| char.is_alphabetic()).count() > 1 {
                for seam in &mut open[place(right - jut)..place(right + reach)] {
                    (seam.ends, seam.credit) = (seam.ends + 1, seam.credit + 1);
                }
                let fused = self.fused.binary_search(&word.drawn).is_ok();
                for seam in &mut open[place(left - reach)..place(left + jut)] {
                    seam.fused += i32::from(fused);
                    (seam.starts, seam.credit) = (seam.starts + 1, seam.credit + 1);
                }
            }
        }
        open.iter().enumerate().for_each(|(at, seam)| close(at, seam, words.len()));
        if is_page && found.iter().all(|(_, seam)| seam.fused < FEWEST_FUSED) {
            return None;
        }
        let rank = |(_, seam): &(usize, Seam)| seam.words.1 - seam.words.0;
        let (at, Seam { words: (start, end), .. }) = found.into_iter().max_by_key(rank)?;
        Some((all.left + step * at as f32, self.whole_lines(words, start..end)))
    }

    /// A stretch of words without those on the lines that cross its seam at either end.
    fn whole_lines(&self, words: &[Word], Range { start, end }: Range<usize>) -> Range<usize> {
        let on_line = |of: usize, word: &Word| {
            words.get(of).is_some_and(|of| (of.baseline() - word.baseline()).abs() < of.size / 2.0)
        };
        let stretch = &words[start..end];
        let over = stretch.iter().take_while(|word| on_line(start.wrapping_sub(1), word)).count();
        let under = stretch[over..].iter().rev().take_while(|word| on_line(end, word)).count();
        start + over..end - under
    }
}
