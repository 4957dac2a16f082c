//! Tools: what the model can call.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::call::panicked;
use super::entry::{Entry, Kind, descriptive_methods, erase};
use crate::handler::schema;
use crate::{Context, IntoOutput, Output, Result, ToolResult};

/// A function that the model can call.
///
/// Its input schema is derived from the handler's argument type, with the fields' doc comments as
/// descriptions. Before the handler runs, values sent as strings or null are put right where that
/// loses nothing, and a missing, unknown, mistyped or out-of-range argument is reported to the
/// model by name. A schema's `pattern` and `format` are advice to the model, and are not checked.
#[derive(Clone)]
#[must_use]
pub struct Tool(pub(crate) Entry);

impl Tool {
    /// A tool with an async handler. If the request is cancelled, the handler's future is dropped.
    ///
    /// It panics if `A` is an enum, or flattens one.
    #[track_caller]
    pub fn new<A, F, Fut>(name: &str, description: &str, handler: F) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: FnOnce(A, Context) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output: IntoOutput<ToolResult>> + Send + 'static,
    {
        let mut entry = Entry::new(Kind::Tool, name, Value::Null, erase(handler, Output::Tool));
        entry.set("description", description);
        if let Some(schema) = Fut::Output::output_schema() {
            entry.set("outputSchema", schema);
        }
        let schema = schema::input::<A>();
        let has_alternatives =
            ["anyOf", "oneOf", "allOf"].iter().any(|keyword| schema.get(keyword).is_some());
        assert!(
            !has_alternatives,
            "clients refuse a choice as the arguments of `{name}`; put an enum in a field"
        );
        Self(entry).input_schema(schema)
    }

    /// A tool whose handler blocks or computes, and so gets a thread for each call. It cannot be
    /// interrupted: a long one should look at [`Context::is_cancelled`].
    #[track_caller]
    pub fn blocking<A, F, R>(name: &str, description: &str, handler: F) -> Self
    where
        A: DeserializeOwned + JsonSchema + Send + 'static,
        F: FnOnce(A, Context) -> R + Clone + Send + Sync + 'static,
        R: IntoOutput<ToolResult> + Send + 'static,
    {
        Self::new(name, description, |arguments, context: Context| {
            on_thread(context.clone(), move || handler(arguments, context))
        })
    }

    /// Replaces the derived input schema, for a tool whose arguments are known only at run time.
    /// Its handler can take a [`serde_json::Value`].
    pub fn input_schema(mut self, schema: Value) -> Self {
        self.0.set("inputSchema", schema.clone());
        self.0.schema = schema;
        self
    }

    descriptive_methods!();

    /// Says that the tool changes nothing, so a client may run it without asking.
    pub fn read_only(self) -> Self {
        self.hint("readOnlyHint", true)
    }

    /// Says whether the tool may overwrite or delete. Clients assume so, unless it is read-only.
    pub fn destructive(self, destructive: bool) -> Self {
        self.hint("destructiveHint", destructive)
    }

    /// Says that repeating a call changes nothing more.
    pub fn idempotent(self) -> Self {
        self.hint("idempotentHint", true)
    }

    /// Says whether the tool reaches beyond a closed domain, as to the web. Clients assume so.
    pub fn open_world(self, open: bool) -> Self {
        self.hint("openWorldHint", open)
    }

    fn hint(mut self, name: &str, value: bool) -> Self {
        self.0.set_in("annotations", name, value);
        self
    }

    /// Refuses what the specification forbids, or what clients are known to drop or cut.
    #[track_caller]
    pub(crate) fn check(&self) {
        let Entry { key: name, fields, schema, .. } = &self.0;
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
        assert!(
            !name.is_empty() && name.bytes().all(allowed),
            "the tool name `{name}` must be made of A-Z, a-z, 0-9, `_`, `.` and `-`"
        );
        let length = fields["description"].as_str().map_or(0, |text| text.chars().count());
        assert!(length <= 2048, "the description of `{name}` exceeds 2,048 characters");
        assert!(schema["type"] == "object", "the arguments of `{name}` must be a struct or a map");
    }
}

/// Not tokio's blocking pool: a runtime waits for that when it is dropped, so one stuck handler
/// would keep the process alive after its client had gone.
async fn on_thread<R: Send + 'static>(
    context: Context,
    work: impl FnOnce() -> R + Send + 'static,
) -> Result<R> {
    let slot = context.server().0.slots.threads.clone().acquire_owned().await?;
    let (runtime, (sender, receiver)) = (Handle::current(), oneshot::channel());
    std::thread::Builder::new().name("mcp-tool".into()).spawn(move || {
        let _held = (slot, runtime.enter());
        _ = sender.send(work());
    })?;
    receiver.await.map_err(|_| panicked())
}
