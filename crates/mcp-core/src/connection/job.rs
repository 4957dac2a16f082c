//! Requests that run a handler: finding it, running it within the limits, and wording its outcome.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::methods::Finish;
use super::{Connection, Incoming, Step, Ticket, rounds};
use crate::handler::ask::Capabilities;
use crate::server::call::{Call, Target, contained};
use crate::server::entry::{Entry, Kind};
use crate::wire::json::{self, Object, clip};
use crate::wire::jsonrpc::{Reply, RpcError, code};
use crate::{Content, Error, ErrorKind, Output, Result, Revision, ToolResult};

/// How many times a handler is run again for a legacy client, should it never stop asking.
const MAX_ROUNDS: usize = 32;

impl Connection {
    /// `tools/call` and `prompts/get`.
    pub(super) fn call(
        self: &Arc<Self>,
        method: &'static str,
        kind: Kind,
        arguments: Value,
        incoming: &Incoming,
    ) -> Result<Step, RpcError> {
        let entry = self.find(kind, &incoming.request.params.text("name")?)?;
        self.start(Target { method, entry, uri: None, completer: None }, arguments, incoming)
    }

    pub(super) fn read(self: &Arc<Self>, incoming: &Incoming) -> Result<Step, RpcError> {
        let uri = incoming.request.params.text("uri")?;
        let found = self.server.catalog().resolve(&uri);
        let (entry, variables) = found.ok_or_else(|| not_found(&uri, incoming.client.revision))?;
        let target =
            Target { method: "resources/read", entry, uri: Some(uri.into()), completer: None };
        self.start(target, variables.into(), incoming)
    }

    pub(super) fn complete(self: &Arc<Self>, incoming: &Incoming) -> Result<Step, RpcError> {
        let params = &incoming.request.params;
        let (reference, argument): (Object, Object) =
            (params.required("ref")?, params.required("argument")?);
        let entry = match &*reference.text("type")? {
            "ref/prompt" => self.find(Kind::Prompt, &reference.text("name")?)?,
            "ref/resource" => {
                let uri = reference.text("uri")?;
                self.find(Kind::Resource, &uri).or_else(|_| self.find(Kind::Template, &uri))?
            }
            _ => return Err(RpcError::invalid_params("`type` must be ref/prompt or ref/resource")),
        };
        let others = params.object("context")?.optional("arguments")?.unwrap_or_else(|| json!({}));
        let typed = json!({"value": argument.text("value")?, "arguments": others});
        let completer = Some(entry.completer(&argument.text("name")?));
        let target = Target { method: "completion/complete", entry, uri: None, completer };
        self.start(target, typed, incoming)
    }

    fn find(&self, kind: Kind, key: &str) -> Result<Arc<Entry>, RpcError> {
        let unknown =
            || RpcError::invalid_params(format!("Unknown {} `{}`", kind.noun(), clip(key)));
        self.server.catalog().get(kind, key).ok_or_else(unknown)
    }

    fn start(
        self: &Arc<Self>,
        target: Target,
        arguments: Value,
        incoming: &Incoming,
    ) -> Result<Step, RpcError> {
        let mut job = Job { ticket: self.open(incoming)?, target, arguments };
        if incoming.client.revision.is_modern() {
            rounds::resume(&job, &incoming.request.params)?;
        }
        let place = self.server.0.slots.admit(incoming.request.size + job.overhead())?;
        Ok(Step::start(async move {
            let _place = place;
            let context = job.ticket.context.clone();
            let outcome = contained(&context, job.run()).await;
            context.finish().then(|| job.reply(outcome))
        }))
    }
}

pub(super) struct Job {
    pub ticket: Ticket,
    pub target: Target,
    pub arguments: Value,
}

impl Job {
    /// The memory that the request's parsed parts take, beyond their text.
    fn overhead(&self) -> usize {
        let state = self.ticket.context.state();
        state.dialogue.answers.values().flatten().chain([&self.arguments]).map(json::overhead).sum()
    }

    async fn run(&mut self) -> Result<Output> {
        for _ in 0..MAX_ROUNDS {
            match self.run_once().await {
                Err(error)
                    if error.kind() == ErrorKind::InputRequired && !self.revision().is_modern() =>
                {
                    // Boxed, so that the rare case does not enlarge every request's future.
                    Box::pin(rounds::ask_directly(&self.ticket)).await;
                }
                outcome => return outcome,
            }
        }
        Err(Error::new(format_args!("The handler still had questions after {MAX_ROUNDS} rounds")))
    }

    async fn run_once(&mut self) -> Result<Output> {
        let context = &self.ticket.context;
        let settings = &context.server().0;
        context.0.origin.outbox.room().await;
        let _slot = settings.slots.running.acquire().await?;
        // They are needed again only after a question, which not every client can be asked.
        let may_ask = context.0.client.capabilities != Capabilities::default();
        let arguments = if may_ask { self.arguments.clone() } else { self.arguments.take() };
        let call = Call { target: self.target.clone(), arguments, context: context.clone() };
        match &settings.hook {
            Some(hook) => hook(call).await,
            None => call.run().await,
        }
    }

    fn revision(&self) -> Revision {
        self.ticket.context.revision()
    }

    fn reply(&self, outcome: Result<Output>) -> Reply {
        let Ticket { connection, id, .. } = &self.ticket;
        let output = match outcome {
            Err(error)
                if error.kind() == ErrorKind::InputRequired && self.target.completer.is_none() =>
            {
                let questions = rounds::suspend(self);
                return connection.reply(id, self.revision(), &questions, Finish::InputRequired);
            }
            outcome => outcome.or_else(|error| self.failure(&error)),
        };
        match output.and_then(|output| self.fit(output)) {
            Ok(output @ Output::Resource(_)) => {
                connection.reply(id, self.revision(), &output, Finish::Cacheable(Duration::ZERO))
            }
            Ok(output) => connection.reply(id, self.revision(), &output, Finish::Complete),
            Err(error) => Reply::error(Some(id), &error),
        }
    }

    /// A tool's failure is a result, so that the model can read it and try again.
    fn failure(&self, error: &Error) -> Result<Output, RpcError> {
        let code = match error.kind() {
            ErrorKind::Panicked | ErrorKind::Cancelled => code::INTERNAL,
            ErrorKind::MissingCapability if self.revision().is_modern() => code::MISSING_CAPABILITY,
            _ if self.target.entry.kind == Kind::Tool => {
                let content = vec![Content::text(error.message())];
                return Ok(Output::Tool(ToolResult {
                    content,
                    structured_content: None,
                    is_error: true,
                }));
            }
            ErrorKind::NotFound => return Err(not_found(self.target.name(), self.revision())),
            ErrorKind::InvalidArguments => code::INVALID_PARAMS,
            _ => code::INTERNAL,
        };
        Err(RpcError { code, message: error.message().into(), data: error.data.clone() })
    }

    /// Fills in what the handler left out, and takes out what the client's revision lacks.
    fn fit(&self, mut output: Output) -> Result<Output, RpcError> {
        let (revision, fields) = (self.revision(), &self.target.entry.fields);
        match &mut output {
            Output::Tool(result) => {
                result.content.iter_mut().for_each(|block| block.fit(revision));
                result
                    .structured_content
                    .take_if(|value| !revision.has_structured(value.is_object()));
            }
            Output::Prompt(messages) => {
                messages.iter_mut().for_each(|message| message.content.fit(revision))
            }
            Output::Resource(parts) if parts.is_empty() => {
                return Err(not_found(self.target.name(), revision));
            }
            Output::Resource(parts) => {
                let listed = fields.get("mimeType").and_then(Value::as_str);
                for part in parts {
                    part.uri.get_or_insert_with(|| self.target.name().into());
                    part.mime_type = part.mime_type.take().or(listed.map(Into::into));
                }
            }
            Output::Completion { .. } => {}
        }
        Ok(output)
    }
}

fn not_found(uri: &str, revision: Revision) -> RpcError {
    let code = if revision.is_modern() { code::INVALID_PARAMS } else { code::LEGACY_NOT_FOUND };
    RpcError::new(code, "Resource not found").with(json!({"uri": uri}))
}
