//! Settings in TOML.

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::{Entry, NAME};

pub fn entry(text: &str, section: &str) -> Result<Option<Entry>> {
    let settings: DocumentMut = text.parse()?;
    Ok(settings.get(section).and_then(|servers| servers.get(NAME)).map(|server| {
        let command = server.get("command").and_then(Item::as_str).unwrap_or_default().to_owned();
        let args = server.get("args").and_then(Item::as_array).into_iter().flatten();
        let env =
            server.get("env").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
        Entry {
            remote: server.get("url").is_some(),
            command,
            args: args.filter_map(|arg| Some(arg.as_str()?.to_owned())).collect(),
            env: env
                .filter_map(|(name, value)| Some((name.to_owned(), value.as_str()?.to_owned())))
                .collect(),
        }
    }))
}

pub fn with(text: &str, section: &str, new: &Entry) -> Result<String> {
    let old = entry(text, section)?;
    let mut settings: DocumentMut = text.parse()?;
    let server = table(table(settings.as_table_mut(), section)?, NAME)?;
    if old.as_ref().is_none_or(|old| old.command != new.command) {
        set(server, "command", value(&new.command));
    }
    if old.as_ref().is_none_or(|old| old.args != new.args) {
        set(server, "args", value(Array::from_iter(&new.args)));
    }
    for (name, text) in &new.env {
        set(table(server, "env")?, name, value(text));
    }
    let edited = settings.to_string();
    // The editor writes every line end as LF.
    Ok(if text.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    })
}

/// The table under a key, which is made if there is none.
fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut new = Table::new();
        new.set_implicit(true);
        parent.insert(key, Item::Table(new));
    }
    parent
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .with_context(|| format!("`{key}` is not a table"))
}

/// Sets a value, keeping the comments around the old one.
fn set(table: &mut dyn TableLike, key: &str, mut new: Item) {
    let place = table.entry(key).or_insert(Item::None);
    if let Some((new, old)) = new.as_value_mut().zip(place.as_value()) {
        *new.decor_mut() = old.decor().clone();
    }
    *place = new;
}
