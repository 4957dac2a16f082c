//! The four tools for a person at a terminal or in a script.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mcp_pdf::{Audience, Call, InfoArgs, ReadArgs, Reader, Reply, SearchArgs, ViewArgs};

use crate::TROUBLE;
use crate::flags::{Input, Read, Search, Shared, Tool, View};

/// Quicker work than this shows no progress bar.
const QUICK: Duration = Duration::from_millis(300);

pub fn run(tool: Tool, shared: &Shared) -> Result<ExitCode> {
    let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let reader = Reader::new(shared.settings(Audience::Person { colour }))?;
    let status = match tool {
        Tool::Info { input: Input { path, password }, section } => {
            let args = InfoArgs { file_path: path, section, password };
            print(&watched(|call| reader.info(&args, call))?.text).map(|()| 0)?
        }
        Tool::Read(flags) => read(&reader, flags)?,
        Tool::Search(flags) => search(&reader, flags, colour)?,
        Tool::View(flags) => view(&reader, flags).map(|()| 0)?,
    };
    Ok(status.into())
}

/// Like `print!`, but a closed pipe is an error and no panic.
pub fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())
}

/// Works with a progress bar on standard error, if that is a terminal.
fn watched<T>(work: impl FnOnce(&Call) -> T) -> T {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let progress = |done: usize, total: usize| {
        if bar.elapsed() > QUICK {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    work(&Call { progress: &progress, ..Call::default() })
}

fn read(
    reader: &Reader,
    Read { input, pages, section, format, out_dir, force }: Read,
) -> Result<u8> {
    let args = ReadArgs {
        file_path: input.path,
        password: input.password,
        pages,
        section,
        format,
        ..ReadArgs::default()
    };
    let Some(out) = out_dir else {
        return Ok(print(&watched(|call| reader.read(&args, call))?.text).map(|()| 0)?);
    };
    let files = watched(|call| reader.convert(&args, &out, force, call))?;
    for file in &files {
        match &file.outcome {
            Ok(true) => {}
            Ok(false) => {
                eprintln!("{}: some pages could not be read; the output says which", file.name)
            }
            Err(error) => eprintln!("{}: {error}", file.name),
        }
    }
    let written = files.iter().filter(|file| file.outcome.is_ok()).count();
    eprintln!("Wrote {written} of {} to {}", files.len(), out.display());
    Ok(if written < files.len() { TROUBLE } else { 0 })
}

fn search(reader: &Reader, flags: Search, colour: bool) -> Result<u8> {
    let Search { input: Input { path, password }, text, case_sensitive, mode, pages, max_results } =
        flags;
    let case_sensitive = Some(case_sensitive);
    let args = SearchArgs {
        file_path: path,
        search_text: text,
        case_sensitive,
        mode,
        pages,
        max_results,
        password,
        cursor: None,
    };
    let Reply { text, matches, incomplete, .. } = watched(|call| reader.search(&args, call))?;
    if colour { anstream::stdout().write_all(text.as_bytes()) } else { print(&text) }?;
    // "Nothing found" is only said of a search that covered everything.
    Ok(match (matches, incomplete) {
        (1.., _) => 0,
        (0, false) => 1,
        (0, true) => TROUBLE,
    })
}

fn view(reader: &Reader, View { input, page, region, highlight, out, force }: View) -> Result<()> {
    ensure!(out.is_some() || !io::stdout().is_terminal(), "name the image file with --out FILE");
    let args =
        ViewArgs { file_path: input.path, password: input.password, page, region, highlight };
    let Reply { text, pictures, .. } = watched(|call| reader.view(&args, call))?;
    let picture = pictures.first().context("no picture was made")?;
    match out {
        Some(path) => {
            let file = if force { File::create(&path) } else { File::create_new(&path) };
            let hint = if path.exists() && !force { " (--force replaces it)" } else { "" };
            let written = file.and_then(|mut file| file.write_all(&picture.bytes));
            written.with_context(|| format!("cannot write {}{hint}", path.display()))?;
        }
        None => io::stdout().write_all(&picture.bytes).and_then(|()| io::stdout().flush())?,
    }
    eprint!("{text}");
    Ok(())
}
