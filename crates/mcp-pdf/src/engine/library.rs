//! Unpacks the embedded PDFium library and loads it.

use std::io::{self, Write};
use std::marker::PhantomData;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pdfium_render::prelude::PdfiumLibraryBindings;

use crate::folders;

static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/pdfium"));

/// The licences of the embedded PDFium and of what it is built from.
pub static LICENCES: &str = include_str!(concat!(env!("OUT_DIR"), "/pdfium-licences.txt"));

/// The loaded library. PDFium is not thread-safe, so this stays on its thread.
#[derive(Clone, Copy)]
pub struct Pdfium {
    bindings: &'static dyn PdfiumLibraryBindings,
    /// For the few functions that pdfium-render does not bind in this build.
    pub(super) library: &'static libloading::Library,
    thread: PhantomData<*const ()>,
}

impl Pdfium {
    /// Loads and initialises the library; once in a process.
    pub fn load() -> io::Result<Self> {
        if let Some(path) = env::var_os("PDFIUM_LIB_PATH") {
            return Self::bind(Path::new(&path));
        }
        let kept = folders::default_cache_folder().ok_or(io::ErrorKind::NotFound.into());
        kept.and_then(|folder| Self::bind(&unpack(&folder)?)).or_else(|_| {
            // A home that is full, read-only or mounted `noexec` costs time and not the result.
            let scratch = tempfile::tempdir()?;
            Self::bind(&unpack(scratch.path())?)
        })
    }

    fn bind(path: &Path) -> io::Result<Self> {
        let bindings = pdfium_render::prelude::Pdfium::bind_to_library(path)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
        let library =
            Box::new(unsafe { libloading::Library::new(path) }.map_err(io::Error::other)?);
        let pdfium = Self {
            bindings: Box::leak(bindings),
            library: Box::leak(library),
            thread: PhantomData,
        };
        unsafe { pdfium.FPDF_InitLibrary() };
        super::fonts::install(pdfium);
        Ok(pdfium)
    }
}

impl Deref for Pdfium {
    type Target = dyn PdfiumLibraryBindings;

    fn deref(&self) -> &Self::Target {
        self.bindings
    }
}

/// The library's path under `parent`, written there atomically unless it is there already.
fn unpack(parent: &Path) -> io::Result<PathBuf> {
    let folder = parent.join(concat!("pdfium-", env!("PDFIUM_HASH")));
    let path = pdfium_render::prelude::Pdfium::pdfium_platform_library_name_at_path(&folder);
    if !fs::metadata(&path).is_ok_and(|file| file.len() == LIBRARY.len() as u64) {
        folders::create_private(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(LIBRARY)?;
        file.as_file().sync_data()?;
        file.persist(&path)?;
    }
    Ok(path)
}
