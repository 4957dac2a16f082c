//! Routes each method, and answers those that need no handler.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::{Connection, Incoming, Step};
use crate::Revision;
use crate::handler::context::Origin;
use crate::server::changes::List;
use crate::server::entry::Kind;
use crate::wire::jsonrpc::{Id, Reply, RpcError};
use crate::wire::message::Request;

/// What the modern era says about a result.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    Complete,
    /// Complete, and fresh for this long.
    Cacheable(Duration),
    InputRequired,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Modern<'a, T> {
    result_type: &'static str,
    #[serde(flatten)]
    body: T,
    #[serde(flatten)]
    cache: Option<Cache>,
    #[serde(rename = "_meta")]
    meta: &'a RawValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Cache {
    ttl_ms: u32,
    cache_scope: &'static str,
}

impl Connection {
    pub(super) fn request(
        self: &Arc<Self>,
        request: &Request,
        arguments: Value,
        origin: &Origin,
    ) -> Result<Step, RpcError> {
        let Request { id, method, params, .. } = request;
        if self.state().open.contains_key(id) {
            return Err(RpcError::invalid_request("A request with this id is still in flight"));
        }
        let incoming = self.settle(request, origin)?;
        let revision = incoming.client.revision;
        let cacheable = Finish::Cacheable(self.server.0.cache_ttl);
        let (result, finish) = match &**method {
            _ if !revision.has_method(method) => return Err(RpcError::unknown_method(method)),
            "tools/call" => return self.call("tools/call", Kind::Tool, arguments, &incoming),
            "prompts/get" => return self.call("prompts/get", Kind::Prompt, arguments, &incoming),
            "resources/read" => return self.read(&incoming),
            "completion/complete" => return self.complete(&incoming),
            "subscriptions/listen" => return self.listen(&incoming),
            "server/discover" => (self.introduce(revision), cacheable),
            "tools/list" => (self.list(Kind::Tool, &incoming)?, cacheable),
            "prompts/list" if self.server.catalog().advertises(List::Prompts) => {
                (self.list(Kind::Prompt, &incoming)?, cacheable)
            }
            // Answered even when not advertised, because some clients ask regardless.
            "resources/list" => (self.list(Kind::Resource, &incoming)?, cacheable),
            "resources/templates/list" => (self.list(Kind::Template, &incoming)?, cacheable),
            "initialize" => {
                self.state().handshake = Some(incoming.client);
                (self.introduce(revision), Finish::Complete)
            }
            other => {
                match other {
                    "ping" => {}
                    "logging/setLevel" => {
                        let level = params.required("level")?;
                        self.state()
                            .handshake
                            .iter_mut()
                            .for_each(|client| client.log_level = Some(level));
                    }
                    "resources/subscribe" => self.listener()?.subscribe(&params.text("uri")?)?,
                    "resources/unsubscribe" => self.listener()?.unsubscribe(&params.text("uri")?),
                    _ => return Err(RpcError::unknown_method(method)),
                }
                (json!({}), Finish::Complete)
            }
        };
        Ok(Step::Done(Some(self.reply(id, revision, &result, finish))))
    }

    pub(super) fn reply(
        &self,
        id: &Id,
        revision: Revision,
        body: &impl Serialize,
        finish: Finish,
    ) -> Reply {
        if !revision.is_modern() {
            return Reply::result(id, body);
        }
        let (result_type, ttl) = match finish {
            Finish::Complete => ("complete", None),
            Finish::Cacheable(ttl) => ("complete", Some(ttl)),
            Finish::InputRequired => ("input_required", None),
        };
        let cache = ttl.map(|ttl| Cache {
            ttl_ms: ttl.as_millis().try_into().unwrap_or(u32::MAX),
            cache_scope: "private",
        });
        Reply::result(id, Modern { result_type, body, cache, meta: &self.server.0.signature })
    }

    /// The result of `initialize` or of `server/discover`.
    fn introduce(&self, revision: Revision) -> Value {
        let settings = &self.server.0;
        let mut result = json!({"capabilities": revision.describe(&self.capabilities(revision))});
        if revision.is_modern() {
            result["supportedVersions"] =
                Revision::ALL.iter().rev().map(|revision| revision.as_str()).collect();
        } else {
            result["protocolVersion"] = revision.as_str().into();
            result["serverInfo"] = revision.describe(&settings.info);
        }
        if let Some(instructions) = &settings.instructions {
            result["instructions"] = instructions.as_str().into();
        }
        result
    }

    fn capabilities(&self, revision: Revision) -> Map<String, Value> {
        let announces = revision.is_modern() || self.announcements.is_some();
        let catalog = self.server.catalog();
        let mut capabilities = Map::from_iter([("logging".into(), json!({}))]);
        for list in List::ALL.into_iter().filter(|list| catalog.advertises(*list)) {
            let mut capability = json!({"listChanged": announces});
            if list == List::Resources {
                capability["subscribe"] = announces.into();
            }
            if list != List::Tools {
                capabilities.insert("completions".into(), json!({}));
            }
            capabilities.insert(list.name().into(), capability);
        }
        capabilities
    }

    fn list(&self, kind: Kind, incoming: &Incoming) -> Result<Value, RpcError> {
        let cursor = incoming.request.params.optional::<String>("cursor")?;
        let start = cursor.map_or(Some(0), |cursor| cursor.parse().ok());
        let page = start.and_then(|start| {
            self.server.catalog().page(kind, start, self.server.0.limits.page_size)
        });
        let (entries, next) =
            page.ok_or_else(|| RpcError::invalid_params("The cursor is not one of this list's"))?;
        let mut result = json!({});
        result[kind.plural()] =
            entries.iter().map(|entry| incoming.client.revision.describe(&entry.fields)).collect();
        if let Some(next) = next {
            result["nextCursor"] = next.to_string().into();
        }
        Ok(result)
    }
}
