//! How well what somebody typed for a section fits a heading's title.

use crate::page::PageNumber;
use crate::search::{title_holds, title_key};

/// Words that may stand before a section's number.
const KINDS: &str = "chapter section appendix part annex article § kapitel abschnitt anhang teil \
    chapitre annexe partie capítulo sección capitolo hoofdstuk глава раздел часть приложение";

/// The ways in which a title can fit, from the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// The same but for case and punctuation.
    Spelling,
    /// The same kind of section, with the same number.
    KindAndNumber,
    Number,
    /// The same words, after a number that the query leaves out.
    Words,
    /// The same words, without the number that the query has.
    Unnumbered,
    /// Its words include the query's.
    Part,
}

/// A `section` argument.
pub(super) struct Wanted<'a> {
    title: Title<'a>,
    /// The page that follows the title in an outline or among candidates.
    pub page: Option<PageNumber>,
    /// How many of that title on the page are passed over.
    pub skipped: usize,
}

struct Title<'a> {
    whole: &'a str,
    /// The word before its number, in small letters.
    kind: Option<String>,
    /// Such as `2.1`, `IV` or `A.3`.
    number: Option<&'a str>,
    words: &'a str,
}

impl<'a> Wanted<'a> {
    pub fn new(query: &'a str) -> Self {
        let cited = ["(p. ", "· p. "].into_iter().find_map(|mark| {
            let (title, page) = query.rsplit_once(mark)?;
            let page: usize = page.split([' ', ',', ')']).next()?.parse().ok()?;
            Some((title, Some(PageNumber::from_index(page.checked_sub(1)?.min(1 << 30)))))
        });
        let turn = cited.and(query.rsplit_once(", #")).map(|(_, turn)| turn.trim_end_matches(')'));
        let skipped = turn.and_then(|turn| turn.parse::<usize>().ok()?.checked_sub(1)).unwrap_or(0);
        let (title, page) = cited.unwrap_or((query, None));
        let title = title.trim_start_matches(['#', '-']).trim().trim_end_matches('…');
        Self { title: Title::new(title), page, skipped }
    }

    pub fn fit(&self, title: &str) -> Option<Fit> {
        let (own, other) = (&self.title, Title::new(title));
        let same = |a, b| Some(title_key(a)).is_some_and(|a| !a.is_empty() && a == title_key(b));
        let numbers = own.number.zip(other.number).map(|(a, b)| a.eq_ignore_ascii_case(b));
        let kinds = own.kind.as_ref().zip(other.kind.as_ref()).map(|(a, b)| a == b);
        let numbered = numbers == Some(true)
            && (title_key(own.words).is_empty() || same(own.words, other.words));
        Some(match () {
            () if own.whole == title => Fit::Exact,
            () if numbered && kinds == Some(true) => Fit::KindAndNumber,
            () if numbered => Fit::Number,
            () if same(own.whole, title) && numbers != Some(false) => Fit::Spelling,
            () if same(own.whole, other.words) && own.kind.is_none() => Fit::Words,
            () if numbers == Some(false) => return None,
            () if same(own.words, title) => Fit::Unnumbered,
            () if numbers == Some(true) && title_holds(other.words, own.words) => Fit::Part,
            () if !own.words.is_empty() && title_holds(title, own.whole) => Fit::Part,
            () => return None,
        })
    }
}

impl<'a> Title<'a> {
    fn new(whole: &'a str) -> Self {
        // Chinese and Japanese put the number between 第 and the kind.
        if let Some((number, rest)) = whole.strip_prefix('第').and_then(|rest| {
            let (number, rest) = rest.split_at(rest.find(['章', '节', '節', '部', '条'])?);
            (number.chars().count() <= 6).then_some((number.trim(), rest))
        }) {
            let (kind, words) = rest.split_at('章'.len_utf8());
            return Self { whole, kind: Some(kind.into()), number: Some(number), words };
        }
        let end = whole.find(|char: char| !char.is_alphabetic() && char != '§');
        let kind = Some(whole[..end.unwrap_or(0)].to_lowercase())
            .filter(|word| KINDS.split(' ').any(|kind| kind == word));
        let rest = whole[kind.as_ref().and(end).unwrap_or(0)..].trim_start();
        let (first, words) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let number = first.trim_end_matches(['.', ':', ')']);
        let is_count = |part: &str| {
            let all = |digits: &str| !part.is_empty() && part.chars().all(|c| digits.contains(c));
            all("0123456789") || all("IVX") || part.len() == 1 && all("ABCDEFGH")
        };
        // After a kind, a small letter is no word.
        let typed = if kind.is_some() { number.to_ascii_uppercase() } else { number.into() };
        match typed.split('.').all(is_count) {
            true => Self { whole, kind, number: Some(number), words },
            false => Self { whole, kind: None, number: None, words: whole },
        }
    }
}
