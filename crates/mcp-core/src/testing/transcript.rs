//! Records a conversation, and sets it out for a person to read.

use std::fmt::{self, Display, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::Revision;
use crate::wire::json::clip;
use crate::wire::revision::meta;

/// Base64 longer than this says nothing to a reader.
const LONG_DATA: usize = 120;

#[derive(Default)]
pub(super) struct Transcript {
    pub revision: Option<Revision>,
    turns: Vec<Turn>,
}

enum Turn {
    Sent(Value),
    SentRaw(String),
    Received(Value),
}

impl Transcript {
    pub fn sent(&mut self, message: Value) {
        self.turns.push(Turn::Sent(message));
    }

    pub fn sent_raw(&mut self, line: &[u8]) {
        self.turns.push(Turn::SentRaw(
            clip(&String::from_utf8_lossy(line)).replace('\r', "\\r").replace('\n', "\\n"),
        ));
    }

    pub fn received(&mut self, message: Value) {
        self.turns.push(Turn::Received(message));
    }

    pub fn fail(&self, problem: &str) -> ! {
        panic!("{problem}, after:\n{self}")
    }

    fn save(&self, folder: &Path) -> std::io::Result<()> {
        static SAVED: AtomicUsize = AtomicUsize::new(0);
        let turns = self.turns.iter().map(|turn| match turn {
            Turn::Sent(message) => json!({"client": message}),
            Turn::SentRaw(line) => json!({"raw": line}),
            Turn::Received(message) => json!({"server": message}),
        });
        let record = json!({
            "test": std::thread::current().name(),
            "revision": self.revision.map(Revision::as_str),
            "turns": turns.collect::<Value>(),
        });
        let name = format!("{}-{}.json", std::process::id(), SAVED.fetch_add(1, Ordering::Relaxed));
        std::fs::create_dir_all(folder)?;
        std::fs::write(folder.join(name), record.to_string())
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        if let Some(folder) =
            std::env::var_os("MCP_TRANSCRIPT_DIR").filter(|_| !std::thread::panicking())
        {
            self.save(folder.as_ref()).expect("MCP_TRANSCRIPT_DIR can be written");
        }
    }
}

impl Display for Transcript {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let modern = self.revision.is_some_and(Revision::is_modern);
        self.turns.iter().try_for_each(|turn| match turn {
            // A client that was not opened as modern wrote its `_meta` by hand, to be seen.
            Turn::Sent(message) => write_message(out, "→", message, modern),
            Turn::SentRaw(line) => writeln!(out, "→ raw {line}"),
            Turn::Received(message) => write_message(out, "←", message, true),
        })
    }
}

fn write_message(out: &mut dyn Write, arrow: &str, message: &Value, terse: bool) -> fmt::Result {
    if let Value::Array(batch) = message {
        writeln!(out, "{arrow} batch of {}", batch.len())?;
        return batch
            .iter()
            .try_for_each(|message| write_message(out, &format!("  {arrow}"), message, terse));
    }
    write!(out, "{arrow}")?;
    if let Some(id) = message.get("id") {
        write!(out, " #{id}")?;
    }
    if let Some(method) = message["method"].as_str().or(message.get("error").map(|_| "error")) {
        write!(out, " {method}")?;
    }
    let mut body = match ["params", "result", "error"].iter().find_map(|key| message.get(key)) {
        None if message["method"].is_string() => return writeln!(out),
        body => body.unwrap_or(message).clone(),
    };
    let mut passages = Vec::new();
    if terse {
        drop_boilerplate(&mut body);
    }
    body.sort_all_objects();
    abridge("", &mut body, &mut passages);
    writeln!(out, " {body}")?;
    let mut lines = passages.iter().flat_map(|passage| passage.lines());
    lines.try_for_each(|line| writeln!(out, "{}", format!("    | {line}").trim_end()))
}

fn drop_boilerplate(body: &mut Value) {
    let Some(body) = body.as_object_mut() else { return };
    let is_discovery = body.contains_key("supportedVersions");
    if let Some(Value::Object(keys)) = body.get_mut("_meta").filter(|_| !is_discovery) {
        keys.retain(|key, _| {
            ![meta::VERSION, meta::CAPABILITIES, meta::SERVER_INFO].contains(&key.as_str())
        });
        if keys.is_empty() {
            body.remove("_meta");
        }
    }
}

fn abridge(key: &str, value: &mut Value, passages: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter_mut().for_each(|(key, value)| abridge(key, value, passages))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| abridge(key, item, passages)),
        Value::String(data) if matches!(key, "data" | "blob") && data.len() > LONG_DATA => {
            *data = format!("<{} characters>", data.len());
        }
        Value::String(text) if key == "text" && text.contains('\n') => {
            let note = format!("<{} lines below>", text.lines().count());
            passages.push(std::mem::replace(text, note));
        }
        _ => {}
    }
}
