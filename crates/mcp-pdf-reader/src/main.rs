//! The `mcp-pdf-reader` command: flags, wiring and client set-up.

mod clients;
mod doctor;
mod flags;
mod install;
mod logs;
mod serve;
mod tools;

use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use mcp_pdf::Audience;

use flags::{CacheCommand, Command, Flags};

/// It stands in for `malloc` too, in which PDFium spends a fifth of its time.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As for grep, where 1 means that nothing was found.
const TROUBLE: u8 = 2;

fn main() -> ExitCode {
    mcp_pdf::worker_main();
    run(Flags::parse()).unwrap_or_else(|error| {
        // Whoever closed the pipe, such as `head`, has all that they wanted.
        if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("mcp-pdf-reader: {error:#}");
        ExitCode::from(TROUBLE)
    })
}

fn run(Flags { shared, command }: Flags) -> Result<ExitCode> {
    logs::start(matches!(command, Some(Command::Serve(_))));
    match command {
        None => serve::stdio(shared.settings(Audience::Agent))?,
        Some(Command::Serve(http)) => serve::http(shared.settings(Audience::Agent), &http)?,
        Some(Command::Tool(tool)) => return tools::run(tool, &shared),
        Some(Command::Install(flags)) => install::run(&flags, &shared)?,
        Some(Command::Doctor) => return doctor::run(shared.settings(Audience::Agent)),
        Some(Command::Licences) => tools::print(mcp_pdf::LICENCES)?,
        Some(Command::Cache { command: CacheCommand::Clear }) => {
            let folder =
                mcp_pdf::Settings::default().cache.context("this user has no cache folder")?;
            let freed =
                mcp_pdf::clear_cache(&folder).with_context(|| folder.display().to_string())?;
            tools::print(&format!("Freed {:.1} MB in {}\n", freed as f64 / 1e6, folder.display()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
