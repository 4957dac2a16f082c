//! The revisions with a handshake over HTTP, with sessions and without.

use super::*;
use crate::fixture::server;

const SESSION: &str = "mcp-session-id";

async fn open(site: &Site) -> String {
    let id =
        send(site.initialize("2025-11-25")).await.headers()[SESSION].to_str().unwrap().to_owned();
    let initialized = site.post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    assert_eq!(status(initialized.header(SESSION, &id)).await, 202);
    id
}

#[tokio::test]
async fn a_session_is_needed_until_it_is_deleted() {
    let site = Site::serve(Endpoint::new(server())).await;
    let id = open(&site).await;
    assert_eq!(status(site.legacy("ping", json!({}))).await, 400);
    assert_eq!(outcome(site.legacy("juggle", json!({})).header(SESSION, &id)).await, (200, -32601));
    assert_eq!(status(site.at(Method::DELETE, "/mcp").header(SESSION, &id)).await, 204);
    assert_eq!(status(site.legacy("ping", json!({})).header(SESSION, &id)).await, 404);
}

#[tokio::test]
async fn questions_and_cancellations_travel_by_further_posts() {
    let site = Site::serve(Endpoint::new(server())).await;
    let (id, stranger) = (open(&site).await, open(&site).await);
    let interview = || {
        Events::open(site.legacy("tools/call", json!({"name": "interview"})).header(SESSION, &id))
    };
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});

    let mut events = interview().await;
    let answer = json!({"jsonrpc": "2.0", "id": events.next().await.unwrap()["id"], "result": {"action": "decline"}});
    assert_eq!(status(site.post(&cancel).header(SESSION, &stranger)).await, 202);
    assert_eq!(status(site.post(&answer).header(SESSION, &id)).await, 202);
    assert_eq!(events.next().await.unwrap()["result"]["content"][0]["text"], "Never mind");

    let mut events = interview().await;
    events.next().await;
    send(site.post(&cancel).header(SESSION, &id)).await;
    assert_eq!(events.next().await.unwrap()["method"], "notifications/cancelled");
    assert_eq!(events.next().await, None);
}

#[tokio::test]
async fn changes_come_on_the_newest_get_stream() {
    let server = server();
    let site = Site::serve(Endpoint::new(server.clone())).await;
    let id = open(&site).await;
    let get = || Events::open(site.at(Method::GET, "/mcp").header(SESSION, &id));
    let (mut old, mut new) = (get().await, get().await);
    assert_eq!(old.next().await, None);
    assert!(server.remove_resource("book://page/{number}"));
    assert_eq!(new.next().await.unwrap()["method"], "notifications/resources/list_changed");
}

#[tokio::test]
async fn a_full_set_of_sessions_evicts_the_idlest_and_never_a_busy_one() {
    let site = Site::serve(Endpoint::new(server()).max_sessions(2)).await;
    let ping = |id: &str| status(site.legacy("ping", json!({})).header(SESSION, id));
    let (first, second) = (open(&site).await, open(&site).await);
    ping(&first).await;
    let third = open(&site).await;
    assert_eq!((ping(&first).await, ping(&second).await), (200, 404));

    let get = |id: &str| Events::open(site.at(Method::GET, "/mcp").header(SESSION, id));
    let _streams = (get(&first).await, get(&third).await);
    assert_eq!(outcome(site.initialize("2025-11-25")).await, (503, -31000));
}

#[tokio::test]
async fn without_sessions_the_header_gives_the_revision() {
    let site = Site::serve(Endpoint::new(server()).stateless()).await;
    let response = send(site.initialize("2025-11-25")).await;
    assert!(!response.headers().contains_key(SESSION));
    assert!(!response.text().await.unwrap().contains("true"), "it promises no notifications");

    let wrap = || site.legacy("tools/call", json!({"name": "wrap", "arguments": {"text": "hi"}}));
    assert_eq!(
        body(wrap().header("mcp-protocol-version", "2025-06-18")).await["result"]["structuredContent"]
            ["text"],
        "hi"
    );
    assert_eq!(body(wrap()).await["result"]["structuredContent"], Value::Null);
    let batch = json!([{"jsonrpc": "2.0", "id": 1, "method": "ping"}]);
    assert_eq!(body(site.post(&batch)).await[0]["result"], json!({}));
    assert_eq!(status(site.at(Method::GET, "/mcp").header(SESSION, "any")).await, 405);
}
