//! The real binary, in every revision and on bad input.

use std::process::Command;

use mcp_core::Revision;
use mcp_core::testing::Client;
use serde_json::json;

#[tokio::test]
async fn it_echoes_in_every_revision_and_outlives_bad_lines() {
    let mut transcripts = Vec::new();
    for revision in Revision::ALL {
        let mut client =
            Client::spawn(Command::new(env!("CARGO_BIN_EXE_hello"))).open(revision).await;
        client.request("tools/list", json!({})).await;
        assert!(client.call("echo", json!({"txet": "hi"})).await.is_error());
        assert_eq!(client.call("ecko", json!({})).await.error_code(), Some(-32602));
        client.send_raw(b"\xff").await;
        assert_eq!(client.call("echo", json!({"text": "hi"})).await.text(), "hi");
        transcripts.push(client.close().await);
    }
    insta::assert_snapshot!(transcripts.join("\n"));
}

#[tokio::test]
async fn a_line_over_sixteen_mebibytes_is_refused_by_its_id() {
    let mut client = Client::spawn(Command::new(env!("CARGO_BIN_EXE_hello")));
    client
        .send_raw(format!(r#"{{"method":"{}","jsonrpc":"2.0","id":9}}"#, "x".repeat(16 << 20)))
        .await;
    assert_eq!(client.response(9).await.error_code(), Some(-32600));
    client.request("ping", json!({})).await.result();
    client.close().await;
}
