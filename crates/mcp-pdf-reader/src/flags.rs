//! The command line.

use std::path::PathBuf;

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use mcp_pdf::{Audience, Format, Mode, Pages, Region, Settings};

use crate::clients::Client;

const AFTER_HELP: &str = "\
Examples:
  mcp-pdf-reader install cursor            register the server with Cursor
  mcp-pdf-reader read report.pdf -p 3-5    pages 3 to 5 as Markdown
  mcp-pdf-reader search ~/papers \"net income\"

Environment:
  MCP_PDF_PASSWORD    tried on any PDF that needs a password (not over HTTP)
  MCP_PDF_TOKEN       the bearer token of `serve`
  MCP_PDF_CACHE_DIR   where pages, downloads and PDFium are kept
  MCP_PDF_TESSERACT   the Tesseract program, if it is not on PATH
  PDFIUM_LIB_PATH     a PDFium library to use in place of the built-in one
  RUST_LOG            what is logged to stderr, such as `info`";

/// Lets an agent, or you, read, search and look at any PDF.
///
/// With no command, it serves MCP on standard input and output.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Flags {
    #[command(flatten)]
    pub shared: Shared,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Access")]
pub struct Shared {
    /// The folder that relative paths start from
    // A client with no folder open may pass an empty one.
    #[arg(long, global = true, value_name = "DIR", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    pub workspace: Option<PathBuf>,
    /// Read only within this folder (repeatable)
    #[arg(long, global = true, value_name = "DIR")]
    pub allow: Vec<PathBuf>,
    /// Fetch PDFs from this host; `*` is any public host (repeatable)
    #[arg(long, global = true, value_name = "HOST")]
    pub allow_url: Vec<String>,
    /// Whether scans are read with Tesseract [default: auto]
    #[arg(long, global = true, value_enum)]
    pub ocr: Option<Ocr>,
    /// Keep no pages or downloads on disk
    #[arg(long, global = true)]
    pub no_cache: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Ocr {
    Auto,
    Off,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Tool(Tool),
    /// Serve MCP over HTTP, to a team
    Serve(Http),
    /// Register this server with an MCP client; the Access flags are passed on to it
    Install(Install),
    /// Check the server, Tesseract, fonts, the cache and each client's settings
    Doctor,
    /// Print the licences of the PDFium library that is built in
    Licences,
    /// Manage the cache of pages and downloads
    Cache {
        #[command(subcommand)]
        command: CacheCommand,
    },
}

#[derive(Subcommand)]
pub enum CacheCommand {
    /// Delete every cached page and download
    Clear,
}

#[derive(Args)]
pub struct Install {
    pub client: Client,
    /// For the project in this folder, not for the user
    #[arg(long)]
    pub project: bool,
    /// Show the change without making it
    #[arg(long)]
    pub print: bool,
}

#[derive(Args)]
pub struct Http {
    /// Where to listen: HOST:PORT, or a port on this machine's loopback address
    #[arg(long, value_name = "ADDR")]
    pub http: String,
    /// Also answer requests addressed to this host name (repeatable)
    #[arg(long, value_name = "NAME")]
    pub allow_host: Vec<String>,
}

#[derive(Subcommand)]
pub enum Tool {
    /// Describe a PDF with its outline, or list those in a folder
    Info {
        #[command(flatten)]
        input: Input,
        /// Show only the outline under this heading
        #[arg(short, long)]
        section: Option<String>,
    },
    /// Print a PDF as Markdown, or convert a folder
    Read(Read),
    /// Search a PDF or a folder; exits 0 on a match, 1 on none, 2 on trouble
    Search(Search),
    /// Save a page, or a region of it, as an image
    View(View),
}

#[derive(Args)]
pub struct Input {
    /// A PDF, a folder, a URL, or FILE#attachment=NAME
    pub path: String,
    /// The PDF's password; MCP_PDF_PASSWORD keeps it out of your shell's history
    #[arg(long)]
    pub password: Option<String>,
}

#[derive(Args)]
pub struct Read {
    #[command(flatten)]
    pub input: Input,
    /// Such as 3, 1-5,9, 12- or label:xii
    #[arg(short, long)]
    pub pages: Option<Pages>,
    /// Only the section with this title or number
    #[arg(short, long)]
    pub section: Option<String>,
    /// Markdown, or plain text with headers and footers in place
    #[arg(short, long, value_parser = named::<Format>(["markdown", "text"]))]
    pub format: Option<Format>,
    /// Write NAME.md here for each PDF, mirroring the folder's tree
    #[arg(short, long, value_name = "OUT")]
    pub out_dir: Option<PathBuf>,
    /// Replace files that are in OUT already
    #[arg(long, requires = "out_dir")]
    pub force: bool,
}

#[derive(Args)]
pub struct Search {
    #[command(flatten)]
    pub input: Input,
    /// A phrase, a regular expression or a question
    pub text: String,
    /// Match letter case and accents
    #[arg(short, long)]
    pub case_sensitive: bool,
    /// `auto` is exact, and ranked if that finds nothing
    #[arg(short, long, value_parser = named::<Mode>(["auto", "exact", "regex", "ranked"]))]
    pub mode: Option<Mode>,
    /// Search only these pages
    #[arg(short, long)]
    pub pages: Option<Pages>,
    /// Show this many hits; by default every match, or the 20 best if ranked
    #[arg(short = 'n', long, value_name = "N")]
    pub max_results: Option<u32>,
}

#[derive(Args)]
pub struct View {
    #[command(flatten)]
    pub input: Input,
    /// The page, such as 3 or label:xii
    #[arg(short, long, default_value = "1")]
    pub page: Pages,
    /// left,top,right,bottom in fractions of the page
    #[arg(short, long)]
    pub region: Option<Region>,
    /// A phrase to mark in yellow
    #[arg(long)]
    pub highlight: Option<String>,
    /// The image file to write; by default, standard output
    #[arg(short, long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    pub force: bool,
}

/// Parses one of a tool's choices by the name that it has in MCP.
fn named<T>(names: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name| serde_json::from_value(name.into()))
}

impl Shared {
    pub fn settings(&self, audience: Audience) -> Settings {
        let usual = Settings::default();
        Settings {
            audience,
            workspace: self.workspace.clone(),
            allow: self.allow.clone(),
            allow_url: self.allow_url.clone(),
            tesseract: usual.tesseract.filter(|_| self.ocr != Some(Ocr::Off)),
            cache: usual.cache.filter(|_| !self.no_cache),
            password: std::env::var("MCP_PDF_PASSWORD")
                .ok()
                .filter(|password| !password.is_empty()),
            ..usual
        }
    }
}
