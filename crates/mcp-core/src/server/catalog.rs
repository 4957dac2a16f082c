//! A set of tools, prompts and resources, in the order they were added.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::changes::List;
use super::entry::{Entry, Kind};
use super::template;
use crate::{Prompt, Resource, Tool};

/// Tools, prompts and resources that belong together, for a library to build and a server to
/// [`mount`](crate::Server::mount).
#[derive(Clone, Default)]
#[must_use]
pub struct Catalog {
    shelves: [Shelf; 4],
}

/// The entries of one kind.
#[derive(Clone, Default)]
struct Shelf {
    /// Each keeps its position for good, so a cursor stays valid while others come and go.
    entries: BTreeMap<u64, Arc<Entry>>,
    positions: BTreeMap<String, u64>,
    added: u64,
    advertised: bool,
}

impl Catalog {
    /// An empty catalog.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tool.
    ///
    /// It panics if the name is taken or is not made of `A-Za-z0-9_.-`, if the description exceeds
    /// 2,048 characters, or if the arguments are not a struct or a map.
    #[track_caller]
    pub fn tool(self, tool: Tool) -> Self {
        tool.check();
        self.with(tool.0)
    }

    /// Adds a prompt. It panics if the name is taken.
    #[track_caller]
    pub fn prompt(self, prompt: Prompt) -> Self {
        self.with(prompt.0)
    }

    /// Adds a resource or a resource template. It panics if the URI is taken.
    #[track_caller]
    pub fn resource(self, resource: Resource) -> Self {
        self.with(resource.0)
    }

    #[track_caller]
    fn with(mut self, entry: Entry) -> Self {
        self.insert_new(entry.into());
        self
    }

    #[track_caller]
    fn insert_new(&mut self, entry: Arc<Entry>) {
        let Entry { kind, key, .. } = &*entry;
        assert!(self.get(*kind, key).is_none(), "the {} `{key}` is added twice", kind.noun());
        self.insert(entry);
    }

    fn insert(&mut self, entry: Arc<Entry>) {
        let shelf = &mut self.shelves[entry.kind as usize];
        shelf.advertised = true;
        let position = *shelf.positions.entry(entry.key.clone()).or_insert_with(|| {
            shelf.added += 1;
            shelf.added
        });
        shelf.entries.insert(position, entry);
    }

    fn into_entries(self) -> impl Iterator<Item = Arc<Entry>> {
        self.shelves.into_iter().flat_map(|shelf| shelf.entries.into_values())
    }

    #[track_caller]
    pub(crate) fn extend(&mut self, other: Self) {
        for entry in other.into_entries() {
            self.insert_new(entry);
        }
    }

    pub(crate) fn replace(&mut self, other: Self) {
        other.into_entries().for_each(|entry| self.insert(entry));
    }

    pub(crate) fn remove(&mut self, kind: Kind, key: &str) -> bool {
        let shelf = &mut self.shelves[kind as usize];
        shelf.positions.remove(key).and_then(|position| shelf.entries.remove(&position)).is_some()
    }

    pub(crate) fn advertise_all(&mut self) {
        self.shelves.iter_mut().for_each(|shelf| shelf.advertised = true);
    }

    /// Whether clients are told of this list. Tools always are, and the others once they have had
    /// an entry.
    pub(crate) fn advertises(&self, list: List) -> bool {
        let advertised =
            |kind: &Kind| kind.list() == list && self.shelves[*kind as usize].advertised;
        list == List::Tools || Kind::ALL.iter().any(advertised)
    }

    /// The lists that change when this catalog is added to another.
    pub(crate) fn changed_lists(&self) -> Vec<List> {
        let filled = Kind::ALL.into_iter().filter(|kind| self.entries(*kind).next().is_some());
        let mut lists: Vec<_> = filled.map(Kind::list).collect();
        lists.dedup();
        lists
    }

    pub(crate) fn entries(&self, kind: Kind) -> impl Iterator<Item = &Arc<Entry>> {
        self.shelves[kind as usize].entries.values()
    }

    pub(crate) fn get(&self, kind: Kind, key: &str) -> Option<Arc<Entry>> {
        let shelf = &self.shelves[kind as usize];
        shelf.entries.get(shelf.positions.get(key)?).cloned()
    }

    /// The resource at `uri`, or else the first template that fits, with its variables.
    pub(crate) fn resolve(&self, uri: &str) -> Option<(Arc<Entry>, Map<String, Value>)> {
        let fit = |entry: &Arc<Entry>| {
            template::capture(&entry.key, uri).map(|values| (entry.clone(), values))
        };
        let exact = self.get(Kind::Resource, uri).map(|entry| (entry, Map::new()));
        exact.or_else(|| self.entries(Kind::Template).find_map(fit))
    }

    /// Up to `size` entries from `start`, and where the next page starts if there is one. Gives
    /// `None` for a position that was never issued.
    pub(crate) fn page(
        &self,
        kind: Kind,
        start: u64,
        size: usize,
    ) -> Option<(Vec<Arc<Entry>>, Option<u64>)> {
        let shelf = &self.shelves[kind as usize];
        let mut rest = shelf.entries.range(start..);
        let page = rest.by_ref().take(size.max(1)).map(|(_, entry)| entry.clone()).collect();
        (start <= shelf.added).then_some((page, rest.next().map(|(position, _)| *position)))
    }
}

impl From<Tool> for Catalog {
    #[track_caller]
    fn from(tool: Tool) -> Self {
        Self::new().tool(tool)
    }
}

impl From<Prompt> for Catalog {
    fn from(prompt: Prompt) -> Self {
        Self::new().prompt(prompt)
    }
}

impl From<Resource> for Catalog {
    fn from(resource: Resource) -> Self {
        Self::new().resource(resource)
    }
}
