//! Gets a handler's questions answered, in the way of the client's era.
//!
//! A modern client is handed the questions and repeats its request with the answers. It sends only
//! the latest round's, so earlier ones travel in `requestState` and any replica can serve the next
//! round. The state holds nothing but what the client itself said, and could say again in
//! `inputResponses`, so it needs no secret: a digest rejects one that is damaged or that belongs
//! to another request.
//!
//! A legacy client is sent each question as a request, while its own request waits.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use serde_json::{Map, Value, json};
use tokio::sync::oneshot;

use super::Ticket;
use super::job::Job;
use crate::handler::ask::Question;
use crate::wire::json::{self, Object};
use crate::wire::jsonrpc::{self, Id, RpcError};
use crate::wire::message::Answer;

/// Gives a modern request the answers that came with it.
pub(super) fn resume(job: &Job, params: &Object) -> Result<(), RpcError> {
    let mut answers: Map<String, Value> = params.optional("inputResponses")?.unwrap_or_default();
    if !answers.values().all(Value::is_object) {
        return Err(RpcError::invalid_params("Each of `inputResponses` must be an object"));
    }
    if let Some(state) = params.optional::<String>("requestState")? {
        let damaged =
            || RpcError::invalid_params("`requestState` was altered, or is from another request");
        answers.extend(unseal(job, &state).ok_or_else(damaged)?);
    }
    job.ticket
        .context
        .state()
        .dialogue
        .answers
        .extend(answers.into_iter().map(|(key, answer)| (key, Ok(answer))));
    Ok(())
}

/// The result that hands a modern client the open questions.
pub(super) fn suspend(job: &Job) -> Value {
    let dialogue = std::mem::take(&mut job.ticket.context.state().dialogue);
    let answers: Map<_, _> = dialogue
        .answers
        .into_iter()
        .filter_map(|(key, answer)| Some((key, answer.ok()?)))
        .collect();
    let payload = BASE64.encode(json::to_bytes(&Value::from(answers)));
    json!({"inputRequests": dialogue.questions, "requestState": format!("{payload}.{}", digest(job, &payload))})
}

fn unseal(job: &Job, state: &str) -> Option<Map<String, Value>> {
    let (payload, _) =
        state.split_once('.').filter(|(payload, claimed)| digest(job, payload) == *claimed)?;
    serde_json::from_str(str::from_utf8(&BASE64.decode(payload).ok()?).ok()?).ok()
}

fn digest(job: &Job, payload: &str) -> String {
    let subject = job.ticket.context.caller().map(|caller| &caller.subject);
    let mut bound = json!([job.target.method, job.target.name(), job.arguments, subject, payload]);
    bound.sort_all_objects();
    BASE64.encode(hmac_sha256::Hash::hash(&json::to_bytes(&bound)))
}

/// Puts the open questions to a legacy client, and records an answer or a failure for each.
pub(super) async fn ask_directly(ticket: &Ticket) {
    let Ticket { connection, context, .. } = ticket;
    let questions: BTreeMap<_, _> = std::mem::take(&mut context.state().dialogue.questions);
    for (key, question) in questions {
        let timeout = connection.server.0.limits.answer_timeout;
        let asking = tokio::time::timeout(timeout, ask(ticket, &question));
        let answer = match connection.closing.run_until_cancelled(asking).await {
            Some(Ok(answer)) => answer,
            Some(Err(_)) => Err(format!("nothing came in {timeout:?}")),
            None => Err("the connection is closing".into()),
        };
        context.state().dialogue.answers.insert(key, answer);
    }
}

async fn ask(ticket: &Ticket, question: &Question) -> Answer {
    if ticket.context.0.origin.outbox.is_closed() {
        return Err("it has no stream open to be asked on".into());
    }
    ticket.connection.initialized.wait().await;
    let (sender, receiver) = oneshot::channel();
    let asked = {
        let mut state = ticket.connection.state();
        state.questions_sent += 1;
        let id = Id::String(format!("ask-{}", state.questions_sent));
        state.asked.insert(id.clone(), sender);
        Asked { ticket, id }
    };
    ticket.context.0.origin.outbox.send(jsonrpc::request(
        &asked.id,
        question.method,
        &question.params,
    ));
    receiver.await.map_err(|error| error.to_string())?
}

/// A request to the client. Dropping it unanswered withdraws it, which closes the client's dialog.
struct Asked<'a> {
    ticket: &'a Ticket,
    id: Id,
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        if self.ticket.connection.state().asked.remove(&self.id).is_some() {
            let withdrawal =
                jsonrpc::notification("notifications/cancelled", &json!({"requestId": self.id}));
            self.ticket.context.0.origin.outbox.send(withdrawal);
        }
    }
}
