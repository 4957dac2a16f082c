//! The stdio transport, with this program as the server in a child process.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use mcp_core::testing::Client;
use mcp_core::{Limits, NoArgs, Revision, Server, Tool};
use serde_json::json;

const PING: &[u8] = b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("--serve") => return serve().await,
        Some("--child") => {
            println!("a child printed, and read {:?}", std::io::read_to_string(std::io::stdin())?)
        }
        // A test runner that asks for a list is told of one test.
        Some("--list") if !std::env::args().any(|flag| flag == "--ignored") => {
            println!("stdio: test")
        }
        Some("--list") => {}
        _ => {
            whatever_is_printed_goes_to_stderr().await?;
            a_stuck_thread_does_not_outlive_the_deadline().await;
            a_closed_stdout_ends_the_server_quietly()?;
            #[cfg(target_os = "linux")]
            linux::check()?;
        }
    }
    Ok(())
}

fn this_program(role: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(role);
    command
}

async fn serve() -> std::io::Result<()> {
    print!("an unfinished line, ");
    mcp_core::guard_stdio()?;
    println!("start-up printed");
    Server::new("noisy", "1")
        .limits(Limits { drain_timeout: Duration::from_millis(100), ..Limits::default() })
        .tool(Tool::blocking("print", "Prints.", |_: NoArgs, _| {
            println!("a handler printed");
            Ok(this_program("--child").status()?.success().to_string())
        }))
        .tool(Tool::blocking("inherited", "Lists a child's open files.", |_: NoArgs, _| {
            let listing = Command::new("ls")
                .args(["-l", "/proc/self/fd"])
                .stdin(Stdio::inherit())
                .output()?;
            let own = std::fs::read_dir("/proc/self/fd")?
                .filter_map(|entry| entry.ok()?.path().read_link().ok());
            Ok(json!({"child": String::from_utf8(listing.stdout)?, "own": own.collect::<Vec<_>>()})
                .to_string())
        }))
        .tool(Tool::blocking("stick", "Never returns.", |_: NoArgs, _| -> String {
            loop {
                std::thread::park();
            }
        }))
        .tool(Tool::new("slow", "Waits.", async |_: NoArgs, _| {
            tokio::time::sleep(Duration::from_millis(1)).await;
            "x".repeat(1000)
        }))
        .serve_stdio()
        .await
}

fn piped_server() -> std::io::Result<Child> {
    this_program("--serve")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
}

async fn whatever_is_printed_goes_to_stderr() -> std::io::Result<()> {
    let (stderr, writer) = std::io::pipe()?;
    let mut command = this_program("--serve");
    command.stderr(writer);
    let mut client = Client::spawn(command).open(Revision::LATEST).await;
    assert_eq!(client.call("print", json!({})).await.text(), "true");
    client.close().await;
    let expected =
        "an unfinished line, start-up printed\na handler printed\na child printed, and read \"\"\n";
    assert_eq!(std::io::read_to_string(stderr)?, expected);
    Ok(())
}

fn quiet_server() -> Client {
    let mut command = this_program("--serve");
    command.stderr(Stdio::null());
    Client::spawn(command)
}

async fn a_stuck_thread_does_not_outlive_the_deadline() {
    let mut client = quiet_server().open(Revision::LATEST).await;
    client.start("tools/call", json!({"name": "stick"})).await;
    assert!(client.close().await.contains("The request was stopped before it finished"));
}

fn a_closed_stdout_ends_the_server_quietly() -> std::io::Result<()> {
    let mut server = piped_server()?;
    let mut input = server.stdin.take().unwrap();
    drop(server.stdout.take());
    input.write_all(PING)?;
    let output = server.wait_with_output()?;
    assert!(output.status.success());
    assert!(output.stderr.ends_with(b"start-up printed\n"));
    Ok(())
}

/// The checks that read `/proc`.
#[cfg(target_os = "linux")]
mod linux {
    use super::*;

    const OPEN: &[u8] = br#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}"#;

    pub fn check() -> std::io::Result<()> {
        a_child_process_inherits_neither_pipe()?;
        a_flood_that_is_never_read_leaves_memory_flat()
    }

    fn call(id: usize, tool: &str) -> String {
        format!(
            "\n{}\n",
            json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool}})
        )
    }

    fn a_child_process_inherits_neither_pipe() -> std::io::Result<()> {
        use std::os::fd::AsRawFd;
        let mut server = piped_server()?;
        let (mut input, output) = server.stdin.take().zip(server.stdout.take()).unwrap();
        let pipes = [input.as_raw_fd(), output.as_raw_fd()]
            .map(|fd| std::fs::read_link(format!("/proc/self/fd/{fd}")));
        input.write_all(&[OPEN, call(1, "inherited").as_bytes()].concat())?;
        let reply: serde_json::Value =
            serde_json::from_str(&BufReader::new(output).lines().nth(1).unwrap()?)?;
        let open: serde_json::Value =
            serde_json::from_str(reply["result"]["content"][0]["text"].as_str().unwrap())?;
        for pipe in pipes {
            let pipe = pipe?.display().to_string();
            assert!(
                open["own"].to_string().contains(&pipe)
                    && !open["child"].to_string().contains(&pipe),
                "{open}"
            );
        }
        drop(input);
        server.wait().map(drop)
    }

    fn a_flood_that_is_never_read_leaves_memory_flat() -> std::io::Result<()> {
        const CALLS: usize = 100_000;
        let mut server = piped_server()?;
        let (mut input, output) = server.stdin.take().zip(server.stdout.take()).unwrap();
        let status = format!("/proc/{}/status", server.id());
        let peak_kib = || {
            let status = std::fs::read_to_string(&status).unwrap();
            status
                .split("VmHWM:")
                .nth(1)
                .unwrap()
                .split_whitespace()
                .next()
                .unwrap()
                .parse::<usize>()
                .unwrap()
        };
        let (progress, written) = std::sync::mpsc::channel();
        let flood = std::thread::spawn(move || {
            input.write_all(OPEN).unwrap();
            for id in 1..=CALLS {
                input.write_all(call(id, "slow").as_bytes()).unwrap();
                progress.send(()).unwrap();
            }
            input
        });
        written.recv().unwrap();
        let accepted =
            std::iter::from_fn(|| written.recv_timeout(Duration::from_millis(500)).ok()).count();
        assert!(accepted < CALLS / 2, "the server went on reading, to call {accepted}");
        assert!(peak_kib() < 32 << 10, "the server grew to {} KiB", peak_kib());
        // Nothing was lost by the wait: each call gets its result or a refusal.
        let mut output = BufReader::new(output);
        assert_eq!(output.by_ref().lines().take(CALLS + 1).count(), CALLS + 1);
        drop(flood.join());
        server.wait().map(drop)
    }
}
