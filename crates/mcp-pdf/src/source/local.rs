//! Files and folders on this machine: finding them, and keeping to the allowed ones.

use std::collections::HashSet;
use std::io::{ErrorKind, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{env, fs};

use unicode_normalization::UnicodeNormalization;

use super::typed;
use crate::call::Call;
use crate::error::{Error, Result};
use crate::settings::{Audience, Settings};
use crate::wording;

/// How many entries of a folder are compared with a name that was not found.
const MOST_COMPARED: usize = 20_000;
const LEAST_LIKENESS: f64 = 0.4;
const MOST_SUGGESTED: usize = 5;

pub(crate) struct Local {
    /// Where relative paths start, unless that would be a guess.
    base: Option<PathBuf>,
    home: Option<PathBuf>,
    /// With links resolved. Empty means anywhere.
    allowed: Vec<PathBuf>,
}

/// The PDFs under a folder.
#[derive(Default)]
pub(crate) struct Listing {
    /// Each as it is reached from the folder, and with links resolved.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// What could not be looked into, and why.
    pub closed: Vec<(PathBuf, String)>,
}

impl Local {
    pub fn new(settings: &Settings) -> Result<Self> {
        let home = env::home_dir();
        let resolve = |flag: &str, folder: &PathBuf| {
            let readings = typed::readings(&folder.to_string_lossy(), home.as_deref());
            let found =
                [folder].into_iter().chain(&readings).find_map(|p| dunce::canonicalize(p).ok());
            found.filter(|folder| folder.is_dir()).ok_or_else(|| {
                Error::Setup(format!("{flag} {} is not a folder.", wording::path(folder)))
            })
        };
        // A client with no folder open passes its variable as it is, or as nothing.
        let given = |path: &&PathBuf| !path.as_os_str().is_empty() && !is_variable(path);
        let workspace = settings.workspace.as_ref().filter(given);
        let workspace = workspace.map(|folder| resolve("--workspace", folder)).transpose()?;
        let allowed = settings.allow.iter().map(|folder| resolve("--allow", folder));
        let allowed = allowed.collect::<Result<Vec<_>>>()?;
        let real_home = home.as_ref().and_then(|home| dunce::canonicalize(home).ok());
        let meant = |folder: &PathBuf| {
            let default = Some(folder) == real_home.as_ref() || folder.parent().is_none();
            settings.audience != Audience::Agent || !default
        };
        let mut local = Self { base: None, home, allowed };
        let current = dunce::canonicalize(".").ok().filter(meant);
        let near = |folder: &PathBuf| {
            local.allows(folder) || local.allowed.iter().any(|allowed| allowed.starts_with(folder))
        };
        local.base = workspace.or(current.filter(near)).or(match &local.allowed[..] {
            [only] => Some(only.clone()),
            _ => None,
        });
        Ok(local)
    }

    fn allows(&self, real: &Path) -> bool {
        self.allowed.is_empty() || self.allowed.iter().any(|folder| real.starts_with(folder))
    }

    /// The allowed file or folder that a typed path names, with links resolved.
    pub fn find(&self, typed: &str) -> Result<PathBuf> {
        if typed.is_empty() || typed.contains('\0') {
            return Err(Error::Argument("`file_path` must be the path of a PDF.".into()));
        }
        let mut first_failure = None;
        for reading in typed::readings(typed, self.home.as_deref()) {
            match self.resolve(&reading) {
                Ok(path) => return Ok(path),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        let unusable = "That `file:` URI does not name a file on this machine. Give a plain path.";
        Err(first_failure.unwrap_or(Error::Argument(unusable.into())))
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let mut path = match &self.base {
            Some(base) => base.join(path),
            None if path.is_absolute() => path.to_owned(),
            None => {
                return Err(Error::Argument(format!(
                    "{} is a relative path, and the server has no workspace to start it from. \
                     Give the absolute path, or start the server with --workspace.",
                    wording::path(path)
                )));
            }
        };
        if !self.allowed.is_empty() {
            // Walking `outside/..` would tell whether `outside` exists.
            path = path_clean::clean(path);
        }
        match dunce::canonicalize(&path) {
            Ok(real) if self.allows(&real) => Ok(real),
            Ok(_) => Err(self.refusal()),
            Err(error) => self.missing(&path, &error),
        }
    }

    /// The same words whether or not the path exists.
    fn refusal(&self) -> Error {
        let folders: Vec<_> = self.allowed.iter().map(|folder| wording::path(folder)).collect();
        Error::Refused(format!(
            "That path is outside the folders that this server may read: {}. Use a file in one of \
             them, or have the user add its folder with --allow.",
            folders.join(", ")
        ))
    }

    /// Explains a path that leads nowhere, unless only its Unicode form is off.
    fn missing(&self, path: &Path, error: &std::io::Error) -> Result<PathBuf> {
        let existing = path.ancestors().find_map(|at| Some((at, dunce::canonicalize(at).ok()?)));
        let Some((at, folder)) = existing.filter(|(_, folder)| self.allows(folder)) else {
            let nowhere = || Error::NotFound(format!("There is no {}.", wording::path(path)));
            return Err(if self.allowed.is_empty() { nowhere() } else { self.refusal() });
        };
        let mut rest = path.strip_prefix(at).unwrap_or(path).iter();
        let wanted = rest.next().unwrap_or_default();
        if !self.allowed.is_empty() && folder.join(wanted).is_symlink() {
            return Err(self.refusal());
        }
        if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            return Err(Error::reading(path, error));
        }
        let wanted = wanted.to_string_lossy();
        let names: Vec<String> =
            entries(&folder).filter_map(|e| e.file_name().into_string().ok()).collect();
        let twins: Vec<_> = names.iter().filter(|name| name.nfkc().eq(wanted.nfkc())).collect();
        if let [twin] = twins[..]
            && *twin != wanted
        {
            return self.resolve(&folder.join(twin).iter().chain(rest).collect::<PathBuf>());
        }
        let advice = match nearest(&wanted, &names) {
            _ if twins.iter().any(|twin| **twin == wanted) => {
                "It is a pipe or a broken link; save the PDF as a file".to_owned()
            }
            names if names.is_empty() => "Check the path".to_owned(),
            names => {
                format!("The nearest names in {} are: {}", wording::path(&folder), names.join(", "))
            }
        };
        Err(Error::NotFound(format!("File not found: {}. {advice}.", wording::path(path))))
    }

    /// The allowed PDFs and folders whose paths start with what has been typed.
    pub fn complete(&self, typed: &str) -> Vec<String> {
        let (parent, start) =
            typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let Ok(folder) = self.find(if parent.is_empty() { "." } else { parent }) else {
            let roots =
                self.allowed.iter().map(|folder| format!("{}{MAIN_SEPARATOR}", folder.display()));
            return roots.filter(|root| root.starts_with(typed)).collect();
        };
        let offer = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let wanted =
                !name.starts_with('.') && name.to_lowercase().starts_with(&start.to_lowercase());
            match wanted
                .then(|| dunce::canonicalize(entry.path()).ok())?
                .filter(|real| self.allows(real))?
            {
                real if real.is_dir() => Some(format!("{parent}{name}{MAIN_SEPARATOR}")),
                real => (real.is_file() && is_pdf(&real)).then(|| format!("{parent}{name}")),
            }
        };
        let mut paths: Vec<_> = entries(&folder).filter_map(offer).collect();
        paths.sort();
        paths
    }

    /// The PDFs under an allowed folder, in order, each once, leaving out hidden entries.
    pub fn list(&self, folder: &Path, call: &Call) -> Listing {
        let (mut listing, mut seen) = (Listing::default(), HashSet::new());
        let mut links = vec![(folder.to_owned(), folder.to_owned())];
        // Links are followed last, so that a file goes by its own name where it has one.
        while let Some((shown, real)) = links.pop() {
            let walk = walkdir::WalkDir::new(&real).sort_by_file_name().into_iter();
            let visible = |entry: &walkdir::DirEntry| {
                let hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes()[0] == b'.';
                !hidden && seen.insert(entry.path().to_owned())
            };
            let name = |path: &Path| -> PathBuf {
                shown.iter().chain(path.strip_prefix(&real).unwrap_or(path)).collect()
            };
            for entry in walk.filter_entry(visible) {
                if call.is_over() {
                    listing.closed.push((shown, "time ran out while listing it".into()));
                    return listing;
                }
                match entry {
                    Ok(link) if link.path_is_symlink() => {
                        let shown = name(link.path());
                        match dunce::canonicalize(link.path()).ok().filter(|to| self.allows(to)) {
                            Some(target) => links.push((shown, target)),
                            // One reason for both, which tells nothing of what is outside.
                            None if is_named_pdf(&shown) => listing
                                .closed
                                .push((shown, "a link to nothing that may be read".into())),
                            None => {}
                        }
                    }
                    Ok(file) if file.file_type().is_file() && is_pdf(file.path()) => {
                        listing.files.push((name(file.path()), file.into_path()));
                    }
                    Ok(_) => {}
                    Err(error) => {
                        let why = error.io_error().map_or(ErrorKind::Other, std::io::Error::kind);
                        listing.closed.push((name(error.path().unwrap_or(&real)), why.to_string()));
                    }
                }
            }
        }
        listing.files.sort();
        listing
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_COMPARED)
}

fn is_variable(path: &Path) -> bool {
    path.to_string_lossy().starts_with("${")
}

/// Whether a file is named like a PDF, so that a bad one is reported, or starts like one.
fn is_pdf(path: &Path) -> bool {
    let mut start = [0; 5];
    is_named_pdf(path)
        || fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"%PDF-"
}

fn is_named_pdf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

fn nearest(wanted: &str, names: &[String]) -> Vec<String> {
    let stem = |name: &str| name.to_lowercase().trim_end_matches(".pdf").to_owned();
    let wanted = stem(wanted);
    let likeness = |name: &str| match stem(name) {
        name if name.contains(&wanted) => 1.0,
        name => strsim::normalized_damerau_levenshtein(&wanted, &name),
    };
    let visible = names.iter().filter(|name| !name.starts_with('.'));
    let mut near: Vec<_> = visible.map(|name| (likeness(name), name)).collect();
    near.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS);
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    near.iter().take(MOST_SUGGESTED).map(|(_, name)| wording::name(name, 255)).collect()
}
