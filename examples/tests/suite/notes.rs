//! The notebook: searching, durability, and serving over HTTP.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use mcp_core::Revision;
use mcp_core::testing::Client;
use serde_json::{Value, json};
use tempfile::TempDir;

async fn in_memory(folder: &Path) -> Client {
    Client::new(&mcp_examples::notes::server(folder).unwrap()).open(Revision::V2025_11_25).await
}

fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_notes"));
    command.arg("--data").arg(folder);
    command
}

async fn search(client: &mut Client, arguments: Value) -> Value {
    client.call("search_notes", arguments).await.result()["structuredContent"].clone()
}

#[tokio::test]
async fn notes_are_created_found_and_summarised() {
    let folder = TempDir::new().unwrap();
    let mut client = in_memory(folder.path()).await;
    client.request("tools/list", json!({})).await;
    client.request("resources/subscribe", json!({"uri": "notes://summary"})).await;
    client
        .call(
            "create_note",
            json!({"title": "Tea", "content": "Steep it.", "tags": ["Food", "hot"]}),
        )
        .await;
    client
        .call("create_note", json!({"title": "Soup", "content": "Stir it.", "tags": ["food"]}))
        .await;
    client.call("create_note", json!({"title": "", "content": ""})).await;
    let found = search(&mut client, json!({"query": "STEEP", "tag": "FOOD"})).await;
    client.request("resources/read", json!({"uri": "notes://summary"})).await;
    insta::assert_snapshot!(
        client.close().await.replace(found["notes"][0]["created"].as_str().unwrap(), "TIME")
    );
}

#[tokio::test]
async fn case_is_ignored_in_any_script_and_nothing_is_a_wildcard() {
    let folder = TempDir::new().unwrap();
    let mut client = in_memory(folder.path()).await;
    for (written, typed) in [
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
        ("Привет", "пРИВЕТ"),
        ("İstanbul", "istanbul"),
        ("Cafe\u{301}", "CAFÉ"),
        ("100%", "%"),
        ("a'b_", "'B_"),
    ] {
        client
            .call("create_note", json!({"title": "Note", "content": written, "tags": [typed]}))
            .await;
        assert_eq!(search(&mut client, json!({"query": typed})).await["total"], 1, "{typed}");
    }
    assert_eq!(search(&mut client, json!({"tag": "straße"})).await["total"], 1);
    assert_eq!(search(&mut client, json!({"tag": "stra"})).await["total"], 0);
}

#[tokio::test]
async fn acknowledged_notes_survive_a_kill_and_a_second_writer() {
    let folder = TempDir::new().unwrap();
    let write = async || {
        let mut client = Client::spawn(program(folder.path())).open(Revision::LATEST).await;
        for _ in 0..30 {
            assert!(
                !client
                    .call("create_note", json!({"title": "Kept", "content": ""}))
                    .await
                    .is_error()
            );
        }
        // Dropping the client kills the process outright, with this call still in flight.
        client
            .start(
                "tools/call",
                json!({"name": "create_note", "arguments": {"title": "Perhaps", "content": ""}}),
            )
            .await;
    };
    tokio::join!(write(), write());
    let mut client = in_memory(folder.path()).await;
    for (offset, listed) in [(0, 50), (50, 10)] {
        let page = search(&mut client, json!({"query": "kept", "offset": offset})).await;
        assert_eq!((&page["total"], page["notes"].as_array().unwrap().len()), (&json!(60), listed));
    }
}

#[tokio::test]
async fn the_same_server_runs_over_http_behind_a_token() {
    let folder = TempDir::new().unwrap();
    let mut server = program(folder.path())
        .args(["--http", "0"])
        .env("NOTES_TOKEN", "sesame")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let url = BufReader::new(server.stderr.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap()
        .replace("Serving ", "");
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let params = json!({"name": "create_note", "arguments": {"title": "Remote", "content": ""}, "_meta": meta});
    let mut statuses = Vec::new();
    for token in ["barley", "sesame"] {
        let request = reqwest::Client::builder()
            .no_proxy()
            .build()
            .unwrap()
            .post(&url)
            .bearer_auth(token)
            .header("content-type", "application/json")
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", "tools/call")
            .header("mcp-name", "create_note")
            .body(
                json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
                    .to_string(),
            );
        statuses.push(request.send().await.ok().map(|response| response.status().as_u16()));
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(statuses, [Some(401), Some(200)]);
    assert_eq!(search(&mut in_memory(folder.path()).await, json!({})).await["total"], 1);
}
