//! Fits a client's arguments to a schema, then reads them into the handler's type.
//!
//! The schema supplies what serde does not know: which names exist, which bounds hold, and what a
//! string was meant to be. Types are left for serde to judge, so a custom `Deserialize` may take
//! more than its schema advertises.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use super::error::{Error, Result};
use crate::wire::json::clip;

/// The argument type of a handler that takes none.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
pub struct NoArgs {}

pub(crate) fn read<A: DeserializeOwned>(mut value: Value, schema: &Value) -> Result<A> {
    conform(&mut value, schema, Path::Root)?;
    serde_path_to_error::deserialize(value).map_err(|error| rejected(&error, schema))
}

/// Where a value is among the arguments.
#[derive(Clone, Copy)]
enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Key(Self::Root, key) => write!(formatter, "{}", clip(key)),
            Self::Key(parent, key) => write!(formatter, "{parent}.{}", clip(key)),
            Self::Index(parent, index) => write!(formatter, "{parent}[{index}]"),
        }
    }
}

fn conform(value: &mut Value, schema: &Value, path: Path) -> Result<()> {
    if let Some(meant) = coerce(value, schema) {
        *value = meant;
    }
    if let Some(reason) = out_of_bounds(value, schema) {
        return Err(invalid(&path, reason, schema));
    }
    match value {
        Value::Object(members) => conform_members(members, schema, path),
        Value::Array(items) if schema["items"].is_object() => {
            let mut items = items.iter_mut().enumerate();
            items.try_for_each(|(index, item)| {
                conform(item, &schema["items"], Path::Index(&path, index))
            })
        }
        _ => Ok(()),
    }
}

fn conform_members(members: &mut Map<String, Value>, schema: &Value, path: Path) -> Result<()> {
    let (properties, others) = (&schema["properties"], &schema["additionalProperties"]);
    let required = || schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    // Clients send null for an argument that the model left out.
    members.retain(|name, value| {
        let takes_null = |property: &Value| match &property["type"] {
            Value::Array(types) => types.iter().any(|allowed| allowed == "null"),
            Value::Null => required().any(|key| key == name),
            only => only == "null",
        };
        !value.is_null() || properties.get(name).map_or(!is_closed(schema), takes_null)
    });
    for (name, value) in members.iter_mut() {
        let path = Path::Key(&path, name);
        match properties.get(name) {
            Some(property) => conform(value, property, path)?,
            None if is_closed(schema) => return Err(unknown(path, properties)),
            None => conform(value, others, path)?,
        }
    }
    match required().find(|name| !members.contains_key(*name)) {
        Some(name) => {
            let (path, takes) = (Path::Key(&path, name), takes(&properties[name]));
            Err(Error::invalid_arguments(format_args!("Missing argument `{path}`.{takes}")))
        }
        None => Ok(()),
    }
}

/// Whether the schema lists every name that it allows.
fn is_closed(schema: &Value) -> bool {
    let widening = ["additionalProperties", "patternProperties", "oneOf", "anyOf", "allOf", "$ref"];
    schema["properties"].is_object()
        && widening
            .iter()
            .all(|keyword| matches!(schema[keyword], Value::Null | Value::Bool(false)))
}

/// The value in the schema's type, where it came in another and nothing is lost.
pub(crate) fn coerce(value: &Value, schema: &Value) -> Option<Value> {
    /// Up to here, every integer has a float of its own.
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match (schema["type"].as_str()?, value) {
        ("string", Value::Bool(_)) => Some(value.to_string().into()),
        ("string", Value::Number(number)) if !number.is_f64() => Some(number.to_string().into()),
        ("integer", Value::Number(number)) if number.is_f64() => {
            let whole = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < EXACT);
            whole.map(|float| (float as i64).into())
        }
        ("string", _) => None,
        (wanted, Value::String(text)) => match (wanted, serde_json::from_str(text).ok()?) {
            ("integer" | "number", number @ Value::Number(_)) => {
                coerce(&number, schema).or(Some(number))
            }
            ("boolean", parsed @ Value::Bool(_))
            | ("array", parsed @ Value::Array(_))
            | ("object", parsed @ Value::Object(_)) => Some(parsed),
            _ => None,
        },
        _ => None,
    }
}

fn out_of_bounds(value: &Value, schema: &Value) -> Option<&'static str> {
    let bound = |keyword: &str| schema[keyword].as_f64();
    let outside = |low, high, measure: &dyn Fn() -> f64| {
        bound(low).is_some_and(|low| measure() < low)
            || bound(high).is_some_and(|high| measure() > high)
    };
    let listed = schema["enum"].as_array().is_none_or(|values| values.contains(value));
    match value {
        Value::String(_) | Value::Number(_) if !listed => Some("not one of the choices"),
        Value::Number(number) => {
            let number = number.as_f64()?;
            let beyond = outside("minimum", "maximum", &|| number)
                || bound("exclusiveMinimum").is_some_and(|low| number <= low)
                || bound("exclusiveMaximum").is_some_and(|high| number >= high);
            beyond.then_some("out of range")
        }
        Value::String(text) => outside("minLength", "maxLength", &|| text.chars().count() as f64)
            .then_some("wrong length"),
        Value::Array(items) => outside("minItems", "maxItems", &|| items.len() as f64)
            .then_some("wrong number of items"),
        _ => None,
    }
}

fn unknown(path: Path, properties: &Value) -> Error {
    let names: Vec<_> =
        properties.as_object().into_iter().flatten().map(|(name, _)| format!("`{name}`")).collect();
    let known = if names.is_empty() { "none".into() } else { names.join(", ") };
    Error::invalid_arguments(format_args!("Unknown argument `{path}`. Known arguments: {known}."))
}

fn invalid(path: &dyn Display, reason: &str, schema: &Value) -> Error {
    Error::invalid_arguments(format_args!("Invalid argument `{path}`: {reason}.{}", takes(schema)))
}

fn rejected(error: &serde_path_to_error::Error<serde_json::Error>, schema: &Value) -> Error {
    let reason = error.inner().to_string();
    let reason = clip(reason.trim_end_matches('.'));
    if error.path().iter().len() == 0 {
        return Error::invalid_arguments(format_args!("Invalid arguments: {reason}."));
    }
    let schema = error.path().iter().fold(schema, |schema, segment| match segment {
        Segment::Map { key } => &schema["properties"][key],
        Segment::Seq { .. } => &schema["items"],
        Segment::Enum { .. } | Segment::Unknown => &Value::Null,
    });
    invalid(&clip(&error.path().to_string()), &reason, schema)
}

/// A sentence on what the schema allows, with a space before it, or nothing if it does not say.
fn takes(schema: &Value) -> String {
    let mut what = match (&schema["enum"], schema["type"].as_str()) {
        (Value::Array(values), _) => {
            format!("one of {}", values.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        (_, Some(name @ ("integer" | "array" | "object"))) => format!("an {name}"),
        (_, Some(name)) => format!("a {name}"),
        (_, None) => return String::new(),
    };
    for (keyword, phrase) in [
        ("minimum", "at least"),
        ("exclusiveMinimum", "above"),
        ("maximum", "at most"),
        ("exclusiveMaximum", "below"),
        ("minLength", "of length at least"),
        ("maxLength", "of length at most"),
        ("minItems", "of length at least"),
        ("maxItems", "of length at most"),
    ] {
        if let Some(bound) = schema.get(keyword) {
            what += &format!(", {phrase} {bound}");
        }
    }
    match schema["description"].as_str() {
        Some(description) => format!(" It takes {what}: {description}"),
        None => format!(" It takes {what}."),
    }
}
