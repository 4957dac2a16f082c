//! The cache that lasts: one SQLite file that several servers share. No failure here is an error;
//! it only makes a miss.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use rusqlite::blob::ZeroBlob;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OptionalExtension, TransactionBehavior, params};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::source::Source;
use crate::{encode, folders, lock};

const FILE: &str = "pages.sqlite";
/// Changes with the tables. What is in them is versioned by each document's key.
const SCHEMA_VERSION: u32 = 1;
/// Waiting longer for another server would cost more than extracting again.
const BUSY_WAIT: Duration = Duration::from_millis(250);
const SWEEP_EVERY: Duration = Duration::from_secs(60);

// Every entry has a checksum and can be made again, so nothing waits for the disk.
const SETTINGS: &str = "PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
    PRAGMA cache_size = -1024; PRAGMA journal_size_limit = 4194304; PRAGMA wal_autocheckpoint = 256;";
const CREATE: &str =
    "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS documents (
        id INTEGER PRIMARY KEY, path BLOB NOT NULL, source BLOB NOT NULL, used INTEGER NOT NULL);
    CREATE INDEX IF NOT EXISTS by_path ON documents (path);
    CREATE TABLE IF NOT EXISTS entries (
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, slot BLOB NOT NULL,
        checksum INTEGER NOT NULL, value BLOB NOT NULL, UNIQUE (document, slot));";

pub(super) struct Disk {
    folder: PathBuf,
    most: u64,
    /// Opened at first use, and again after a failure.
    connection: Mutex<Option<Connection>>,
    touched: Mutex<HashSet<i64>>,
    swept: Mutex<Option<Instant>>,
}

/// The database and the files that SQLite keeps beside it.
pub(super) fn files(folder: &Path) -> [PathBuf; 3] {
    ["", "-wal", "-shm"].map(|ending| folder.join(format!("{FILE}{ending}")))
}

/// Overwrites and drops every entry.
pub(super) fn erase(folder: &Path) {
    if folder.join(FILE).exists() {
        Disk::new(folder.to_owned(), 0).tidy(false);
    }
}

impl Disk {
    pub fn new(folder: PathBuf, most: u64) -> Self {
        let (connection, touched, swept) = Default::default();
        Self { folder, most, connection, touched, swept }
    }

    pub fn get(&self, key: u128, slot: &[u8]) -> Option<Vec<u8>> {
        let (sum, value) = self.with(|db| {
            let find = "SELECT rowid, checksum FROM entries WHERE document = ? AND slot = ?";
            let mut find = db.prepare_cached(find)?;
            // While this row is held, no other server's change is seen.
            let mut rows = find.query(params![key as i64, slot])?;
            let Some(row) = rows.next()? else { return Ok(None) };
            let blob = db.blob_open(MAIN_DB, c"entries", c"value", row.get(0)?, true)?;
            let mut value = vec![0; blob.len()];
            blob.read_at_exact(&mut value, 0)?;
            Ok(Some((row.get::<_, i64>(1)?, value)))
        })??;
        (sum == checksum(key, slot, &value)).then_some(value)
    }

    /// Whether the entries were written.
    pub fn put(&self, key: u128, source: &Source, entries: &[(Vec<u8>, &[u8])]) -> bool {
        let write = |db: &mut Connection| {
            let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let path = source.path.as_os_str().as_encoded_bytes();
            let file =
                encode(&Source { attachments: Vec::new(), name: String::new(), ..source.clone() });
            let add = "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?)";
            if db.prepare_cached(add)?.execute(params![key as i64, path, file, now()])? > 0 {
                db.execute(
                    "DELETE FROM documents WHERE path = ? AND source != ?",
                    params![path, file],
                )?;
            }
            for (slot, value) in entries {
                let mut add =
                    db.prepare_cached("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)")?;
                // SQLite would make two copies of a value that came with the statement.
                let room = ZeroBlob(value.len().try_into().unwrap_or(i32::MAX));
                let row =
                    add.insert(params![key as i64, slot, checksum(key, slot, value), room])?;
                db.blob_open(MAIN_DB, c"entries", c"value", row, false)?.write_at(value, 0)?;
            }
            self.record_use(&db)?;
            shrink(&db, self.most)?;
            let kept =
                db.prepare_cached("SELECT 1 FROM documents WHERE id = ?")?.exists([key as i64])?;
            db.commit().map(|()| kept)
        };
        self.with(write) == Some(true)
    }

    pub fn touch(&self, key: u128) {
        lock(&self.touched).insert(key as i64);
    }

    pub fn tidy(&self, thorough: bool) {
        let mut swept = lock(&self.swept);
        let due = thorough || swept.is_none_or(|when| when.elapsed() > SWEEP_EVERY);
        if !due || !self.folder.join(FILE).exists() {
            return;
        }
        *swept = Some(Instant::now());
        drop(swept);
        let all = self.with(|db| {
            let mut all = db.prepare("SELECT id, source FROM documents")?;
            all.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect::<Result<Vec<(i64, Vec<u8>)>, _>>()
        });
        let is_current =
            |source: &[u8]| postcard::from_bytes(source).is_ok_and(|s: Source| s.check().is_ok());
        let stale: Vec<_> =
            all.into_iter().flatten().filter(|(_, source)| !is_current(source)).collect();
        self.with(|db| {
            let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for (id, _) in &stale {
                change.prepare_cached("DELETE FROM documents WHERE id = ?")?.execute([id])?;
            }
            self.record_use(&change)?;
            let dropped = shrink(&change, self.most)? || !stale.is_empty();
            change.commit()?;
            // The log still holds the text that was deleted.
            if dropped { db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)") } else { Ok(()) }
        });
    }

    fn record_use(&self, db: &Connection) -> rusqlite::Result<()> {
        let mut record = db.prepare_cached("UPDATE documents SET used = ? WHERE id = ?")?;
        lock(&self.touched).drain().try_for_each(|id| record.execute([now(), id]).map(drop))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let mut connection = lock(&self.connection);
        let held = connection.take().filter(|_| self.folder.join(FILE).exists());
        let result =
            held.map_or_else(|| self.open(), Ok).and_then(|db| work(connection.insert(db)));
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        tracing::debug!(%error, "the cache on disk was passed over");
        if matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        ) {
            *connection = None;
            files(&self.folder).iter().for_each(|path| drop(fs::remove_file(path)));
        }
        None
    }

    fn open(&self) -> rusqlite::Result<Connection> {
        let path = self.folder.join(FILE);
        // SQLite would make the file readable by all. If this fails, so does opening it.
        if !path.exists() {
            let _ = folders::create_private(&self.folder)
                .and_then(|()| folders::create_private_file(&path));
        }
        let db = Connection::open(path)?;
        db.busy_timeout(BUSY_WAIT)?;
        db.execute_batch(SETTINGS)?;
        match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
            SCHEMA_VERSION => {}
            0 => db.execute_batch(&format!("{CREATE} PRAGMA user_version = {SCHEMA_VERSION};"))?,
            _ => {
                let other_version = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_NOTADB);
                return Err(rusqlite::Error::SqliteFailure(other_version, None));
            }
        }
        Ok(db)
    }
}

/// Drops the least recently used documents until the rest fit, and tells whether any went.
fn shrink(db: &Connection, most: u64) -> rusqlite::Result<bool> {
    let size = "SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let oldest = "DELETE FROM documents WHERE id = (SELECT id FROM documents ORDER BY used LIMIT 1) RETURNING id";
    let mut dropped = false;
    while db.prepare_cached(size)?.query_row([], |row| row.get::<_, i64>(0))? as u64 > most
        && db.query_row(oldest, [], |_| Ok(())).optional()?.is_some()
    {
        dropped = true;
    }
    Ok(dropped)
}

/// Covers the half of the key that the row's id does not, and the slot.
fn checksum(key: u128, slot: &[u8], value: &[u8]) -> i64 {
    xxh3_64_with_seed(value, (key >> 64) as u64 ^ xxh3_64(slot)) as i64
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as i64)
}
