//! Which pages, and which part of one, as people and models write them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::page::PageNumber;
use crate::search::{Folding, Index};
use crate::store::{Document, Ocr};
use crate::{decode, wording};

const LABEL: &str = "label:";
/// What may stand before a number, as it does in replies.
const PAGE_WORDS: [&str; 4] = ["pages", "page", "pp.", "p."];
const DASHES: [char; 5] = ['-', '–', '—', '‑', '−'];
/// More parts than this are no list that anybody wrote.
const MOST_PARTS: usize = 10_000;
/// A thinner region, in fractions of the page, holds nothing to see.
const THINNEST: f32 = 0.001;

/// A choice of pages, such as `1-5,9`, `12-` or `label:xii`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Pages(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Serialize)]
enum Part {
    /// The first and the last, counted from 1.
    Range(usize, usize),
    /// A printed number, or two with a dash between them. A printed number may hold a dash too.
    Label(String),
}

/// A part of a page, as `left,top,right,bottom` in fractions of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region(pub(crate) Rect);

impl FromStr for Pages {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut labelled = false;
        let parts = items(text).map(|part| {
            let prefixed =
                part.get(..LABEL.len()).is_some_and(|start| start.eq_ignore_ascii_case(LABEL));
            labelled |= prefixed;
            match labelled {
                true => Ok(Part::Label(
                    part[if prefixed { LABEL.len() } else { 0 }..]
                        .replace(LABEL, "")
                        .trim()
                        .to_owned(),
                )),
                false => range(part),
            }
        });
        let parts: Vec<_> = parts.take(MOST_PARTS + 1).collect::<Result<_, _>>()?;
        if parts.len() > MOST_PARTS {
            Err(format!("more than {MOST_PARTS} ranges"))
        } else {
            Ok(Self(parts))
        }
    }
}

/// The items of a list, which may be in brackets and quotes as in JSON.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let wrapping = |c: char| c.is_whitespace() || "[]\"'".contains(c);
    text.split([',', ';', '，'])
        .map(move |item| item.trim_matches(wrapping))
        .filter(|item| !item.is_empty())
}

fn range(part: &str) -> Result<Part, String> {
    let quoted = wording::name(part, 40);
    let number = |text: &str, open: usize| {
        match text.trim() {
        "" | "all" | "end" => Ok(open),
        digits => digits.trim_end_matches(".0").parse().map_err(|_| {
            format!("{quoted:?} is not a page or a range; write \"3\", \"1-5,9\", \"12-\", or \"label:xii\" for a printed number")
        }),
    }
    };
    let lower = part.to_lowercase();
    let part = PAGE_WORDS.iter().find_map(|word| lower.strip_prefix(word)).unwrap_or(&lower).trim();
    let (first, last) = part.split_once(DASHES).or(part.split_once("..")).unwrap_or((part, part));
    if first.is_empty() || part == "end" {
        return Err(format!("{quoted:?} has no first page; write \"1-5\" or \"12-\""));
    }
    match (number(first, 1)?, number(last, usize::MAX)?) {
        (0, _) => Err("pages are counted from 1, not 0".into()),
        (first, last) if last < first => {
            Err(format!("{quoted:?} runs backwards; write \"{last}-{first}\""))
        }
        (first, last) => Ok(Part::Range(first, last)),
    }
}

impl Pages {
    /// The chosen pages of a document, in order and each once; `None` if no choice was made.
    pub(crate) fn of(
        pages: &Option<Self>,
        document: &Document,
        call: &Call,
    ) -> Result<Option<Vec<PageNumber>>> {
        pages
            .as_ref()
            .filter(|pages| !pages.0.is_empty())
            .map(|pages| pages.resolve(document, call))
            .transpose()
    }

    pub(crate) fn resolve(&self, document: &Document, call: &Call) -> Result<Vec<PageNumber>> {
        let count = document.summary.pages;
        let mut labels = Cow::from(&document.info().labels);
        let counts_only =
            labels.iter().zip(1..).all(|(label, number)| *label == number.to_string());
        if counts_only && self.0.iter().any(|part| matches!(part, Part::Label(_))) {
            labels = folios(document, call)?.into();
        }
        let mut chosen = vec![false; count];
        for part in &self.0 {
            let (first, last) = match part {
                Part::Range(first, last) => (first - 1, last - 1),
                Part::Label(label) => printed_range(label, &labels)?,
            };
            let pages =
                chosen.get_mut(first..=last.min(count - 1)).filter(|pages| !pages.is_empty());
            let has = wording::count(count, "page");
            let outside = || {
                format!(
                    "Page {} is out of range: the PDF has {has}. Choose from 1-{count}.",
                    first + 1
                )
            };
            pages.ok_or_else(|| Error::Argument(outside()))?.fill(true);
        }
        Ok((0..count).filter(|&index| chosen[index]).map(PageNumber::from_index).collect())
    }
}

/// Each page's number as its running head prints it; its place in the file if no page has one.
fn folios(document: &Document, call: &Call) -> Result<Vec<String>> {
    let index = document.index(Folding::Loose, None, Ocr::Skip, call)?;
    let index: Index = decode(&index)?;
    if call.is_over() {
        return Err(Error::OutOfTime);
    }
    let mut folios = vec![String::new(); document.summary.pages];
    for (page, folio) in &index.folios {
        folios[page.index()] = folio.to_string();
    }
    if index.folios.is_empty() {
        folios = document.numbers().iter().map(PageNumber::to_string).collect();
    }
    // A chapter's first page often shows no number, but has the one before the next page's.
    for index in (1..folios.len()).rev() {
        if let (Ok(number @ 2..), true) =
            (folios[index].parse::<usize>(), folios[index - 1].is_empty())
        {
            folios[index - 1] = (number - 1).to_string();
        }
    }
    Ok(folios)
}

/// The indices of the first and last page that printed numbers name.
fn printed_range(text: &str, labels: &[String]) -> Result<(usize, usize)> {
    let find = |label: &str, from: usize| {
        let same = |exactly: bool| {
            (from..labels.len()).find(|&at| {
                labels[at] == label || !exactly && labels[at].eq_ignore_ascii_case(label)
            })
        };
        same(true).or_else(|| same(false)).filter(|_| !label.is_empty())
    };
    let past_the_end = |label: &str| {
        let highest = labels.iter().filter_map(|label| label.parse::<usize>().ok()).max();
        label.is_empty() || label.parse().ok() > highest
    };
    let split = |(at, dash): (usize, &str)| {
        let (first, last) = (find(text[..at].trim(), 0)?, text[at + dash.len()..].trim());
        Some((first, find(last, first).or(past_the_end(last).then_some(usize::MAX))?))
    };
    let whole = find(text, 0).map(|index| (index, index));
    whole.or_else(|| text.match_indices(DASHES).take(8).find_map(split)).ok_or_else(|| {
        let mut known = labels.iter().filter(|label| !label.is_empty());
        let [text, first, last] =
            [Some(text), known.next().map(String::as_str), known.next_back().map(String::as_str)]
                .map(|label| wording::name(label.unwrap_or("none"), 40));
        Error::Argument(format!(
            "No page has the printed number {text}; the first is {first} and the last {last}. \
             Without `label:`, pages are counted from 1 to {}.",
            labels.len()
        ))
    })
}

impl FromStr for Region {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = items(text.trim_matches(['(', ')'])).flat_map(str::split_whitespace);
        // A little over the edge is rounding; much more is points or pixels.
        let fraction = |text: &str| {
            text.parse().ok().filter(|n: &f32| (-0.1..=1.1).contains(n)).map(|n| n.clamp(0.0, 1.0))
        };
        match numbers.map(fraction).collect::<Option<Vec<_>>>().as_deref() {
            Some([]) => Ok(Self(Rect::WHOLE)),
            Some(&[left, top, right, bottom])
                if right - left >= THINNEST && bottom - top >= THINNEST =>
            {
                Ok(Self(Rect::new(left, top, right, bottom)))
            }
            _ => {
                Err("a region is left,top,right,bottom in fractions from 0 to 1, with left before \
                      right and top above bottom, as in \"0,0.5,1,1\""
                    .into())
            }
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rect { left, top, right, bottom } = self.0;
        write!(f, "{left},{top},{right},{bottom}")
    }
}

/// Offered as a string, which every client can send, and taken as a number or an array too.
macro_rules! written_as_text {
    ($($name:ident),*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                match Value::deserialize(from)? {
                    Value::String(text) => text.parse(),
                    other => other.to_string().parse(),
                }
                .map_err(serde::de::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string"})
            }
        }
    )*};
}

written_as_text!(Pages, Region);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn pages_are_taken_however_they_are_written() {
        let expected = Pages(vec![Part::Range(1, 1), Part::Range(3, 5)]);
        for written in [
            json!("1,3-5"),
            json!(" 1 ; 3 – 5, "),
            json!([1, "3-5"]),
            json!("[1.0, 3..5]"),
            json!("Page 1, pp. 3-5"),
        ] {
            assert_eq!(from_value::<Pages>(written).unwrap(), expected);
        }
        assert_eq!("label:5-label:7".parse(), Ok(Pages(vec![Part::Label("5-7".into())])));
        assert_eq!("12-".parse(), Ok(Pages(vec![Part::Range(12, usize::MAX)])));
    }

    #[test]
    fn unclear_pages_are_refused() {
        for written in ["0", "-3", "5-2", "xii", "1 2", "1.5", "1-2-3"] {
            assert!(written.parse::<Pages>().is_err(), "{written}");
        }
    }

    #[test]
    fn printed_numbers_may_hold_dashes_and_repeat() {
        let labels = ["i", "ii", "1", "2", "A-1", "A-2", "1"].map(String::from);
        let range = |text| printed_range(text, &labels).ok();
        assert_eq!(
            [range("II"), range("A-1"), range("A-1-A-2")],
            [Some((1, 1)), Some((4, 4)), Some((4, 5))]
        );
        assert_eq!(
            [range("2-1"), range("2-99"), range("iii")],
            [Some((3, 6)), Some((3, usize::MAX)), None]
        );
    }

    #[test]
    fn a_region_is_four_fractions_in_order() {
        let half = Region(Rect::new(0.0, 0.5, 1.0, 1.0));
        assert_eq!(from_value::<Region>(json!([0, 0.5, 1, 1.01])).unwrap(), half);
        for written in ["0,0,1", "0.5,0,0.5,1", "0,0,612,792", "0,0,NaN,1"] {
            assert!(written.parse::<Region>().is_err(), "{written}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn whatever_parses_is_usable(text in "([0-9]{1,3}|[-,.–; e]|label:|é|99999999999999999999){0,9}") {
            for part in text.parse::<Pages>().unwrap_or_default().0 {
                let (first, last) = match part {
                    Part::Range(first, last) => (first - 1, last - 1),
                    Part::Label(label) => printed_range(&label, &["1".into(), "é".into()]).unwrap_or_default(),
                };
                prop_assert!(first <= last);
            }
            prop_assert!(text.parse().ok().is_none_or(|Region(area)| area.area() > 0.0 && area.area() <= 1.0));
        }
    }
}
