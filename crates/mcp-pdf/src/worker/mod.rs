//! The processes that run PDFium, so that its faults cost a page and not the server.

mod child;
mod message;
mod pool;
mod process;

pub use child::worker_main;
pub(crate) use message::{Job, PageJob, Reply, Request, Target, ViewJob};
pub(crate) use pool::{Pool, Stop};
