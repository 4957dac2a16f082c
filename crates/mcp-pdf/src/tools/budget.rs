//! How many tokens a text takes, and where to cut one that takes too many.

use crate::render::END;
use crate::search::is_unspaced;

/// The tokens in a reply unless a call says otherwise; every known client takes this many.
pub(super) const USUAL: usize = 8000;
/// Costs are in hundredths of a token.
const TOKEN: usize = 100;

/// Errs high for digits, which some models take one at a time, and for other scripts.
fn cost(char: char) -> usize {
    match char {
        ' ' => 10,
        'a'..='z' => 25,
        'A'..='Z' => 40,
        '0'..='9' => 100,
        '\0'..='\x7f' | '\u{400}'..='\u{4ff}' => 55,
        _ if is_unspaced(char) || char > '\u{ffff}' => 150,
        _ => 100,
    }
}

pub(super) fn tokens(text: &str) -> usize {
    text.chars().map(cost).sum::<usize>().div_ceil(TOKEN)
}

/// How many bytes of `text` to give within `most` tokens: at least one word, and up to the end of
/// a block, or else of a line or a word, but never into one of the server's comments.
pub(super) fn cut(text: &str, most: usize) -> usize {
    let mut left = most.max(2).saturating_mul(TOKEN);
    let overflow = text
        .char_indices()
        .find(|&(_, char)| left.checked_sub(cost(char)).map(|rest| left = rest).is_none());
    let Some((limit, _)) = overflow else { return text.len() };
    let after = |mark: &str| {
        text[..limit].rfind(mark).map(|at| at + mark.len()).filter(|&at| at > limit / 2)
    };
    let mut at = ["\n\n", "\n", " "].into_iter().find_map(after).unwrap_or(limit);
    if text[..at].ends_with('\\') {
        at += text[at..].chars().next().map_or(0, char::len_utf8);
    }
    let comment =
        text.match_indices("<!--").map(|(start, _)| start).take_while(|&start| start < at).last();
    let span =
        comment.and_then(|start| Some((start, start + text[start..].find("-->")? + "-->".len())));
    match span {
        Some((start, end)) if at < end && start > 0 => start,
        Some((_, end)) => end.max(at),
        None => at,
    }
}

/// The marks that are open at a byte of `text`, such as the one before hidden text.
pub(super) fn open_marks(text: &str, at: usize) -> Vec<&str> {
    let mut open = Vec::new();
    for (start, _) in text[..at].match_indices("<!--") {
        let Some(length) = text[start..].find("-->") else { break };
        let (mark, rest) = text[start..].split_at(length + "-->".len());
        if mark == END {
            open.pop();
        } else if !rest.starts_with('\n') {
            open.push(mark);
        }
    }
    open
}

/// Adds lines to a reply while they fit, and returns how many did.
pub(super) fn fill(
    reply: &mut String,
    lines: impl IntoIterator<Item = String>,
    most: usize,
) -> usize {
    let mut used = tokens(reply);
    let fitting = lines.into_iter().take_while(|line| {
        used += tokens(line) + 1;
        used <= most
    });
    fitting.map(|line| reply.extend([&line, "\n"])).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::HIDDEN;

    #[test]
    fn digits_and_ideographs_cost_a_token_or_more_each() {
        assert!(tokens("1234567890") >= 10 && tokens("日本語の文章") >= 6);
        assert!(
            (10..=14).contains(&tokens("the committee agreed that members would vote by post"))
        );
    }

    #[test]
    fn a_cut_always_advances_and_never_splits_a_mark() {
        let text = format!("one two\n\n{HIDDEN}three four{END} five \\<!\\-- 日本語");
        for most in 0..40 {
            let mut rest = &text[..];
            while !rest.is_empty() {
                let (part, after) = rest.split_at(cut(rest, most));
                assert!(
                    !part.is_empty() && part.matches("<!--").count() == part.matches("-->").count()
                );
                rest = after;
            }
        }
    }

    #[test]
    fn hidden_text_is_known_to_be_open_at_a_cut_within_it() {
        let text = format!("<!-- figure -->\n\n{HIDDEN}three four{END} five");
        assert_eq!(open_marks(&text, text.find("four").unwrap()), [HIDDEN]);
        assert!(open_marks(&text, text.find("five").unwrap()).is_empty());
    }
}
