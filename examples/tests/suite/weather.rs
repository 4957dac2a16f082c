//! The weather tool, against a mock of wttr.in.

use std::time::Duration;

use axum::http::{StatusCode, Uri};
use mcp_core::Revision;
use mcp_core::testing::Client;
use serde_json::json;

async fn wttr(uri: Uri) -> (StatusCode, String) {
    let report = json!({
        "current_condition": [{
            "temp_C": "21", "temp_F": "70", "humidity": "64", "windspeedKmph": "11",
            "weatherDesc": [{"value": "Partly cloudy "}],
        }],
        "nearest_area": [{"areaName": [{"value": "Sao Paulo"}], "country": [{"value": "Brazil"}]}],
        "weather": [{"date": "2026-05-01", "mintempC": "16", "maxtempC": "25"}],
    });
    match &*uri.to_string() {
        "/S%C3%A3o%20Paulo?format=j1" | "/a%2Fb%3Fc%23d?format=j1" => {
            (StatusCode::OK, report.to_string())
        }
        "/Atlantis?format=j1" => (StatusCode::OK, "Unknown location; please try ~0,0".into()),
        "/Busy?format=j1" => (StatusCode::SERVICE_UNAVAILABLE, String::new()),
        "/Garbled?format=j1" => (StatusCode::OK, "<html>".into()),
        "/Slow?format=j1" => std::future::pending().await,
        _ => (StatusCode::NOT_FOUND, report.to_string()),
    }
}

async fn client(base: &str, timeout: Duration) -> Client {
    Client::new(&mcp_examples::weather::server(base.parse().unwrap(), timeout).unwrap())
        .open(Revision::LATEST)
        .await
}

#[tokio::test]
async fn it_reports_the_weather_or_says_why_not() {
    let base = crate::mock("127.0.0.1", axum::Router::new().fallback(wttr)).await;
    let mut client = client(&base, Duration::from_secs(30)).await;
    client.request("tools/list", json!({})).await;
    for city in ["São Paulo", "a/b?c#d"] {
        assert!(!client.call("get_weather", json!({"city": city})).await.is_error(), "{city}");
    }
    for city in ["Atlantis", "Xyzzy", "Busy", "Garbled", ".."] {
        assert!(client.call("get_weather", json!({"city": city})).await.is_error(), "{city}");
    }
    insta::assert_snapshot!(client.close().await);
}

#[tokio::test]
async fn a_slow_or_unreachable_service_is_named_as_such() {
    let slow = crate::mock("127.0.0.1", axum::Router::new().fallback(wttr)).await;
    for (base, timeout, reason) in [
        (slow, 50, "did not answer in time"),
        (crate::rude_mock().await, 30_000, "cannot be reached"),
    ] {
        let response = client(&base, Duration::from_millis(timeout))
            .await
            .call("get_weather", json!({"city": "Slow"}))
            .await;
        assert!(response.is_error() && response.text().contains(reason), "{}", response.text());
    }
}
