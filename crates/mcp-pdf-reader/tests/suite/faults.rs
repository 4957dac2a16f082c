//! Whatever happens to a worker, a file or the client, the answer is true or a clear error, and
//! no process is left behind.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mcp_core::Revision;
use mcp_pdf::{Call, Error, Limits, Reader, Settings};
use serde_json::json;

use crate::desk::{Desk, Tools, book, eventually, has};
use crate::pdf::{Pdf, lines};

/// Three pages, of which the second draws a billion forms.
fn bomb(desk: &Desk) {
    let mut pdf = Pdf::default();
    let mut form = pdf.stream("/Subtype /Form /BBox [0 0 9 9]", "0 0 5 5 re f");
    for _ in 0..9 {
        form = pdf.stream(
            &format!("/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /X {form} >> >>"),
            "/X Do ".repeat(10),
        );
    }
    pdf.resources = format!("/XObject << /X {form} >>");
    for content in [&lines(300.0, ["Before."]), "/X Do", &lines(300.0, ["After."])] {
        pdf.page(content, "");
    }
    desk.write("bomb.pdf", pdf.bytes());
}

/// The living processes that have this desk's cache in their environment, with their names.
fn processes(desk: &Desk, marker: &str) -> Vec<(String, String)> {
    let of_desk = |entry: fs::DirEntry| {
        let environment =
            String::from_utf8_lossy(&fs::read(entry.path().join("environ")).ok()?).into_owned();
        let name = fs::read_to_string(entry.path().join("comm")).ok()?;
        let ours = environment.contains(desk.cache.to_str()?) && environment.contains(marker);
        ours.then(|| (entry.file_name().to_string_lossy().into(), name.trim().into()))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(of_desk).collect()
}

fn workers(desk: &Desk) -> Vec<(String, String)> {
    processes(desk, "MCP_PDF_WORKER")
}

fn none_is_left(desk: &Desk) {
    eventually(|| processes(desk, "").is_empty().then_some(()));
}

/// A server that has been sent one call.
fn server(desk: &Desk, tool: &str, arguments: serde_json::Value) -> Child {
    let mut server =
        desk.command(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments, "_meta": meta}});
    writeln!(server.stdin.as_mut().unwrap(), "{call}").unwrap();
    server
}

#[test]
fn a_page_that_hangs_or_fills_memory_is_named_and_the_rest_returned() {
    let usual = Limits::default();
    let quick = Limits { page_time: Duration::from_secs(2), worker_memory: u64::MAX, ..usual };
    let small = Limits { page_time: Duration::from_secs(120), worker_memory: 100 << 20, ..usual };
    for (limits, limit) in [(quick, "time"), (small, "memory")] {
        let desk = Desk::new();
        bomb(&desk);
        let reader = Reader::new(Settings { limits, ..desk.settings() }).unwrap();
        let note = format!(
            "<!-- this page could not be read: the PDF engine passed its {limit} limit on it -->"
        );
        let expected = format!(
            "<!-- page 1 -->\nBefore.\n\n<!-- page 2 -->\n{note}\n\n<!-- page 3 -->\nAfter.\n"
        );
        assert_eq!(reader.text("read", json!({"file_path": "bomb.pdf"})), expected);
        has(
            &reader.text("search", json!({"file_path": "bomb.pdf", "search_text": "after"})),
            "Not searched: page 2 (",
        );
    }
}

#[test]
fn a_worker_that_is_killed_or_stopped_costs_nothing_but_time() {
    for signal in ["-KILL", "-STOP"] {
        let desk = Desk::new();
        desk.write("book.pdf", book(150));
        let limits = Limits { page_time: Duration::from_secs(3), ..Limits::default() };
        let reader = Reader::new(Settings { limits, ..desk.settings() }).unwrap();
        let sent = AtomicBool::new(false);
        let strike = |done: usize, _| {
            if done > 0 && !sent.swap(true, Ordering::Relaxed) {
                let ids = workers(&desk).into_iter().map(|(id, _)| id);
                assert!(
                    Command::new("sh")
                        .args(["-c", "kill \"$@\"", "sh", signal])
                        .args(ids)
                        .status()
                        .unwrap()
                        .success()
                );
            }
        };
        let search = json!({"file_path": "book.pdf", "search_text": "x0y0"});
        let reply =
            reader.reply("search", search, &Call { progress: &strike, ..Call::default() }).unwrap();
        assert_eq!((reply.matches, reply.incomplete, sent.into_inner()), (150, false, true));
        drop(reader);
        none_is_left(&desk);
    }
}

#[test]
fn a_file_that_is_replaced_truncated_or_deleted_mid_call_gives_no_mixed_answer() {
    let desk = Desk::new();
    let (reader, path) = (desk.reader(), desk.docs.join("book.pdf"));
    let replace = || fs::rename(desk.write("new", book(99)), &path);
    let changes: [&(dyn Fn() -> std::io::Result<()> + Sync); 3] =
        [&replace, &|| fs::write(&path, "%PDF-"), &|| fs::remove_file(&path)];
    for change in changes {
        desk.write("book.pdf", book(100));
        let call = Call {
            progress: &|done, _| drop((done > 0).then(change)),
            lanes: 1,
            ..Call::default()
        };
        let reply =
            reader.reply("search", json!({"file_path": "book.pdf", "search_text": "x0y0"}), &call);
        assert_eq!(reply.unwrap_err(), Error::Changed);
    }
}

#[test]
fn idle_workers_end() {
    let desk = Desk::new();
    let limits = Limits { idle_time: Duration::from_secs(1), ..Limits::default() };
    let reader = Reader::new(Settings { limits, ..desk.settings() }).unwrap();
    reader.text("read", json!({"file_path": "hello.pdf"}));
    none_is_left(&desk);
    has(&reader.text("read", json!({"file_path": "report.pdf"})), "18,870");
}

#[test]
fn a_busy_worker_ends_with_its_killed_parent() {
    let desk = Desk::new();
    bomb(&desk);
    let mut server = server(&desk, "read_pdf", json!({"file_path": "bomb.pdf"}));
    eventually(|| workers(&desk).pop());
    server.kill().and_then(|()| server.wait()).unwrap();
    none_is_left(&desk);
}

#[test]
fn a_client_that_leaves_mid_reply_ends_the_server_quietly() {
    let desk = Desk::new();
    desk.write("book.pdf", book(150));
    let mut server =
        server(&desk, "read_pdf", json!({"file_path": "book.pdf", "max_tokens": 200_000}));
    BufReader::new(server.stdout.take().unwrap()).fill_buf().unwrap();
    assert!(eventually(|| server.try_wait().unwrap()).success());
    none_is_left(&desk);
}

/// A reader whose Tesseract is this shell command.
fn with_tesseract(desk: &Desk, command: &str) -> Reader {
    let script =
        format!("#!/bin/sh\n[ $1 = --list-langs ] && exec printf 'List\\neng\\n'\n{command}\n");
    let program = desk.write("tesseract", script);
    assert!(Command::new("chmod").arg("+x").arg(&program).status().unwrap().success());
    Reader::new(Settings { tesseract: Some(program), ..desk.settings() }).unwrap()
}

#[test]
fn a_failure_of_tesseract_is_not_remembered() {
    let desk = Desk::new();
    let read = |command| {
        with_tesseract(&desk, command).text("read", json!({"file_path": "scan.pdf", "pages": 1}))
    };
    has(&read("exit 1"), "Tesseract failed");
    has(&read("cat >/dev/null; echo '<html/>'"), "OCR found none");
}

#[test]
fn ocr_that_outlasts_a_call_is_taken_up_by_the_next() {
    let desk = Desk::new();
    let [runs, gate] = ["runs", "gate"].map(|name| desk.root.join(name));
    let slow = format!(
        "cat >/dev/null; echo >>{runs:?}; until [ -e {gate:?} ]; do sleep 0.1; done; echo '<html/>'"
    );
    let (reader, args) =
        (with_tesseract(&desk, &slow), json!({"file_path": "scan.pdf", "pages": 1}));
    eventually(|| {
        let deadline = Some(std::time::Instant::now() + std::time::Duration::from_secs(2));
        let reply = reader.reply("read", args.clone(), &Call { deadline, ..Call::default() });
        reply.ok().filter(|reply| reply.text.contains("time ran out") && runs.exists())
    });
    std::fs::write(gate, "").unwrap();
    has(&reader.text("read", args), "OCR found none");
    assert_eq!(std::fs::read_to_string(runs).unwrap(), "\n");
}

#[test]
fn cancelling_stops_tesseract() {
    let desk = Desk::new();
    let reader = with_tesseract(&desk, "exec sleep 600");
    let seen = AtomicBool::new(false);
    let cancelled =
        || seen.fetch_or(workers(&desk).iter().any(|(_, name)| name == "sleep"), Ordering::Relaxed);
    let _ = reader.reply(
        "read",
        json!({"file_path": "scan.pdf", "pages": 1}),
        &Call { cancelled: &cancelled, ..Call::default() },
    );
    assert!(seen.into_inner());
    eventually(|| workers(&desk).iter().all(|(_, name)| name != "sleep").then_some(()));
}

#[tokio::test]
async fn two_hundred_calls_at_once_are_answered_while_as_many_are_cancelled() {
    let desk = Desk::new();
    desk.write("book.pdf", book(200));
    let mut client = desk.client(Revision::LATEST).await;
    let mut kept = Vec::new();
    for page in 1..=200 {
        let read = |page| json!({"name": "read_pdf", "arguments": {"file_path": "book.pdf", "pages": page}});
        let dropped = client.start("tools/call", read(201 - page)).await;
        kept.push(client.start("tools/call", read(page)).await);
        client.notify("notifications/cancelled", json!({"requestId": dropped})).await;
    }
    for (index, id) in kept.into_iter().enumerate() {
        has(&client.response(id).await.text(), &format!("w{index}x0y0"));
    }
    assert!(workers(&desk).len() <= std::thread::available_parallelism().unwrap().get());
    client.close().await;
    none_is_left(&desk);
}
