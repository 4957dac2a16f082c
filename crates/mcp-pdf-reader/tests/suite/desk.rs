//! A folder with a copy of the fixtures, a home and a cache of its own, and ways to work in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use mcp_core::Revision;
use mcp_core::testing::Client;
use mcp_pdf::{Call, Reader, Reply, Settings};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, from_value};

use crate::pdf::{Pdf, lines};

pub const BINARY: &str = env!("CARGO_BIN_EXE_mcp-pdf-reader");

pub struct Desk {
    _guard: tempfile::TempDir,
    pub root: PathBuf,
    /// The workspace.
    pub docs: PathBuf,
    pub cache: PathBuf,
}

impl Desk {
    pub fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(guard.path()).unwrap();
        let desk = Self { docs: root.join("docs"), cache: root.join("cache"), root, _guard: guard };
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures"))
            .unwrap()
            .flatten()
        {
            if entry.path().extension().is_some_and(|extension| extension == "pdf") {
                desk.write(entry.file_name(), fs::read(entry.path()).unwrap());
            }
        }
        desk
    }

    /// Writes a file, by a path from the workspace.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.docs.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Writes a PDF with one line on each page.
    pub fn pdf<S: AsRef<str>>(&self, name: &str, pages: impl IntoIterator<Item = S>) -> PathBuf {
        self.write(name, Pdf::of(pages.into_iter().map(|text| lines(300.0, [text]))).bytes())
    }

    pub fn settings(&self) -> Settings {
        let (workspace, cache) = (Some(self.docs.clone()), Some(self.cache.clone()));
        Settings {
            workspace,
            cache,
            worker: vec![BINARY.into()],
            tesseract: None,
            ..Settings::default()
        }
    }

    pub fn reader(&self) -> Reader {
        Reader::new(self.settings()).unwrap()
    }

    /// The binary, in the workspace, with none of this user's settings.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(args)
            .current_dir(&self.docs)
            .env("HOME", &self.root)
            .env("MCP_PDF_CACHE_DIR", &self.cache);
        for variable in [
            "XDG_CONFIG_HOME",
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
            "MCP_PDF_PASSWORD",
            "MCP_PDF_TOKEN",
            "RUST_LOG",
        ] {
            command.env_remove(variable);
        }
        command
    }

    /// The exit status, standard output and standard error of the binary.
    pub fn run(&self, args: &[&str]) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.command(args).output().unwrap();
        (
            status.code().unwrap(),
            String::from_utf8_lossy(&stdout).into(),
            String::from_utf8(stderr).unwrap(),
        )
    }

    pub async fn client(&self, revision: Revision) -> Client {
        Client::spawn(self.command(&["--ocr", "off"])).open(revision).await
    }

    /// A text with this desk's place in it replaced by one that is always the same.
    pub fn anywhere(&self, text: &str) -> String {
        text.replace(self.root.to_str().unwrap(), "/home")
    }

    /// Whether these words are anywhere in the cache's files.
    pub fn cache_holds(&self, words: &str) -> bool {
        let mut files = fs::read_dir(&self.cache)
            .unwrap()
            .filter_map(|entry| fs::read(entry.ok()?.path()).ok());
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains(words))
    }
}

/// The tools, with their arguments in JSON.
pub trait Tools {
    fn reply(&self, tool: &str, args: Value, call: &Call) -> mcp_pdf::Result<Reply>;

    #[track_caller]
    fn text(&self, tool: &str, args: Value) -> String {
        self.reply(tool, args, &Call::default()).unwrap().text
    }

    #[track_caller]
    fn error(&self, tool: &str, args: Value) -> String {
        self.reply(tool, args, &Call::default()).unwrap_err().to_string()
    }

    /// Every reply of a call that is repeated for as long as it gives a cursor.
    fn all(&self, tool: &str, mut args: Value) -> Vec<String> {
        let mut replies = vec![self.text(tool, args.clone())];
        while let Some(cursor) = cursor(replies.last().unwrap()) {
            args["cursor"] = cursor.into();
            replies.push(self.text(tool, args.clone()));
        }
        replies
    }
}

impl Tools for Reader {
    fn reply(&self, tool: &str, args: Value, call: &Call) -> mcp_pdf::Result<Reply> {
        match tool {
            "info" => self.info(&from_value(args).unwrap(), call),
            "read" => self.read(&from_value(args).unwrap(), call),
            "search" => self.search(&from_value(args).unwrap(), call),
            _ => self.view(&from_value(args).unwrap(), call),
        }
    }
}

pub fn cursor(reply: &str) -> Option<&str> {
    reply.split_once("cursor=\"")?.1.split('"').next()
}

/// The words of a reply that are the document's.
pub fn words(reply: &str) -> Vec<&str> {
    let outside =
        reply.split("<!--").map(|part| part.split_once("-->").map_or(part, |(_, after)| after));
    outside.flat_map(str::split_whitespace).collect()
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

/// Whether a program that a test needs is missing. That is reported, or in CI is a failure.
pub fn skipped_without(program: &str) -> bool {
    let missing = which::which(program).is_err();
    if missing {
        assert!(std::env::var_os("REQUIRE_PROGRAMS").is_none(), "{program} is not installed");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // Past the harness, which shows the output of failures only.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped without {program}: {test}\n").as_bytes(),
        )
        .unwrap();
    }
    missing
}

/// Waits for something that another process or thread does.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6000 {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it did not happen in a minute");
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Lines of words that differ from page to page and from line to line.
pub fn prose(page: usize) -> Vec<String> {
    let words = [
        "orchard",
        "Pear",
        "café",
        "is.na<-",
        "C++",
        "well-known",
        "18,870",
        "(sic)",
        "frost",
        "a_b",
        "x*y",
        "the",
        "of",
    ];
    let word = |line: usize, place: usize| match place % 3 {
        0 => format!("w{page}x{line}y{place}"),
        _ => words[(page * 7 + line * 5 + place * place) % words.len()].to_owned(),
    };
    (0..25)
        .map(|line| (0..9).map(|place| word(line, place)).collect::<Vec<_>>().join(" "))
        .collect()
}

/// A book of [`prose`].
pub fn book(pages: usize) -> Vec<u8> {
    Pdf::of((0..pages).map(|page| lines(200.0, prose(page)))).bytes()
}
