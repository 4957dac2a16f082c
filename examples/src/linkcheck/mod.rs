//! Finds broken links: concurrent work with progress, and fetching what a stranger wrote.

mod markdown;
mod probe;

use std::io::Read;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use mcp_core::{Context, Error, Result, Server, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::probe::{AddressRule, is_public};
use self::probe::{Prober, Verdict};

const DEFAULT_TIMEOUT_MS: u64 = 5000;
const AT_ONCE: usize = 8;
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_LINKS: usize = 1000;
const MAX_LISTED: usize = 100;

#[derive(Deserialize, JsonSchema)]
struct CheckUrl {
    /// An http or https URL.
    url: String,
}

#[derive(Deserialize, JsonSchema)]
struct CheckLinks {
    /// The path of a Markdown file.
    file: String,
    /// Milliseconds to wait for each URL; 5000 by default.
    #[schemars(range(min = 1, max = 60_000))]
    timeout: Option<u64>,
}

/// The link checker, which connects only to the addresses that `allowed` accepts.
pub fn server(user_agent: &str, allowed: AddressRule) -> reqwest::Result<Server> {
    let prober = Prober::new(user_agent, allowed)?;
    let shared = prober.clone();
    let url = Tool::new(
        "check_url",
        "Checks that a URL works, following redirects.",
        async move |args: CheckUrl, _| match shared
            .check(&args.url, Duration::from_millis(DEFAULT_TIMEOUT_MS))
            .await
        {
            Verdict::Works(status) => Ok(format!("OK: {status}")),
            Verdict::Broken(reason) => Ok(format!("Broken: {reason}")),
            Verdict::Invalid(reason) | Verdict::Refused(reason) => {
                Err(Error::new(format_args!("Not checked: {reason}.")))
            }
        },
    );
    let links = Tool::new(
        "check_links",
        "Checks every web link in a Markdown file, and lists the broken ones.",
        async move |args, context| check_links(&prober, args, &context).await,
    );
    Ok(Server::new("linkcheck", "0.1.0")
        .tool(url.title("Check a URL").read_only())
        .tool(links.title("Check a file's links").read_only()))
}

async fn check_links(prober: &Prober, args: CheckLinks, context: &Context) -> Result<String> {
    let timeout = Duration::from_millis(args.timeout.unwrap_or(DEFAULT_TIMEOUT_MS));
    let found = tokio::task::spawn_blocking(move || match read(&args.file) {
        Ok(text) => Ok(markdown::links(&text)),
        Err(error) => Err(format!("Cannot read {:?}: {error}.", args.file)),
    });
    let markdown::Links { web, others } = found.await??;
    let total = web.len();
    if total > MAX_LINKS {
        return Err(format!(
            "The file has {total} web links, and the limit is {MAX_LINKS}. Split it."
        )
        .into());
    }
    let mut checks = stream::iter(web)
        .map(|link| async move { (prober.check(&link.url, timeout).await, link) })
        .buffer_unordered(AT_ONCE);
    let (mut working, mut broken, mut refused) = (0, Vec::new(), Vec::new());
    while let Some((verdict, link)) = checks.next().await {
        match verdict {
            Verdict::Works(_) => working += 1,
            Verdict::Broken(reason) | Verdict::Invalid(reason) => broken.push((link, reason)),
            Verdict::Refused(reason) => refused.push((link, reason)),
        }
        context.progress((working + broken.len() + refused.len()) as u64, total as u64);
    }
    let mut report =
        format!("Web links: {total}, of which {working} work and {} are broken.", broken.len());
    report += &section("Broken", broken);
    report += &section("Not checked", refused);
    if others > 0 {
        report += &format!("\nRelative and other links, which are not checked: {others}.");
    }
    Ok(report)
}

fn section(title: &str, mut findings: Vec<(markdown::Link, String)>) -> String {
    findings.sort();
    let mut text = if findings.is_empty() { String::new() } else { format!("\n{title}:") };
    for (link, reason) in findings.iter().take(MAX_LISTED) {
        text += &format!(
            "\n- line {}: {:.300} ({reason:.300})",
            link.line,
            link.url.replace(char::is_control, " ")
        );
    }
    if findings.len() > MAX_LISTED {
        text += &format!("\n- and {} more", findings.len() - MAX_LISTED);
    }
    text
}

fn read(path: &str) -> std::io::Result<String> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(std::io::Error::other("it is not a file of at most 4 MiB"));
    }
    std::io::read_to_string(std::fs::File::open(path)?.take(MAX_FILE_BYTES))
}
