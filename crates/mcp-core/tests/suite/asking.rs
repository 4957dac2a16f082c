//! One handler asks its questions of clients of both eras.

use insta::assert_snapshot;
use mcp_core::testing::Client;
use mcp_core::{Limits, NoArgs, Revision, Server, Tool};
use serde_json::{Value, json};

use crate::fixture::server;

fn able(server: &Server) -> Client {
    Client::new(server).capabilities(json!({"elicitation": {}, "sampling": {}, "roots": {}}))
}

fn topic() -> Value {
    json!({"action": "accept", "content": {"text": "Tides"}})
}

#[tokio::test]
async fn the_same_handler_is_answered_in_both_eras() {
    for revision in [Revision::V2025_06_18, Revision::LATEST] {
        let client = able(&server())
            .answering("elicitation/create", topic())
            .answering("sampling/createMessage", json!({"role": "assistant", "model": "m", "content": {"type": "text", "text": "The moon"}}))
            .answering("roots/list", json!({"roots": [{"uri": "file:///sea"}]}));
        let mut client = client.open(revision).await;
        assert_eq!(client.call("interview", json!({})).await.text(), "The moon in 1 roots");
        assert_snapshot!(format!("interview_{revision}"), client.close().await);
    }
}

#[tokio::test]
async fn a_client_is_not_asked_what_it_cannot_answer() {
    let mut modern = Client::new(&server())
        .capabilities(json!({"elicitation": {"url": {}}}))
        .open(Revision::LATEST)
        .await;
    let error = &modern.call("interview", json!({})).await.message()["error"].clone();
    assert_eq!(error["code"], -32021);
    assert_eq!(error["data"], json!({"requiredCapabilities": {"elicitation": {"form": {}}}}));

    let mut too_old = able(&server()).open(Revision::V2025_03_26).await;
    assert!(too_old.call("interview", json!({})).await.is_error());
}

#[tokio::test]
async fn state_works_on_another_replica_but_not_altered_or_on_another_request() {
    let mut first = able(&server()).open(Revision::LATEST).await;
    let asked = first
        .request("tools/call", json!({"name": "interview", "inputResponses": {"topic": topic()}}))
        .await;
    let state = asked.result()["requestState"].as_str().unwrap();

    let mut second = able(&server()).open(Revision::LATEST).await;
    let resumed =
        second.request("tools/call", json!({"name": "interview", "requestState": state})).await;
    assert_eq!(resumed.result()["inputRequests"], asked.result()["inputRequests"]);
    for params in [
        json!({"name": "interview", "requestState": state.replacen('e', "f", 1)}),
        json!({"name": "interview", "requestState": state, "arguments": {"other": null}}),
        json!({"name": "media", "requestState": state}),
        json!({"name": "interview", "inputResponses": {"topic": 5}}),
    ] {
        assert_eq!(second.request("tools/call", params).await.error_code(), Some(-32602));
    }
}

#[tokio::test(start_paused = true)]
async fn a_legacy_question_can_be_declined_refused_ignored_cancelled_or_abandoned() {
    let limits = Limits {
        in_flight: 1,
        answer_timeout: std::time::Duration::from_secs(5),
        ..Limits::default()
    };
    let mut client = able(&server().limits(limits)).open(Revision::V2025_11_25).await;
    let interview = json!({"name": "interview"});
    for (key, outcome) in [
        ("result", json!({"action": "decline"})),
        ("result", json!({"action": "accept", "content": {}})),
        ("error", json!({"code": -1, "message": "No dialogs today"})),
    ] {
        let id = client.start("tools/call", interview.clone()).await;
        let question = client.receive().await;
        client.send(json!({"jsonrpc": "2.0", "id": question["id"], key: outcome})).await;
        client.response(id).await;
    }
    assert!(client.call("interview", json!({})).await.is_error());

    let id = client.start("tools/call", interview.clone()).await;
    client.receive().await;
    // The open question does not hold the only slot.
    client.call("echo", json!({"text": "meanwhile"})).await;
    client.notify("notifications/cancelled", json!({"requestId": id})).await;
    client.receive().await;

    client.start("tools/call", interview).await;
    client.receive().await;
    assert_snapshot!(client.close().await);
}

#[tokio::test]
async fn a_person_can_be_sent_to_a_page() {
    let sign_in = Tool::new("sign_in", "Signs in.", async |_: NoArgs, cx| {
        Ok(format!("{:?}", cx.elicit_url("page", "Please sign in", "https://example.com/login")?))
    });
    for revision in [Revision::V2025_11_25, Revision::LATEST] {
        let client = Client::new(&Server::new("s", "1").tool(sign_in.clone()))
            .capabilities(json!({"elicitation": {"url": {}}}));
        let mut client = client
            .answering("elicitation/create", json!({"action": "accept"}))
            .open(revision)
            .await;
        assert_eq!(client.call("sign_in", json!({})).await.text(), "Accepted(())");
    }
}
