//! A worker's life: it does jobs, and ends itself when it overruns or its parent is gone.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use cpu_time::ProcessTime;

use super::message::{
    self, BUSY_MACHINE, EXIT_MEMORY, EXIT_TIME, GREETING, Job, Reply, Request, Target, WORKER,
};
use crate::engine::Pdfium;
use crate::error::{Error, Result};
use crate::extract::Extractor;
use crate::{encode, lock};

/// Enough that two calls taking turns do not reopen their documents each time.
const OPEN_DOCUMENTS: usize = 2;
const WATCH_EVERY: Duration = Duration::from_millis(20);

/// Whether this program has called [`worker_main`], and so can be its own worker.
pub(super) static CAN_WORK: AtomicBool = AtomicBool::new(false);
static STEP: Mutex<Option<Step>> = Mutex::new(None);

/// The piece of work under way, and what it may take.
#[derive(Clone, Copy)]
struct Step {
    began: (Instant, ProcessTime),
    time: Duration,
    memory: u64,
}

/// Call this first in `main`. In a process that was started as a PDF worker it does that work and
/// never returns; in any other it returns at once.
pub fn worker_main() {
    if env::var_os(WORKER).is_none() {
        CAN_WORK.store(true, Ordering::Relaxed);
        return;
    }
    let (requests, inbox) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while message::receive(&mut input).is_some_and(|request| requests.send(request).is_ok()) {}
        end(0)
    });
    let watchdog = thread::spawn(watch);
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let _ = output.write_all(GREETING.as_bytes()).and_then(|()| output.flush());
    let mut worker = Worker { pdfium: Pdfium::load(), open: Vec::new() };
    for request in inbox {
        let Request { page_time, memory, .. } = request;
        let allow = |step: bool| {
            *lock(&STEP) = step.then(|| Step {
                began: (Instant::now(), ProcessTime::now()),
                time: page_time,
                memory,
            })
        };
        let mut tell = |reply: Reply| {
            allow(!matches!(reply, Reply::Recognising | Reply::Done(_)));
            let sent = message::send(&mut output, &reply);
            // A result is always followed by another message, and can share its write.
            if sent.is_err() || !matches!(reply, Reply::Encoded(_)) && output.flush().is_err() {
                end(0);
            }
            if matches!(reply, Reply::Starting(_)) {
                watchdog.thread().unpark();
            }
        };
        allow(true);
        watchdog.thread().unpark();
        let result = worker.perform(request, &mut tell);
        tell(Reply::Done(result));
    }
    end(0)
}

fn watch() {
    loop {
        let Some(Step { began, time, memory }) = *lock(&STEP) else {
            thread::park();
            continue;
        };
        if began.0.elapsed() > time * BUSY_MACHINE || began.1.elapsed() > time {
            end(EXIT_TIME);
        }
        if resident() > memory {
            end(EXIT_MEMORY);
        }
        thread::sleep(WATCH_EVERY);
    }
}

fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |used| used.physical_mem as u64)
}

fn end(status: i32) -> ! {
    crate::extract::stop_tesseract();
    process::exit(status)
}

struct Worker {
    pdfium: io::Result<Pdfium>,
    /// The most recently used comes last.
    open: Vec<(Target, Extractor)>,
}

impl Worker {
    fn perform(&mut self, request: Request, tell: &mut dyn FnMut(Reply)) -> Result<()> {
        let pdfium = *self.pdfium.as_ref().map_err(|error| {
            Error::Setup(format!(
                "PDFium could not be loaded ({error}). Set MCP_PDF_CACHE_DIR to a writable \
                 folder, or PDFIUM_LIB_PATH to the library."
            ))
        })?;
        let Request { target, job, avoid, memory, .. } = request;
        // PDFium keeps all that it has parsed, for which no later page should be blamed.
        if resident() > memory / 4 {
            self.open.clear();
        }
        if matches!(job, Job::Check) {
            return Ok(());
        }
        let mut extractor = match self.open.iter().position(|(open, _)| *open == target) {
            Some(index) => self.open.remove(index).1.refreshed(pdfium, &target)?,
            None => {
                self.open.drain(..self.open.len().saturating_sub(OPEN_DOCUMENTS - 1));
                Extractor::open(pdfium, &target)?
            }
        };
        extractor.avoid(avoid);
        match job {
            Job::Check => {}
            Job::Info => tell(Reply::Encoded(encode(&extractor.info()))),
            Job::Study => extractor.study(tell),
            Job::Pages(pages) => {
                for job in &pages {
                    let page = extractor.page(job, tell);
                    tell(Reply::Encoded(encode(&page)));
                }
            }
            Job::Ocr(job, tesseract) => {
                let page = extractor.recognised(&job, tesseract.as_ref(), tell)?;
                tell(Reply::Encoded(encode(&page)));
            }
            Job::View(job) => {
                let picture = extractor.view(&job, tell)?;
                tell(Reply::Picture(picture));
            }
        }
        self.open.push((target, extractor));
        Ok(())
    }
}
