//! The server: who it is and what it offers, apart from any connection.

pub(crate) mod call;
pub(crate) mod catalog;
pub(crate) mod changes;
pub(crate) mod entry;
pub(crate) mod limits;
pub(crate) mod prompt;
pub(crate) mod resource;
mod template;
pub(crate) mod tool;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use self::call::{Call, Hook};
use self::catalog::Catalog;
use self::changes::Listeners;
use self::entry::Kind;
use self::limits::{Limits, Slots};
use crate::wire::revision::meta;
use crate::{Output, Prompt, Resource, Result, Tool, lock};

/// An MCP server. Build it, then serve it with [`Server::serve_stdio`] or another transport.
///
/// Clones are cheap, and share one set of tools, prompts and resources.
#[derive(Clone)]
#[must_use]
pub struct Server(pub(crate) Arc<Settings>);

#[derive(Clone)]
pub(crate) struct Settings {
    pub name: String,
    /// The `serverInfo` of the newest revision.
    pub info: Map<String, Value>,
    /// The `_meta` of every modern result, serialised once.
    pub signature: Box<RawValue>,
    pub instructions: Option<String>,
    pub cache_ttl: Duration,
    pub hook: Option<Hook>,
    pub limits: Limits,
    pub slots: Arc<Slots>,
    pub listeners: Arc<Listeners>,
    catalog: Arc<Mutex<Catalog>>,
}

impl Server {
    /// A server that offers nothing yet.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        let (name, limits) = (name.into(), Limits::default());
        Self(Arc::new(Settings {
            name: name.clone(),
            info: Map::new(),
            signature: Box::default(),
            instructions: None,
            cache_ttl: Duration::ZERO,
            hook: None,
            slots: Slots::new(&limits),
            limits,
            listeners: Arc::default(),
            catalog: Arc::default(),
        }))
        .info("name", name.into())
        .info("version", version.into().into())
    }

    fn info(self, field: &str, value: Value) -> Self {
        self.set(|settings| {
            settings.info.insert(field.into(), value);
            let signature = json!({meta::SERVER_INFO: settings.info});
            settings.signature = to_raw_value(&signature).expect("a value serialises");
        })
    }

    fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Sets the name that people see.
    pub fn title(self, title: &str) -> Self {
        self.info("title", title.into())
    }

    /// Sets the address of the server's home page.
    pub fn website(self, url: &str) -> Self {
        self.info("websiteUrl", url.into())
    }

    /// Sets the icon, as an `https:` or `data:` URI.
    pub fn icon(self, uri: &str) -> Self {
        self.info("icons", json!([{"src": uri}]))
    }

    /// Tells the model how to use the server as a whole.
    pub fn instructions(self, instructions: impl Into<String>) -> Self {
        self.set(|settings| settings.instructions = Some(instructions.into()))
    }

    /// Lets a 2026-07-28 client keep the server's lists for this long. By default it may not.
    pub fn cache_lists_for(self, ttl: Duration) -> Self {
        self.set(|settings| settings.cache_ttl = ttl)
    }

    /// Replaces the default [`Limits`].
    pub fn limits(self, limits: Limits) -> Self {
        self.set(|settings| (settings.slots, settings.limits) = (Slots::new(&limits), limits))
    }

    /// Adds a tool. It panics where [`Catalog::tool`] does.
    #[track_caller]
    pub fn tool(self, tool: Tool) -> Self {
        self.mount(tool.into())
    }

    /// Adds a prompt. It panics if the name is taken.
    #[track_caller]
    pub fn prompt(self, prompt: Prompt) -> Self {
        self.mount(prompt.into())
    }

    /// Adds a resource or a resource template. It panics if the URI is taken.
    #[track_caller]
    pub fn resource(self, resource: Resource) -> Self {
        self.mount(resource.into())
    }

    /// Adds everything in a catalog. It panics if a name is taken, or if a tool's name and the
    /// server's together exceed 60 characters, since some clients then drop the tool.
    #[track_caller]
    pub fn mount(self, catalog: Catalog) -> Self {
        self.check_names(&catalog);
        self.catalog().extend(catalog);
        self
    }

    /// Tells clients that there are prompts and resources even while there are none, for a server
    /// that will [`add`](Server::add) its first ones later.
    pub fn advertise_all(self) -> Self {
        self.catalog().advertise_all();
        self
    }

    /// Sets the hook that runs around every tool call, prompt, resource read and completion, in
    /// place of any earlier one. It can refuse a call by not running it.
    ///
    /// ```
    /// # use mcp_core::{Call, Server};
    /// let server = Server::new("logged", "1.0.0").around(async |call: Call| {
    ///     let (name, start) = (call.name().to_owned(), std::time::Instant::now());
    ///     let outcome = call.run().await;
    ///     let failure = outcome.as_ref().err().map(|error| error.kind());
    ///     eprintln!("{name:?} took {:?}; failure: {failure:?}", start.elapsed());
    ///     outcome
    /// });
    /// ```
    pub fn around<F, Fut>(self, hook: F) -> Self
    where
        F: FnOnce(Call) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Result<Output>> + Send + 'static,
    {
        self.set(|settings| {
            settings.hook = Some(Arc::new(move |call| Box::pin(hook.clone()(call))))
        })
    }

    /// Adds or replaces a tool, a prompt, a resource or a whole catalog while serving, and tells
    /// the clients that listen. Names are checked as in [`Server::mount`].
    #[track_caller]
    pub fn add(&self, addition: impl Into<Catalog>) {
        let addition = addition.into();
        self.check_names(&addition);
        let lists = addition.changed_lists();
        self.catalog().replace(addition);
        lists.into_iter().for_each(|list| self.0.listeners.list_changed(list));
    }

    /// Removes a tool, and tells whether it was there. Calls in flight go on.
    pub fn remove_tool(&self, name: &str) -> bool {
        self.remove(Kind::Tool, name)
    }

    /// Removes a prompt, and tells whether it was there.
    pub fn remove_prompt(&self, name: &str) -> bool {
        self.remove(Kind::Prompt, name)
    }

    /// Removes a resource or a template, and tells whether it was there.
    pub fn remove_resource(&self, uri: &str) -> bool {
        self.remove(Kind::Resource, uri) || self.remove(Kind::Template, uri)
    }

    /// Tells the clients that subscribed to `uri` that its contents changed.
    pub fn resource_updated(&self, uri: &str) {
        self.0.listeners.resource_updated(uri);
    }

    fn remove(&self, kind: Kind, key: &str) -> bool {
        let removed = self.catalog().remove(kind, key);
        if removed {
            self.0.listeners.list_changed(kind.list());
        }
        removed
    }

    #[track_caller]
    fn check_names(&self, catalog: &Catalog) {
        for tool in catalog.entries(Kind::Tool) {
            let (server, tool) = (&self.0.name, &tool.key);
            assert!(
                server.len() + tool.len() <= 60,
                "`{server}` and its tool `{tool}` exceed 60 characters"
            );
        }
    }

    pub(crate) fn catalog(&self) -> MutexGuard<'_, Catalog> {
        lock(&self.0.catalog)
    }
}
