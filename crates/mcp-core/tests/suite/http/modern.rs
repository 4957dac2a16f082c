//! 2026-07-28 over HTTP: headers, statuses, streams, hanging up and shutting down.

use mcp_core::{NoArgs, Tool};

use super::*;
use crate::fixture::server;

#[tokio::test]
async fn errors_have_their_statuses_and_no_session_is_issued() {
    let site = Site::serve(Endpoint::new(server())).await;
    let response =
        send(site.modern("server/discover", json!({})).header("mcp-session-id", "stale")).await;
    assert!(response.status() == 200 && !response.headers().contains_key("mcp-session-id"));
    assert_eq!(outcome(site.modern("ping", json!({}))).await, (404, -32601));
    assert_eq!(outcome(site.modern("tools/call", json!({"name": "juggle"}))).await, (200, -32602));
    assert_eq!(
        outcome(site.modern("tools/call", json!({"name": "interview"}))).await,
        (400, -32021)
    );
    assert_eq!(
        outcome(site.legacy("tools/list", json!({})).header("mcp-protocol-version", "2026-07-28"))
            .await,
        (400, -32602)
    );
    assert_eq!(
        outcome(site.legacy("tools/list", json!({})).header("mcp-protocol-version", "1999")).await,
        (400, -32022)
    );
    assert_eq!(status(site.at(Method::GET, "/mcp")).await, 405);
}

#[tokio::test]
async fn headers_must_mirror_the_body() {
    let schema = json!({"type": "object", "properties": {"at": {"type": "object", "properties": {"zone": {"type": "integer", "x-mcp-header": "Zone"}}}}});
    let routed = Tool::new("routed", "Is routed.", async |_: Value, _| "").input_schema(schema);
    let site = Site::serve(Endpoint::new(server().tool(routed))).await;
    let good = [
        ("mcp-protocol-version", "2026-07-28"),
        ("mcp-method", "tools/call"),
        ("mcp-name", "=?base64?cm91dGVk?="),
        ("mcp-param-zone", "7.0"),
    ];
    let call = |headers: &[(&str, &str)]| {
        let request =
            site.bare("tools/call", json!({"name": "routed", "arguments": {"at": {"zone": 7}}}));
        outcome(
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)),
        )
    };
    assert_eq!(call(&good).await, (200, 0));
    let disguised = json!({"name": "routed", "arguments": {"at": r#"{"zone": 7}"#}});
    assert_eq!(outcome(site.modern("tools/call", disguised)).await, (400, -32020));
    for (index, (name, _)) in good.into_iter().enumerate() {
        let without = [&good[..index], &good[index + 1..]].concat();
        for headers in [
            &without[..],
            &[&without[..], &[(name, "8")]].concat(),
            &[&good[..], &[(name, "8")]].concat(),
        ] {
            assert_eq!(call(headers).await, (400, -32020), "{headers:?}");
        }
    }
}

#[tokio::test]
async fn progress_makes_a_stream_unless_the_client_takes_only_json() {
    let site = Site::serve(Endpoint::new(server())).await;
    let report =
        || site.modern("tools/call", json!({"name": "report", "_meta": {"progressToken": 1}}));
    let mut events = Events::open(report()).await;
    assert_eq!(events.next().await.unwrap()["method"], "notifications/progress");
    assert_eq!(events.next().await.unwrap()["id"], 1);
    assert_eq!(events.next().await, None);
    assert_eq!(outcome(report().header("accept", "application/json")).await, (200, 0));
}

#[tokio::test]
async fn hanging_up_cancels() {
    let (contexts, mut context) = tokio::sync::mpsc::unbounded_channel();
    let hang = Tool::new("hang", "Hangs.", async move |_: NoArgs, cx| {
        cx.progress(0, 1);
        contexts.send(cx).unwrap();
        std::future::pending::<String>().await
    });
    let site = Site::serve(Endpoint::new(server().tool(hang))).await;
    // Before the response has begun, and after.
    for meta in [json!({}), json!({"progressToken": 1})] {
        let request = site.modern("tools/call", json!({"name": "hang", "_meta": meta}));
        let client = tokio::spawn(async { send(request).await.text().await });
        let context = context.recv().await.unwrap();
        assert!(!context.is_cancelled());
        client.abort();
        context.cancelled().await;
    }
}

#[tokio::test]
async fn shutting_down_ends_listens_and_answers_calls_in_flight() {
    let gate = std::sync::Arc::new(tokio::sync::Notify::new());
    let opened = gate.clone();
    let held = Tool::new("held", "Waits at a gate.", async move |_: NoArgs, cx| {
        cx.progress(0, 1);
        opened.notified().await;
        "Through"
    });
    let mut site = Site::serve(Endpoint::new(server().tool(held))).await;
    let mut listen =
        Events::open(site.modern("subscriptions/listen", json!({"notifications": {}}))).await;
    let mut call = Events::open(
        site.modern("tools/call", json!({"name": "held", "_meta": {"progressToken": 1}})),
    )
    .await;
    assert!(listen.next().await.is_some() && call.next().await.is_some());
    site.stop = None;
    assert_eq!(listen.next().await.unwrap()["result"]["resultType"], "complete");
    gate.notify_one();
    assert_eq!(call.next().await.unwrap()["result"]["content"][0]["text"], "Through");
    site.serving.await.unwrap().unwrap();
}
