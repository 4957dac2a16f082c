//! Derives JSON Schemas plain enough for every client.
//!
//! Clients in wide use reject `$ref`, arrays of types, boolean schemas, arrays without `items` and
//! formats such as `uint32`, so none of those is written.

use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

type Keywords = Map<String, Value>;

/// The schema of what `T` is read from. Optional means absent, so null is never mentioned.
pub(crate) fn input<T: JsonSchema>() -> Value {
    let mut schema = plain(settings().into_generator().into_root_schema_for::<T>(), false);
    // The type's own comment is written for programmers; the tool has a description for the model.
    schema.remove("description");
    if !schema.contains_key("type") {
        schema.insert("type".into(), "object".into());
        schema.insert("additionalProperties".into(), true.into());
    }
    schema.entry("properties").or_insert_with(|| json!({}));
    schema.into()
}

/// The schema of what `T` is written as.
pub(crate) fn output<T: JsonSchema>() -> Value {
    plain(settings().for_serialize().into_generator().into_root_schema_for::<T>(), true).into()
}

fn settings() -> SchemaSettings {
    SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    })
}

fn plain(mut schema: Schema, keep_null: bool) -> Keywords {
    simplify(&mut schema, keep_null);
    let mut keywords = std::mem::take(schema.ensure_object());
    keywords.remove("title");
    keywords.remove("$defs");
    keywords
}

fn simplify(schema: &mut Schema, keep_null: bool) {
    if let Some(keywords) = schema.as_object_mut().filter(|_| !keep_null) {
        drop_null(keywords);
    }
    transform_subschemas(&mut |inner: &mut Schema| simplify(inner, keep_null), schema);
    let Some(keywords) = schema.as_object_mut() else { return };
    // Only a recursive type still has a reference. Where it recurs, any value is let through.
    keywords.remove("$ref");

    merge_constants(keywords);
    if keywords.get("type").is_some_and(|name| name == "array") {
        let items = keywords.entry("items").or_insert(true.into());
        spell_out(items);
    }
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(spell_out);
    }
    let is_width = |format: &str| {
        ["int", "uint", "float", "double"].iter().any(|width| format.starts_with(width))
    };
    if keywords.get("format").and_then(Value::as_str).is_some_and(is_width) {
        keywords.remove("format");
    }
    if let Some(Value::String(description)) = keywords.get_mut("description") {
        *description = unwrap_lines(description);
    }
    split_types(keywords);
}

fn spell_out(schema: &mut Value) {
    if *schema == true {
        *schema = json!({});
    }
}

fn drop_null(keywords: &mut Keywords) {
    keywords.retain(|name, value| name != "default" || !value.is_null());
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(options)) = keywords.get_mut("anyOf") {
        options.retain(|option| option["type"] != "null");
        if let [Value::Object(only)] = &mut options[..] {
            let only = std::mem::take(only);
            keywords.remove("anyOf");
            for (name, value) in only {
                keywords.entry(name).or_insert(value);
            }
        }
    }
}

/// Turns `"type": [a, b]` into alternatives, and `"type": [a]` into `"type": a`.
fn split_types(keywords: &mut Keywords) {
    let Some(Value::Array(types)) = keywords.get("type").cloned() else { return };
    keywords.remove("type");
    if let [only] = &types[..] {
        keywords.insert("type".into(), only.clone());
        return;
    }
    let mut options: Vec<_> = types.iter().map(|name| json!({"type": name})).collect();
    if let Some(array) = options.iter_mut().find(|option| option["type"] == "array") {
        array["items"] = keywords.remove("items").unwrap_or_else(|| json!({}));
    }
    keywords.entry("anyOf").or_insert(options.into());
}

/// An enum with documented variants derives as `oneOf` constants. This makes it one `enum`, and
/// moves the variants' comments into its description.
fn merge_constants(keywords: &mut Keywords) {
    let Some(Value::Array(options)) = keywords.get("oneOf") else { return };
    let (mut values, mut notes) = (Vec::new(), String::new());
    for option in options {
        match (&option["const"], &option["enum"]) {
            (Value::String(name), _) => {
                values.push(name.as_str().into());
                if let Some(note) = option["description"].as_str() {
                    notes += &format!(" `{name}`: {note}");
                }
            }
            (_, Value::Array(names)) if option["type"] == "string" => {
                values.extend_from_slice(names)
            }
            _ => return,
        }
    }
    keywords.remove("oneOf");
    keywords.insert("type".into(), "string".into());
    keywords.insert("enum".into(), values.into());
    if !notes.is_empty() {
        let own = keywords.get("description").and_then(Value::as_str).unwrap_or_default();
        keywords.insert("description".into(), format!("{own}{notes}").trim_start().into());
    }
}

/// Joins the lines that a doc comment was wrapped into. Paragraphs and list items stay apart.
fn unwrap_lines(comment: &str) -> String {
    let mut text = String::new();
    let mut previous = "";
    for (index, line) in comment.lines().enumerate() {
        if index > 0 {
            let continues =
                !previous.is_empty() && !line.is_empty() && !line.starts_with(['-', '*', ' ']);
            text.push(if continues { ' ' } else { '\n' });
        }
        text += line;
        previous = line;
    }
    text
}
