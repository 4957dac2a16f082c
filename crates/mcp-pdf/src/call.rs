//! One request's bounds: when it must answer, whether anyone still waits, and who hears progress.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;
use std::{iter, thread};

/// How long a piece of work may go on, and who is told how it goes.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// When to stop and answer with what there is.
    pub deadline: Option<Instant>,
    /// Whether the answer is no longer wanted.
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
    /// Hears how many pages or files are done, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
    /// How many workers it may keep busy at once.
    pub lanes: usize,
    /// Whether it yields to every other call.
    pub background: bool,
}

impl Default for Call<'_> {
    /// No deadline, every core, and nobody listening.
    fn default() -> Self {
        let (cancelled, progress) = (&|| false, &|_, _| ());
        Self { deadline: None, cancelled, progress, lanes: cores(), background: false }
    }
}

impl Call<'_> {
    /// Whether to stop now.
    pub(crate) fn is_over(&self) -> bool {
        (self.cancelled)() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The same call for a part of the work, whose progress is not that of the whole.
    pub(crate) fn quiet(&self) -> Self {
        Self { progress: &|_, _| (), ..*self }
    }

    /// `work` applied to each item, in as many threads as there are lanes.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let mut results = Vec::with_capacity(items.len());
        let Ok(()) = self.each::<_, _, Infallible>(items, work, |result| {
            results.push(result);
            Ok(())
        });
        results
    }

    /// Like [`Self::map`], but hands over each result in order while later items are worked on.
    pub(crate) fn each<T: Sync, R: Send, E>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
        mut take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let lanes = self.lanes.min(items.len());
        if lanes <= 1 {
            return items.iter().map(work).try_for_each(take);
        }
        let next = AtomicUsize::new(0);
        let lane = |sender: mpsc::Sender<_>| {
            let turns = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut done = turns.map_while(|index| Some((index, work(items.get(index)?))));
            done.try_for_each(|result| sender.send(result).ok())
        };
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in iter::repeat_n(sender, lanes) {
                scope.spawn(|| lane(sender));
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, result) in results {
                early.insert(index, result);
                while let Some(result) = early.remove(&due) {
                    take(result)?;
                    due += 1;
                }
            }
            Ok(())
        })
    }

    /// A function to call with each amount of work done, out of `total`.
    pub(crate) fn counter(&self, total: usize) -> impl Fn(usize) + Sync {
        let (done, progress) = (AtomicUsize::new(0), self.progress);
        move |more| progress(done.fetch_add(more, Ordering::Relaxed) + more, total)
    }
}

/// How many workers can run at once.
pub(crate) fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
