//! However the byte stream is split or damaged, the server's output keeps its promises.

use mcp_core::Limits;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use crate::fixture::server;

fn conversation() -> Vec<u8> {
    let request = |id: u8, method, params| json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}});
    let lines = [
        request(1, "initialize", json!({"protocolVersion": "2025-03-26", "capabilities": {}})),
        request(
            2,
            "tools/call",
            json!({"name": "echo", "arguments": {"text": "žluťoučký 🐎 \"\n"}}),
        ),
        request(3, "tools/call", json!({"name": "echo", "arguments": {"text": "x".repeat(1500)}})),
        json!([
            request(4, "ping", json!({})),
            request(5, "resources/read", json!({"uri": "book://page/%31"}))
        ]),
        request(6, "tools/call", json!({"name": "interview", "_meta": meta})),
    ];
    lines.map(|line| format!("{line}\r\n\n")).concat().into_bytes()
}

/// The server's messages, when `input` arrives in pieces that end at `cuts`.
fn replies(input: &[u8], cuts: &[Index]) -> Vec<Value> {
    let mut ends: Vec<_> =
        cuts.iter().map(|cut| cut.index(input.len())).chain([0, input.len()]).collect();
    ends.sort_unstable();
    let (mut output, (mut writer, reader)) = (Vec::new(), tokio::io::duplex(1 << 16));
    let server = server().limits(Limits { message_bytes: 1000, ..Limits::default() });
    let feed = async move {
        for piece in ends.windows(2) {
            writer.write_all(&input[piece[0]..piece[1]]).await.unwrap();
            tokio::task::yield_now().await;
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    runtime.block_on(async { tokio::join!(server.serve(reader, &mut output), feed).0 }).unwrap();
    String::from_utf8(output)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn where_the_stream_is_split_changes_nothing(cuts in prop::collection::vec(any::<Index>(), 0..300)) {
        let whole = replies(&conversation(), &[]);
        prop_assert_eq!(whole.len(), 5);
        prop_assert_eq!(replies(&conversation(), &cuts), whole);
    }

    #[test]
    fn damage_costs_at_most_one_reply_a_line_and_the_next_request_works(
        damage in prop::collection::vec((any::<Index>(), 0..8_usize, prop::collection::vec(any::<u8>(), 0..4)), 1..12),
        cuts in prop::collection::vec(any::<Index>(), 0..20),
    ) {
        let mut input = conversation();
        for (place, removed, inserted) in damage {
            let start = place.index(input.len());
            input.splice(start..input.len().min(start + removed), inserted);
        }
        input.extend(b"\n{\"jsonrpc\":\"2.0\",\"id\":\"last\",\"method\":\"ping\"}");
        let replies = replies(&input, &cuts);
        let lines = input.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        prop_assert!(replies.len() <= lines.count());
        prop_assert_eq!(replies.last(), Some(&json!({"jsonrpc": "2.0", "id": "last", "result": {}})));
    }
}
