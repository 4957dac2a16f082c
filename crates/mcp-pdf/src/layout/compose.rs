//! Lines into the text of a block: spaces, hyphens, superscripts, links and hidden stretches.

use std::cell::OnceCell;

use super::frame::Frame;
use super::hyphens::{self, HYPHENS, Vocabulary};
use super::line::{Line, reads_leftwards};
use super::paragraphs::pitch;
use super::script::{is_cjk, is_hangul, is_rtl, is_unspaced};
use super::{Word, bidi, markers};
use crate::content::Link;
use crate::geometry::Rect;
use crate::page::{Mark, Text};

const PLAIN: &str = "0123456789+-−–=()abcdefghijklmnoprstuvwxyz";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";
/// The raised endings that belong to a number, in English and French.
const ORDINALS: [&str; 6] = ["st", "nd", "rd", "th", "er", "e"];
/// No listing is indented further, and the bound keeps a stray gap from costing tokens.
const MOST_SPACES: f32 = 80.0;
/// How many characters back the start of a word or an address is looked for.
const LONGEST_WORD: usize = 200;
/// More links than this on one page are left as their words, since each word is tried on each.
const MOST_LINKS: usize = 1000;

/// Makes the texts of one frame of a page.
pub struct Composer<'a> {
    pub frame: Frame,
    links: &'a [Link],
    words: &'a [Word<'a>],
    document: &'a Vocabulary,
    page: OnceCell<Vocabulary>,
    final_spaces: OnceCell<bool>,
}

impl<'a> Composer<'a> {
    /// `words` are those of the page, and `document` has those of the sample.
    pub fn new(
        frame: Frame,
        links: &'a [Link],
        words: &'a [Word],
        document: &'a Vocabulary,
    ) -> Self {
        let links = &links[..links.len().min(MOST_LINKS)];
        Self { frame, links, words, document, page: OnceCell::new(), final_spaces: OnceCell::new() }
    }

    /// Lines as running text.
    pub fn prose(&self, lines: &[Line]) -> Text {
        let mut text = with_room(lines);
        for (at, line) in lines.iter().enumerate() {
            if at > 0 {
                self.wrap(&mut text, &lines[at - 1], line);
            }
            if line.words.iter().any(|word| !word.text.is_ascii() && word.text.contains(is_rtl)) {
                self.bidirectional(&mut text, line);
            } else {
                self.line(&mut text, line, at == 0);
            }
        }
        text
    }

    /// Lines with their breaks, indentation and alignment.
    pub fn listing(&self, lines: &[Line]) -> Text {
        let mut text = with_room(lines);
        let left = lines.iter().map(|line| line.words[0].area.left).fold(f32::MAX, f32::min);
        let pitches = lines.windows(2).map(|pair| pitch(&pair[0], &pair[1]));
        let leading = pitches.fold(1.4, f32::min).max(1.0);
        for (at, line) in lines.iter().enumerate() {
            if at > 0 {
                let blank = pitch(&lines[at - 1], line) > 1.6 * leading;
                text.string += if blank { "\n\n" } else { "\n" };
            }
            let step = line.main.area.width() / line.main.text.chars().count() as f32;
            let mut reached = left;
            for (at, word) in line.words.iter().enumerate() {
                // Some listings spread their letters, so among fixed widths only the gap counts.
                let before =
                    line.words[..at].last().filter(|before| !(before.face.mono && word.face.mono));
                let apart = before.is_some_and(|before| word.is_apart_from(before));
                let spaces = ((word.area.left - reached) / step + 0.45).min(MOST_SPACES) as usize;
                text.string.extend(std::iter::repeat_n(' ', spaces.max(apart.into())));
                self.put(&mut text, word, word.text);
                reached = word.area.right;
            }
        }
        text
    }

    fn line(&self, text: &mut Text, line: &Line, opens: bool) {
        for (at, word) in line.words.iter().enumerate() {
            if let Some(before) = at.checked_sub(1).map(|at| &line.words[at]) {
                // Leaders cost a token for each dot if they are spaced.
                let leads = before
                    .text
                    .trim_start_matches(|char: char| !char.is_alphanumeric() && char != '.')
                    == "."
                    && word.text.starts_with('.')
                    && !word.text.contains(char::is_alphanumeric);
                let labels = opens
                    && at == 1
                    && (line.raises(before)
                        || markers::marker(before.text) == Some(markers::Marker::Bullet));
                // The gap before a footnote's mark is room for a leaning letter.
                let clings = line.raises(word)
                    && !line.raises(before)
                    && word.area.left - before.area.right < 0.22 * before.size;
                if word.is_apart_from(before) && !leads && !clings || labels {
                    text.string.push(' ');
                }
            }
            let shift = line.shift(word);
            let is_near = |other: &Word| word.area.overlap_x(&other.area) > -line.size();
            // A small figure far from any other word is a label that happens to be on this line.
            let alone = || {
                at > 0
                    && !is_near(&line.words[at - 1])
                    && !line.words.get(at + 1).is_some_and(is_near)
            };
            if shift.abs() < 0.1 || alone() {
                self.put(text, word, word.text);
                continue;
            }
            let after_digit =
                text.string.ends_with(|char: char| char.is_ascii_digit() || char == '⁄');
            match script(word.text, shift < 0.0, after_digit) {
                Some(script) => self.put(text, word, &script),
                None => {
                    if after_digit
                        && !ORDINALS.contains(&word.text)
                        && word.text.starts_with(char::is_alphanumeric)
                    {
                        text.string.push(' ');
                    }
                    self.put(text, word, word.text);
                }
            }
        }
    }

    fn bidirectional(&self, text: &mut Text, line: &Line) {
        let chars = bidi::logical(line.words, line.mirrored || reads_leftwards(line.words));
        for part in chars.chunk_by(|a, b| a.1 == b.1 && a.0 != ' ' && b.0 != ' ') {
            match part[0] {
                (' ', _) => text.string.push(' '),
                (_, at) => {
                    self.put(text, &line.words[at], &part.iter().map(|c| c.0).collect::<String>())
                }
            }
        }
    }

    /// Ends the line `upper`, which `lower` follows.
    fn wrap(&self, text: &mut Text, upper: &Line, lower: &Line) {
        let (last, next) = (upper.last().text, lower.first().text);
        let tail = text
            .string
            .char_indices()
            .rev()
            .take(LONGEST_WORD)
            .take_while(|(_, char)| *char != ' ');
        let written = &text.string[tail.last().map_or(text.string.len(), |(at, _)| at)..];
        let suspended = matches!(next, "and" | "or" | "und" | "oder" | "en");
        if let Some(start) = written
            .strip_suffix(HYPHENS)
            .filter(|start| start.ends_with(char::is_alphanumeric) && !suspended)
        {
            let page = self.page.get_or_init(|| {
                let mut vocabulary = Vocabulary::default();
                vocabulary.learn(self.words);
                vocabulary
            });
            // A name in code is never hyphenated.
            let is_code = upper.last().face.mono && !upper.mono;
            if !is_code && hyphens::breaks_word(start, next, [self.document, page]) {
                text.string.pop();
                let end = text.string.len() as u32;
                let ranges = text.words.last_mut().map(|word| &mut word.0).into_iter();
                for range in ranges.chain(text.marks.last_mut().map(|mark| &mut mark.0)) {
                    *range = range.start.min(end)..range.end.min(end);
                }
            }
            return;
        }
        let address = (written.contains("://") || written.starts_with("www."))
            && (written.ends_with(['_', '=', '?', '&', '#'])
                || written.ends_with('/')
                    && next.trim_end_matches(['.', ',']).contains(|c: char| !c.is_alphabetic())
                || written.ends_with('.') && next.starts_with(char::is_lowercase)
                || next.contains('/') && !next.contains("://"));
        let dash = last.len() > '—'.len_utf8() && last.ends_with(['—', '–']);
        let unspaced = last.ends_with(is_unspaced) && next.starts_with(is_unspaced)
            || (last.ends_with(is_cjk) || next.starts_with(is_cjk))
                && !(last.ends_with(|c: char| c.is_ascii())
                    || next.starts_with(|c: char| c.is_ascii()));
        // Korean breaks within words too, which shows if the page keeps the spaces that end lines.
        let within_word = last.ends_with(is_hangul)
            && next.starts_with(is_hangul)
            && !lower.first().hinted
            && upper.area.width() > 0.9 * lower.area.width()
            && self.keeps_final_spaces();
        if !(address || dash || unspaced || within_word) {
            text.string.push(' ');
        }
    }

    fn keeps_final_spaces(&self) -> bool {
        let wraps = |pair: &[Word]| {
            pair[1].hinted
                && pair[1].area.right < pair[0].area.left
                && pair[0].text.ends_with(is_hangul)
        };
        *self.final_spaces.get_or_init(|| self.words.windows(2).any(wraps))
    }

    /// Appends `letters`, which stand for `word`.
    fn put(&self, text: &mut Text, word: &Word, letters: &str) {
        let start = text.string.len() as u32;
        text.string += letters;
        let (range, area) = (start..text.string.len() as u32, self.frame.displayed(word.area));
        let previous_end = text.words.last().map(|(range, _)| range.end);
        text.words.push((range.clone(), area));
        let Some(mark) = (if word.hidden { Some(Mark::Hidden) } else { self.link(area) }) else {
            return;
        };
        match text.marks.last_mut() {
            Some((open, same)) if *same == mark && Some(open.end) == previous_end => {
                open.end = range.end
            }
            _ => text.marks.push((range, mark)),
        }
    }

    fn link(&self, area: Rect) -> Option<Mark> {
        let link = self.links.iter().find(|link| link.area.contains(area.centre()))?;
        Some(Mark::Link(link.address.clone()))
    }
}

fn with_room(lines: &[Line]) -> Text {
    let words: usize = lines.iter().map(|line| line.words.len()).sum();
    let bytes: usize = lines.iter().map(|line| line.length).sum();
    Text {
        string: String::with_capacity(bytes + words),
        marks: Vec::new(),
        words: Vec::with_capacity(words),
    }
}

/// A superscript or subscript in Unicode's own forms. Raised numbers always take them; the rest
/// stay plain, as people type them, unless they would fuse with a number.
fn script(word: &str, raised: bool, after_digit: bool) -> Option<String> {
    let is_number = !word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
    let ordinal = ORDINALS.contains(&word);
    if !(raised && is_number || after_digit && !ordinal) {
        return None;
    }
    let forms = if raised { RAISED } else { LOWERED };
    let form = |char: char| match PLAIN.chars().position(|plain| plain == char) {
        Some(at) => forms.chars().nth(at),
        None => (!char.is_alphanumeric()).then_some(char),
    };
    word.chars().map(form).collect()
}
