//! Who gets in: hosts, origins, tokens, and bodies that are too much.

use mcp_core::http::Denied;
use mcp_core::{Caller, Limits, NoArgs, Tool};

use super::*;
use crate::fixture::server;

#[tokio::test]
async fn only_allowed_hosts_and_origins_get_in() {
    let endpoint =
        Endpoint::new(server()).allow_host("mcp.example.com").allow_host("pinned.example.com:8443");
    let site =
        Site::serve(endpoint.allow_origin("https://app.example.org").health("/health")).await;
    for (header, value, expected) in [
        ("host", "localhost:1", 200),
        ("host", "[::1]", 200),
        ("host", "MCP.example.com", 200),
        ("host", "pinned.example.com:8443", 200),
        ("host", "pinned.example.com", 403),
        ("host", "localhost.example.net", 403),
        ("host", "example.net@localhost", 403),
        ("origin", "http://localhost:5173", 200),
        ("origin", "https://app.example.org", 200),
        ("origin", "http://app.example.org", 403),
        ("origin", "https://example.net", 403),
        ("origin", "null", 403),
    ] {
        assert_eq!(
            status(site.modern("tools/list", json!({})).header(header, value)).await,
            expected,
            "{header}: {value}"
        );
    }
    assert_eq!(
        status(site.at(Method::GET, "/health").header("host", "pod.example.net")).await,
        200
    );
    assert_eq!(status(site.at(Method::GET, "/elsewhere")).await, 404);
}

#[tokio::test]
async fn a_fixed_token_is_needed_on_every_request() {
    let site = Site::serve(Endpoint::new(server()).token("sesame").health("/health")).await;
    let list = || site.modern("tools/list", json!({}));
    assert_eq!(status(list().header("authorization", "bearer sesame")).await, 200);
    assert_eq!(send(list()).await.headers()["www-authenticate"], r#"Bearer realm="mcp""#);
    for wrong in ["Bearer sesam", "Bearer sesame2", "Basic sesame", "Bearer ", "sesame"] {
        assert_eq!(status(list().header("authorization", wrong)).await, 401, "{wrong}");
    }
    assert_eq!(status(site.at(Method::GET, "/health")).await, 200);
    assert_eq!(status(site.at(Method::GET, "/.well-known/oauth-protected-resource")).await, 404);

    let unset = Site::serve(Endpoint::new(server()).token("")).await;
    assert_eq!(
        status(unset.modern("tools/list", json!({})).header("authorization", "Bearer ")).await,
        401
    );
}

#[tokio::test]
async fn a_verifier_names_the_caller_and_an_issuer_is_published() {
    let who = Tool::new("who", "Names the caller.", async |_: NoArgs, cx| {
        cx.caller().unwrap().subject.clone()
    });
    let endpoint =
        Endpoint::new(server().tool(who)).verifier(async |token: String| match &*token {
            "ada" | "bob" => Ok(Caller { subject: token, scopes: Vec::new() }),
            "narrow" => Err(Denied::InsufficientScope(vec!["read".into(), "write".into()])),
            "outage" => Err(Denied::Unavailable),
            _ => Err(Denied::Invalid),
        });
    let site = Site::serve(endpoint.issuer(
        "https://mcp.example.com/mcp",
        "https://auth.example.com",
        &["read"],
    ))
    .await;
    let who = |token| site.modern("tools/call", json!({"name": "who"})).bearer_auth(token);
    assert_eq!(body(who("ada")).await["result"]["content"][0]["text"], "ada");
    assert_eq!(status(who("outage")).await, 503);
    let metadata =
        r#"resource_metadata="https://mcp.example.com/.well-known/oauth-protected-resource/mcp""#;
    for (token, status, challenge) in [
        ("stale", 401, r#"error="invalid_token", scope="read""#),
        ("narrow", 403, r#"error="insufficient_scope", scope="read write""#),
    ] {
        let response = send(who(token)).await;
        assert_eq!(response.status(), status);
        assert_eq!(
            response.headers()["www-authenticate"],
            format!(r#"Bearer realm="mcp", {challenge}, {metadata}"#)
        );
    }
    let published = body(site.at(Method::GET, "/.well-known/oauth-protected-resource/mcp")).await;
    assert_eq!(published["authorization_servers"], json!(["https://auth.example.com"]));

    let session =
        send(site.initialize("2025-11-25").bearer_auth("ada")).await.headers()["mcp-session-id"]
            .clone();
    let ping = |token| {
        site.legacy("ping", json!({})).header("mcp-session-id", &session).bearer_auth(token)
    };
    assert_eq!((status(ping("ada")).await, status(ping("bob")).await), (200, 404));
}

#[tokio::test]
async fn a_bad_body_is_refused() {
    let site = Site::serve(Endpoint::new(
        server().limits(Limits { message_bytes: 1000, ..Limits::default() }),
    ))
    .await;
    assert_eq!(outcome(site.post(&json!("x".repeat(999)))).await, (413, -32600));
    assert_eq!(outcome(site.post(&json!({})).body("{")).await, (400, -32700));
    assert_eq!(outcome(site.post(&json!({"method": "ping"}))).await, (400, -32600));
    assert_eq!(
        outcome(site.at(Method::POST, "/mcp").header("content-type", "text/plain").body("{}"))
            .await,
        (415, -32600)
    );
}

#[tokio::test]
async fn it_mounts_in_an_axum_app() {
    let app = axum::Router::new().route_service("/tools", Endpoint::new(server()));
    let (listener, mut site) =
        (http::bind("0").await.unwrap(), Site::serve(Endpoint::new(server())).await);
    site.base = format!("http://{}/tools?", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, app).into_future());
    let echo = site.modern("tools/call", json!({"name": "echo", "arguments": {"text": "hi"}}));
    assert_eq!(body(echo).await["result"]["content"][0]["text"], "hi");
}
