//! Checks a request's headers: where it comes from, and that they agree with its body.

use std::borrow::Cow;
use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::header::{ACCEPT, AsHeaderName, CONTENT_TYPE, HOST, HeaderName, ORIGIN};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode, Uri};
use serde_json::Value;

use super::response::Refusal;
use crate::Server;
use crate::connection::era;
use crate::handler::arguments::coerce;
use crate::server::entry::Kind;
use crate::wire::json::clip;
use crate::wire::jsonrpc::RpcError;
use crate::wire::message::Request;
use crate::wire::revision::meta;

pub(super) static VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
pub(super) static SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
static METHOD: HeaderName = HeaderName::from_static("mcp-method");
static NAME: HeaderName = HeaderName::from_static("mcp-name");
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

pub(super) fn is_json(headers: &HeaderMap) -> bool {
    let media_type = text(headers, CONTENT_TYPE).and_then(|value| value.split(';').next());
    media_type.is_some_and(|name| name.trim_ascii().eq_ignore_ascii_case("application/json"))
}

pub(super) fn accepts_events(headers: &HeaderMap) -> bool {
    let mut values =
        headers.get_all(ACCEPT).into_iter().filter_map(|value| value.to_str().ok()).peekable();
    let covers = |value: &str| {
        ["text/event-stream", "text/*", "*/*"].iter().any(|range| value.contains(range))
    };
    values.peek().is_none() || values.any(covers)
}

/// A modern request repeats parts of its body in headers, for gateways to route and authorise by.
/// If the two could differ, a gateway could be made to pass what it meant to refuse.
pub(super) fn check_mirrors(
    headers: &HeaderMap,
    request: &Request,
    server: &Server,
) -> Result<(), RpcError> {
    let Request { method, params, meta, arguments, .. } = request;
    let version = meta.text(meta::VERSION)?;
    mirrors(headers, &VERSION, &|value| value == version)?;
    era::modern(meta)?;
    mirrors(headers, &METHOD, &|value| value == method)?;
    let name = match &**method {
        "tools/call" | "prompts/get" => params.text("name")?,
        "resources/read" => params.text("uri")?,
        _ => return Ok(()),
    };
    mirrors(headers, &NAME, &|value| decode(value).is_some_and(|value| value == name))?;
    let tool = server.catalog().get(Kind::Tool, &name).filter(|_| method == "tools/call");
    tool.map_or(Ok(()), |tool| check_parameters(headers, &tool.schema, arguments))
}

/// Checks the arguments whose schemas have `x-mcp-header`.
fn check_parameters(
    headers: &HeaderMap,
    schema: &Value,
    arguments: &Value,
) -> Result<(), RpcError> {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        let argument = &arguments[key];
        // An object sent as a string is opened here as it will be for the handler.
        if property.get("properties").is_some() {
            let meant = coerce(argument, property);
            check_parameters(headers, property, meant.as_ref().unwrap_or(argument))?;
        }
        let Some(suffix) = property["x-mcp-header"].as_str() else { continue };
        let name = format!("mcp-param-{suffix}");
        if !argument.is_null() || headers.contains_key(&name) {
            mirrors(headers, &name, &|value| match (argument, decode(value)) {
                (Value::String(text), Some(value)) => value == *text,
                (Value::Number(number), Some(value)) => value.parse().ok() == number.as_f64(),
                (Value::Bool(flag), Some(value)) => value.parse() == Ok(*flag),
                _ => false,
            })?;
        }
    }
    Ok(())
}

fn mirrors(
    headers: &HeaderMap,
    name: impl AsHeaderName + Display + Copy,
    agrees: &dyn Fn(&str) -> bool,
) -> Result<(), RpcError> {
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
