//! At most one worker a core, started on demand, lent in order of arrival, and ended when idle.
//!
//! As many again may be kept waiting for Tesseract, on pages that took longer than their calls.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::message::{Job, Reply, Request};
use super::process::{OCR_TIME, Process, TICK};
use crate::call::{Call, cores};
use crate::error::{Error, Fault};
use crate::lock;
use crate::page::PageNumber;
use crate::settings::Settings;
use crate::source::Identity;

/// Why a job did not finish.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The worker died, on this page if it had started one.
    Died(Fault, Option<PageNumber>),
    Failed(Error),
}

pub(crate) struct Pool {
    settings: Settings,
    state: Arc<Mutex<State>>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Idle>,
    busy: usize,
    /// Those waiting, in the order of service: whether in the background, then ticket.
    queue: BTreeSet<(bool, u64)>,
    tickets: u64,
    reaping: bool,
}

struct Idle {
    process: Process,
    since: Instant,
    /// The file that it has open, for which it is quicker than another worker.
    file: Identity,
    /// Whether it has that file's profile too.
    studied: bool,
}

impl Pool {
    pub fn new(settings: Settings) -> Self {
        Self { settings, state: Arc::default(), freed: Condvar::new() }
    }

    /// Has a worker do a job, a new worker if `fresh`, and passes on what it says.
    pub fn run(
        &self,
        request: &Request,
        fresh: bool,
        call: &Call,
        hear: &mut dyn FnMut(Reply),
    ) -> Result<(), Stop> {
        let mut loan = self.borrow(request, call).map_err(Stop::Failed)?;
        let mut process = match loan.process.take().filter(|_| !fresh) {
            Some(process) => process,
            None => Process::start(&self.settings).map_err(Stop::Failed)?,
        };
        let result = process.run(request, call, hear);
        if result.is_ok() || process.unfinished.is_some() {
            loan.process = Some(process);
        }
        result?.map_err(Stop::Failed)
    }

    fn borrow(&self, request: &Request, call: &Call) -> Result<Loan<'_>, Error> {
        // Background work leaves a worker free, so that a read never waits for it.
        let most = if call.background { (cores() - 1).max(1) } else { cores() };
        let mut state = lock(&self.state);
        state.tickets += 1;
        let place = (call.background, state.tickets);
        state.queue.insert(place);
        let mut over = call.is_over();
        while !over && (state.queue.first() != Some(&place) || state.busy >= most) {
            state = self.freed.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
            over = call.is_over();
        }
        state.queue.remove(&place);
        self.freed.notify_all();
        if over {
            return Err(Error::OutOfTime);
        }
        state.busy += 1;
        let file = request.target.source.identity;
        let fitness = |idle: &Idle| match &idle.process.unfinished {
            Some(unfinished) => (unfinished == request).then_some(3),
            None => Some(u8::from(idle.file == file) << u8::from(idle.studied)),
        };
        let fit = state.idle.iter().enumerate().filter_map(|(at, idle)| Some((fitness(idle)?, at)));
        // Of those with the file open the latest, and of the others the longest idle.
        let chosen = fit.max_by_key(|&(fit, at)| (fit, if fit > 0 { at } else { usize::MAX - at }));
        let process = chosen.map(|(_, at)| state.idle.remove(at).process);
        Ok(Loan { pool: self, process, file, studied: request.job != Job::Info })
    }
}

/// The right to run one worker, given back when dropped, with the worker if it is still sound.
struct Loan<'a> {
    pool: &'a Pool,
    process: Option<Process>,
    file: Identity,
    studied: bool,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.pool.state);
        state.busy -= 1;
        if let Some(process) = self.process.take() {
            if state.idle.len() + state.busy >= 2 * cores() {
                state.idle.remove(0);
            }
            state.idle.push(Idle {
                process,
                since: Instant::now(),
                file: self.file,
                studied: self.studied,
            });
            if !std::mem::replace(&mut state.reaping, true) {
                let (state, idle_time) =
                    (Arc::downgrade(&self.pool.state), self.pool.settings.limits.idle_time);
                thread::spawn(move || reap(&state, idle_time));
            }
        }
        self.pool.freed.notify_all();
    }
}

/// Ends workers that have been idle for too long, until there are none.
fn reap(state: &Weak<Mutex<State>>, idle_time: Duration) {
    loop {
        thread::sleep(idle_time / 4);
        let Some(state) = state.upgrade() else { return };
        let mut state = lock(&state);
        state.idle.retain(|idle| {
            idle.since.elapsed()
                < if idle.process.unfinished.is_some() { OCR_TIME } else { idle_time }
        });
        if state.idle.is_empty() {
            state.reaping = false;
            return;
        }
    }
}
