//! The same conversation goes the same way in memory and with the real binary.

use std::process::Command;

use mcp_core::Revision;
use mcp_core::testing::Client;
use serde_json::json;

async fn converse(client: Client, revision: Revision) -> String {
    let client = client.capabilities(json!({"elicitation": {}}));
    let form = json!({"action": "accept", "content": {"name": "Ada"}});
    let mut client = client.answering("elicitation/create", form).open(revision).await;
    for tool in [
        "test_audio_content",
        "test_error_handling",
        "test_input_required_result_elicitation",
        "test_missing_capability",
    ] {
        client.call(tool, json!({})).await;
    }
    client
        .request(
            "tools/call",
            json!({"name": "test_tool_with_progress", "_meta": {"progressToken": 1}}),
        )
        .await;
    client.request("resources/read", json!({"uri": "test://static-binary"})).await;
    client.request("prompts/get", json!({"name": "test_prompt_with_image"})).await;
    client.close().await
}

#[tokio::test]
async fn the_binary_and_the_server_in_memory_agree() {
    for revision in Revision::ALL {
        let (in_memory, binary) = tokio::join!(
            converse(Client::new(&mcp_examples::conformance::server()), revision),
            converse(Client::spawn(Command::new(env!("CARGO_BIN_EXE_conformance"))), revision),
        );
        assert_eq!(in_memory, binary);
        if revision == Revision::LATEST {
            insta::assert_snapshot!(binary);
        }
    }
}
