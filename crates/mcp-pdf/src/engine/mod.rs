//! The only code that touches PDFium, and all of the crate's `unsafe`. It runs only in workers.
//!
//! Every call here is sound for the same reasons: handles come from PDFium and are used only while
//! the [`Document`] or [`Sheet`] that owns them lives; out-parameters point at live locals; buffer
//! lengths are the buffers' own; and [`Pdfium`] cannot leave the thread that loaded it.
#![allow(unsafe_code)]

mod annotations;
mod characters;
mod codes;
mod document;
mod embedded;
mod faces;
mod fonts;
mod graphics;
mod library;
mod links;
mod measure;
mod outline;
mod raster;
mod sheet;
mod sight;
mod strings;
mod tags;
mod tex;
mod text;

pub use annotations::{Annotation, Field, Note, Value};
pub use document::{Document, OpenError};
pub use embedded::Embedded;
pub use library::{LICENCES, Pdfium};
pub use outline::Bookmark;
pub use sheet::{Sheet, Stub};
