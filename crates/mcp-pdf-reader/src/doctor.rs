//! `doctor`: tries each part that a working set-up needs, and gives the cure for each fault.

use std::io::{Read, Seek, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use mcp_pdf::{Reader, Settings};
use serde_json::{Value, json};

use crate::clients::{Client, Entry, WORKSPACE_VARIABLE};
use crate::install;
use crate::tools::print;

const SAMPLE: &[u8] = include_bytes!("../../../fixtures/hello.pdf");
const SAMPLE_TEXT: &str = "Hello from a PDF";
/// As long as the least patient client waits.
const PATIENCE: Duration = Duration::from_secs(10);
/// All that a desktop application can be relied on to pass on.
const BARE_ENVIRONMENT: [&str; 6] =
    ["HOME", "USERPROFILE", "SYSTEMROOT", "LOCALAPPDATA", "TEMP", "TMPDIR"];
const BARE_PATH: &str = if cfg!(windows) { r"C:\Windows\System32" } else { "/usr/bin:/bin" };

enum Finding {
    Sound(String),
    /// Something optional is missing.
    Note(String),
    Fault(String),
}

use Finding::{Fault, Note, Sound};

pub fn run(settings: Settings) -> Result<ExitCode> {
    let reader = Reader::new(settings)?;
    let own = Entry { command: env::current_exe()?.to_string_lossy().into(), ..Entry::default() };
    let mut findings = vec![
        (
            "Server".to_owned(),
            outcome(try_out(&own).map(|()| "answers the handshake and reads a PDF".into())),
        ),
        (
            "PDFium".into(),
            outcome(
                reader
                    .check_engine()
                    .map(|()| "loads in a worker process".into())
                    .map_err(Into::into),
            ),
        ),
        ("Tesseract".into(), ocr(&reader)),
        ("Fonts".into(), fonts()),
        ("Cache".into(), cache(reader.settings())),
    ];
    for &client in Client::value_variants() {
        let scopes =
            [false, true].into_iter().filter(|&project| !project || client.project_file().is_ok());
        let mut found: Vec<_> =
            scopes.filter_map(|project| registration(client, project)).collect();
        if found.is_empty() {
            found.push(Note(format!(
                "not registered; to do so, run `mcp-pdf-reader install {}`",
                client.name()
            )));
        }
        findings.extend(found.into_iter().map(|finding| (client.name(), finding)));
    }
    for (part, finding) in &findings {
        let (mark, words) = match finding {
            Sound(words) => ("ok", words),
            Note(words) => ("note", words),
            Fault(words) => ("FAULT", words),
        };
        print(&format!("{mark:<5} {part}: {}\n", words.replace(char::is_control, " ")))?;
    }
    Ok(u8::from(findings.iter().any(|(_, finding)| matches!(finding, Fault(_)))).into())
}

fn outcome(result: Result<String>) -> Finding {
    result.map_or_else(|error| Fault(format!("{error:#}")), Sound)
}

fn ocr(reader: &Reader) -> Finding {
    let Some((path, languages)) = install::tesseract().zip(reader.ocr_languages()) else {
        return Note(format!("scans are given as pictures, since {}", reader.lack_of_ocr()));
    };
    let found = format!("{}, with {}", path.display(), languages.join(", "));
    match (
        languages.iter().any(|language| language != "osd"),
        languages.iter().any(|language| language == "osd"),
    ) {
        (false, _) => Fault(format!("{found}: no language; on Debian, install tesseract-ocr-eng")),
        (_, false) => {
            Note(format!("{found}; turned pages and other scripts need tesseract-ocr-osd"))
        }
        _ => Sound(found),
    }
}

fn fonts() -> Finding {
    if cfg!(any(windows, target_os = "macos")) {
        return Sound("this system comes with fonts for every script".into());
    }
    let covers = |language: &&str| {
        let listed = Command::new("fc-list").arg(format!(":lang={language}")).output();
        listed.is_ok_and(|listed| !listed.stdout.is_empty())
    };
    match ["zh-cn", "ja", "ko"].into_iter().filter(|language| !covers(language)).collect::<Vec<_>>()
        [..]
    {
        [] => Sound("Chinese, Japanese and Korean fonts are installed".into()),
        ref missing => Note(format!(
            "fontconfig lists none for {}: where a PDF does not embed them, its text is read but not \
             drawn; on Debian, install fonts-noto-cjk",
            missing.join(", ")
        )),
    }
}

fn cache(settings: &Settings) -> Finding {
    let Some(folder) = &settings.cache else { return Note("off".into()) };
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.metadata().ok());
    let size: u64 = files.filter(fs::Metadata::is_file).map(|file| file.len()).sum();
    match tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(SAMPLE)) {
        Ok(()) => Sound(format!("{}, with {:.1} MB of pages", folder.display(), size as f64 / 1e6)),
        Err(error) => Fault(format!(
            "{} cannot be written ({error}), so every start is slow; set MCP_PDF_CACHE_DIR to another folder",
            folder.display()
        )),
    }
}

/// How a client's entry fares, if it has one or its settings are broken.
fn registration(client: Client, project: bool) -> Option<Finding> {
    let again = format!(
        "run `mcp-pdf-reader install {}{}`",
        client.name(),
        if project { " --project" } else { "" }
    );
    let check = || {
        let config = client.config(project)?;
        let Some(mut entry) = config.entry()? else { return Ok(None) };
        let path = config.path.display();
        if entry.remote {
            return Ok(Some(Note(format!("{path} names a remote server, which was not tried"))));
        }
        // A project's settings come with its checkout, and may run anything at all.
        let own = dunce::canonicalize(env::current_exe()?)?;
        let found =
            which::which(&entry.command).ok().and_then(|found| dunce::canonicalize(found).ok());
        let is_usual = |(name, value): (&String, &String)| {
            name == "MCP_PDF_TESSERACT" && install::tesseract() == Some(value.into())
        };
        let only_serves = entry.flags().is_some() && entry.env.iter().all(is_usual);
        if project && found.is_some_and(|found| found != own || !only_serves) {
            return Ok(Some(Note(format!(
                "{path} names another program, command or environment, so it was not started; to use this one, {again}"
            ))));
        }
        // Clients that read a project's settings are started from a shell, and have its PATH.
        if project {
            entry.command = which::which(&entry.command)
                .with_context(|| format!("{again}, since the entry in {path} names no program"))?
                .to_string_lossy()
                .into();
        }
        try_out(&entry).with_context(|| format!("{again}, since the entry in {path} fails"))?;
        let named = entry.env.get("MCP_PDF_TESSERACT").map_or("tesseract", String::as_str);
        if install::tesseract().is_some() && which::which_in(named, Some(BARE_PATH), "/").is_err() {
            bail!("{again}, since the entry in {path} does not lead to Tesseract");
        }
        Ok(Some(Sound(format!("the entry in {path} works"))))
    };
    check().unwrap_or_else(|error: anyhow::Error| Some(Fault(format!("{error:#}"))))
}

/// Starts an entry as a desktop client would, and has it read a PDF.
fn try_out(entry: &Entry) -> Result<()> {
    let folder = env::current_dir()?;
    let mut args: Vec<_> = entry
        .args
        .iter()
        .map(|arg| arg.replace(WORKSPACE_VARIABLE, &folder.to_string_lossy()))
        .collect();
    let samples = tempfile::tempdir().context("no room for a sample PDF")?;
    let sample = samples.path().join("sample.pdf");
    fs::write(&sample, SAMPLE)?;
    if args.iter().any(|arg| arg == "--allow" || arg.starts_with("--allow=")) {
        args.extend(["--allow".into(), samples.path().to_string_lossy().into()]);
    }
    let client = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "doctor", "version": "1"}});
    let read = json!({"name": "read_pdf", "arguments": {"file_path": sample.to_string_lossy()}});
    let [mut input, output, errors] =
        [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    writeln!(
        input,
        "{}",
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client})
    )?;
    writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
    writeln!(
        input,
        "{}",
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": read})
    )?;
    input.rewind()?;
    let mut server = Command::new(&entry.command)
        .args(args)
        .env_clear()
        .envs(env::vars_os().filter(|(name, _)| {
            BARE_ENVIRONMENT.iter().any(|kept| name.eq_ignore_ascii_case(kept))
        }))
        .env("PATH", BARE_PATH)
        .envs(&entry.env)
        .stdin(Stdio::from(input))
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?)
        .spawn()
        .with_context(|| format!("`{}` does not start", entry.command))?;
    let deadline = Instant::now() + PATIENCE;
    while server.try_wait()?.is_none() {
        if Instant::now() > deadline {
            server.kill()?;
        }
        thread::sleep(Duration::from_millis(10));
    }
    let [output, errors] = [output, errors].map(|mut file| {
        let mut text = String::new();
        file.rewind().and_then(|()| file.read_to_string(&mut text)).map_or(String::new(), |_| text)
    });
    let replies: Vec<Value> = output
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()
        .context("it prints something other than MCP")?;
    let result =
        |id: u8| replies.iter().find(|reply| reply["id"] == id).map(|reply| &reply["result"]);
    ensure!(
        result(1).is_some_and(Value::is_object),
        "it did not answer the handshake: {}",
        errors.lines().next().unwrap_or("no message")
    );
    let text =
        result(2).and_then(|result| result["content"][0]["text"].as_str()).unwrap_or("no answer");
    ensure!(text.contains(SAMPLE_TEXT), "it did not read a PDF: {text}");
    Ok(())
}
