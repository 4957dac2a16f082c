//! MCP tools that read, search and show PDFs.

#[doc(hidden)]
pub mod content;
#[doc(hidden)]
pub mod engine;
mod folders;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod graphics;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod page;
#[doc(hidden)]
pub mod render;
