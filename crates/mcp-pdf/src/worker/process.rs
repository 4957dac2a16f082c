//! The server's hold on one worker process.

use std::io::{BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::Stop;
use super::child::CAN_WORK;
use super::message::{
    self, BUSY_MACHINE, EXIT_MEMORY, EXIT_TIME, GREETING, Reply, Request, WORKER,
};
use crate::call::Call;
use crate::error::{Error, Fault, Result};
use crate::settings::Settings;

/// How soon a cancellation is noticed.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// How long past its own deadline a worker is silent before it counts as stopped from outside.
const GRACE: Duration = Duration::from_secs(1);
/// The densest newspaper page takes Tesseract about a minute.
pub(super) const OCR_TIME: Duration = Duration::from_secs(300);

pub(super) struct Process {
    child: Child,
    replies: Receiver<Reply>,
    /// The job that Tesseract is at work on, which a call has left for its repetition to take up.
    pub unfinished: Option<Request>,
}

impl Process {
    /// Starts the worker command, or this executable if there is none.
    pub fn start(settings: &Settings) -> Result<Self> {
        let failed = |error| Error::Setup(format!("A PDF worker could not be started: {error}."));
        let mut command = match &settings.worker[..] {
            [program, arguments @ ..] => {
                let mut command = Command::new(program);
                command.args(arguments);
                command
            }
            [] if CAN_WORK.load(Ordering::Relaxed) => {
                Command::new(own_executable().map_err(failed)?)
            }
            [] => {
                let cure = "This program cannot start PDF workers. Call `mcp_pdf::worker_main()` \
                            first in `main`, or set `Settings::worker`.";
                return Err(Error::Setup(cure.into()));
            }
        };
        // Its standard error is dropped because a panic's message may quote the document.
        command.env(WORKER, "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.env_remove("MCP_PDF_TOKEN").env_remove("MCP_PDF_PASSWORD");
        command.envs(settings.cache.iter().map(|folder| ("MCP_PDF_CACHE_DIR", folder)));
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(failed)?;
        let (sender, replies) = mpsc::channel();
        if let Some(output) = child.stdout.take() {
            thread::spawn(move || listen(BufReader::with_capacity(1 << 16, output), &sender));
        }
        Ok(Self { child, replies, unfinished: None })
    }

    /// Has the worker do a job, or go on with its unfinished one. It can take another only after `Ok`.
    pub fn run(
        &mut self,
        request: &Request,
        call: &Call,
        hear: &mut dyn FnMut(Reply),
    ) -> Result<Result<()>, Stop> {
        let mut recognising = self.unfinished.take().is_some();
        if let Some(input) = self.child.stdin.as_mut().filter(|_| !recognising) {
            // A worker that is gone is noticed below, where its output ends.
            let _ = message::send(input, request);
        }
        let (mut page, mut heard) = (None, Instant::now());
        loop {
            let patience =
                if recognising { OCR_TIME } else { request.page_time * BUSY_MACHINE + GRACE };
            match self.replies.recv_timeout(TICK) {
                Ok(Reply::Done(Err(error @ Error::Setup(_)))) => return Err(Stop::Failed(error)),
                Ok(Reply::Done(result)) => return Ok(result),
                Ok(reply) => {
                    if let Reply::Starting(number) = reply {
                        page = Some(number);
                    }
                    (recognising, heard) = (matches!(reply, Reply::Recognising), Instant::now());
                    hear(reply);
                }
                Err(RecvTimeoutError::Timeout) if heard.elapsed() < patience => {}
                Err(_) => return Err(Stop::Died(self.end(), page)),
            }
            if call.is_over() {
                self.unfinished = (recognising && !(call.cancelled)()).then(|| request.clone());
                return Err(Stop::Failed(Error::OutOfTime));
            }
        }
    }

    /// Kills the worker and what it started, and says what it had ended of, if it had.
    fn end(&mut self) -> Fault {
        let running = self.child.stdin.take().is_some();
        #[cfg(unix)]
        if running {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        // With no process groups, it needs a moment to see its input end and stop Tesseract.
        #[cfg(not(unix))]
        if running {
            while self.replies.recv_timeout(GRACE / 4).is_ok() {}
            let _ = self.child.kill();
        }
        match self.child.wait().ok().and_then(|status| status.code()) {
            Some(EXIT_MEMORY) => Fault::Memory,
            Some(EXIT_TIME) => Fault::Time,
            _ => Fault::Crash,
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// On Linux, the running image even after an upgrade has replaced its file.
fn own_executable() -> std::io::Result<std::path::PathBuf> {
    let path = env::current_exe()?;
    Ok(if cfg!(target_os = "linux") && !path.exists() { "/proc/self/exe".into() } else { path })
}

fn listen(mut output: impl Read, replies: &mpsc::Sender<Reply>) {
    let mut greeting = [0; GREETING.len()];
    if output.read_exact(&mut greeting).is_err() {
        return;
    }
    if greeting != GREETING.as_bytes() {
        let cure = "The PDF worker is not of this server's version, as happens after an upgrade. \
                    Restart the server.";
        let _ = replies.send(Reply::Done(Err(Error::Setup(cure.into()))));
        return;
    }
    while message::receive(&mut output).is_some_and(|reply| replies.send(reply).is_ok()) {}
}
