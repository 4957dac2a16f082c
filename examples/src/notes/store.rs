//! The notes' database. A note is on disk before it is acknowledged, and processes may share it.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use caseless::Caseless;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Result, params};
use schemars::JsonSchema;
use serde::Serialize;

use unicode_normalization::UnicodeNormalization;

/// A page of matches ends once its notes add up to this much, or at `MAX_NOTES`.
const PAGE_BYTES: usize = 20_000;
const MAX_NOTES: usize = 50;

/// SQLite's own case folding stops at ASCII, so text is also stored folded, to be searched.
const SCHEMA: &str = "
    PRAGMA synchronous = EXTRA;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS notes (
        id INTEGER PRIMARY KEY,
        title TEXT NOT NULL,
        content TEXT NOT NULL,
        tags TEXT NOT NULL, -- a JSON object, from each folded tag to the tag as written
        folded TEXT NOT NULL,
        created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
    );
    COMMIT;";

#[derive(Serialize, JsonSchema)]
struct Note {
    id: i64,
    title: String,
    content: String,
    tags: Vec<String>,
    created: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Matches {
    /// How many notes match, which may be more than are listed.
    total: usize,
    notes: Vec<Note>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    total_notes: i64,
    tags: Vec<String>,
}

pub(super) struct Store(Mutex<Connection>);

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let database = Connection::open(path)?;
        database.busy_timeout(Duration::from_secs(30))?;
        database.execute_batch(SCHEMA)?;
        Ok(Self(Mutex::new(database)))
    }

    fn database(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn create(&self, title: &str, content: &str, tags: Vec<String>) -> Result<i64> {
        let tags: serde_json::Value = tags.into_iter().map(|tag| (fold(&tag), tag)).collect();
        let folded = fold(&format!("{title}\n{content}"));
        let database = self.database();
        database.execute(
            "INSERT INTO notes (title, content, tags, folded) VALUES (?, ?, ?, ?)",
            params![title, content, tags.to_string(), folded],
        )?;
        Ok(database.last_insert_rowid())
    }

    pub fn search(&self, query: Option<&str>, tag: Option<&str>, offset: u32) -> Result<Matches> {
        let database = self.database();
        let mut statement = database.prepare_cached(
            "SELECT id, title, content, (SELECT json_group_array(value) FROM json_each(tags)), created FROM notes
             WHERE instr(folded, ?1) AND (?2 = '' OR ?2 IN (SELECT key FROM json_each(tags)))
             ORDER BY id DESC",
        )?;
        let mut rows = statement.query([query, tag].map(|text| fold(text.unwrap_or_default())))?;
        let (mut total, mut notes, mut bytes) = (0, Vec::new(), 0);
        while let Some(row) = rows.next()? {
            total += 1;
            if total > offset as usize && bytes < PAGE_BYTES && notes.len() < MAX_NOTES {
                let note = Note {
                    id: row.get(0)?,
                    title: row.get(1)?,
                    content: row.get(2)?,
                    tags: row.get::<_, Tags>(3)?.0,
                    created: row.get(4)?,
                };
                bytes += note.title.len() + note.content.len();
                notes.push(note);
            }
        }
        Ok(Matches { total, notes })
    }

    pub fn summary(&self) -> Result<Summary> {
        self.database().query_row(
            "SELECT (SELECT count(*) FROM notes), json_group_array(tag) FROM
             (SELECT min(value) AS tag FROM notes, json_each(tags) GROUP BY key ORDER BY key)",
            [],
            |row| Ok(Summary { total_notes: row.get(0)?, tags: row.get::<_, Tags>(1)?.0 }),
        )
    }
}

/// A column that holds a JSON array of strings.
struct Tags(Vec<String>);

impl FromSql for Tags {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(|error| FromSqlError::Other(error.into()))
    }
}

/// Unicode's caseless form. Turkish pairs `İ` with `i` and `I` with `ı`, so all four fold alike.
fn fold(text: &str) -> String {
    text.nfd()
        .default_case_fold()
        .nfc()
        .collect::<String>()
        .replace("i\u{307}", "i")
        .replace('ı', "i")
}
