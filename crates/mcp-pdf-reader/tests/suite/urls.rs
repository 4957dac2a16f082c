//! Fetching, against a server of the test's own on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use mcp_pdf::{Reader, Settings};
use serde_json::json;

use crate::desk::{Desk, Tools, has};

/// A site's port, and the path and status of each request that it answers.
fn site(desk: &Desk) -> (u16, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, (log, requests)) = (listener.local_addr().unwrap().port(), channel());
    let pdf = std::fs::read(desk.docs.join("hello.pdf")).unwrap();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(&pdf).unwrap();
    let packed = packer.finish().unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let (status, header, body) = match path {
                "/a.pdf" if head.iter().any(|line| line.ends_with("\"one\"")) => {
                    (304, String::new(), &[][..])
                }
                "/a.pdf" => (200, "ETag: \"one\"\r\n".into(), &pdf[..]),
                "/packed" => (200, "Content-Encoding: gzip\r\n".into(), &packed[..]),
                "/near" => (302, "Location: /a.pdf\r\n".into(), &[][..]),
                "/far" => (302, format!("Location: http://localhost:{port}/a.pdf\r\n"), &[][..]),
                "/loop" => (302, "Location: /loop\r\n".into(), &[][..]),
                _ => (404, String::new(), &[][..]),
            };
            let _ = log.send(format!("{path} {status}"));
            let _ = stream.write_all(
                &[
                    format!("HTTP/1.1 {status} X\r\nConnection: close\r\n{header}\r\n").as_bytes(),
                    body,
                ]
                .concat(),
            );
        }
    });
    (port, requests)
}

fn allowing(desk: &Desk, hosts: &[&str]) -> Reader {
    Reader::new(Settings {
        allow_url: hosts.iter().map(|host| host.to_string()).collect(),
        ..desk.settings()
    })
    .unwrap()
}

#[test]
fn a_named_host_is_fetched_from_once_and_then_only_asked() {
    let desk = Desk::new();
    let (port, requests) = site(&desk);
    for _ in 0..2 {
        has(
            &allowing(&desk, &["127.0.0.1"])
                .text("read", json!({"file_path": format!("http://127.0.0.1:{port}/near")})),
            "Hello",
        );
    }
    assert_eq!(
        requests.try_iter().collect::<Vec<_>>(),
        ["/near 302", "/a.pdf 200", "/near 302", "/a.pdf 304"]
    );
}

#[test]
fn a_private_address_needs_its_own_name_even_after_a_redirect() {
    let desk = Desk::new();
    let (port, requests) = site(&desk);
    for (hosts, host, path) in [
        (&[][..], "127.0.0.1", "a.pdf"),
        (&["*"], "127.0.0.1", "a.pdf"),
        (&["*"], "localhost", "a.pdf"),
        (&["*", "127.0.0.1"], "127.0.0.1", "far"),
    ] {
        has(
            &allowing(&desk, hosts)
                .error("read", json!({"file_path": format!("http://{host}:{port}/{path}")})),
            &format!(":{port}`"),
        );
    }
    assert_eq!(requests.try_iter().collect::<Vec<_>>(), ["/far 302"]);
}

#[test]
fn a_failed_download_says_why_and_a_person_needs_no_flag() {
    let desk = Desk::new();
    let (port, _requests) = site(&desk);
    let mut settings = allowing(&desk, &["127.0.0.1"]).settings().clone();
    settings.limits.download = 100;
    let reader = Reader::new(settings).unwrap();
    for (path, cause) in
        [("a.pdf", "larger than 100 bytes"), ("loop", "redirects too often"), ("none", "404")]
    {
        has(
            &reader.error("read", json!({"file_path": format!("http://127.0.0.1:{port}/{path}")})),
            cause,
        );
    }
    for path in ["a.pdf", "packed"] {
        has(&desk.run(&["read", &format!("http://127.0.0.1:{port}/{path}")]).1, "Hello");
    }
}
