//! Asking the client for something: a form, a visit to a page, a model's reply, or its roots.
//!
//! A question does not wait. It gives the answer if the client has sent one, and otherwise an
//! error that `?` passes on. The handler then runs again from the top, with the answer at hand.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::content::Message;
use super::context::Context;
use super::error::{Error, ErrorKind, Result};
use super::{arguments, schema};
use crate::wire::json::{Object, clip};
use crate::wire::jsonrpc::RpcError;
use crate::wire::message::Answer;
use crate::wire::revision::{Feature, Revision};

/// Something that a client may be able to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capability {
    /// [`Context::elicit`].
    Elicitation,
    /// [`Context::elicit_url`].
    UrlElicitation,
    /// [`Context::sample`].
    Sampling,
    /// [`Context::sample`] with `tools`.
    SamplingTools,
    /// [`Context::roots`].
    Roots,
}

impl Capability {
    /// The method that asks, and how a client declares that it answers.
    fn wire(self) -> (&'static str, Value) {
        match self {
            Self::Elicitation => ("elicitation/create", json!({"elicitation": {"form": {}}})),
            Self::UrlElicitation => ("elicitation/create", json!({"elicitation": {"url": {}}})),
            Self::Sampling => ("sampling/createMessage", json!({"sampling": {}})),
            Self::SamplingTools => ("sampling/createMessage", json!({"sampling": {"tools": {}}})),
            Self::Roots => ("roots/list", json!({"roots": {}})),
        }
    }
}

/// Which of them a client declared.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Capabilities([bool; 5]);

impl Capabilities {
    pub fn read(declared: &Object, revision: Revision) -> Result<Self, RpcError> {
        let has = |object: &Object, key| object.raw(key).is_some();
        let (modes, sampling) = (declared.object("elicitation")?, declared.object("sampling")?);
        // A client that names no mode of elicitation means forms.
        let forms = has(declared, "elicitation") && (has(&modes, "form") || !has(&modes, "url"));
        Ok(Self([
            forms && revision.has(Feature::Elicitation),
            has(&modes, "url") && revision.has(Feature::UrlElicitation),
            has(declared, "sampling"),
            has(&sampling, "tools") && revision.has(Feature::SamplingTools),
            has(declared, "roots"),
        ]))
    }
}

#[derive(Serialize)]
pub(crate) struct Question {
    pub method: &'static str,
    pub params: Value,
}

/// What one request has been told so far, and what it has yet to be told, by key.
#[derive(Default)]
pub(crate) struct Dialogue {
    pub answers: BTreeMap<String, Answer>,
    pub questions: BTreeMap<String, Question>,
}

/// What the person did with a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Elicited<T> {
    /// They answered.
    Accepted(T),
    /// They said no.
    Declined,
    /// They dismissed it.
    Cancelled,
}

/// A request for a reply from the client's model.
#[derive(Clone, Debug)]
pub struct Sampling {
    messages: Vec<Message>,
    options: Map<String, Value>,
}

impl Sampling {
    /// Asks for at most `max_tokens` in reply to text, image or audio messages.
    pub fn new(messages: impl IntoIterator<Item = Message>, max_tokens: u32) -> Self {
        Self { messages: messages.into_iter().collect(), options: Map::new() }
            .option("maxTokens", max_tokens)
    }

    /// Sets the system prompt.
    pub fn system(self, prompt: &str) -> Self {
        self.option("systemPrompt", prompt)
    }

    /// Sets any other parameter, such as `temperature`, `modelPreferences` or `tools`.
    pub fn option(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.options.insert(name.into(), value.into());
        self
    }
}

/// The reply of the client's model.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampled {
    /// Which model wrote it.
    pub model: String,
    /// One content block, or an array of them.
    pub content: Value,
    /// Why the model stopped, if the client says.
    pub stop_reason: Option<String>,
}

impl Sampled {
    /// The text blocks, joined.
    pub fn text(&self) -> String {
        let blocks =
            self.content.as_array().map_or(std::slice::from_ref(&self.content), Vec::as_slice);
        blocks.iter().filter_map(|block| block["text"].as_str()).collect()
    }
}

/// A folder that the client works in.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Root {
    /// Its `file://` URI.
    pub uri: String,
    /// A name to show.
    pub name: Option<String>,
}

/// Questions for the client.
///
/// Each has a `key` that tells it from the handler's other questions. **The handler runs again
/// from the top for each round of answers**, so ask before doing anything that must happen once.
/// To ask several things in one round, make all the calls first and apply `?` afterwards.
impl Context {
    /// Whether the client declared that it answers this kind of question.
    pub fn can(&self, capability: Capability) -> bool {
        self.0.client.capabilities.0[capability as usize]
    }

    /// Asks the person to fill in a form whose fields are those of `T`: strings, numbers, booleans
    /// and enums. Never ask for a secret this way; use [`Context::elicit_url`].
    pub fn elicit<T: DeserializeOwned + JsonSchema>(
        &self,
        key: &str,
        message: &str,
    ) -> Result<Elicited<T>> {
        self.elicit_with_schema(key, message, &schema::input::<T>())
    }

    /// Like [`Context::elicit`], for a form that is only known at run time.
    pub fn elicit_with_schema<T: DeserializeOwned>(
        &self,
        key: &str,
        message: &str,
        schema: &Value,
    ) -> Result<Elicited<T>> {
        let params = json!({"message": message, "requestedSchema": schema});
        let answer = self.ask(key, Capability::Elicitation, params)?;
        elicited(key, answer, |content| arguments::read(content, schema))
    }

    /// Asks the person to visit a page, for what must not pass through the client. Acceptance
    /// means that they agreed to go, not that they finished there.
    pub fn elicit_url(&self, key: &str, message: &str, url: &str) -> Result<Elicited<()>> {
        let mut params = json!({"mode": "url", "message": message, "url": url});
        if !self.revision().is_modern() {
            params["elicitationId"] = key.into();
        }
        elicited(key, self.ask(key, Capability::UrlElicitation, params)?, |_| Ok(()))
    }

    /// Asks the client's model for a reply.
    pub fn sample(&self, key: &str, sampling: Sampling) -> Result<Sampled> {
        let Sampling { mut messages, options: mut params } = sampling;
        messages.iter_mut().for_each(|message| message.content.fit(self.revision()));
        params.insert("messages".into(), json!(messages));
        let needs = if params.contains_key("tools") {
            Capability::SamplingTools
        } else {
            Capability::Sampling
        };
        parse(key, &self.ask(key, needs, params.into())?)
    }

    /// Asks which folders the client works in.
    pub fn roots(&self, key: &str) -> Result<Vec<Root>> {
        parse(key, &self.ask(key, Capability::Roots, json!({}))?["roots"])
    }

    fn ask(&self, key: &str, needs: Capability, params: Value) -> Result<Value> {
        let (method, declaration) = needs.wire();
        let dialogue = &mut self.state().dialogue;
        if let Some(answer) = dialogue.answers.get(key) {
            let refusal = |reason| format!("The client did not answer {method}: {reason}");
            return Ok(answer.clone().map_err(refusal)?);
        }
        if !self.can(needs) {
            let message = format!("This needs a client with the capability {declaration}");
            let mut error = Error::of(ErrorKind::MissingCapability, message);
            error.data = Some(json!({"requiredCapabilities": declaration}));
            return Err(error);
        }
        dialogue.questions.insert(key.into(), Question { method, params });
        Err(Error::of(ErrorKind::InputRequired, format!("The client has yet to answer `{key}`")))
    }
}

fn elicited<T>(
    key: &str,
    answer: Value,
    read: impl FnOnce(Value) -> Result<T>,
) -> Result<Elicited<T>> {
    match answer["action"].as_str() {
        Some("accept") => {
            let content = answer["content"].as_object().cloned().unwrap_or_default();
            read(content.into())
                .map(Elicited::Accepted)
                .map_err(|error| unusable(key, error.message()))
        }
        Some("decline") => Ok(Elicited::Declined),
        Some("cancel") => Ok(Elicited::Cancelled),
        _ => Err(unusable(key, "`action` must be accept, decline or cancel")),
    }
}

fn parse<T: DeserializeOwned>(key: &str, answer: &Value) -> Result<T> {
    T::deserialize(answer).map_err(|error| unusable(key, &error.to_string()))
}

fn unusable(key: &str, reason: &str) -> Error {
    Error::invalid_arguments(format_args!("The answer to `{key}` is unusable: {}", clip(reason)))
}
