//! What tools, prompts and resources have in common: a description and a handler, types erased.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::changes::List;
use crate::handler::arguments;
use crate::{BoxFuture, Context, IntoOutput, Output, Result};

/// The protocol's limit on the values in one completion.
const MAX_COMPLETIONS: usize = 100;

/// Reads arguments by a schema, and starts the handler on them.
pub(crate) type Handler =
    Arc<dyn Fn(Value, &Value, Context) -> Result<BoxFuture<Result<Output>>> + Send + Sync>;

pub(crate) fn erase<A, F, Fut, T: 'static>(handler: F, wrap: fn(T) -> Output) -> Handler
where
    A: DeserializeOwned,
    F: FnOnce(A, Context) -> Fut + Clone + Send + Sync + 'static,
    Fut: Future<Output: IntoOutput<T>> + Send + 'static,
{
    Arc::new(move |arguments, schema, context| {
        let running = handler.clone()(arguments::read(arguments, schema)?, context);
        Ok(Box::pin(async move { running.await.into_output().map(wrap) }))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Tool,
    Prompt,
    Resource,
    Template,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Tool, Self::Prompt, Self::Resource, Self::Template];

    pub fn noun(self) -> &'static str {
        ["tool", "prompt", "resource", "resource template"][self as usize]
    }

    /// The member of a list result that holds the items.
    pub fn plural(self) -> &'static str {
        ["tools", "prompts", "resources", "resourceTemplates"][self as usize]
    }

    pub fn list(self) -> List {
        [List::Tools, List::Prompts, List::Resources, List::Resources][self as usize]
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub kind: Kind,
    /// The name, URI or URI template.
    pub key: String,
    /// What the newest revision lists.
    pub fields: Map<String, Value>,
    pub schema: Value,
    pub handler: Handler,
    completers: Vec<(String, Handler)>,
}

/// What the person has typed so far.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Completion {
    /// The start of the argument being completed.
    pub value: String,
    /// The other arguments that they have filled in.
    pub arguments: BTreeMap<String, String>,
}

impl Entry {
    pub fn new(kind: Kind, key: &str, schema: Value, handler: Handler) -> Self {
        let mut entry = Self {
            kind,
            key: key.into(),
            fields: Map::new(),
            schema,
            handler,
            completers: Vec::new(),
        };
        entry.set(["name", "name", "uri", "uriTemplate"][kind as usize], key);
        entry
    }

    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.fields.insert(field.into(), value.into());
    }

    /// Sets one member of a field that is an object.
    pub fn set_in(&mut self, field: &str, key: &str, value: impl Into<Value>) {
        self.fields.entry(field).or_insert(Value::Null)[key] = value.into();
    }

    #[track_caller]
    pub fn complete<F, Fut>(&mut self, argument: &str, completer: F)
    where
        F: FnOnce(Completion, Context) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output: IntoOutput<Vec<String>>> + Send + 'static,
    {
        let known = self.schema["properties"].get(argument).is_some();
        assert!(known, "`{}` has no argument `{argument}` to complete", self.key);
        self.completers.push((argument.into(), erase(completer, suggestions)));
    }

    /// The argument's own completer, or else one that offers the values of its enum, if any.
    pub fn completer(&self, argument: &str) -> Handler {
        if let Some((_, completer)) = self.completers.iter().rfind(|(name, _)| name == argument) {
            return completer.clone();
        }
        let choices = Vec::<String>::deserialize(&self.schema["properties"][argument]["enum"]);
        let mut choices = choices.unwrap_or_default();
        let matching = async move |typed: Completion, _| {
            choices.retain(|choice| choice.starts_with(&typed.value));
            choices
        };
        erase(matching, suggestions)
    }
}

fn suggestions(mut values: Vec<String>) -> Output {
    let total = values.len();
    values.truncate(MAX_COMPLETIONS);
    Output::Completion { values, total, has_more: total > MAX_COMPLETIONS }
}

/// The builder methods that tools, prompts and resources share.
macro_rules! descriptive_methods {
    () => {
        /// Sets the name that people see.
        pub fn title(mut self, title: &str) -> Self {
            self.0.set("title", title);
            self
        }

        /// Sets the icon, as an `https:` or `data:` URI.
        pub fn icon(mut self, uri: &str) -> Self {
            self.0.set("icons", serde_json::json!([{"src": uri}]));
            self
        }

        /// Sets a member of `_meta`, for an extension or for one client.
        pub fn meta(mut self, key: &str, value: impl Into<serde_json::Value>) -> Self {
            self.0.set_in("_meta", key, value);
            self
        }
    };
}
pub(crate) use descriptive_methods;
