//! Checks a request's headers: where it comes from, and that they agree with its body.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::header::{ACCEPT, AsHeaderName, CONTENT_TYPE, HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode, Uri};
use serde_json::Value;

use super::response::Refusal;
use crate::Server;
use crate::connection::era;
use crate::server::entry::Kind;
use crate::wire::json::{Object, clip};
use crate::wire::jsonrpc::{Request, RpcError};
use crate::wire::revision::meta;

pub(super) const VERSION: &str = "mcp-protocol-version";
pub(super) const SESSION: &str = "mcp-session-id";
const MISMATCH: i32 = -32020;

pub(super) fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Refuses what a web page could send by DNS rebinding or from another site.
pub(super) fn check_source(
    head: &Parts,
    hosts: &[String],
    origins: &[String],
) -> Result<(), Refusal> {
    let allows = |authority: &Authority| {
        let names = [authority.as_str(), authority.host()];
        let listed =
            hosts.iter().any(|host| names.iter().any(|name| host.eq_ignore_ascii_case(name)));
        listed && !authority.as_str().contains('@')
    };
    let forbidden = |what, value| {
        Refusal::new(StatusCode::FORBIDDEN, format!("The {what} `{}` is not allowed", clip(value)))
    };
    // HTTP/2 has the host in the URI.
    let host = text(&head.headers, HOST)
        .or(head.uri.authority().map(Authority::as_str))
        .unwrap_or_default();
    if !host.parse().is_ok_and(|authority| allows(&authority)) {
        return Err(forbidden("host", host));
    }
    if head.headers.contains_key(ORIGIN) {
        let origin = text(&head.headers, ORIGIN).unwrap_or_default();
        let listed = origins
            .iter()
            .any(|allowed| allowed.trim_end_matches('/').eq_ignore_ascii_case(origin));
        if !listed && !origin.parse().is_ok_and(|uri: Uri| uri.authority().is_some_and(allows)) {
            return Err(forbidden("origin", origin));
        }
    }
    Ok(())
}

fn media_type(value: &str) -> &str {
    value.split(';').next().unwrap_or_default().trim()
}

pub(super) fn is_json(headers: &HeaderMap) -> bool {
    text(headers, CONTENT_TYPE)
        .is_some_and(|value| media_type(value).eq_ignore_ascii_case("application/json"))
}

pub(super) fn accepts_events(headers: &HeaderMap) -> bool {
    let values = headers.get_all(ACCEPT).into_iter().filter_map(|value| value.to_str().ok());
    let mut ranges = values.flat_map(|value| value.split(',')).map(media_type);
    let covers = |range: &str| {
        ["text/event-stream", "text/*", "*/*"]
            .iter()
            .any(|wanted| range.eq_ignore_ascii_case(wanted))
    };
    !headers.contains_key(ACCEPT) || ranges.any(covers)
}

/// A modern request repeats parts of its body in headers, for gateways to route and authorise by.
/// If the two could differ, a gateway could be made to pass what it meant to refuse.
pub(super) fn check_mirrors(
    headers: &HeaderMap,
    request: &Request,
    meta: &Object,
    server: &Server,
) -> Result<(), RpcError> {
    let (method, params) = (&*request.method, &request.params);
    let version = meta.text(meta::VERSION)?;
    mirrors(headers, VERSION, &|value| value == version)?;
    era::modern(meta)?;
    mirrors(headers, "mcp-method", &|value| value == method)?;
    let name = match method {
        "tools/call" | "prompts/get" => params.text("name")?,
        "resources/read" => params.text("uri")?,
        _ => return Ok(()),
    };
    mirrors(headers, "mcp-name", &|value| decode(value).is_some_and(|value| value == name))?;
    let tool = server.catalog().get(Kind::Tool, &name).filter(|_| method == "tools/call");
    tool.map_or(Ok(()), |tool| {
        check_parameters(headers, &tool.schema, &|| params.object("arguments"))
    })
}

/// Checks the arguments whose schemas have `x-mcp-header`. Most tools have none, so the arguments
/// are not parsed until one is found.
fn check_parameters<'a>(
    headers: &HeaderMap,
    schema: &Value,
    arguments: &dyn Fn() -> Result<Object<'a>, RpcError>,
) -> Result<(), RpcError> {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        check_parameters(headers, property, &|| arguments()?.object(key))?;
        let Some(suffix) = property["x-mcp-header"].as_str() else { continue };
        let (name, argument) =
            (format!("mcp-param-{suffix}"), arguments()?.optional::<Value>(key)?);
        if argument.is_some() || headers.contains_key(&name) {
            mirrors(headers, &name, &|value| match (&argument, decode(value)) {
                (Some(Value::String(text)), Some(value)) => value == *text,
                (Some(Value::Number(number)), Some(value)) => value.parse().ok() == number.as_f64(),
                (Some(Value::Bool(flag)), Some(value)) => value.parse() == Ok(*flag),
                _ => false,
            })?;
        }
    }
    Ok(())
}

fn mirrors(headers: &HeaderMap, name: &str, agrees: &dyn Fn(&str) -> bool) -> Result<(), RpcError> {
    let mut values = headers.get_all(name).into_iter().peekable();
    let problem = match values.peek().copied() {
        None => "is missing",
        Some(_) if values.all(|value| value.to_str().is_ok_and(agrees)) => return Ok(()),
        Some(_) => "does not match the body",
    };
    Err(RpcError::new(MISMATCH, format!("The header `{name}` {problem}")))
}

/// A value that is not plain ASCII travels as `=?base64?…?=`.
fn decode(value: &str) -> Option<Cow<'_, str>> {
    match value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => {
            String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok().map(Cow::Owned)
        }
        None => Some(value.into()),
    }
}
