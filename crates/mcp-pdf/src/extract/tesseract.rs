//! The system's Tesseract program: finding it, and running it on a picture.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use image::GrayImage;
use serde::{Deserialize, Serialize};

use crate::lock;

/// Each language that is added slows the reading of every page.
const MOST_LANGUAGES: usize = 4;

/// Tesseract's names for scripts, each with its languages, the most read first.
const SCRIPTS: [(&str, &str); 21] = [
    (
        "Latin",
        "eng spa fra deu por ita nld pol tur vie ind swe ces ron hun dan nor fin slk hrv slv cat lit lav est sqi isl eus glg gle cym mlt msa fil afr swa aze uzb epo lat",
    ),
    ("Fraktur", "frk deu_latf deu eng"),
    ("Cyrillic", "rus ukr bul srp bel mkd kaz kir mon tgk tat"),
    ("Han", "chi_sim chi_tra jpn"),
    ("Japanese", "jpn"),
    ("Korean", "kor"),
    ("Arabic", "ara fas urd pus"),
    ("Hebrew", "heb yid"),
    ("Greek", "ell grc"),
    ("Thai", "tha"),
    ("Devanagari", "hin mar nep san"),
    ("Bengali", "ben asm"),
    ("Tamil", "tam"),
    ("Telugu", "tel"),
    ("Kannada", "kan"),
    ("Malayalam", "mal"),
    ("Gujarati", "guj"),
    ("Gurmukhi", "pan"),
    ("Armenian", "hye"),
    ("Georgian", "kat"),
    ("Ethiopic", "amh tir"),
];

/// The run under way, for a worker to end before it ends itself.
static RUNNING: Mutex<Option<Child>> = Mutex::new(None);

/// A Tesseract that works.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Tesseract {
    pub program: PathBuf,
    pub languages: Vec<String>,
}

/// The languages of a script.
pub(super) fn languages_of(script: &str) -> impl Iterator<Item = &'static str> {
    let known = SCRIPTS.iter().find(|(name, _)| *name == script);
    known.into_iter().flat_map(|(_, languages)| languages.split(' '))
}

/// Ends the run under way, if there is one.
pub(crate) fn stop() {
    if let Some(mut child) = lock(&RUNNING).take() {
        let _ = child.kill().and_then(|()| child.wait());
    }
}

impl Tesseract {
    /// Asks a program for its languages.
    pub fn find(program: &Path) -> Option<Self> {
        let output =
            Command::new(program).arg("--list-langs").stdin(Stdio::null()).output().ok()?;
        let listed = String::from_utf8_lossy(&output.stdout);
        let languages = listed.lines().skip(1).map(|line| line.trim().to_owned()).collect();
        output.status.success().then(|| Self { program: program.to_owned(), languages })
    }

    fn has(&self, language: &str) -> bool {
        self.languages.iter().any(|installed| installed == language)
    }

    /// The installed languages to read a script with, as `-l` takes them.
    pub(super) fn languages_for(&self, script: &str) -> Option<String> {
        let mut chosen: Vec<_> =
            languages_of(script).filter(|l| self.has(l)).take(MOST_LANGUAGES).collect();
        // Names and terms in Latin letters turn up in every script.
        if !chosen.is_empty() && !chosen.contains(&"eng") && self.has("eng") {
            chosen.push("eng");
        }
        (!chosen.is_empty()).then(|| chosen.join("+"))
    }

    /// The languages to read with when the script is unknown.
    pub(super) fn usual_languages(&self) -> Option<String> {
        let any = || self.languages.iter().find(|language| *language != "osd").cloned();
        SCRIPTS.iter().find_map(|(script, _)| self.languages_for(script)).or_else(any)
    }

    /// The clockwise quarter turns that make a picture upright, and its script, if they show.
    pub(super) fn orientation(&self, picture: &GrayImage, dpi: f32) -> Option<(u8, String)> {
        let options = ["--psm", "0", "-c", "min_characters_to_try=20"];
        let report = self.has("osd").then(|| self.run(picture, dpi, &options))?.ok()?;
        let value = |name| report.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
        let degrees: u16 = value("Rotate:")?.parse().ok()?;
        Some(((degrees / 90 % 4) as u8, value("Script:")?.to_owned()))
    }

    /// What a picture says, as hOCR.
    pub(super) fn recognise(
        &self,
        picture: &GrayImage,
        dpi: f32,
        languages: &str,
    ) -> io::Result<String> {
        self.run(picture, dpi, &["-l", languages, "-c", "tessedit_create_hocr=1"])
    }

    fn run(&self, picture: &GrayImage, dpi: f32, options: &[&str]) -> io::Result<String> {
        let mut running = lock(&RUNNING);
        let child = running.insert(
            Command::new(&self.program)
                .args(["stdin", "stdout", "--dpi", &format!("{dpi:.0}")])
                .args(options)
                // Pages run side by side, which is faster than threads within one.
                .env("OMP_THREAD_LIMIT", "1")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()?,
        );
        let (mut input, mut output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        drop(running);
        let sent = writeln!(input, "P5 {} {} 255", picture.width(), picture.height())
            .and_then(|()| input.write_all(picture));
        drop(input);
        let mut text = String::new();
        let received = output.read_to_string(&mut text);
        let status = lock(&RUNNING).take().ok_or(io::ErrorKind::Interrupted)?.wait()?;
        if !status.success() {
            return Err(io::Error::other(status.to_string()));
        }
        sent.and(received).map(|_| text)
    }
}
