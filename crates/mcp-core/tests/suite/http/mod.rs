//! Streamable HTTP, against servers on a loopback port.

mod access;
mod modern;
mod sessions;

use mcp_core::http::{self, Endpoint};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

struct Site {
    base: String,
    client: reqwest::Client,
    stop: Option<oneshot::Sender<()>>,
    serving: JoinHandle<std::io::Result<()>>,
}

impl Site {
    async fn serve(endpoint: Endpoint) -> Self {
        let (listener, (stop, stopped)) = (http::bind("0").await.unwrap(), oneshot::channel());
        Self {
            base: format!("http://{}", listener.local_addr().unwrap()),
            client: reqwest::Client::builder().no_proxy().build().unwrap(),
            stop: Some(stop),
            serving: tokio::spawn(async move {
                endpoint.serve(listener, async { _ = stopped.await }).await
            }),
        }
    }

    fn at(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.base))
    }

    fn post(&self, message: &Value) -> RequestBuilder {
        self.at(Method::POST, "/mcp")
            .header("content-type", "application/json")
            .body(message.to_string())
    }

    fn legacy(&self, method: &str, params: Value) -> RequestBuilder {
        self.post(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    }

    /// A modern request that lacks the headers which mirror its body.
    fn bare(&self, method: &str, mut params: Value) -> RequestBuilder {
        params["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
        params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
        self.legacy(method, params)
    }

    fn modern(&self, method: &str, params: Value) -> RequestBuilder {
        let name = params["name"].as_str().unwrap_or("unused").to_owned();
        self.bare(method, params)
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", method)
            .header("mcp-name", name)
    }

    fn initialize(&self, revision: &str) -> RequestBuilder {
        self.legacy(
            "initialize",
            json!({"protocolVersion": revision, "capabilities": {"elicitation": {}}}),
        )
    }
}

async fn send(request: RequestBuilder) -> Response {
    request.send().await.unwrap()
}

async fn status(request: RequestBuilder) -> u16 {
    send(request).await.status().as_u16()
}

async fn body(request: RequestBuilder) -> Value {
    serde_json::from_str(&send(request).await.text().await.unwrap()).unwrap()
}

/// The status, and the JSON-RPC error code or 0.
async fn outcome(request: RequestBuilder) -> (u16, i64) {
    let response = send(request).await;
    let status = response.status().as_u16();
    let message: Value = serde_json::from_str(&response.text().await.unwrap()).unwrap();
    (status, message["error"]["code"].as_i64().unwrap_or(0))
}

/// A stream of server-sent events.
struct Events(Response, String);

impl Events {
    async fn open(request: RequestBuilder) -> Self {
        let response = send(request).await;
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self(response, String::new())
    }

    async fn next(&mut self) -> Option<Value> {
        loop {
            while let Some(end) = self.1.find("\n\n") {
                let event: String = self.1.drain(..end + 2).collect();
                if let Some(data) = event.strip_prefix("data: ") {
                    return Some(serde_json::from_str(data).unwrap());
                }
            }
            self.1 += str::from_utf8(&self.0.chunk().await.unwrap()?).unwrap();
        }
    }
}
