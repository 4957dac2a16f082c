//! hello on rmcp. The router is built once, not for each call.

use std::sync::LazyLock;

use rmcp::handler::server::{router::tool::ToolRouter, wrapper::Parameters};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Echo {
    /// The text to send back.
    text: String,
}

#[derive(Clone)]
pub struct Hello;

static ROUTER: LazyLock<ToolRouter<Hello>> = LazyLock::new(Hello::tool_router);

#[tool_router]
impl Hello {
    #[tool(description = "Sends the text back.")]
    async fn echo(&self, Parameters(args): Parameters<Echo>) -> String {
        args.text
    }
}

#[tool_handler(router = ROUTER)]
impl ServerHandler for Hello {}
