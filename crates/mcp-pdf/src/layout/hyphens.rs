//! Whether the hyphen at the end of a line breaks a word or belongs to it.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::Word;

/// The characters that a line may end in to break a word.
pub const HYPHENS: [char; 2] = ['-', '\u{2010}'];
/// English words that start compounds far more often than they start longer words.
const COMPOUND_STARTS: &[&str] = &[
    "well", "self", "cross", "high", "low", "long", "short", "large", "small", "full", "half",
    "non", "so", "third", "first", "second", "two", "three", "four", "five", "real", "open",
    "left", "right", "built", "user", "twenty", "thirty", "ill",
];
const COMPOUND_ENDS: &[&str] = &[
    "based",
    "known",
    "specific",
    "related",
    "oriented",
    "driven",
    "level",
    "scale",
    "term",
    "free",
    "defined",
    "owned",
    "friendly",
    "dimensional",
    "income",
    "purpose",
    "year",
];
/// Endings that are no words, and so make one word of any start.
const ENDINGS: &[&str] = &[
    "er", "ers", "est", "ly", "ing", "ness", "ish", "ity", "ary", "age", "ened", "ways", "way",
    "cial", "ciety", "lution", "lutions", "ize", "ized", "teen", "light", "lights", "lighted",
];

/// The words that some text uses, whatever their case.
#[derive(Debug, Default)]
pub struct Vocabulary(HashSet<u64>);

impl Vocabulary {
    /// Learns the words, except for the halves of broken ones.
    pub fn learn(&mut self, words: &[Word]) {
        let mut broken = false;
        for word in words {
            let after_break = std::mem::replace(&mut broken, word.text.ends_with(HYPHENS));
            if !(broken || after_break) {
                self.0.insert(key(&[bare(word.text)]));
            }
        }
    }

    fn has(&self, parts: &[&str]) -> bool {
        self.0.contains(&key(parts))
    }
}

fn bare(word: &str) -> &str {
    word.trim_matches(|char: char| !char.is_alphanumeric())
}

fn key(parts: &[&str]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    // The bit of ASCII's case, set in every byte, folds enough to tell words apart.
    parts.iter().flat_map(|part| part.bytes()).for_each(|byte| hasher.write_u8(byte | 0x20));
    hasher.finish()
}

/// Whether `start`, a hyphen, the end of a line and `end` are one word without the hyphen.
pub fn breaks_word(start: &str, end: &str, known: [&Vocabulary; 2]) -> bool {
    if !(start.ends_with(char::is_alphabetic) && end.starts_with(char::is_alphabetic)) {
        return false;
    }
    let (start, end) = (bare(start), bare(end));
    let has = |parts: &[&str]| known.iter().any(|vocabulary| vocabulary.has(parts));
    let among =
        |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    if has(&[start, end]) || has(&[start, "-", end]) {
        return has(&[start, end]);
    }
    let capitals = |word: &str| !word.contains(char::is_lowercase);
    let is_word = |word: &str| word.len() > 3 && has(&[word]);
    let compound = match end.starts_with(char::is_uppercase) {
        true => !(capitals(start) && capitals(end)),
        false => {
            start.contains(HYPHENS) && is_word(end)
                || start.contains(['/', '@'])
                || end.contains('@')
                || end.contains(HYPHENS) && (is_word(start) || start.len() == 1)
                || start.len() == 1
                || start.ends_with(char::is_uppercase)
                || among(COMPOUND_STARTS, start) && start.len() > 2
                || among(COMPOUND_ENDS, end) && start.len() > 3
                || is_word(start) && is_word(end)
        }
    };
    !compound || among(ENDINGS, end)
}
