//! A line of words and what it looks like as a whole.

use super::Word;
use super::markers::{self, Marker};
use super::script::{ends_sentence, is_cjk, is_rtl};
use crate::geometry::Rect;

/// Words side by side in one column.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From left to right; never empty.
    pub words: &'a [Word<'a>],
    /// The word whose size and baseline most of the line has.
    pub main: &'a Word<'a>,
    /// The box around it. On a page that reads from right to left it is mirrored, so that `left`
    /// is always where the line starts.
    pub area: Rect,
    /// Whether it starts at the right.
    pub mirrored: bool,
    /// How many bytes it has.
    pub length: usize,
    /// Whether all of its letters are bold.
    pub bold: bool,
    /// Whether all of it is in a font of fixed pitch.
    pub mono: bool,
    /// Whether all of its letters are in the font and colour of `main`.
    pub uniform: bool,
}

impl<'a> Line<'a> {
    /// The line of these words, of which there is at least one.
    pub fn new(words: &'a [Word<'a>]) -> Self {
        // The majority vote of Boyer and Moore, with a vote for each byte.
        let (mut main, mut lead) = (&words[0], 0);
        let (mut area, mut length) = (main.area, 0);
        for word in words {
            let votes = word.text.len();
            (area, length) = (area.union(&word.area), length + votes);
            if (word.size, word.face) == (main.size, main.face) {
                lead += votes;
            } else if votes > lead {
                (main, lead) = (word, votes - lead);
            } else {
                lead -= votes;
            }
        }
        let telling =
            |word: &&Word| word.size > 0.8 * main.size && word.text.contains(char::is_alphabetic);
        let all =
            |test: &dyn Fn(&Word) -> bool| !words.iter().filter(|w| !test(w)).any(|w| telling(&w));
        let bold = main.bold && all(&|word| word.bold || word.face.mono);
        let mono = main.face.mono && all(&|word| word.face.mono || word.text.starts_with(is_cjk));
        let uniform = all(&|word| (word.face, word.colour) == (main.face, main.colour));
        Self { words, main, area, mirrored: false, length, bold, mono, uniform }
    }

    /// The box around it on the page.
    pub fn unmirrored(&self) -> Rect {
        if self.mirrored { mirror(self.area) } else { self.area }
    }

    /// The font size of most of it.
    pub fn size(&self) -> f32 {
        self.main.size
    }

    /// Whether most of it is about as large as most of `other`.
    pub fn is_size_of(&self, other: &Self) -> bool {
        let slack = if self.main.is_rough() { 0.3 } else { 0.06 };
        (self.size() - other.size()).abs() <= slack * self.size().max(other.size())
    }

    /// The word that is read after `skipped` others.
    pub fn word(&self, skipped: usize) -> Option<&'a Word<'a>> {
        if self.mirrored { self.words.iter().nth_back(skipped) } else { self.words.get(skipped) }
    }

    /// The word that is read first.
    pub fn first(&self) -> &'a Word<'a> {
        self.word(0).unwrap_or(self.main)
    }

    /// The word that is read last.
    pub fn last(&self) -> &'a Word<'a> {
        self.word(self.words.len() - 1).unwrap_or(self.main)
    }

    /// Whether `word` is a superscript in it.
    pub fn raises(&self, word: &Word) -> bool {
        self.shift(word) < -0.15
    }

    /// How far below the baseline a smaller word is, in font sizes.
    pub fn shift(&self, word: &Word) -> f32 {
        let small = word.size < 0.88 * self.size() && !word.is_rough();
        if small { (word.baseline() - self.main.baseline()) / self.size() } else { 0.0 }
    }

    /// The bullet or number that starts it, if more follows.
    pub fn marker(&self) -> Option<Marker> {
        let (first, second) = (self.first(), self.word(1));
        let apart = second.is_some_and(|second| self.mirrored || second.is_apart_from(first));
        match markers::marker(first.text) {
            Some(Marker::Dash) if first.text == "o" && second?.face == first.face => None,
            Some(Marker::Dash) if second?.text == first.text => None,
            Some(marker) if apart => Some(marker),
            _ => (markers::starts_with_bullet(first.text) && self.length > 3)
                .then_some(Marker::Bullet),
        }
    }

    /// Whether it starts as the caption of a figure or a table does.
    pub fn is_caption(&self) -> bool {
        markers::is_caption(self.first().text, self.word(1).map_or("", |word| word.text))
    }

    /// Whether it ends a sentence, with or without a footnote's mark.
    pub fn ends_sentence(&self) -> bool {
        let words = (0..self.words.len()).rev().filter_map(|at| self.word(at));
        words.take(3).find(|word| !self.raises(word)).is_some_and(|word| ends_sentence(word.text))
    }

    /// Whether it starts in the middle of a sentence, as far as its case tells.
    pub fn starts_lowercase(&self) -> bool {
        self.first().text.starts_with(char::is_lowercase) && self.marker().is_none()
    }

    /// Whether it has parts that stand far apart, as a page's header does.
    pub fn is_parted(&self) -> bool {
        self.words.windows(2).any(|pair| pair[1].area.left - pair[0].area.right > 5.0 * self.size())
    }

    /// Whether it ends in a comma and a number, as in an index.
    pub fn is_index_entry(&self) -> bool {
        let [.., term, page] = self.words else { return false };
        term.text.ends_with(',')
            && page.text.starts_with(|char: char| char.is_ascii_digit())
            && page.text.ends_with(char::is_alphanumeric)
    }

    /// Whether it ends in a page number after dots or a wide gap, as in a table of contents.
    pub fn is_contents_entry(&self) -> bool {
        let [.., before, last] = self.words else { return false };
        let number = last.text.trim_start_matches('.');
        let dotted =
            self.words.iter().rev().take(4).map(|w| w.text.matches(['.', '…', '·']).count());
        (markers::is_integer(number) || markers::roman(number).is_some())
            && (last.area.left - before.area.right > 2.0 * last.size
                || dotted.sum::<usize>() >= 3
                    && before.text.ends_with(['.', '…', '·'])
                    && (before.text.len() == 1 || before.text.ends_with(".."))
                || last.text.starts_with(".."))
    }
}

/// Whether most letters among `words` are written from right to left.
pub fn reads_leftwards(words: &[Word]) -> bool {
    let weigh = |word: &Word| match word.text.chars().next() {
        // Weighted by bytes, which favours the script that embeds the other.
        Some(first) if is_rtl(first) => word.text.len() as isize,
        Some(first) if first.is_alphabetic() => -(word.text.len() as isize),
        _ => 0,
    };
    words.iter().map(weigh).sum::<isize>() > 0
}

/// Where a box is when the page is seen in a mirror, up to a shift that no stage depends on.
pub fn mirror(area: Rect) -> Rect {
    Rect { left: -area.right, right: -area.left, ..area }
}
