//! Prompts: messages that a person picks from a menu and fills in.

use schemars::JsonSchema;
use serde::de::value::Error as ProbeError;
use serde::de::{DeserializeOwned, Error as _, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::{Value, json};

use super::entry::{Completion, Entry, Kind, descriptive_methods, erase};
use crate::handler::schema;
use crate::{Context, IntoOutput, Message, Output};

/// A template of messages, which clients often show as a slash command.
///
/// Its arguments are the fields of the handler's argument type, in their order. They arrive as
/// strings, and are converted to numbers and booleans where the fields have those types.
#[derive(Clone)]
#[must_use]
pub struct Prompt(pub(crate) Entry);

impl Prompt {
    /// A prompt whose handler returns one message from the person as a `String`, or [`Message`]s.
    pub fn new<A, F, Fut>(name: &str, description: &str, handler: F) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: FnOnce(A, Context) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output: IntoOutput<Vec<Message>>> + Send + 'static,
    {
        let mut entry =
            Entry::new(Kind::Prompt, name, schema::input::<A>(), erase(handler, Output::Prompt));
        let mut order: &[&str] = &[];
        _ = A::deserialize(FieldOrder(&mut order));
        entry.set("description", description);
        entry.set("arguments", arguments(&entry.schema, order));
        Self(entry)
    }

    descriptive_methods!();

    /// Suggests values for an argument as the person types, best first. An argument that is an
    /// enum needs no completer. It panics if there is no such argument.
    #[track_caller]
    pub fn complete<F, Fut>(mut self, argument: &str, completer: F) -> Self
    where
        F: FnOnce(Completion, Context) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output: IntoOutput<Vec<String>>> + Send + 'static,
    {
        self.0.complete(argument, completer);
        self
    }
}

fn arguments(schema: &Value, order: &[&str]) -> Vec<Value> {
    let mut properties: Vec<_> = schema["properties"].as_object().into_iter().flatten().collect();
    properties.sort_by_key(|(name, _)| order.iter().position(|field| field == name));
    let describe = |(name, property): (&String, &Value)| {
        let required =
            schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        let mut argument = json!({"name": name, "required": required});
        if let Some(description) = property.get("description") {
            argument["description"] = description.clone();
        }
        argument
    };
    properties.into_iter().map(describe).collect()
}

/// Learns a struct's fields in the order written, which a schema does not keep. Some clients fill
/// in a prompt's arguments by position.
struct FieldOrder<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldOrder<'_> {
    type Error = ProbeError;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ProbeError> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, ProbeError> {
        Err(ProbeError::custom("only the field names are wanted"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
