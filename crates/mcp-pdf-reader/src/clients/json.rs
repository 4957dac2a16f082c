//! Settings in JSON, which editors let people put comments in.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use super::{Entry, NAME};

fn parse(text: &str) -> Result<CstRootNode> {
    // The parser forgives more than the clients do, and their silence about it is hard to trace.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    Ok(CstRootNode::parse(text, &options)?)
}

pub fn entry(text: &str, section: &str) -> Result<Option<Entry>> {
    let settings = parse(text)?.to_serde_value().unwrap_or_default();
    let server = &settings[section][NAME];
    let string = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let env = server["env"].as_object().into_iter().flatten();
    Ok(server.is_object().then(|| Entry {
        command: server["command"].as_str().unwrap_or_default().into(),
        args: server["args"].as_array().into_iter().flatten().map(string).collect(),
        env: env.map(|(name, value)| (name.clone(), string(value))).collect(),
        remote: server["url"].is_string(),
    }))
}

pub fn with(text: &str, section: &str, entry: &Entry, typed: bool) -> Result<String> {
    let root = parse(text)?;
    let servers =
        root.object_value_or_create().and_then(|root| root.object_value_or_create(section));
    let server = servers.and_then(|servers| servers.object_value_or_create(NAME));
    let server = server.with_context(|| format!("`{section}.{NAME}` is not an object"))?;
    if typed {
        set(&server, "type", "stdio".into());
    }
    set(&server, "command", entry.command.as_str().into());
    set(&server, "args", entry.args.clone().into());
    for (name, value) in &entry.env {
        set(&server.object_value_or_set("env"), name, value.as_str().into());
    }
    Ok(root.to_string())
}

/// Sets a string or a list of strings, leaving one that is right, and its comments, alone.
fn set(object: &CstObject, key: &str, value: Value) {
    let string = |value: &Value| CstInputValue::from(value.as_str().unwrap_or_default());
    let input = value
        .as_array()
        .map_or(string(&value), |items| CstInputValue::Array(items.iter().map(string).collect()));
    match object.get(key) {
        Some(old) if old.value().and_then(|old| old.to_serde_value()) == Some(value) => {}
        Some(old) => old.set_value(input),
        None => drop(object.append(key, input)),
    }
}
