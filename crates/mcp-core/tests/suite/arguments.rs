//! Schemas are plain, arguments are put right where nothing is lost, and errors name the field.

use std::collections::BTreeMap;

use insta::assert_snapshot;
use mcp_core::testing::Client;
use mcp_core::{Json, Revision, Server, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// This comment is for programmers.
#[derive(Deserialize, Serialize, JsonSchema)]
struct Order {
    /// What to order. This comment is
    /// wrapped.
    #[schemars(length(min = 1))]
    item: String,
    #[schemars(range(min = 1, max = 12))]
    count: Option<u32>,
    weight: Option<f64>,
    #[serde(default)]
    gift: bool,
    /// How to send it.
    speed: Option<Speed>,
    sizes: Option<Vec<u8>>,
    address: Option<Address>,
    prices: Option<BTreeMap<String, u32>>,
    /// Such as `1-3`.
    pages: Option<Pages>,
    extra: Option<Value>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Speed {
    /// By air.
    Fast,
    Slow,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Address {
    title: String,
    forward: Option<Box<Address>>,
}

/// Advertised as a string, but an array is taken too.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "expected a page range")]
#[schemars(with = "String", description = "")]
enum Pages {
    Text(String),
    List(Vec<u32>),
}

async fn client() -> Client {
    let order = Tool::new("order", "Repeats the order.", async |order: Order, _| Json(order));
    let free =
        Tool::new("free", "Takes anything.", async |arguments: Value, _| arguments.to_string());
    Client::new(&Server::new("shop", "1").tool(order).tool(free)).open(Revision::LATEST).await
}

#[tokio::test]
async fn derived_schemas_are_plain() {
    let mut tools = client().await.request("tools/list", json!({})).await.result()["tools"].clone();
    tools.sort_all_objects();
    for unportable in ["$ref", "$defs", "$schema", "\"format\"", "\"type\":["] {
        assert!(!tools.to_string().contains(unportable), "{unportable}");
    }
    assert_snapshot!(format!("{tools:#}"));
}

#[tokio::test]
async fn values_are_converted_where_nothing_is_lost() {
    let mut client = client().await;
    for (name, sent, read) in [
        ("count", json!("3"), json!(3)),
        ("count", json!(3.0), json!(3)),
        ("count", json!("3.0"), json!(3)),
        ("count", json!(null), json!(null)),
        ("weight", json!("0.5"), json!(0.5)),
        ("gift", json!("true"), json!(true)),
        ("gift", json!(null), json!(false)),
        ("item", json!(42), json!("42")),
        ("item", json!("[1]"), json!("[1]")),
        ("sizes", json!("[1, \"2\"]"), json!([1, 2])),
        ("address", json!(r#"{"title": 7}"#), json!({"title": "7", "forward": null})),
        ("prices", json!({"tea": "4"}), json!({"tea": 4})),
        ("pages", json!(3), json!("3")),
        ("pages", json!([1, 2]), json!([1, 2])),
        ("extra", json!("3"), json!("3")),
        ("unheard_of", json!(null), json!(null)),
    ] {
        let mut arguments = json!({"item": "tea"});
        arguments[name] = sent.clone();
        let response = client.call("order", arguments).await;
        assert!(!response.is_error(), "{name} = {sent}: {}", response.text());
        assert_eq!(response.result()["structuredContent"][name], read, "{name} = {sent}");
    }
    assert_eq!(client.call("free", json!({"a": null})).await.text(), r#"{"a":null}"#);
}

#[tokio::test]
async fn a_bad_argument_is_named_with_what_it_takes() {
    let (mut client, mut messages) = (client().await, String::new());
    for (name, value) in [
        ("item", json!(null)),
        ("item", json!("")),
        ("item", json!(1.10)),
        ("cuont", json!(1)),
        ("count", json!(13)),
        ("count", json!("three")),
        ("count", json!(2.5)),
        ("gift", json!("yes")),
        ("speed", json!("warp")),
        ("sizes", json!([1, 300])),
        ("sizes", json!([1, {}])),
        ("address", json!({"title": "Dr", "street": "High"})),
        ("address", json!({})),
        ("pages", json!({})),
    ] {
        let mut arguments = json!({"item": "tea"});
        arguments[name] = value.clone();
        let response = client.call("order", arguments).await;
        assert!(response.is_error());
        messages += &format!("{name} = {value}\n    {}\n", response.text());
    }
    assert_snapshot!(messages);
}

#[tokio::test]
async fn a_huge_bad_argument_gets_a_short_error() {
    let (mut client, huge) = (client().await, "x".repeat(100_000));
    for arguments in [json!({"item": "tea", "count": huge}), json!({"item": "tea", &huge: 1})] {
        assert!(client.call("order", arguments).await.text().len() < 600);
    }
}

#[tokio::test]
async fn any_error_becomes_a_failed_result() {
    let mut client = Client::new(&crate::fixture::server()).open(Revision::V2024_11_05).await;
    let response = client.call("parse", json!({"text": "x"})).await;
    assert_eq!((response.is_error(), &*response.text()), (true, "invalid digit found in string"));
}
