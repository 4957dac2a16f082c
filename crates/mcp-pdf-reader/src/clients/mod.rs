//! The MCP clients that the server can be registered with, and where each keeps its settings.

mod json;
mod toml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use serde::Serialize;

use crate::flags::{Flags, Shared};

/// The name that the server goes by in a client's settings.
pub const NAME: &str = "pdf-reader";
pub const WORKSPACE_VARIABLE: &str = "${workspaceFolder}";
/// Some Windows editors put this at the start of a file.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Client {
    Cursor,
    ClaudeCode,
    ClaudeDesktop,
    Vscode,
    Codex,
}

/// How a client starts the server.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Entry {
    pub command: String,
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// Whether the client connects to a URL instead.
    #[serde(skip)]
    pub remote: bool,
}

/// One client's settings file, as it is now.
pub struct Config {
    client: Client,
    pub path: PathBuf,
    /// Empty if there is no such file yet.
    pub text: String,
}

impl Entry {
    /// Its flags, if its arguments are those of this program's stdio server.
    pub fn flags(&self) -> Option<Shared> {
        let flags = Flags::try_parse_from([&self.command].into_iter().chain(&self.args)).ok()?;
        flags.command.is_none().then_some(flags.shared)
    }

    /// This program with its arguments, if a launcher such as `npx` starts it.
    pub fn launched(&self) -> Option<Self> {
        let is_ours = |arg: &String| arg.split('@').next() == Some(env!("CARGO_PKG_NAME"));
        let (command, args) = self.args[self.args.iter().position(is_ours)?..].split_first()?;
        Some(Self { command: command.clone(), args: args.to_vec(), ..Self::default() })
    }
}

impl Client {
    /// Its name on the command line.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Whether it expands [`WORKSPACE_VARIABLE`]. In the user's own settings, VS Code refuses to
    /// start a server that uses it unless it can tell which folder is meant.
    pub fn expands_workspace(self, project: bool) -> bool {
        self == Self::Cursor || self == Self::Vscode && project
    }

    /// The settings of the project in the working directory, or else the user's.
    pub fn config(self, project: bool) -> Result<Config> {
        let path = if project {
            env::current_dir()?.join(self.project_file()?)
        } else {
            self.user_file()?
        };
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        Ok(Config { client: self, path, text })
    }

    pub fn project_file(self) -> Result<&'static Path> {
        Ok(Path::new(match self {
            Self::Cursor => ".cursor/mcp.json",
            Self::ClaudeCode => ".mcp.json",
            Self::ClaudeDesktop => {
                anyhow::bail!("Claude Desktop has no project settings; leave out --project")
            }
            Self::Vscode => ".vscode/mcp.json",
            Self::Codex => ".codex/config.toml",
        }))
    }

    fn user_file(self) -> Result<PathBuf> {
        let folders = directories::BaseDirs::new().context("this user has no home folder")?;
        let (home, config) = (folders.home_dir(), folders.config_dir());
        let moved =
            |variable| env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Ok(match self {
            Self::Cursor => home.join(".cursor/mcp.json"),
            Self::ClaudeCode => {
                moved("CLAUDE_CONFIG_DIR").unwrap_or(home.into()).join(".claude.json")
            }
            Self::ClaudeDesktop => config.join("Claude/claude_desktop_config.json"),
            Self::Vscode => config.join("Code/User/mcp.json"),
            Self::Codex => moved("CODEX_HOME").unwrap_or(home.join(".codex")).join("config.toml"),
        })
    }

    /// The key that its servers stand under.
    fn section(self) -> &'static str {
        match self {
            Self::Vscode => "servers",
            Self::Codex => "mcp_servers",
            _ => "mcpServers",
        }
    }
}

impl Config {
    /// The server's entry, if it has one.
    pub fn entry(&self) -> Result<Option<Entry>> {
        let (text, section) = (self.body(), self.client.section());
        let entry = if self.client == Client::Codex {
            toml::entry(text, section)
        } else {
            json::entry(text, section)
        };
        entry.with_context(|| self.unreadable())
    }

    /// The file's text with this entry, and all else as it was.
    pub fn with(&self, entry: &Entry) -> Result<String> {
        let (text, section) = (self.body(), self.client.section());
        let edited = match self.client {
            Client::Codex => toml::with(text, section, entry),
            client => json::with(text, section, entry, client != Client::ClaudeDesktop),
        };
        Ok(self.text[..self.text.len() - text.len()].to_owned()
            + &edited.with_context(|| self.unreadable())?)
    }

    /// A file that holds this entry alone.
    pub fn with_only(&self, entry: &Entry) -> Result<String> {
        Self { client: self.client, path: self.path.clone(), text: String::new() }.with(entry)
    }

    fn body(&self) -> &str {
        self.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.text)
    }

    fn unreadable(&self) -> String {
        format!(
            "{} cannot be parsed and was left as it is; correct it and try again",
            self.path.display()
        )
    }
}
