//! Goes on reading a folder that one search had no time to finish, yielding to every call.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;

use super::Reader;
use super::arguments::SearchArgs;
use crate::call::Call;
use crate::search::Folding;
use crate::source::Listing;
use crate::store::Ocr;

/// Ends the background work, if there is any.
pub(super) fn stop(reader: &Reader) {
    reader.0.sweeps.fetch_add(1, Ordering::Relaxed);
}

/// Fills the cache from these files until that is done, another folder is searched, or every
/// other holder of the reader is gone. It starts, and says so, unless the call was cancelled.
pub(super) fn start(reader: &Reader, listing: &Listing, args: &SearchArgs, call: &Call) -> bool {
    let sweep = reader.0.sweeps.fetch_add(1, Ordering::Relaxed) + 1;
    let (reader, files, password) = (reader.clone(), listing.files.clone(), args.password.clone());
    let work = move || {
        let cancelled = || {
            reader.0.sweeps.load(Ordering::Relaxed) != sweep || Arc::strong_count(&reader.0) == 1
        };
        let call = Call { cancelled: &cancelled, background: true, ..Call::default() };
        reader.sweep(&files, &password, &call, |document, call| {
            document.index(Folding::Loose, None, Ocr::Skip, call).map(drop)
        });
    };
    !(call.cancelled)() && thread::Builder::new().spawn(work).is_ok()
}
