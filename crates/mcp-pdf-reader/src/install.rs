//! `install`: registers this executable with a client.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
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
    let path = config.path.display();
    ensure!(
        old.as_ref().is_none_or(|old| !old.remote),
        "{NAME} in {path} is a remote server and was left as it is; rename or remove it first"
    );
    let command = text(&dunce::canonicalize(env::current_exe()?)?)?;
    let is_ours =
        |old: &&Entry| Path::new(&old.command).file_name() == Path::new(&command).file_name();
    let own = old.as_ref().filter(is_ours).and_then(Entry::flags);
    let replaced = old.as_ref().filter(|_| own.is_none());
    let args = arguments(shared, own.or_else(|| old.as_ref()?.launched()?.flags()))?;
    let mut entry = Entry { command: command.clone(), args, ..Entry::default() };
    if client.expands_workspace(project)
        && !entry.args.iter().any(|arg| arg.starts_with("--workspace"))
    {
        entry.args.extend(["--workspace", WORKSPACE_VARIABLE].map(String::from));
    }
    // Desktop applications start their servers without the shell's PATH.
    if let Some(path) = tesseract() {
        entry.env.insert("MCP_PDF_TESSERACT".into(), text(&path)?);
    }
    let edited = config.with(&entry)?;
    if let Some(Entry { command, args, .. }) = replaced {
        print(&format!("It takes the place of {command:?} with the arguments {args:?}.\n"))?;
    }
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

/// The server's arguments: each flag as it is given now, or else as an earlier entry has it.
fn arguments(given: &Shared, earlier: Option<Shared>) -> Result<Vec<String>> {
    let absolute = |folder: &PathBuf| match folder.starts_with(WORKSPACE_VARIABLE) {
        true => Ok(folder.clone()),
        false => dunce::canonicalize(folder).with_context(|| folder.display().to_string()),
    };
    let mut all = earlier.unwrap_or_default();
    all.workspace = given.workspace.as_ref().map(absolute).transpose()?.or(all.workspace);
    if !given.allow.is_empty() {
        all.allow = given.allow.iter().map(absolute).collect::<Result<_>>()?;
    }
    if !given.allow_url.is_empty() {
        all.allow_url.clone_from(&given.allow_url);
    }
    let mut args = Vec::new();
    let folders = all.workspace.iter().map(|folder| ("--workspace", folder));
    for (flag, folder) in folders.chain(all.allow.iter().map(|folder| ("--allow", folder))) {
        args.extend([flag.into(), text(folder)?]);
    }
    args.extend(all.allow_url.into_iter().flat_map(|host| ["--allow-url".into(), host]));
    if given.ocr.or(all.ocr) == Some(Ocr::Off) {
        args.extend(["--ocr", "off"].map(String::from));
    }
    args.extend((given.no_cache || all.no_cache).then(|| "--no-cache".into()));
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
