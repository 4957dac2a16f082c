//! The two ways in which a client hears of changes: by its handshake, or by a listen request.

use std::sync::Arc;

use serde_json::json;

use super::{Connection, Incoming, Step};
use crate::server::changes::{List, Listener};
use crate::wire::jsonrpc::{Reply, RpcError, code};
use crate::wire::revision::meta;

impl Connection {
    /// The listener of a client with a handshake, which hears of every list.
    pub(super) fn listener(&self) -> Result<Arc<Listener>, RpcError> {
        let Some(outbox) = &self.announcements else {
            return Err(RpcError::new(
                code::UNKNOWN_METHOD,
                "This server keeps no sessions to subscribe in",
            ));
        };
        let mut state = self.state();
        let listener = state.listener.get_or_insert_with(|| {
            let listener = Listener::new(outbox.clone(), None, List::ALL.into());
            self.server.0.listeners.add(&listener, None);
            listener
        });
        Ok(listener.clone())
    }

    /// `subscriptions/listen`, which stays open until it is cancelled or the connection closes.
    pub(super) fn listen(self: &Arc<Self>, incoming: &Incoming) -> Result<Step, RpcError> {
        if incoming.origin.outbox.is_closed() {
            return Err(RpcError::invalid_request("To listen, accept text/event-stream"));
        }
        let (id, filter) = (&incoming.request.id, incoming.request.params.object("notifications")?);
        let advertised = |list| self.server.catalog().advertises(list);
        let (mut lists, mut honoured) = (Vec::new(), json!({}));
        for list in List::ALL {
            let flag = format!("{}ListChanged", list.name());
            if filter.optional(&flag)? == Some(true) && advertised(list) {
                lists.push(list);
                honoured[flag] = true.into();
            }
        }
        let listener = Listener::new(incoming.origin.outbox.clone(), Some(id.clone()), lists);
        let uris = filter.optional::<Vec<String>>("resourceSubscriptions")?;
        if let Some(uris) = uris.filter(|_| advertised(List::Resources)) {
            uris.iter().try_for_each(|uri| listener.subscribe(uri))?;
            honoured["resourceSubscriptions"] = uris.into();
        }
        let slot = self.server.0.slots.admit_listener(incoming.request.size)?;
        let ticket = self.open(incoming)?;
        let greeting = listener.message(
            "notifications/subscriptions/acknowledged",
            json!({"notifications": honoured}),
        );
        self.server.0.listeners.add(&listener, Some(greeting));
        ticket.context.state().listener = Some(listener);
        Ok(Step::start(async move {
            let _slot = slot;
            ticket.connection.closing.run_until_cancelled(ticket.context.cancelled()).await;
            let result =
                json!({"resultType": "complete", "_meta": {meta::SUBSCRIPTION: ticket.id}});
            ticket.context.finish().then(|| Reply::result(&ticket.id, &result))
        }))
    }
}
