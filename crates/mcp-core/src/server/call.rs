//! One run of a handler, as the hook around it sees it.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use serde_json::Value;

use super::entry::{Entry, Handler};
use crate::{BoxFuture, Context, Error, ErrorKind, Output, Result};

pub(crate) type Hook = Arc<dyn Fn(Call) -> BoxFuture<Result<Output>> + Send + Sync>;

/// What a request asks to have run.
#[derive(Clone)]
pub(crate) struct Target {
    pub method: &'static str,
    pub entry: Arc<Entry>,
    /// The URI, for a read.
    pub uri: Option<String>,
    /// What runs in place of the entry's handler, for a completion.
    pub completer: Option<Handler>,
}

impl Target {
    pub fn name(&self) -> &str {
        self.uri.as_ref().unwrap_or(&self.entry.key)
    }
}

/// A handler that is about to run. See [`Server::around`](crate::Server::around).
pub struct Call {
    pub(crate) target: Target,
    pub(crate) arguments: Value,
    pub(crate) context: Context,
}

impl Call {
    /// `tools/call`, `prompts/get`, `resources/read` or `completion/complete`.
    pub fn method(&self) -> &'static str {
        self.target.method
    }

    /// The name of the tool or prompt, or the URI of the resource.
    pub fn name(&self) -> &str {
        self.target.name()
    }

    /// The arguments as the client sent them, before they are converted or checked.
    pub fn arguments(&self) -> &Value {
        &self.arguments
    }

    /// The request's context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Checks the arguments and runs the handler. A panic and a cancellation come back as errors.
    pub async fn run(self) -> Result<Output> {
        let Self { target: Target { entry, completer, .. }, arguments, context } = self;
        let work = async {
            let running = match completer {
                Some(completer) => completer(arguments, &Value::Null, context.clone()),
                None => (entry.handler)(arguments, &entry.schema, context.clone()),
            };
            running?.await
        };
        contained(&context, work).await
    }
}

/// Runs `work` until it ends, panics or is cancelled.
pub(crate) async fn contained<T>(
    context: &Context,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let mut work = pin!(work);
    let caught = poll_fn(|waker| {
        catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(waker)))
            .unwrap_or_else(|_| Poll::Ready(Err(panicked())))
    });
    let outcome = context.0.cancellation.run_until_cancelled(caught).await;
    outcome.unwrap_or_else(|| {
        Err(Error::of(ErrorKind::Cancelled, "The request was stopped before it finished"))
    })
}

/// The panic's own message went to stderr. It was not written for the client.
pub(super) fn panicked() -> Error {
    Error::of(ErrorKind::Panicked, "The handler panicked; the server's log has the details")
}
