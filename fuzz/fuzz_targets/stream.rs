//! Feeds arbitrary bytes, in small pieces, to the codec and the dispatch of a server with one of
//! everything. Nothing may panic or hang, all output must be JSON-RPC, and a last ping must work.
#![no_main]

#[path = "../../crates/mcp-core/tests/suite/fixture.rs"]
mod fixture;

use mcp_core::Limits;
use serde_json::Value;
use tokio::io::AsyncWriteExt;

const LAST: &[u8] = b"\n{\"jsonrpc\":\"2.0\",\"id\":\"the very last\",\"method\":\"ping\"}";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let limits = Limits {
        message_bytes: 1024,
        in_flight: 2,
        queued: 2,
        output_bytes: 256,
        listeners: 2,
        page_size: 3,
        ..Limits::default()
    };
    let server = fixture::server().limits(limits);
    let (mut output, (mut writer, reader)) = (Vec::new(), tokio::io::duplex(1 + input.len() % 199));
    let feed = async move { writer.write_all(&[input, LAST].concat()).await };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    runtime.block_on(async { tokio::try_join!(server.serve(reader, &mut output), feed) }).unwrap();

    let mut answered = false;
    for line in String::from_utf8(output).unwrap().lines() {
        let parsed: Value = serde_json::from_str(line).unwrap();
        for message in parsed.as_array().map_or(std::slice::from_ref(&parsed), Vec::as_slice) {
            let parts =
                ["method", "result", "error"].iter().filter(|key| message.get(key).is_some());
            assert!(message["jsonrpc"] == "2.0" && parts.count() == 1, "{line}");
            assert!(
                message.get("id").is_none_or(|id| id.is_string() || id.is_i64() || id.is_u64()),
                "{line}"
            );
            answered |= message["id"] == "the very last";
        }
    }
    assert!(answered);
});
