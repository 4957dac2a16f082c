//! The product as its users meet it: the binary over stdio, HTTP and the command line, and the
//! library with the binary as its worker.

mod cache;
mod command_line;
mod desk;
#[cfg(target_os = "linux")]
mod faults;
mod install;
mod paths;
#[path = "../../examples/fixtures/pdf.rs"]
mod pdf;
mod reading;
mod searching;
mod seeing;
mod shared_server;
mod transcripts;
mod urls;
