//! Folds away the differences that a person typing a phrase does not mean.

use serde::Serialize;
use unicode_normalization::char::{compose, decompose_compatible};

/// How much is folded away. All fold ligatures, Unicode forms, widths, dashes and runs of spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Folding {
    /// Letter case and accents too.
    Loose,
    Cased,
    /// For patterns: a block's end stays a line break, and single and double quotes stay apart.
    Lines,
}

/// Folds texts one after another, as one running text.
pub(super) struct Folder {
    folding: Folding,
    pub text: String,
    /// If wanted, the offset in the source of the character behind each byte of the text.
    pub sources: Option<Vec<usize>>,
    /// The white space since the last character: none, a space or a line break.
    gap: Option<char>,
    /// Where the first character since the start of this push went.
    start: Option<usize>,
}

/// Whether a character's script breaks lines within words, so that a space there means nothing.
pub(crate) fn is_unspaced(char: char) -> bool {
    matches!(u32::from(char), 0x0e00..=0x0eff | 0x1000..=0x11ff | 0x1780..=0x17ff | 0x2e80..=0x9fff
        | 0xac00..=0xd7ff | 0xf900..=0xfaff | 0x20000..=0x3ffff)
}

/// A text folded by itself.
pub(super) fn fold(text: &str, folding: Folding) -> String {
    let mut folder = Folder::new(folding);
    folder.push(text);
    folder.text
}

/// A title's letters and digits, by which two spellings of it are known to be the same.
pub(crate) fn title_key(title: &str) -> String {
    fold(title, Folding::Loose).replace(|char: char| !char.is_alphanumeric(), "")
}

/// Whether a title has the words of a query in a row, the last perhaps only begun.
pub(crate) fn title_holds(title: &str, query: &str) -> bool {
    let words = |text| {
        let folded = fold(text, Folding::Loose);
        let words = folded.split(|char: char| !char.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let query = words(query);
    let before = if query.starts_with(is_unspaced) { "" } else { " " };
    let after = if query.ends_with(char::is_numeric) { " " } else { "" };
    !query.is_empty() && format!(" {} ", words(title)).contains(&[before, &query, after].concat())
}

impl Folder {
    pub fn new(folding: Folding) -> Self {
        Self { folding, text: String::new(), sources: None, gap: None, start: None }
    }

    pub fn tracing(folding: Folding) -> Self {
        Self { sources: Some(Vec::new()), ..Self::new(folding) }
    }

    /// Adds a text, and returns where its first character went, if it has one.
    pub fn push(&mut self, source: &str) -> Option<usize> {
        self.start = None;
        let mut at = 0;
        while let Some(char) = source[at..].chars().next() {
            match char {
                '\n' => self.gap = Some('\n'),
                '\0'..='\x7f' => self.simple(char, at),
                '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => self.emit(char, at),
                // "10²" is not "102".
                '²' | '³' | '¹' | '⁰' | '⁴'..='⁹' if self.ends_in_number() => {
                    self.emit(char, at)
                }
                '´' | '″' => self.simple(if char == '´' { '\'' } else { '"' }, at),
                _ => decompose_compatible(char, |part| self.simple(part, at)),
            }
            at += char.len_utf8();
            if self.gap.is_none() && self.sources.is_none() && self.start.is_some() {
                at += self.copy_plain(&source[at..]);
            }
        }
        self.start
    }

    /// Ends the running text, so that no phrase is found across this point.
    pub fn interrupt(&mut self) {
        self.gap = None;
        self.append('\n', 0);
    }

    /// Copies the leading characters that folding would leave as they are, which are most.
    fn copy_plain(&mut self, source: &str) -> usize {
        let bytes = source.as_bytes();
        let plain = |byte: &u8| matches!(byte, b'a'..=b'z' | b'#'..=b'@');
        let mut length = 0;
        while bytes.get(length).is_some_and(plain)
            || length > 0
                && bytes.get(length) == Some(&b' ')
                && bytes.get(length + 1).is_some_and(plain)
        {
            length += 1;
        }
        self.text += &source[..length];
        length
    }

    fn ends_in_number(&self) -> bool {
        self.gap.is_none() && self.text.ends_with(char::is_numeric)
    }

    /// Adds a character that has no decomposition.
    fn simple(&mut self, char: char, at: usize) {
        let double = if self.folding == Folding::Lines { '"' } else { '\'' };
        match char {
            _ if char.is_whitespace() || char.is_control() => self.gap = self.gap.or(Some(' ')),
            '\u{ad}'
            | '\u{640}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' => {}
            '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | '‹' | '›' | '׳' => {
                self.emit('\'', at)
            }
            '`' if self.folding != Folding::Lines => self.emit('\'', at),
            '"' | '“' | '”' | '„' | '‟' | '«' | '»' | '״' => self.emit(double, at),
            '\u{2010}'..='\u{2015}' | '−' | '־' => self.emit('-', at),
            '⁄' => self.emit('/', at),
            _ if self.folding != Folding::Loose => self.emit(char, at),
            _ if char.is_ascii() => self.emit(char.to_ascii_lowercase(), at),
            _ => char.to_lowercase().for_each(|lower| self.loose(lower, at)),
        }
    }

    /// Adds a small letter or a mark, without what its language treats as an accent.
    fn loose(&mut self, char: char, at: usize) {
        let plain = match char {
            // These make letters of their own: й, ў, ї and ≠.
            '\u{306}' if self.text.ends_with(['и', 'у']) => return self.emit(char, at),
            '\u{308}' if self.text.ends_with('і') => return self.emit(char, at),
            '\u{338}' => return self.emit(char, at),
            '\u{300}'..='\u{36f}'
            | '\u{591}'..='\u{5bd}'
            | '\u{5bf}'
            | '\u{5c1}'
            | '\u{5c2}'
            | '\u{5c7}'
            | '\u{64b}'..='\u{65f}'
            | '\u{670}' => "",
            '٠'..='٩' | '۰'..='۹' => {
                return self.emit(char::from(b'0' + (char as u8 & 0xf)), at);
            }
            'ß' => "ss",
            'æ' => "ae",
            'œ' => "oe",
            'ø' => "o",
            'ł' => "l",
            'đ' => "d",
            'ı' => "i",
            'ς' => "σ",
            'ی' | 'ى' => "ي",
            'ک' => "ك",
            _ => return self.emit(char, at),
        };
        plain.chars().for_each(|char| self.emit(char, at));
    }

    fn emit(&mut self, mut char: char, mut at: usize) {
        let mut before = self.text.chars().rev();
        match (self.gap.take(), before.next()) {
            (_, None | Some('\n')) => {}
            // No word is broken after one letter, so "X-" keeps its hyphen.
            (Some('\n'), Some('-'))
                if self.folding != Folding::Lines
                    && char.is_alphabetic()
                    && before.take(2).filter(|char| char.is_alphabetic()).count() == 2 =>
            {
                self.pop();
            }
            (Some(gap), _) if self.folding == Folding::Lines => self.append(gap, at),
            (Some(_), Some(last)) if !is_unspaced(last) && !is_unspaced(char) => {
                self.append(' ', at)
            }
            (None, Some(last)) if !char.is_ascii() && self.start.is_some() => {
                if let Some(composed) = compose(last, char) {
                    (char, at) = (composed, self.pop().unwrap_or(at));
                }
            }
            _ => {}
        }
        self.start.get_or_insert(self.text.len());
        self.append(char, at);
    }

    fn append(&mut self, char: char, at: usize) {
        self.text.push(char);
        if let Some(sources) = &mut self.sources {
            sources.resize(self.text.len(), at);
        }
    }

    /// Takes back the last character, and returns its source.
    fn pop(&mut self) -> Option<usize> {
        self.text.pop();
        self.sources.as_mut()?.drain(self.text.len()..).next()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn loose(text: &str) -> String {
        fold(text, Folding::Loose)
    }

    #[test]
    fn spellings_of_one_phrase_fold_alike() {
        for (a, b) in [
            ("Efﬁcient  \u{a0}OFFICE", "efficient office"),
            ("cafe\u{301} Straße", "CAFÉ STRASSE"),
            ("ＡＢＣ１２ ｶﾞ", "abc12 ガ"),
            ("“it’s” – so", "\"it's\" - so"),
            ("ёлка и\u{306}", "Елка Й"),
            ("inter-\nnational soft\u{ad}ware", "international software"),
            ("日本\n語 の PDF", "日本語のPDF"),
            ("שָׁלוֹם كِتَاب ۱۲", "שלום کتاب 12"),
        ] {
            assert_eq!(loose(a), loose(b));
        }
    }

    #[test]
    fn what_makes_another_word_or_number_is_kept() {
        for (a, b) in [
            ("мой", "мои"),
            ("が", "か"),
            ("10²", "102"),
            ("a ≠ b", "a = b"),
            ("ป่า", "ปา"),
            ("a b", "ab"),
        ] {
            assert!(!loose(a).contains(&loose(b)), "{a}");
        }
        assert!(!fold("cafe\u{301}", Folding::Cased).contains("cafe"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn tracing_changes_nothing_and_traces_every_byte(text in "[a-cB \n\\-é\u{301}ﬁ日1²“]{0,30}|\\PC{0,20}") {
            for folding in [Folding::Loose, Folding::Cased, Folding::Lines] {
                let mut folder = Folder::tracing(folding);
                folder.push(&text);
                prop_assert_eq!(&folder.text, &fold(&text, folding));
                let sources = folder.sources.unwrap();
                prop_assert!(sources.len() == folder.text.len() && sources.is_sorted());
            }
        }
    }
}
