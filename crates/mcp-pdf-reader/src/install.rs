//! `install`: registers this executable with a client.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::clients::{Client, Entry, NAME, WORKSPACE_VARIABLE};
use crate::flags::{Install, Ocr, Shared};
use crate::tools::print;

pub fn run(
    &Install { client, project, print: only_print }: &Install,
    shared: &Shared,
) -> Result<()> {
    let config = client.config(project)?;
    let old = config.entry()?;
    let given = arguments(shared)?;
    let mut entry =
        Entry { command: text(&dunce::canonicalize(env::current_exe()?)?)?, ..Entry::default() };
    // What the user added to an earlier entry stays, unless that ran some other program.
    let is_ours =
        |old: &&Entry| Path::new(&old.command).file_name() == Path::new(&entry.command).file_name();
    entry.args = old
        .as_ref()
        .filter(is_ours)
        .filter(|_| given.is_empty())
        .map_or(given, |old| old.args.clone());
    if client.expands_workspace(project)
        && !entry.args.iter().any(|arg| arg.starts_with("--workspace"))
    {
        entry.args.extend(["--workspace", WORKSPACE_VARIABLE].map(String::from));
    }
    // Desktop applications start their servers without the shell's PATH.
    if let Some(path) = tesseract() {
        entry.env.insert("MCP_PDF_TESSERACT".into(), text(&path)?);
    }
    let (edited, path) = (config.with(&entry)?, config.path.display());
    if only_print {
        print(&format!(
            "This would go into {path}:\n\n{}\n",
            config.with_only(&entry)?.trim_end()
        ))?;
    } else if edited == config.text {
        print(&format!("{NAME} is in {path} already.\n"))?;
    } else {
        replace(&config.path, &edited).with_context(|| format!("cannot write {path}"))?;
        print(&format!("Registered {NAME} in {path}. Restart the client to use it.\n"))?;
    }
    if client == Client::Cursor {
        let query = [("name", NAME), ("config", &STANDARD.encode(serde_json::to_vec(&entry)?))];
        let link =
            url::Url::parse_with_params("cursor://anysphere.cursor-deeplink/mcp/install", query)?;
        print(&format!("Install link: {link}\n"))?;
    }
    Ok(())
}

/// Where Tesseract is, by the environment of this shell.
pub fn tesseract() -> Option<PathBuf> {
    which::which(mcp_pdf::Settings::default().tesseract?).ok()
}

/// The flags of this command that are meant for the server.
fn arguments(shared: &Shared) -> Result<Vec<String>> {
    let mut args = Vec::new();
    let folders = shared.workspace.iter().map(|folder| ("--workspace", folder));
    for (flag, folder) in folders.chain(shared.allow.iter().map(|folder| ("--allow", folder))) {
        let absolute = match folder.starts_with(WORKSPACE_VARIABLE) {
            true => folder.clone(),
            false => dunce::canonicalize(folder)
                .with_context(|| format!("{flag} {}", folder.display()))?,
        };
        args.extend([flag.into(), text(&absolute)?]);
    }
    args.extend(shared.allow_url.iter().flat_map(|host| ["--allow-url".into(), host.clone()]));
    args.extend(["--ocr", "off"].map(String::from).into_iter().filter(|_| shared.ocr == Ocr::Off));
    args.extend(shared.no_cache.then(|| "--no-cache".into()));
    Ok(args)
}

fn text(path: &Path) -> Result<String> {
    path.to_str()
        .map(String::from)
        .with_context(|| format!("{} is not valid Unicode", path.display()))
}

/// Replaces a file at one stroke, keeping its permissions and any link that leads to it.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = dunce::canonicalize(path).unwrap_or(path.into());
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file.persist(&path).map(drop)?)
}
