//! `serve --http`, alone and as replicas behind the nginx configuration of the manual.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, book, cursor, eventually, has, lacks, skipped_without};

const TOKEN: &str = "a-token-for-tests";
const ERAS: [&str; 2] = ["2025-11-25", "2026-07-28"];

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A server with a desk of its own, its address, and the rest of its log.
fn replica(token: &str) -> (Running, String, impl Read + use<>, Desk) {
    let desk = Desk::new();
    desk.write("book.pdf", book(5));
    let mut command = desk.command(&["serve", "--http", "127.0.0.1:0", "--allow", "."]);
    let mut child = command
        .env("MCP_PDF_TOKEN", token)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut log, mut first) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    log.read_line(&mut first).unwrap();
    let first: Value = serde_json::from_str(&first).unwrap();
    (Running(child), first["url"].as_str().unwrap().split('/').nth(2).unwrap().into(), log, desk)
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}

fn read(address: &str, era: &str, token: &str, arguments: &Value) -> Result<String, ureq::Error> {
    let mut params = json!({"name": "read_pdf", "arguments": arguments});
    if era == ERAS[1] {
        params["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": era, "io.modelcontextprotocol/clientCapabilities": {}});
    }
    let headers = [
        ("Authorization", &*format!("Bearer {token}")),
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
        ("MCP-Protocol-Version", era),
        ("Mcp-Method", "tools/call"),
        ("Mcp-Name", "read_pdf"),
    ];
    let request = headers
        .iter()
        .fold(agent().post(format!("http://{address}/mcp")), |request, (name, value)| {
            request.header(*name, *value)
        });
    let mut response = request.send(
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string(),
    )?;
    assert!(!response.headers().contains_key("Mcp-Session-Id"));
    let reply: Value = serde_json::from_str(&response.body_mut().read_to_string()?).unwrap();
    Ok(reply["result"]["content"][0]["text"].as_str().unwrap().into())
}

#[test]
fn it_needs_a_folder_and_a_token_and_logs_no_secret() {
    has(&Desk::new().run(&["serve", "--http", "127.0.0.1:0"]).2, "--allow");
    let (mut server, address, log, _desk) = replica("");
    let made = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (token, locked) = (
        made.strip_prefix("MCP_PDF_TOKEN=").unwrap(),
        json!({"file_path": "locked.pdf", "password": "sesame"}),
    );
    assert!(matches!(read(&address, ERAS[1], TOKEN, &locked), Err(ureq::Error::StatusCode(401))));
    has(&read(&address, ERAS[1], token, &locked).unwrap(), "marmalade");
    assert_eq!(agent().get(format!("http://{address}/health")).call().unwrap().status(), 200);
    drop(server);
    let log = std::io::read_to_string(log).unwrap();
    has(&log, r#""name":"read_pdf","outcome":"Ok""#);
    [token, "sesame", "marmalade"].iter().for_each(|secret| lacks(&log, secret));
}

#[test]
fn a_cursor_from_one_replica_goes_on_at_the_other() {
    let (one, other) = (replica(TOKEN), replica(TOKEN));
    for era in ERAS {
        let mut arguments = json!({"file_path": "book.pdf", "max_tokens": 400});
        arguments["cursor"] =
            cursor(&read(&one.1, era, TOKEN, &arguments).unwrap()).unwrap().into();
        let next = read(&other.1, era, TOKEN, &arguments).unwrap();
        assert!(
            next.starts_with("<!-- page 1 -->")
                && next == read(&one.1, era, TOKEN, &arguments).unwrap()
        );
    }
}

#[test]
fn behind_nginx_the_service_outlives_either_replica() {
    if skipped_without("nginx") {
        return;
    }
    for lost in [0, 1] {
        let mut replicas = vec![replica(TOKEN), replica(TOKEN)];
        let desk = Desk::new();
        let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let site = include_str!("../../../../docs/nginx.conf")
            .replace("127.0.0.1:8001", &replicas[0].1)
            .replace("127.0.0.1:8002", &replicas[1].1)
            .replace("127.0.0.1:8080", &front);
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"))
            .concat();
        let whole = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} {site} }}"
        );
        fs::write(desk.root.join("nginx.conf"), whole).unwrap();
        let _nginx = Running(
            Command::new("nginx")
                .args(["-e", "error.log", "-c", "nginx.conf", "-p"])
                .arg(&desk.root)
                .spawn()
                .unwrap(),
        );
        eventually(|| TcpStream::connect(&front).ok());
        let (mut arguments, mut text) =
            (json!({"file_path": "book.pdf", "max_tokens": 600}), String::new());
        for turn in 0.. {
            if turn == 4 {
                replicas.remove(lost);
            }
            let reply = read(&front, ERAS[turn / 2 % 2], TOKEN, &arguments).unwrap();
            text += &reply;
            let Some(next) = cursor(&reply) else { break };
            arguments["cursor"] = next.into();
        }
        assert_eq!((replicas.len(), text.matches("y0 ").count()), (1, 5 * 25));
    }
}
