//! A client for tests. It drives a server in memory or as a child process, in any revision, and
//! keeps a transcript that reads as a conversation and suits a snapshot.
//!
//! ```
//! use mcp_core::testing::Client;
//! use mcp_core::{NoArgs, Revision, Server, Tool};
//! use serde_json::json;
//!
//! # tokio::runtime::Runtime::new().unwrap().block_on(async {
//! let server = Server::new("polite", "1.0.0").tool(Tool::new("greet", "Greets.", async |_: NoArgs, _| "Hello"));
//! let mut client = Client::new(&server).open(Revision::LATEST).await;
//! assert_eq!(client.call("greet", json!({})).await.text(), "Hello");
//! // For `insta::assert_snapshot!`:
//! assert!(client.close().await.contains(r#"→ #2 tools/call {"arguments":{},"name":"greet"}"#));
//! # });
//! ```
//!
//! Whatever goes wrong panics, with the transcript so far: a minute's silence, a line of output
//! that is not JSON-RPC, or a server that fails at the end of its input.
//!
//! If the environment variable `MCP_TRANSCRIPT_DIR` names a folder, each client also leaves its
//! unabridged messages there, for a check against the protocol's JSON Schema.

mod response;
mod transcript;

use std::collections::HashMap;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Lines};

pub use self::response::Response;
use self::transcript::Transcript;
use crate::wire::revision::meta;
use crate::{BoxFuture, Revision, Server};

const PATIENCE: Duration = Duration::from_secs(60);

type Input = Box<dyn AsyncWrite + Send + Unpin>;
type Output = Box<dyn AsyncRead + Send + Unpin>;

/// One connection to a server under test.
pub struct Client {
    input: Option<Input>,
    output: Lines<BufReader<Output>>,
    /// Waits for the server to end, and says what was wrong if it failed.
    exit: BoxFuture<Result<(), String>>,
    capabilities: Value,
    answers: HashMap<String, Value>,
    requests_sent: u64,
    /// Responses that came while another was awaited.
    early: Vec<Value>,
    transcript: Transcript,
}

impl Client {
    /// Connects to a server in memory, through the same codec and dispatch as stdio.
    pub fn new(server: &Server) -> Self {
        let ((input, requests), (replies, output)) =
            (tokio::io::duplex(1 << 16), tokio::io::duplex(1 << 16));
        let server = server.clone();
        let task = tokio::spawn(async move { server.serve(requests, replies).await });
        let exit = async {
            task.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
        };
        Self::over(Box::new(input), Box::new(output), Box::pin(exit))
    }

    /// Starts a server as a child process. Dropping the client kills it.
    pub fn spawn(command: std::process::Command) -> Self {
        let mut command = tokio::process::Command::from(command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child =
            command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let exit = async move {
            let status = child.wait().await.map_err(|error| error.to_string())?;
            status.success().then_some(()).ok_or_else(|| status.to_string())
        };
        Self::over(Box::new(input), Box::new(output), Box::pin(exit))
    }

    fn over(input: Input, output: Output, exit: BoxFuture<Result<(), String>>) -> Self {
        Self {
            input: Some(input),
            output: BufReader::new(output).lines(),
            exit,
            capabilities: json!({}),
            answers: HashMap::new(),
            requests_sent: 0,
            early: Vec::new(),
            transcript: Transcript::default(),
        }
    }

    /// Declares the client's capabilities. Call it before [`Client::open`].
    pub fn capabilities(mut self, capabilities: Value) -> Self {
        self.capabilities = capabilities;
        self
    }

    /// Gives `result` whenever the server asks `method`, such as `elicitation/create`, in either
    /// era. Other questions are left for the test to answer.
    pub fn answering(mut self, method: &str, result: Value) -> Self {
        self.answers.insert(method.into(), result);
        self
    }

    /// Opens the conversation as a client of `revision` does: with `server/discover` or with the
    /// handshake. A client that is never opened adds nothing to its requests.
    pub async fn open(mut self, revision: Revision) -> Self {
        self.transcript.revision = Some(revision);
        if revision.is_modern() {
            self.request("server/discover", json!({})).await.result();
        } else {
            let info = json!({"name": "test", "version": "1"});
            let params = json!({"protocolVersion": revision.as_str(), "capabilities": self.capabilities, "clientInfo": info});
            self.request("initialize", params).await.result();
            self.notify("notifications/initialized", json!({})).await;
        }
        self
    }

    /// Calls a tool.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> Response {
        self.request("tools/call", json!({"name": tool, "arguments": arguments})).await
    }

    /// Sends a request and waits for its response, through any questions that it can answer.
    pub async fn request(&mut self, method: &str, mut params: Value) -> Response {
        loop {
            let id = self.start(method, params.clone()).await;
            let response = self.response(id).await;
            let result = &response.message()["result"];
            let answer =
                |(key, question): (&String, &Value)| Some((key.clone(), self.answer(question)?));
            let questions = result["inputRequests"].as_object();
            match questions.and_then(|questions| questions.iter().map(answer).collect()) {
                Some(answers) => params["inputResponses"] = answers,
                None => return response,
            }
            params["requestState"] = result["requestState"].clone();
        }
    }

    /// Sends a request without waiting, and gives its id.
    pub async fn start(&mut self, method: &str, mut params: Value) -> u64 {
        if let Some(revision) = self.transcript.revision.filter(|revision| revision.is_modern()) {
            params["_meta"][meta::VERSION] = revision.as_str().into();
            params["_meta"][meta::CAPABILITIES] = self.capabilities.clone();
        }
        self.requests_sent += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.requests_sent, "method": method, "params": params}),
        )
        .await;
        self.requests_sent
    }

    /// Waits for the response to a request that was [started](Client::start).
    pub async fn response(&mut self, id: u64) -> Response {
        loop {
            if let Some(index) = self.early.iter().position(|response| response["id"] == id) {
                return Response(self.early.remove(index));
            }
            let message = self.receive().await;
            if let Some(result) = self.answer(&message) {
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], "result": result})).await;
            } else if message.get("method").is_none() {
                self.early.push(message);
            }
        }
    }

    /// Sends a notification.
    pub async fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params})).await;
    }

    /// Sends any JSON as one message.
    pub async fn send(&mut self, message: Value) {
        self.write(message.to_string().as_bytes()).await;
        self.transcript.sent(message);
    }

    /// Sends any bytes, and a newline.
    pub async fn send_raw(&mut self, line: impl AsRef<[u8]>) {
        self.transcript.sent_raw(line.as_ref());
        self.write(line.as_ref()).await;
    }

    /// Waits for the server's next message, whatever it is.
    pub async fn receive(&mut self) -> Value {
        self.read().await.unwrap_or_else(|| self.transcript.fail("the server's output ended"))
    }

    /// The conversation so far.
    ///
    /// Keys are sorted, the `_meta` that every modern message repeats is left out, long base64 is
    /// given by its length, and text of several lines is set out below its message.
    pub fn transcript(&self) -> String {
        self.transcript.to_string()
    }

    /// Ends the server's input, reads the rest of its output, checks that it ends well, and gives
    /// the [transcript](Client::transcript).
    pub async fn close(mut self) -> String {
        self.input = None;
        while self.read().await.is_some() {}
        match tokio::time::timeout(PATIENCE, &mut self.exit).await {
            Ok(Ok(())) => self.transcript(),
            Ok(Err(failure)) => self.transcript.fail(&format!("the server failed: {failure}")),
            Err(_) => self.transcript.fail("the server did not end"),
        }
    }

    fn answer(&self, question: &Value) -> Option<Value> {
        self.answers.get(question["method"].as_str()?).cloned()
    }

    async fn write(&mut self, line: &[u8]) {
        let input = self.input.as_mut().expect("only `close` takes the input");
        let written =
            tokio::time::timeout(PATIENCE, input.write_all(&[line, b"\n"].concat())).await;
        if !matches!(written, Ok(Ok(()))) {
            self.transcript.fail("the server stopped reading");
        }
    }

    async fn read(&mut self) -> Option<Value> {
        let line = match tokio::time::timeout(PATIENCE, self.output.next_line()).await {
            Ok(Ok(line)) => line?,
            Ok(Err(error)) => {
                self.transcript.fail(&format!("the server's output is unreadable: {error}"))
            }
            Err(_) => self.transcript.fail("the server said nothing"),
        };
        let message = serde_json::from_str(&line).unwrap_or(Value::Null);
        if message["jsonrpc"] != "2.0" && message[0]["jsonrpc"] != "2.0" {
            self.transcript.fail(&format!("the server wrote {line:?}, which is not JSON-RPC"));
        }
        self.transcript.received(message.clone());
        Some(message)
    }
}
