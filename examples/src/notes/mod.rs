//! A notebook on SQLite: shared state, structured output, and a resource that announces changes.

mod store;

use std::path::Path;
use std::sync::Arc;

use mcp_core::{Context, Json, Resource, Server, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use self::store::Store;

const SUMMARY: &str = "notes://summary";

#[derive(Deserialize, JsonSchema)]
struct CreateNote {
    /// A line that says what the note is about.
    #[schemars(length(min = 1, max = 200))]
    title: String,
    /// The note itself.
    #[schemars(length(max = 20_000))]
    content: String,
    /// Words to file it under.
    #[schemars(length(max = 20), inner(length(min = 1, max = 50)))]
    tags: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct SearchNotes {
    /// Text that the title or the content must contain, in any letter case.
    query: Option<String>,
    /// A tag that the note must have, in any letter case.
    tag: Option<String>,
    /// How many matches to skip, to see those that an earlier reply left out.
    offset: Option<u32>,
}

/// The notes server, which keeps its database in `folder`.
pub fn server(folder: &Path) -> Result<Server, Box<dyn std::error::Error>> {
    std::fs::create_dir_all(folder)?;
    let store = Arc::new(Store::open(&folder.join("notes.sqlite"))?);
    let (writer, reader) = (store.clone(), store.clone());
    let create = Tool::blocking(
        "create_note",
        "Saves a new note.",
        move |note: CreateNote, context: Context| {
            let id = writer.create(&note.title, &note.content, note.tags.unwrap_or_default())?;
            context.server().resource_updated(SUMMARY);
            Ok(format!("Saved note {id}: {}", note.title))
        },
    );
    let search = Tool::blocking(
        "search_notes",
        "Finds notes, newest first. With no arguments, it lists them all.",
        move |args: SearchNotes, _| {
            Ok(Json(reader.search(
                args.query.as_deref(),
                args.tag.as_deref(),
                args.offset.unwrap_or(0),
            )?))
        },
    );
    let summary = Resource::new(
        SUMMARY,
        "summary",
        "How many notes there are, and their tags.",
        async move |_| Ok(Json(tokio::task::spawn_blocking(move || store.summary()).await??)),
    );
    Ok(Server::new("notes", "0.1.0")
        .tool(create.title("Create a note").destructive(false).open_world(false))
        .tool(search.title("Search notes").read_only().open_world(false))
        .resource(summary.mime_type("application/json")))
}
