//! Exact phrases and regular expressions, found in folded text.

use std::ops::Range;
use std::time::{Duration, Instant};

use regex::bytes::{Regex, RegexBuilder};

use super::fold::{Folding, fold};
use super::index::{Hit, Index};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::wording;

/// With fewer letters around it, a word without its hyphen is too often part of another.
const SHORTEST_COMPOUND: usize = 6;
/// A scan may go on this long even when reading the pages has used up the time.
const LONGEST_SCAN: Duration = Duration::from_secs(1);
const LARGEST_PATTERN: usize = 4 << 20;

pub(crate) struct Pattern {
    regex: Regex,
    pub folding: Folding,
    /// For a phrase in one letter case, the same in any.
    loose: Option<Regex>,
}

impl Pattern {
    pub fn phrase(phrase: &str, case_sensitive: bool) -> Result<Self> {
        let folding = if case_sensitive { Folding::Cased } else { Folding::Loose };
        let folded = fold(&phrase.replace('\n', " "), folding);
        if folded.is_empty() {
            return Err(Error::Argument(
                "There is nothing to look for. Give a word or a phrase.".into(),
            ));
        }
        let loose = case_sensitive.then(|| Self::phrase(phrase, false).ok()).flatten();
        let pattern = Self::compile(&mut RegexBuilder::new(&with_any_dashes(&folded)), folding)?;
        Ok(Self { loose: loose.map(|loose| loose.regex), ..pattern })
    }

    pub fn regex(pattern: &str, case_sensitive: bool) -> Result<Self> {
        let mut after_digit = false;
        let as_in_text = |char: char| {
            // After a digit a superscript stays one, as it does in the text.
            let lead =
                if std::mem::replace(&mut after_digit, char.is_numeric()) { "0" } else { "" };
            match &fold(&format!("{lead}{char}"), Folding::Lines)[lead.len()..] {
                folded if char.is_ascii() || folded.is_empty() => char.to_string(),
                folded => regex::escape(folded),
            }
        };
        let pattern: String =
            unicode_normalization::UnicodeNormalization::nfc(pattern).map(as_in_text).collect();
        Self::compile(
            RegexBuilder::new(&pattern).case_insensitive(!case_sensitive).multi_line(true),
            Folding::Lines,
        )
    }

    fn compile(builder: &mut RegexBuilder, folding: Folding) -> Result<Self> {
        let regex = builder.size_limit(LARGEST_PATTERN).build().map_err(|error| {
            let error = error.to_string();
            let cause = error.rsplit("error: ").next().unwrap_or_default().trim_end_matches('.');
            Error::Argument(format!(
                "`search_text` is not a usable regular expression: {}. Put a backslash before \
                 special characters, or use mode \"exact\".",
                wording::name(cause, 200)
            ))
        })?;
        Ok(Self { regex, folding, loose: None })
    }

    pub(super) fn find<'a>(&'a self, folded: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        // A match of nothing but white space is of the seams between blocks and pages.
        let found =
            self.regex.find_iter(folded).filter(|found| !found.as_bytes().trim_ascii().is_empty());
        found.map(|found| found.end() - found.as_bytes().trim_ascii_start().len()..found.end())
    }

    /// Whether, given the loosely folded index, the one in this pattern's own folding is needed.
    pub fn needs_more_than(&self, index: &Index) -> bool {
        self.folding != Folding::Loose
            && self.loose.as_ref().is_none_or(|loose| loose.is_match(&index.text))
    }

    /// The first `most` hits in page order, how many there are in all, and on how many pages.
    pub fn search(
        &self,
        index: &Index,
        most: usize,
        call: &Call,
    ) -> Result<(Vec<Hit>, usize, usize)> {
        let (mut main, mut asides, mut pages, mut total) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let (mut segment_end, began) = (0, Instant::now());
        for range in self.find(&index.text) {
            total += 1;
            // Some patterns read far ahead for each match.
            if total % 64 == 0 && began.elapsed() > LONGEST_SCAN && call.is_over() {
                let cure = "The pattern takes too long. Make it more specific, or narrow `pages`.";
                return Err(Error::Argument(cure.into()));
            }
            let filling =
                main.len() < most && asides.is_empty() || (1..most).contains(&asides.len());
            if range.start < segment_end && !filling {
                continue;
            }
            let next = index.segments.partition_point(|segment| segment.start <= range.start);
            segment_end = index.segments.get(next).map_or(usize::MAX, |segment| segment.start);
            let Some(hit) = index.hit(range) else { continue };
            pages.push(hit.page);
            let list = if hit.aside { &mut asides } else { &mut main };
            if list.len() < most {
                list.push(hit);
            }
        }
        main.append(&mut asides);
        main.sort_by_key(|hit| hit.page);
        main.truncate(most);
        pages.sort_unstable();
        pages.dedup();
        Ok((main, total, pages.len()))
    }
}

/// A pattern for a phrase in which a dash between words may be spaced or doubled, and a hyphen
/// may have been lost at a line's end.
fn with_any_dashes(phrase: &str) -> String {
    let (mut pattern, mut rest) = (String::new(), phrase);
    while let Some(dash) = rest.find('-') {
        let before = rest[..dash].trim_end();
        let after = rest[dash..].trim_start_matches('-').trim_start();
        let joint = &rest[before.len()..rest.len() - after.len()];
        let left = before.chars().rev().take_while(|char| char.is_alphabetic()).count();
        let right = after.chars().take_while(|char| char.is_alphabetic()).count();
        let compound = left.min(right) >= 2 && left + right >= SHORTEST_COMPOUND;
        let between_words =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        pattern += &regex::escape(before);
        pattern += &match joint {
            "-" if compound => "(?: ?- ?)?".into(),
            // Words copied up to the end of a line.
            "-" if after.is_empty() && left >= 2 && phrase.contains(' ') => "-?".into(),
            "- " if left.min(right) > 0 => "(?:- ?)?".into(),
            "-" | "--" | "---" | " - " | " -- " if between_words => " ?-{1,3} ?".into(),
            "- " => "- ?".into(),
            _ => regex::escape(joint),
        };
        rest = after;
    }
    pattern + &regex::escape(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(phrase: &str, text: &str) -> bool {
        let pattern = Pattern::phrase(phrase, false).unwrap();
        pattern.find(fold(text, pattern.folding).as_bytes()).next().is_some()
    }

    #[test]
    fn dashes_match_however_they_are_set() {
        assert!(finds("well-known", "a wellknown fact") && finds("well-known", "well-\nknown"));
        assert!(finds("X-ray", "an X-\nray"));
        assert!(finds("a well-", "a well-\nknown") && !finds("pre-", "a preface"));
        assert!(finds("yes -- or no", "yes—or no") && finds("1990-1995", "1990 – 1995"));
    }

    #[test]
    fn symbols_are_literal_and_short_words_keep_their_hyphens() {
        assert!(
            finds("is.na<-", "‘is.na<-’")
                && finds("C++", "in c++ only")
                && finds("--help", "use --help")
        );
        assert!(!finds("is.na", "is na") && !finds("a-b", "about") && !finds("1-2", "12"));
        assert!(!finds("--help", "self-help"));
    }

    #[test]
    fn a_pattern_may_hold_a_power() {
        let (pattern, text) =
            (Pattern::regex("10²", false).unwrap(), fold("102 or 10²", Folding::Lines));
        assert_eq!(pattern.find(text.as_bytes()).map(|at| &text[at]).collect::<Vec<_>>(), ["10²"]);
    }

    #[test]
    fn a_bad_pattern_is_explained() {
        let error = Pattern::regex("(a", false).err().unwrap().to_string();
        assert!(error.contains("unclosed group"), "{error}");
    }
}
