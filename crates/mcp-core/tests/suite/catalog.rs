//! Registration, lists, completion, change notifications and the hook.

use std::sync::{Arc, Mutex};

use insta::assert_snapshot;
use mcp_core::testing::Client;
use mcp_core::{Call, Catalog, Error, ErrorKind, Limits, NoArgs, Resource, Revision, Server, Tool};
use serde_json::{Value, json};

use crate::fixture::{Text, server};

fn tool(name: &str) -> Tool {
    Tool::new(name, "Does nothing.", async |_: NoArgs, _| "")
}

#[test]
fn mistakes_are_caught_at_registration() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[serde(tag = "kind")]
    enum Either {
        Left,
        Right,
    }
    let template =
        |template| _ = Resource::template(template, "t", "T.", async |args: Text, _| args.text);
    let mistakes: [(&dyn Fn(), _); 9] = [
        (&|| _ = server().mount(Catalog::new().tool(tool("echo"))), "added twice"),
        (&|| _ = server().tool(tool("two words")), "must be made of"),
        (&|| _ = server().tool(tool(&"n".repeat(54))), "exceed 60"),
        (
            &|| _ = server().tool(Tool::new("t", &"d".repeat(2049), async |_: NoArgs, _| "")),
            "exceeds 2,048",
        ),
        (
            &|| _ = server().tool(Tool::new("t", "T.", async |text: String, _| text)),
            "struct or a map",
        ),
        (
            &|| _ = server().tool(Tool::new("t", "T.", async |_: Either, _| "")),
            "put an enum in a field",
        ),
        (&|| template("t://{other}"), "takes no `other`"),
        (&|| template("t://{?text}"), "may hold only"),
        (&|| template("t://{text}{text}"), "nothing marks the end"),
    ];
    for (mistake, expected) in mistakes {
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(mistake)).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains(expected), "{expected}");
    }
}

#[tokio::test]
async fn a_cursor_survives_changes_to_the_list() {
    let server =
        ["e", "d", "c", "b", "a"].map(tool).into_iter().fold(Server::new("s", "1"), Server::tool);
    let server = server.limits(Limits { page_size: 2, ..Limits::default() });
    let mut client = Client::new(&server).open(Revision::LATEST).await;
    let (mut names, mut params) = (String::new(), json!({}));
    loop {
        let page = client.request("tools/list", params).await.result().clone();
        names.extend(
            page["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()),
        );
        server.remove_tool("e");
        server.remove_tool("c");
        server.add(tool("z"));
        let Some(cursor) = page.get("nextCursor") else { break };
        params = json!({"cursor": cursor});
    }
    assert_eq!(names, "edbaz");
    for cursor in [json!(""), json!("999"), json!(2)] {
        assert_eq!(
            client.request("tools/list", json!({"cursor": cursor})).await.error_code(),
            Some(-32602)
        );
    }
}

#[tokio::test]
async fn only_what_exists_is_advertised() {
    let advertised = async |server: Server| {
        let mut client = Client::new(&server).open(Revision::LATEST).await;
        assert_eq!(
            client.request("resources/list", json!({})).await.result()["resources"],
            json!([])
        );
        client.request("server/discover", json!({})).await.result()["capabilities"]
            .as_object()
            .unwrap()
            .len()
    };
    assert_eq!(advertised(Server::new("s", "1")).await, 2);
    assert_eq!(advertised(Server::new("s", "1").advertise_all()).await, 5);
}

#[tokio::test]
async fn arguments_are_completed() {
    let mut client = Client::new(&server()).open(Revision::V2025_11_25).await;
    let mut complete = async |reference: &Value, name: &str, value: &str| {
        client
            .request(
                "completion/complete",
                json!({"ref": reference, "argument": {"name": name, "value": value}}),
            )
            .await
    };
    let letter = json!({"type": "ref/prompt", "name": "letter"});
    assert_eq!(
        complete(&letter, "to", "Ad").await.result()["completion"]["values"],
        json!(["Ada"])
    );
    assert_eq!(
        complete(&letter, "tone", "fo").await.result()["completion"]["values"],
        json!(["fond", "formal"])
    );
    assert_eq!(complete(&letter, "lines", "").await.result()["completion"]["values"], json!([]));
    let many =
        complete(&json!({"type": "ref/resource", "uri": "book://page/{number}"}), "number", "")
            .await;
    let many = &many.result()["completion"];
    assert_eq!(
        (many["values"].as_array().unwrap().len(), &many["total"], &many["hasMore"]),
        (100, &json!(150), &json!(true))
    );
    assert_eq!(
        complete(&json!({"type": "ref/prompt", "name": "memo"}), "to", "").await.error_code(),
        Some(-32602)
    );
    assert_eq!(
        client.request("prompts/get", json!({"name": "letter"})).await.error_code(),
        Some(-32602)
    );
}

#[tokio::test]
async fn a_legacy_client_hears_of_lists_and_of_what_it_subscribed_to() {
    let mut client = Client::new(&server()).open(Revision::V2025_11_25).await;
    for method in ["resources/subscribe", "resources/unsubscribe"] {
        client.request(method, json!({"uri": "book://cover"})).await;
        client.call("touch", json!({})).await;
    }
    client.call("extra", json!({})).await;
    assert_snapshot!(client.close().await);
}

#[tokio::test]
async fn a_modern_client_hears_only_what_each_listen_asks_for() {
    let server =
        server().limits(Limits { in_flight: 1, queued: 0, listeners: 2, ..Limits::default() });
    let mut client = Client::new(&server).open(Revision::LATEST).await;
    client.call("touch", json!({})).await;
    let mut ids = Vec::new();
    for filter in [
        json!({"toolsListChanged": true}),
        json!({"promptsListChanged": true, "resourceSubscriptions": ["book://cover"]}),
        json!({}),
    ] {
        ids.push(client.start("subscriptions/listen", json!({"notifications": filter})).await);
        client.receive().await;
    }
    client.call("touch", json!({})).await;
    client.notify("notifications/cancelled", json!({"requestId": ids[0]})).await;
    client.call("touch", json!({})).await;
    assert!(server.remove_prompt("letter"));
    assert_snapshot!(client.close().await);
}

#[tokio::test(start_paused = true)]
async fn the_hook_sees_every_outcome_and_can_refuse() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let server = server().around(async move |call: Call| {
        let name = call.name().to_owned();
        let refused = call.context().meta("example.com/guest").is_some();
        let outcome = if refused { Err(Error::new("Members only")) } else { call.run().await };
        log.lock().unwrap().push((name, outcome.as_ref().err().map(Error::kind)));
        outcome
    });
    let mut client = Client::new(&server).open(Revision::LATEST).await;
    client.call("echo", json!({"text": "hi"})).await;
    client.call("echo", json!({})).await;
    let guest = client
        .request("tools/call", json!({"name": "media", "_meta": {"example.com/guest": true}}))
        .await;
    assert_eq!((guest.is_error(), &*guest.text()), (true, "Members only"));
    client.request("resources/read", json!({"uri": "book://page/10"})).await;
    let id = client
        .start("tools/call", json!({"name": "wait", "arguments": {"milliseconds": 1000}}))
        .await;
    client.notify("notifications/cancelled", json!({"requestId": id})).await;
    client.close().await;
    let expected = [
        ("echo", None),
        ("echo", Some(ErrorKind::InvalidArguments)),
        ("media", Some(ErrorKind::Failed)),
        ("book://page/10", Some(ErrorKind::NotFound)),
        ("wait", Some(ErrorKind::Cancelled)),
    ];
    assert_eq!(*seen.lock().unwrap(), expected.map(|(name, kind)| (name.to_owned(), kind)));
}
