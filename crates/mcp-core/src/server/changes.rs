//! Tells the clients that listen when a list or a resource changes.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};

use serde_json::{Value, json};

use crate::lock;
use crate::wire::jsonrpc::{Id, RpcError, notification};
use crate::wire::outbox::Outbox;
use crate::wire::revision::meta;

/// How much one listener's subscribed URIs may add up to.
const MAX_URI_BYTES: usize = 64 * 1024;

/// A list whose changes are announced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum List {
    Tools,
    Prompts,
    Resources,
}

impl List {
    pub const ALL: [Self; 3] = [Self::Tools, Self::Prompts, Self::Resources];

    pub fn name(self) -> &'static str {
        ["tools", "prompts", "resources"][self as usize]
    }
}

/// One `subscriptions/listen` request, or one connection that began with a handshake.
pub(crate) struct Listener {
    outbox: Arc<Outbox>,
    /// The listen request's id, which tags everything sent for it.
    subscription: Option<Id>,
    lists: Vec<List>,
    uris: Mutex<Uris>,
}

#[derive(Default)]
struct Uris {
    set: BTreeSet<String>,
    bytes: usize,
}

impl Listener {
    pub fn new(outbox: Arc<Outbox>, subscription: Option<Id>, lists: Vec<List>) -> Arc<Self> {
        Arc::new(Self { outbox, subscription, lists, uris: Mutex::default() })
    }

    pub fn subscribe(&self, uri: &str) -> Result<(), RpcError> {
        let mut uris = lock(&self.uris);
        if !uris.set.contains(uri) {
            if uris.bytes + uri.len() > MAX_URI_BYTES {
                return Err(RpcError::invalid_params(format!(
                    "Subscribed URIs may total {MAX_URI_BYTES} bytes"
                )));
            }
            uris.bytes += uri.len();
            uris.set.insert(uri.into());
        }
        Ok(())
    }

    pub fn unsubscribe(&self, uri: &str) {
        let mut uris = lock(&self.uris);
        if uris.set.remove(uri) {
            uris.bytes -= uri.len();
        }
    }

    pub fn message(&self, method: &str, mut params: Value) -> Vec<u8> {
        if let Some(id) = &self.subscription {
            params["_meta"] = json!({meta::SUBSCRIPTION: id});
        }
        notification(method, &params)
    }
}

/// Every listener of a server. One stops listening by being dropped.
#[derive(Default)]
pub(crate) struct Listeners(Mutex<Vec<Weak<Listener>>>);

impl Listeners {
    /// Adds a listener. Its `greeting` comes before any change, and no change after it is missed.
    pub fn add(&self, listener: &Arc<Listener>, greeting: Option<Vec<u8>>) {
        let mut listeners = lock(&self.0);
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(listener));
        if let Some(greeting) = greeting {
            listener.outbox.send(greeting);
        }
    }

    pub fn list_changed(&self, list: List) {
        let method = format!("notifications/{}/list_changed", list.name());
        self.tell(&method, &json!({}), &|listener| listener.lists.contains(&list));
    }

    pub fn resource_updated(&self, uri: &str) {
        let subscribed = |listener: &Listener| lock(&listener.uris).set.contains(uri);
        self.tell("notifications/resources/updated", &json!({"uri": uri}), &subscribed);
    }

    fn tell(&self, method: &str, params: &Value, wants: &dyn Fn(&Listener) -> bool) {
        for listener in lock(&self.0).iter().filter_map(Weak::upgrade) {
            if wants(&listener) {
                listener.outbox.announce(listener.message(method, params.clone()));
            }
        }
    }
}
