//! What handlers may return, and the one type that all of it becomes.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::content::{Content, Message, ResourceContents};
use super::error::Result;
use super::schema;

/// The whole result of a tool, for when a `String`, some [`Content`] or [`Json`] is not enough.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    /// What the model reads.
    pub content: Vec<Content>,
    /// The same for a program. It is left out for clients whose revision cannot carry it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structured_content: Option<Value>,
    /// Whether the tool failed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_error: bool,
}

/// A typed result. A tool gets an output schema from `T`, and sends the value both as structured
/// content and as text. A resource sends it as `application/json`.
#[derive(Clone, Debug)]
pub struct Json<T>(pub T);

/// A handler's result, as the hook set with [`Server::around`](crate::Server::around) sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Output {
    /// A prompt's messages.
    #[serde(rename = "messages")]
    Prompt(Vec<Message>),
    /// What a resource holds.
    #[serde(rename = "contents")]
    Resource(Vec<ResourceContents>),
    /// Suggestions for an argument.
    #[serde(rename = "completion", rename_all = "camelCase")]
    Completion {
        /// The best, at most a hundred.
        values: Vec<String>,
        /// How many there were.
        total: usize,
        /// Whether some were left out.
        has_more: bool,
    },
    /// A tool's result.
    #[serde(untagged)]
    Tool(ToolResult),
}

/// A value that a handler may return where a `T` is wanted. Each may also be in a [`Result`].
///
/// | Handler | `T` | Also takes |
/// |---|---|---|
/// | tool | [`ToolResult`] | `String`, `&str`, [`Content`], `Vec<Content>`, [`Json`] |
/// | prompt | `Vec<Message>` | `String`, `&str`, [`Message`] |
/// | resource | `Vec<ResourceContents>` | `String`, `&str`, [`ResourceContents`], [`Json`] |
/// | completion | `Vec<String>` | |
#[diagnostic::on_unimplemented(
    message = "a handler cannot return `{Self}` here",
    note = "return a `String`, a type listed at `mcp_core::IntoOutput`, or `mcp_core::Result` of one"
)]
pub trait IntoOutput<T> {
    /// Makes the conversion.
    fn into_output(self) -> Result<T>;

    /// The schema of the structured content, if there is any.
    fn output_schema() -> Option<Value> {
        None
    }
}

// The error type is fixed so that `?` in a closure needs no annotation.
impl<T, V: IntoOutput<T>> IntoOutput<T> for Result<V> {
    fn into_output(self) -> Result<T> {
        self?.into_output()
    }

    fn output_schema() -> Option<Value> {
        V::output_schema()
    }
}

macro_rules! conversions {
    ($($target:ty { $($value:ident: $source:ty => $output:expr,)* })*) => {$($(
        impl IntoOutput<$target> for $source {
            fn into_output(self) -> Result<$target> {
                let $value = self;
                Ok($output)
            }
        }
    )*)*};
}

conversions! {
    ToolResult {
        result: ToolResult => result,
        content: Vec<Content> => content.into(),
        block: Content => vec![block].into(),
        text: String => vec![Content::text(text)].into(),
        text: &str => vec![Content::text(text)].into(),
    }
    Vec<Message> {
        messages: Vec<Message> => messages,
        message: Message => vec![message],
        text: String => vec![Message::user(text)],
        text: &str => vec![Message::user(text)],
    }
    Vec<ResourceContents> {
        parts: Vec<ResourceContents> => parts,
        contents: ResourceContents => vec![contents],
        text: String => vec![ResourceContents::text(text)],
        text: &str => vec![ResourceContents::text(text)],
    }
    Vec<String> {
        values: Vec<String> => values,
    }
}

impl From<Vec<Content>> for ToolResult {
    fn from(content: Vec<Content>) -> Self {
        Self { content, ..Self::default() }
    }
}

impl<T: Serialize + JsonSchema> IntoOutput<ToolResult> for Json<T> {
    fn into_output(self) -> Result<ToolResult> {
        let content = vec![Content::text(serde_json::to_string(&self.0)?)];
        let structured_content = Some(serde_json::to_value(self.0)?);
        Ok(ToolResult { content, structured_content, is_error: false })
    }

    fn output_schema() -> Option<Value> {
        Some(schema::output::<T>())
    }
}

impl<T: Serialize> IntoOutput<Vec<ResourceContents>> for Json<T> {
    fn into_output(self) -> Result<Vec<ResourceContents>> {
        let contents = ResourceContents::text(serde_json::to_string(&self.0)?);
        Ok(vec![contents.mime_type("application/json")])
    }
}
