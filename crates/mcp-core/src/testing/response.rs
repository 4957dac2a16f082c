//! A response, with the questions that tests ask of one.

use serde_json::Value;

/// The server's response to a request.
#[derive(Clone, Debug, PartialEq)]
pub struct Response(pub(super) Value);

impl Response {
    /// The whole JSON-RPC message.
    pub fn message(&self) -> &Value {
        &self.0
    }

    /// The result. It panics if the response is a JSON-RPC error.
    #[track_caller]
    pub fn result(&self) -> &Value {
        match self.0.get("result") {
            Some(result) => result,
            None => panic!("expected a result, but got {}", self.0),
        }
    }

    /// The code, if the response is a JSON-RPC error.
    pub fn error_code(&self) -> Option<i64> {
        self.0["error"]["code"].as_i64()
    }

    /// Whether a tool's result has `isError`. It panics if the response is a JSON-RPC error.
    #[track_caller]
    pub fn is_error(&self) -> bool {
        self.result()["isError"] == true
    }

    /// The text of a tool's result, a prompt or a resource, with a newline between blocks. It
    /// panics if the response is a JSON-RPC error.
    #[track_caller]
    pub fn text(&self) -> String {
        let result = self.result();
        let blocks = ["content", "contents", "messages"]
            .into_iter()
            .filter_map(|key| result[key].as_array())
            .flatten();
        let texts: Vec<_> = blocks
            .filter_map(|block| block.get("content").unwrap_or(block)["text"].as_str())
            .collect();
        texts.join("\n")
    }
}
