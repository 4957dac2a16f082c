//! The link checker, against sites of the test's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Redirect;
use axum::routing::get;
use mcp_core::Revision;
use mcp_core::testing::{Client, Response};
use mcp_examples::linkcheck::{self, AddressRule, is_public};
use serde_json::json;

use crate::mock;

async fn client(allowed: AddressRule) -> Client {
    Client::new(&linkcheck::server("checker/1", allowed).unwrap()).open(Revision::LATEST).await
}

async fn check_file(
    client: &mut Client,
    markdown: &str,
    timeout: Option<u64>,
) -> (Response, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, markdown).unwrap();
    let response =
        client.call("check_links", json!({"file": file.path(), "timeout": timeout})).await;
    (response, json!(file.path()).to_string())
}

/// A site that counts its requests, and the most that it served at once.
async fn counting_site(address: &str) -> (String, Arc<[AtomicUsize; 3]>) {
    let counts = Arc::<[AtomicUsize; 3]>::default();
    let shared = counts.clone();
    let count = async move || {
        let [total, peak, current] = &*shared;
        total.fetch_add(1, SeqCst);
        peak.fetch_max(current.fetch_add(1, SeqCst) + 1, SeqCst);
        tokio::time::sleep(Duration::from_millis(30)).await;
        current.fetch_sub(1, SeqCst);
    };
    (mock(address, Router::new().fallback(count)).await, counts)
}

#[tokio::test]
async fn it_lists_broken_links_with_their_status() {
    let named = async |headers: HeaderMap| {
        if headers["user-agent"] == "checker/1" { StatusCode::OK } else { StatusCode::FORBIDDEN }
    };
    let site = Router::new()
        .route("/fine", get(named))
        .route("/moved", get(async || Redirect::permanent("/fine")))
        .route("/loop", get(async || Redirect::temporary("/loop")))
        .route("/fault", get(async || StatusCode::INTERNAL_SERVER_ERROR));
    let site = mock("127.0.0.1", site).await;
    let mut client = client(|address| address.is_loopback()).await;
    for url in [&*format!("{site}/moved"), &format!("{site}/gone"), "not a url", "ftp://127.0.0.1/"]
    {
        client.call("check_url", json!({"url": url})).await;
    }
    let markdown = "[fine](SITE/fine) and [SITE/label](SITE/moved) and `SITE/code`\n\n![a](SITE/gone_(a).png) [b][ref]\n\n\
        ```\nSITE/block\n```\nSee SITE/loop, [bad](http://[), [near](other.md).\n\n[ref]: SITE/fault\n";
    let (_, file) = check_file(&mut client, &markdown.replace("SITE", &site), None).await;
    assert!(client.call("check_links", json!({"file": "."})).await.is_error());
    insta::assert_snapshot!(client.close().await.replace(&site, "SITE").replace(&file, "FILE"));
}

#[tokio::test]
async fn each_link_is_fetched_once_and_eight_at_a_time() {
    let (site, counts) = counting_site("127.0.0.1").await;
    let markdown: String =
        (0..60).map(|number| format!("<{site}/{}#{number}>\n", number % 30)).collect();
    let (response, _) =
        check_file(&mut client(|address| address.is_loopback()).await, &markdown, None).await;
    assert_eq!(response.text(), "Web links: 30, of which 30 work and 0 are broken.");
    assert_eq!(counts[0].load(SeqCst), 30);
    assert!((2..=8).contains(&counts[1].load(SeqCst)));
}

#[tokio::test]
async fn a_silent_site_times_out() {
    let site = mock("127.0.0.1", Router::new().fallback(std::future::pending::<()>)).await;
    let (response, _) =
        check_file(&mut client(|address| address.is_loopback()).await, &site, Some(50)).await;
    assert!(response.text().ends_with("(no answer in 50 ms)"), "{}", response.text());
}

#[test]
fn only_public_addresses_are_public() {
    let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.31.0.1 192.168.1.1 224.0.0.1 \
        255.255.255.255 :: ::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00::1 fe80::1 ff02::1";
    for (addresses, public) in
        [(private, false), ("11.0.0.1 172.32.0.1 ::ffff:11.0.0.1 64:ff9b::b00:1 2600::1", true)]
    {
        for address in addresses.split(' ') {
            assert_eq!(is_public(address.parse().unwrap()), public, "{address}");
        }
    }
}

#[tokio::test]
async fn a_private_site_is_never_contacted_however_it_is_spelled() {
    let (site, counts) = counting_site("127.0.0.1").await;
    let mut client = client(is_public).await;
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        let response =
            client.call("check_url", json!({"url": site.replace("127.0.0.1", host)})).await;
        assert!(
            response.is_error() && response.text().contains("--allow-private"),
            "{host}: {}",
            response.text()
        );
    }
    assert_eq!(counts[0].load(SeqCst), 0);
}

/// Only Linux has a second loopback address without any set-up.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_redirect_is_judged_like_the_first_request() {
    let (inner, counts) = counting_site("127.0.0.2").await;
    let outer =
        mock("127.0.0.1", Router::new().fallback(async move || Redirect::temporary(&inner))).await;
    let mut client = client(|address| address == std::net::Ipv4Addr::LOCALHOST).await;
    assert!(
        client.call("check_url", json!({"url": outer})).await.text().contains("--allow-private")
    );
    assert_eq!(counts[0].load(SeqCst), 0);
}
