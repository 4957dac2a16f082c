//! A question's words, and where they occur in folded text in any of their forms.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use aho_corasick::{AhoCorasick, Input, MatchKind};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::char::is_combining_mark;

use super::fold::{Folding, fold, is_unspaced};
use crate::lock;

/// A question's later words are left out.
pub(super) const MOST_TERMS: usize = 24;
/// No word of any language has more bytes.
const LONGEST_WORD: usize = 120;

/// English words that tell nothing about a passage and would only slow the scan.
const STOP_WORDS: &str = "a about an and are as at be been but by can could did do does for from \
    had has have how i if in into is it its me my of on or should so that the their them there \
    these they this to was we were what when where which who whom why will with would you your";

/// The letters of Arabic's and Hebrew's articles, conjunctions and prepositions, which are written
/// onto the next word, at most so many in a row.
const CLITICS: (&str, usize) = ("الوفبكהובלכמש", 4);

/// The words of a question.
pub(crate) struct Terms {
    words: Vec<String>,
    finders: Mutex<HashMap<String, Option<Arc<Finder>>>>,
}

/// Finds a question's words in text of one language.
pub(super) struct Finder {
    /// What all forms of each word start with.
    beginnings: AhoCorasick,
    stems: Vec<String>,
    language: Algorithm,
}

fn in_word(char: char) -> bool {
    (char.is_alphanumeric() || is_combining_mark(char)) && !is_unspaced(char)
}

impl Terms {
    pub fn new(question: &str) -> Self {
        let mut words: Vec<String> = Vec::new();
        for part in question.split_whitespace().map(|part| fold(part, Folding::Loose)) {
            words.extend(
                part.split(|char| !in_word(char)).filter(|word| !word.is_empty()).map(String::from),
            );
            let in_run = |char: char| {
                is_unspaced(char) && (char.is_alphanumeric() || is_combining_mark(char))
            };
            for run in part.split(|char| !in_run(char)).map(|run| run.chars().collect::<Vec<_>>()) {
                words.extend(run.windows(run.len().clamp(1, 2)).map(String::from_iter));
            }
        }
        let tells = |word: &String| !STOP_WORDS.split(' ').any(|stop| stop == word);
        if words.iter().any(tells) {
            words.retain(tells);
        }
        let mut seen = std::collections::HashSet::new();
        words.retain(|word| seen.insert(word.clone()));
        words.truncate(MOST_TERMS);
        Self { words, finders: Mutex::default() }
    }

    /// The finder for a language, given by its ISO 639-3 code.
    pub(super) fn finder(&self, language: &str) -> Option<Arc<Finder>> {
        let mut finders = lock(&self.finders);
        let make = || Finder::new(&self.words, algorithm(language)).map(Arc::new);
        finders.entry(language.to_owned()).or_insert_with(make).clone()
    }
}

impl Finder {
    fn new(words: &[String], language: Algorithm) -> Option<Self> {
        let stems: Vec<String> = words.iter().map(|word| stem(word, language)).collect();
        let beginning = |(word, stem): (&String, &String)| {
            // An Arabic stem has lost the word's article.
            let shared: String = word[word.find(stem).unwrap_or(0)..]
                .chars()
                .zip(stem.chars())
                .take_while(|(a, b)| a == b)
                .map(|(a, _)| a)
                .collect();
            // "studies" stems to "studi" and "making" to "make".
            let trimmed = shared.strip_suffix(['i', 'e']).filter(|rest| rest.len() > 2);
            trimmed
                .or(Some(&*shared).filter(|shared| !shared.is_empty()))
                .unwrap_or(word)
                .to_owned()
        };
        let mut builder = AhoCorasick::builder();
        let beginnings = builder
            .match_kind(MatchKind::LeftmostLongest)
            .build(words.iter().zip(&stems).map(beginning));
        Some(Self { beginnings: beginnings.ok()?, stems, language })
    }

    /// Each occurrence in order: which word it is, and where.
    pub fn find<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = (usize, Range<usize>)> + 'a {
        let mut known: foldhash::HashMap<&[u8], Option<usize>> = Default::default();
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let found = self.beginnings.find(Input::new(text).range(from..))?;
                let (start, first) = (found.start(), char_at(text, found.start())?);
                from = start + first.len_utf8();
                if is_unspaced(first) {
                    return Some((found.pattern().as_usize(), found.range()));
                }
                if !starts_word(text, start) {
                    continue;
                }
                while let Some(char) =
                    char_at(text, from).filter(|&c| in_word(c) && from < start + LONGEST_WORD)
                {
                    from += char.len_utf8();
                }
                let word = &text[start..from];
                let term = known.entry(word).or_insert_with(|| {
                    let own = stem(&String::from_utf8_lossy(word), self.language);
                    self.stems.iter().position(|stem| *stem == own)
                });
                if let Some(term) = *term {
                    return Some((term, start..from));
                }
            }
        })
    }
}

/// Whether nothing of a word but clitics stands before a byte.
fn starts_word(text: &[u8], at: usize) -> bool {
    let before = (0..at).rev().filter_map(|at| char_at(text, at));
    let mut before = before.take_while(|&char| in_word(char)).enumerate();
    before.all(|(count, char)| count < CLITICS.1 && CLITICS.0.contains(char))
}

/// The character that starts at a byte, if one does.
fn char_at(text: &[u8], at: usize) -> Option<char> {
    match *text.get(at)? {
        byte if byte.is_ascii() => Some(byte.into()),
        _ => text[at..text.len().min(at + 4)].utf8_chunks().next()?.valid().chars().next(),
    }
}

/// A word's stem by its script, or by the document's language where many share the script.
fn stem(word: &str, language: Algorithm) -> String {
    let algorithm = match word.chars().next() {
        Some('\u{370}'..='\u{3ff}') => Algorithm::Greek,
        Some('\u{400}'..='\u{4ff}') => Algorithm::Russian,
        Some('\u{600}'..='\u{6ff}') => Algorithm::Arabic,
        Some('a'..='z') => language,
        _ => return word.to_owned(),
    };
    Stemmer::create(algorithm).stem(word).into_owned()
}

fn algorithm(language: &str) -> Algorithm {
    match language {
        "dan" => Algorithm::Danish,
        "deu" => Algorithm::German,
        "fin" => Algorithm::Finnish,
        "fra" => Algorithm::French,
        "hun" => Algorithm::Hungarian,
        "ita" => Algorithm::Italian,
        "nld" => Algorithm::Dutch,
        "nob" => Algorithm::Norwegian,
        "por" => Algorithm::Portuguese,
        "ron" => Algorithm::Romanian,
        "spa" => Algorithm::Spanish,
        "swe" => Algorithm::Swedish,
        "tur" => Algorithm::Turkish,
        _ => Algorithm::English,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(question: &str, text: &str, language: &str) -> Vec<String> {
        let text = fold(text, Folding::Loose);
        let finder = Terms::new(question).finder(language).unwrap();
        finder.find(text.as_bytes()).map(|(_, range)| text[range].to_owned()).collect()
    }

    #[test]
    fn a_word_is_found_in_its_other_forms_and_not_inside_others() {
        let text = "The study made cats, a catalogue and a bobcat; studying is making.";
        assert_eq!(
            found("how the cat studies make", text, "eng"),
            ["study", "cats", "studying", "making"]
        );
        assert_eq!(found("пакеты", "Сборка пакетов", "rus"), ["пакетов"]);
        assert_eq!(found("الكتاب", "والكتاب في كتاب", "ara"), ["كتاب"; 2]);
        assert_eq!(found("ספר", "והספר של תספר", "heb"), ["ספר"]);
        assert_eq!(found("Haus", "Die Häuser", "deu"), ["hauser"]);
    }

    #[test]
    fn text_without_spaces_is_found_by_pairs_of_characters() {
        assert_eq!(found("软件包管理", "管理软件包", "cmn"), ["管理", "软件", "件包"]);
    }
}
