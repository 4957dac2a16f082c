//! The ways in which people and agents write a path.

use std::path::{Path, PathBuf};

const QUOTES: [(char, char); 7] =
    [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('«', '»'), ('<', '>')];

/// A path without the spaces, quotes and direction marks that come with pasting it.
pub(super) fn unquoted(typed: &str) -> &str {
    let stray = |c: char| c.is_whitespace() || matches!(c, '\u{202a}' | '\u{202c}' | '\u{feff}');
    let typed = typed.trim_matches(stray);
    let inside = |&(open, close): &(char, char)| typed.strip_prefix(open)?.strip_suffix(close);
    QUOTES.iter().find_map(inside).unwrap_or(typed)
}

/// What a path can mean, the most literal reading first.
pub(super) fn readings(typed: &str, home: Option<&Path>) -> Vec<PathBuf> {
    if typed.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:")) {
        // A `#` may start a fragment, or be part of a name that nobody escaped.
        let path = |uri: &str| url::Url::parse(uri).ok()?.to_file_path().ok();
        let literal = typed.replace('#', "%23").replace('?', "%3F");
        return [path(&literal), path(typed)].into_iter().flatten().collect();
    }
    let mut spellings = vec![typed.to_owned()];
    // A file dragged into a terminal comes with backslashes before its spaces.
    if let Some([word]) = shlex::split(typed).as_deref().filter(|_| cfg!(unix)) {
        spellings.push(word.clone());
    }
    spellings.push(percent_encoding::percent_decode_str(typed).decode_utf8_lossy().into_owned());
    // Editors mention a file with `@`, and viewers add the page to its path.
    let unmentioned = typed.strip_prefix('@').unwrap_or(typed);
    spellings.push(unmentioned.rsplit_once("#page=").map_or(unmentioned, |(path, _)| path).into());
    spellings.dedup();
    let expand = |spelling: String| match (Path::new(&spelling).strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => spelling.into(),
    };
    spellings.into_iter().map(expand).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_a_path_leads_to_it() {
        for typed in [
            "/home/a/my file.pdf",
            " \"/home/a/my file.pdf\"\n",
            "“/home/a/my file.pdf”",
            "~/my file.pdf",
            "@/home/a/my file.pdf",
            "/home/a/my file.pdf#page=10",
            "/home/a/my\\ file.pdf",
            "/home/a/my%20file.pdf",
            "file:///home/a/my%20file.pdf#page=3",
            "FILE://localhost/home/a/my file.pdf",
        ] {
            let readings = readings(unquoted(typed), Some(Path::new("/home/a")));
            assert!(readings.contains(&"/home/a/my file.pdf".into()), "{typed}: {readings:?}");
        }
    }
}
