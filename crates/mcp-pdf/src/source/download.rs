//! Fetches a URL into a file, and asks later whether it has changed.

use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{fmt, fs};

use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use url::Url;

use super::address::{self, Trust};
use crate::call::Call;
use crate::error::{Error, Result};
use crate::settings::{Audience, Settings};
use crate::{folders, wording};

/// Under the cache folder.
pub(crate) const FOLDER: &str = "downloads";
const MOST_REDIRECTS: usize = 8;
/// For a person, whose calls have no deadline.
const LONGEST: Duration = Duration::from_secs(300);
/// How many of the largest downloads the folder has room for.
const KEPT: u64 = 2;
/// The headers that identify a version, and the ones that ask whether it is still current.
const VALIDATORS: [(header::HeaderName, header::HeaderName); 2] =
    [(header::ETAG, header::IF_NONE_MATCH), (header::LAST_MODIFIED, header::IF_MODIFIED_SINCE)];

pub(super) struct Downloads {
    allowed: Vec<String>,
    typed_by_person: bool,
    largest: u64,
    cache: Option<PathBuf>,
    /// Stands in for a cache that is off or cannot be written.
    scratch: OnceLock<io::Result<tempfile::TempDir>>,
}

/// A URL without its credentials.
pub(super) fn shown(url: &Url) -> String {
    let mut url = url.clone();
    let _ = (url.set_password(None), url.set_username(""));
    wording::name(url.as_str(), 1000)
}

impl Downloads {
    pub fn new(settings: &Settings) -> Self {
        Self {
            allowed: settings.allow_url.clone(),
            typed_by_person: settings.audience != Audience::Agent,
            largest: settings.limits.download,
            cache: settings.cache.as_ref().map(|cache| cache.join(FOLDER)),
            scratch: OnceLock::new(),
        }
    }

    /// The file that holds what `url` serves now.
    pub fn fetch(&self, url: &Url, call: &Call) -> Result<PathBuf> {
        let failed = |why: &dyn fmt::Display| {
            let why = wording::name(&why.to_string(), 300);
            Error::Unreadable(format!(
                "Could not fetch {}: {why}. Check the URL, or download the file and give its path.",
                shown(url)
            ))
        };
        let (mut url, mut allowed) = (url.clone(), self.allowed.clone());
        url.set_fragment(None);
        if self.typed_by_person {
            allowed.extend(["*", url.host_str().unwrap_or_default()].map(String::from));
        }
        if address::trust(&allowed, &url) == Trust::None {
            return Err(refusal(&url));
        }
        let folder = self.folder().map_err(|error| failed(&error))?;
        let path =
            folder.join(format!("{:032x}", xxhash_rust::xxh3::xxh3_128(url.as_str().as_bytes())));
        let versions = path.with_extension("version");
        let known =
            fs::read_to_string(&versions).ok().filter(|_| path.exists()).unwrap_or_default();
        let deadline = call.deadline.unwrap_or_else(|| Instant::now() + LONGEST);
        for _ in 0..=MOST_REDIRECTS {
            let response = match get(&url, address::trust(&allowed, &url), &known, deadline) {
                Err(ureq::Error::Other(error)) if error.is::<Forbidden>() => {
                    return Err(refusal(&url));
                }
                response => response.map_err(|error| failed(&error))?,
            };
            let value = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            match (response.status(), value(header::LOCATION)) {
                (StatusCode::NOT_MODIFIED, _) if !known.is_empty() => return Ok(path),
                (status, Some(next)) if status.is_redirection() => {
                    url = url.join(next).map_err(|error| failed(&error))?;
                }
                (StatusCode::OK, _) => {
                    let version =
                        VALIDATORS.map(|(name, _)| value(name).unwrap_or_default()).join("\n");
                    make_room(&folder, self.largest * KEPT);
                    self.save(response, &path, call).map_err(|error| failed(&error))?;
                    // Without it the next call downloads again, which is no fault.
                    let _ = fs::write(versions, version);
                    return Ok(path);
                }
                (status, _) => return Err(failed(&format!("the server answered {status}"))),
            }
        }
        Err(failed(&"it redirects too often"))
    }

    fn folder(&self) -> io::Result<PathBuf> {
        let writable = |folder: &&PathBuf| {
            folders::create_private(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
        };
        if let Some(folder) = self.cache.as_ref().filter(writable) {
            return Ok(folder.clone());
        }
        let scratch = self.scratch.get_or_init(tempfile::tempdir).as_ref();
        let folder = scratch.map_err(io::Error::kind)?.path().join(FOLDER);
        folders::create_private(&folder).map(|()| folder)
    }

    fn save(&self, response: Response<ureq::Body>, path: &Path, call: &Call) -> io::Result<()> {
        let too_large = || io::Error::other(format!("it is larger than {} bytes", self.largest));
        if response.body().content_length().is_some_and(|length| length > self.largest) {
            return Err(too_large());
        }
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 1 << 16]);
        let (mut size, mut hash) = (0, xxhash_rust::xxh3::Xxh3::new());
        while let read @ 1.. = body.read(&mut buffer)? {
            size += read as u64;
            if size > self.largest {
                return Err(too_large());
            }
            if call.is_over() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            hash.update(&buffer[..read]);
            file.write_all(&buffer[..read])?;
        }
        // An unchanged file keeps its identity, and so its pages in the cache.
        if fs::File::open(path).and_then(super::content_hash).ok() != Some(hash.digest()) {
            file.persist(path)?;
        }
        Ok(())
    }
}

fn refusal(url: &Url) -> Error {
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let host = format!("{}{port}", url.host_str().unwrap_or("that host"));
    Error::Refused(format!(
        "This server may not fetch from {host}. If the user wants that, they can start it with \
         `--allow-url {host}` (`*` allows any public host), or download the file and give its path."
    ))
}

fn get(
    url: &Url,
    trust: Trust,
    known: &str,
    deadline: Instant,
) -> Result<Response<ureq::Body>, ureq::Error> {
    let literal =
        url.host_str().and_then(|host| host.trim_matches(['[', ']']).parse::<IpAddr>().ok());
    if trust == Trust::None || trust == Trust::Public && !literal.is_none_or(address::is_public) {
        return Err(forbidden());
    }
    let config = ureq::Agent::config_builder()
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(deadline.saturating_duration_since(Instant::now())))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent(concat!("mcp-pdf-reader/", env!("CARGO_PKG_VERSION")))
        .build();
    let guard = Guard { host: url.host_str().unwrap_or_default().to_owned(), trust };
    if trust == Trust::Public && config.proxy().is_some() {
        // A proxy resolves the name itself, so all that can be checked is what it means here.
        let addresses = url.socket_addrs(|| None).unwrap_or_default();
        if !addresses.iter().all(|socket| address::is_public(socket.ip())) {
            return Err(forbidden());
        }
    }
    let mut request =
        ureq::Agent::with_parts(config, DefaultConnector::new(), guard).get(url.as_str());
    for ((_, question), version) in VALIDATORS.into_iter().zip(known.lines()) {
        if !version.is_empty() {
            request = request.header(question, version);
        }
    }
    request.call()
}

#[derive(Debug, thiserror::Error)]
#[error("the address is not allowed")]
struct Forbidden;

fn forbidden() -> ureq::Error {
    ureq::Error::Other(Box::new(Forbidden))
}

/// Checks the very addresses that will be connected to, so that a name cannot change its meaning
/// between the check and the connection.
#[derive(Debug)]
struct Guard {
    host: String,
    trust: Trust,
}

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &ureq::config::Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        let is_proxy = uri.host() != Some(&self.host);
        let public = addresses.iter().all(|socket| address::is_public(socket.ip()));
        (is_proxy || public || self.trust == Trust::Named)
            .then_some(addresses)
            .ok_or_else(forbidden)
    }
}

/// Deletes the oldest downloads beyond `most` bytes.
fn make_room(folder: &Path, most: u64) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.filter_map(|e| Some((e.metadata().ok()?, e.path()))).collect();
    files.sort_by_key(|(file, _)| std::cmp::Reverse(file.modified().ok()));
    let mut kept = 0;
    for (file, path) in files {
        kept += file.len();
        if kept > most {
            let _ = fs::remove_file(path);
        }
    }
}
