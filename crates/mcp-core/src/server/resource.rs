//! Resources: data that a client reads by URI.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::entry::{Completion, Entry, Kind, descriptive_methods, erase};
use super::template;
use crate::handler::schema;
use crate::{Context, IntoOutput, NoArgs, Output, ResourceContents};

/// Data at one URI, or at every URI that fits a template.
#[derive(Clone)]
#[must_use]
pub struct Resource(pub(crate) Entry);

impl Resource {
    /// The resource at `uri`.
    pub fn new<F, Fut>(uri: &str, name: &str, description: &str, handler: F) -> Self
    where
        F: FnOnce(Context) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output: IntoOutput<Vec<ResourceContents>>> + Send + 'static,
    {
        let handler = erase(|_: NoArgs, context| handler(context), Output::Resource);
        Self::named(Entry::new(Kind::Resource, uri, Value::Null, handler), name, description)
    }

    /// The resources whose URIs fit a template such as `notes://{id}` or `file:///{+path}`.
    ///
    /// `{name}` matches within one path segment and `{+name}` across several. Both are
    /// percent-decoded into the fields of `A`, so either may then hold `/` or `..`. Return
    /// [`Error::not_found`](crate::Error::not_found) where there is nothing.
    ///
    /// It panics on any other kind of expression, or on a variable that `A` lacks.
    #[track_caller]
    pub fn template<A, F, Fut>(template: &str, name: &str, description: &str, handler: F) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: FnOnce(A, Context) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output: IntoOutput<Vec<ResourceContents>>> + Send + 'static,
    {
        let schema = schema::input::<A>();
        template::check(template, &schema);
        Self::named(
            Entry::new(Kind::Template, template, schema, erase(handler, Output::Resource)),
            name,
            description,
        )
    }

    fn named(mut entry: Entry, name: &str, description: &str) -> Self {
        entry.set("name", name);
        entry.set("description", description);
        Self(entry)
    }

    descriptive_methods!();

    /// Sets the MIME type, for the listing and for contents that name none.
    pub fn mime_type(mut self, mime_type: &str) -> Self {
        self.0.set("mimeType", mime_type);
        self
    }

    /// Suggests values for a template's variable, like [`Prompt::complete`](crate::Prompt::complete).
    #[track_caller]
    pub fn complete<F, Fut>(mut self, variable: &str, completer: F) -> Self
    where
        F: FnOnce(Completion, Context) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output: IntoOutput<Vec<String>>> + Send + 'static,
    {
        self.0.complete(variable, completer);
        self
    }
}
