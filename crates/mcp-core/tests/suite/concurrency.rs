//! Requests in flight: order, limits, progress, cancellation and the end of input.

use insta::assert_snapshot;
use mcp_core::testing::Client;
use mcp_core::{Context, Limits, NoArgs, Revision, Tool};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use crate::fixture::server;

async fn wait(client: &mut Client, milliseconds: u16) -> u64 {
    client
        .start("tools/call", json!({"name": "wait", "arguments": {"milliseconds": milliseconds}}))
        .await
}

#[tokio::test(start_paused = true)]
async fn at_the_end_of_input_requests_are_answered_as_they_finish_up_to_a_deadline() {
    let mut client = Client::new(&server()).open(Revision::V2025_11_25).await;
    for milliseconds in [60_000, 2000, 1000] {
        wait(&mut client, milliseconds).await;
    }
    client.send(json!({"jsonrpc": "2.0", "id": 2, "method": "ping"})).await;
    assert_snapshot!(client.close().await);
}

#[tokio::test(start_paused = true)]
async fn past_the_limit_requests_queue_and_then_are_refused_while_cancellations_still_arrive() {
    let server = server().limits(Limits { in_flight: 1, queued: 1, ..Limits::default() });
    let mut client = Client::new(&server).open(Revision::V2025_11_25).await;
    let (running, queued, refused) =
        (wait(&mut client, 50_000).await, wait(&mut client, 1).await, wait(&mut client, 1).await);
    assert_eq!(client.response(refused).await.error_code(), Some(-31000));
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    client.request("ping", json!({})).await;
    client.notify("notifications/cancelled", json!({"requestId": running})).await;
    client.response(queued).await;
    assert_snapshot!(client.close().await);
}

#[tokio::test(start_paused = true)]
async fn a_large_request_takes_more_of_the_queue_but_runs_when_alone() {
    let server = server().limits(Limits { in_flight: 1, queued: 3, ..Limits::default() });
    let mut client = Client::new(&server).open(Revision::LATEST).await;
    let running = wait(&mut client, 1000).await;
    let long = json!({"text": "x".repeat(300_000)});
    // The second is short as text, and large once parsed.
    for arguments in [long.clone(), json!({"text": vec![json!({"a": 0}); 500]})] {
        assert_eq!(client.call("echo", arguments).await.error_code(), Some(-31000));
    }
    client.response(running).await;
    assert_eq!(client.call("echo", long).await.text().len(), 300_000);
}

#[tokio::test]
async fn cancellation_drops_a_future_and_shows_on_a_thread() {
    let (events, mut event) = mpsc::unbounded_channel();
    let (alive, mut dropped) = mpsc::channel::<()>(1);
    let held = std::sync::Arc::new(std::sync::Mutex::new(Some(alive)));
    let hang = Tool::new("hang", "Hangs.", async move |_: NoArgs, _| {
        let _alive = held.lock().unwrap().take();
        std::future::pending::<String>().await
    });
    let spin = Tool::blocking("spin", "Spins.", move |_: NoArgs, cx: Context| {
        events.send("started").unwrap();
        while !cx.is_cancelled() {
            std::thread::yield_now();
        }
        cx.progress(1, 1);
        events.send("stopped").unwrap();
        "Too late"
    });
    let mut client = Client::new(&server().tool(hang).tool(spin)).open(Revision::LATEST).await;
    let hanging = client.start("tools/call", json!({"name": "hang"})).await;
    let spinning =
        client.start("tools/call", json!({"name": "spin", "_meta": {"progressToken": 1}})).await;
    assert_eq!(event.recv().await, Some("started"));
    for id in [hanging, spinning] {
        client.notify("notifications/cancelled", json!({"requestId": id})).await;
    }
    assert_eq!((dropped.recv().await, event.recv().await), (None, Some("stopped")));
    assert_eq!(client.close().await.matches('←').count(), 1, "only discovery is answered");
}

#[tokio::test]
async fn progress_is_thinned_rises_and_reaches_the_total() {
    const STEPS: u64 = 100_000;
    let count = Tool::blocking("count", "Counts.", |_: NoArgs, cx: Context| {
        (1..=STEPS).chain([5, STEPS]).for_each(|done| cx.progress(done, STEPS));
        "Counted"
    });
    let mut client = Client::new(&server().tool(count)).open(Revision::LATEST).await;
    client.start("tools/call", json!({"name": "count", "_meta": {"progressToken": 0}})).await;
    let mut reports = Vec::new();
    while let Some(done) = client.receive().await["params"]["progress"].as_u64() {
        reports.push(done);
    }
    assert!(reports.len() < 1000 && reports.is_sorted_by(|a, b| a < b));
    assert_eq!((reports[0], reports.last()), (1, Some(&STEPS)));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_falls_behind_gets_each_change_once_and_not_each_repeat() {
    let server = server().limits(Limits { output_bytes: 1000, ..Limits::default() });
    let ((mut input, requests), (replies, output)) =
        (tokio::io::duplex(1000), tokio::io::duplex(1000));
    tokio::spawn({
        let server = server.clone();
        async move { server.serve(requests, replies).await }
    });
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let params =
        json!({"_meta": meta, "notifications": {"resourceSubscriptions": ["often", "once"]}});
    let listen =
        json!({"jsonrpc": "2.0", "id": 1, "method": "subscriptions/listen", "params": params});
    input.write_all(format!("{listen}\n").as_bytes()).await.unwrap();
    let mut lines = BufReader::new(output).lines();
    lines.next_line().await.unwrap();

    (0..10_000).for_each(|_| server.resource_updated("often"));
    server.resource_updated("once");
    drop(input);
    let mut uris = Vec::new();
    while let Some(line) = lines.next_line().await.unwrap() {
        uris.push(serde_json::from_str::<Value>(&line).unwrap()["params"]["uri"].clone());
    }
    assert!(uris.len() < 20 && uris.contains(&json!("once")), "{uris:?}");
}
