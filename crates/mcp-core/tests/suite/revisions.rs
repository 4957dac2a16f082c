//! The lifecycle of each revision, and what each one is and is not sent.

use insta::assert_snapshot;
use mcp_core::Revision;
use mcp_core::testing::Client;
use serde_json::{Value, json};

use crate::fixture::server;

const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

#[tokio::test]
async fn each_revision_gets_what_it_has_and_no_more() {
    for revision in Revision::ALL {
        let mut client = Client::new(&server()).open(revision).await;
        for list in
            ["tools/list", "prompts/list", "resources/list", "resources/templates/list", "ping"]
        {
            client.request(list, json!({})).await;
        }
        client.call("wrap", json!({"text": "hi"})).await;
        client.call("list", json!({})).await;
        client.call("media", json!({})).await;
        client
            .request("tools/call", json!({"name": "report", "_meta": {"progressToken": "p"}}))
            .await;
        client
            .request(
                "prompts/get",
                json!({"name": "letter", "arguments": {"to": "Ada", "lines": "3"}}),
            )
            .await;
        for uri in ["book://cover", "book://page/3", "book://page/10", "book://nothing"] {
            client.request("resources/read", json!({"uri": uri})).await;
        }
        assert_snapshot!(revision.as_str(), client.close().await);
    }
}

#[tokio::test]
async fn the_era_is_chosen_for_each_request() {
    let modern = |version: &str| json!({"_meta": {VERSION: version, CAPABILITIES: {}}});
    let mut client = Client::new(&server());
    client.request("ping", json!({})).await.result();
    assert_eq!(
        client.request("resources/list", json!({"_meta": {"progressToken": 1}})).await.error_code(),
        Some(-32602)
    );
    assert_eq!(client.request("server/discover", json!({})).await.error_code(), Some(-32602));
    assert_eq!(
        client
            .request("server/discover", json!({"_meta": {VERSION: "2026-07-28"}}))
            .await
            .error_code(),
        Some(-32602)
    );
    assert_eq!(
        client.request("server/discover", modern("2099-01-01")).await.error_code(),
        Some(-32022)
    );
    assert_eq!(
        client.request("server/discover", modern("2025-11-25")).await.error_code(),
        Some(-32022)
    );
    assert_eq!(client.request("initialize", modern("2026-07-28")).await.error_code(), Some(-32601));
    client.request("server/discover", modern("2026-07-28")).await.result();

    let handshake = json!({"protocolVersion": "2026-07-28", "capabilities": {}, "clientInfo": {"name": "c", "version": "1"}});
    assert_eq!(
        client.request("initialize", handshake).await.result()["protocolVersion"],
        "2025-11-25"
    );
    assert_eq!(
        client.request("resources/list", json!({})).await.result()["resultType"],
        Value::Null
    );
    assert_eq!(
        client.request("resources/list", modern("2026-07-28")).await.result()["resultType"],
        "complete"
    );
    assert_snapshot!(client.close().await);
}

#[tokio::test(start_paused = true)]
async fn only_one_revision_has_batches() {
    let call = |id, name, arguments| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
    let note = json!({"jsonrpc": "2.0", "method": "notifications/whatever"});
    let handshake = json!({"jsonrpc": "2.0", "id": "c", "method": "initialize"});
    let mut client = Client::new(&server()).open(Revision::V2025_03_26).await;
    client.send(json!([note])).await;
    client
        .send(json!([
            call("a", "wait", json!({"milliseconds": 5})),
            note,
            call("b", "echo", json!({"text": "hi"})),
            handshake,
            7
        ]))
        .await;
    client.receive().await;
    client.send(json!([])).await;
    assert_snapshot!(client.close().await);

    for revision in Revision::ALL.into_iter().filter(|revision| *revision != Revision::V2025_03_26)
    {
        let mut client = Client::new(&server()).open(revision).await;
        client.send(json!([note])).await;
        assert_eq!(client.receive().await["error"]["code"], -32600);
    }
}

#[tokio::test]
async fn logs_follow_the_level_that_the_client_set() {
    let mut legacy = Client::new(&server()).open(Revision::V2025_11_25).await;
    assert_eq!(
        legacy.request("logging/setLevel", json!({"level": "loud"})).await.error_code(),
        Some(-32602)
    );
    for level in ["error", "debug"] {
        legacy.request("logging/setLevel", json!({"level": level})).await.result();
        legacy.call("report", json!({})).await;
    }
    assert_eq!(legacy.close().await.matches("notifications/message").count(), 2);

    let mut modern = Client::new(&server()).open(Revision::LATEST).await;
    modern
        .request(
            "tools/call",
            json!({"name": "report", "_meta": {"io.modelcontextprotocol/logLevel": "info"}}),
        )
        .await;
    modern.call("report", json!({})).await;
    assert_eq!(modern.close().await.matches("notifications/message").count(), 1);
}
