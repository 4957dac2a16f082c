//! Bad input costs one error, and the next request works.

use insta::assert_snapshot;
use mcp_core::testing::Client;
use mcp_core::{Limits, NoArgs, Revision, Tool};
use serde_json::{Value, json};

use crate::fixture::server;

#[tokio::test]
async fn each_bad_line_gets_one_error_with_its_id_where_that_can_be_read() {
    let mut client = Client::new(&server()).open(Revision::V2025_11_25).await;
    let deep = format!(
        r#"{{"jsonrpc":"2.0","id":"deep","method":"ping","params":{{"a":{}{}}}}}"#,
        "[".repeat(100),
        "]".repeat(100)
    );
    for line in [
        &b"hello"[..],
        b"42",
        b"{}",
        br#"{"jsonrpc":"2.0","id":"cut","method":"pi"#,
        br#"{"method":ping,"jsonrpc":"2.0","id":"last"}"#,
        br#"{"method":ping,"params":{"id":"inner"}}"#,
        b"{\"jsonrpc\":\"2.0\",\"method\":\"\xff\",\"id\":\"latin\"}",
        br#"{"jsonrpc":"1.0","id":"old","method":"ping"}"#,
        br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#,
        br#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#,
        br#"{"jsonrpc":"2.0","id":"number","method":7}"#,
        br#"{"jsonrpc":"2.0","id":"array","method":"ping","params":[]}"#,
        br#"{"jsonrpc":"2.0","id":"unknown","method":"tools/juggle"}"#,
        br#"{"jsonrpc":"2.0","id":"nameless","method":"tools/call"}"#,
        br#"{"jsonrpc":"2.0","id":"absent","method":"tools/call","params":{"name":"juggle"}}"#,
        br#"{"jsonrpc":"2.0","id":"listed","method":"tools/call","params":{"name":"echo","arguments":[]}}"#,
        br#"{"jsonrpc":"2.0","id":"half","method":"tools/call","params":{"name":"echo","arguments":{"text":"\ud83d"}}}"#,
        deep.as_bytes(),
    ] {
        client.send_raw(line).await;
        client.receive().await;
    }
    assert_eq!(client.call("echo", json!({"text": "[".repeat(200)})).await.text().len(), 200);
    assert_snapshot!(client.close().await);
}

#[tokio::test]
async fn notifications_and_responses_are_never_answered() {
    let mut client = Client::new(&server());
    for line in [
        "",
        " \t\r",
        r#"{"jsonrpc":"2.0","method":"unknown"}"#,
        r#"{"jsonrpc":"2.0","method":"tools/call","params":7}"#,
        r#"{"method":"ping"}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":[]}}"#,
        r#"{"jsonrpc":"2.0","id":1,"result":{}}"#,
        r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}"#,
    ] {
        client.send_raw(line).await;
    }
    assert!(!client.close().await.contains('←'));
}

#[tokio::test]
async fn an_id_comes_back_with_its_type() {
    let mut client = Client::new(&server());
    for id in [json!(0), json!("0"), json!(""), json!(-1), json!(u64::MAX), json!("\"é\n")] {
        client
            .send_raw(format!(
                "\u{feff}{}\r",
                json!({"jsonrpc": "2.0", "id": id, "method": "ping"})
            ))
            .await;
        assert_eq!(client.receive().await, json!({"jsonrpc": "2.0", "id": id, "result": {}}));
    }
}

#[tokio::test]
async fn a_line_is_refused_from_one_byte_past_the_limit() {
    let mut client =
        Client::new(&server().limits(Limits { message_bytes: 2000, ..Limits::default() }));
    let padded = |start: &str, end: &str, size: usize| {
        format!("{start}{}{end}", " ".repeat(size - start.len() - end.len()))
    };
    for (line, id, code) in [
        (
            padded(r#"{"jsonrpc":"2.0","id":1,"#, r#""method":"ping"}"#, 2000) + "\r",
            json!(1),
            Value::Null,
        ),
        (
            padded(r#"{"jsonrpc":"2.0","id":2,"#, r#""method":"ping"}"#, 2001),
            json!(2),
            json!(-32600),
        ),
        (
            padded(r#"{"method":"ping","#, r#""jsonrpc":"2.0","id":3}"#, 500_000),
            json!(3),
            json!(-32600),
        ),
        (padded("{", "}", 500_000), Value::Null, json!(-32600)),
    ] {
        client.send_raw(line).await;
        let reply = client.receive().await;
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &code));
    }
    client.request("ping", json!({})).await.result();
}

#[tokio::test]
async fn a_panic_costs_one_request() {
    let fail = || -> String { panic!("a secret") };
    let server = server()
        .limits(Limits { in_flight: 1, ..Limits::default() })
        .tool(Tool::new("at_once", "Panics.", async move |_: NoArgs, _| fail()))
        .tool(Tool::blocking("on_a_thread", "Panics.", move |_: NoArgs, _| fail()))
        .tool(Tool::new("later", "Panics.", async move |_: NoArgs, _| {
            tokio::task::yield_now().await;
            fail()
        }));
    let mut client = Client::new(&server).open(Revision::LATEST).await;
    for tool in ["at_once", "on_a_thread", "later", "on_a_thread"] {
        assert_eq!(client.call(tool, json!({})).await.error_code(), Some(-32603));
    }
    assert_eq!(client.call("echo", json!({"text": "alive"})).await.text(), "alive");
    assert!(!client.close().await.contains("secret"));
}
