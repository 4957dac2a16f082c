//! Bearer tokens: checking them, and telling a client where to get one.

use std::sync::Arc;

use bytes::Bytes;
use hmac_sha256::Hash;
use hyper::header::{AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE};
use hyper::{HeaderMap, StatusCode, Uri};
use serde_json::json;
use subtle::ConstantTimeEq;

use super::response::{Refusal, Response};
use super::{Settings, headers};
use crate::{BoxFuture, Caller};

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

/// Why a [verifier](super::Endpoint::verifier) turns a token away.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Denied {
    /// It is unknown, expired or meant for another server: 401.
    #[error("The bearer token is not valid")]
    Invalid,
    /// It is good, but all of these scopes are needed: 403.
    #[error("The bearer token lacks a scope")]
    InsufficientScope(Vec<String>),
    /// It could not be checked just now: 503.
    #[error("The bearer token could not be checked; try again shortly")]
    Unavailable,
}

pub(super) type Verifier = Arc<dyn Fn(&str) -> BoxFuture<Result<Caller, Denied>> + Send + Sync>;

pub(super) fn fixed(token: &str) -> Verifier {
    // Digests are compared, so that not even the length shows in the timing.
    let expected = Hash::hash(token.as_bytes());
    Arc::new(move |offered| {
        let matches = bool::from(Hash::hash(offered.as_bytes()).ct_eq(&expected));
        Box::pin(std::future::ready(matches.then(Caller::default).ok_or(Denied::Invalid)))
    })
}

/// The protected-resource metadata of RFC 9728.
#[derive(Clone)]
pub(super) struct Issuer {
    url: String,
    path: String,
    scopes: Vec<String>,
    metadata: Bytes,
}

impl Issuer {
    #[track_caller]
    pub fn new(resource: &str, issuer: &str, scopes: &[&str]) -> Self {
        let uri: Uri = resource.parse().unwrap_or_default();
        let Some((scheme, authority)) = uri.scheme().zip(uri.authority()) else {
            panic!("`{resource}` is not an absolute URL");
        };
        let path = format!("{WELL_KNOWN}{}", uri.path().trim_end_matches('/'));
        let mut metadata = json!({
            "resource": resource,
            "authorization_servers": [issuer],
            "bearer_methods_supported": ["header"],
        });
        if !scopes.is_empty() {
            metadata["scopes_supported"] = scopes.into();
        }
        let scopes = scopes.iter().map(ToString::to_string).collect();
        Self {
            url: format!("{scheme}://{authority}{path}"),
            path,
            scopes,
            metadata: metadata.to_string().into(),
        }
    }

    pub fn metadata_at(&self, path: &str) -> Option<Bytes> {
        (path == self.path || path == WELL_KNOWN).then(|| self.metadata.clone())
    }
}

pub(super) async fn authenticate(
    settings: &Settings,
    headers: &HeaderMap,
) -> Result<Option<Arc<Caller>>, Box<Response>> {
    let Some(verifier) = &settings.verifier else { return Ok(None) };
    let credentials =
        headers::text(headers, AUTHORIZATION).and_then(|value| value.trim().split_once(' '));
    let denied = match credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        Some((_, token)) => match verifier(token.trim_start()).await {
            Ok(caller) => return Ok(Some(caller.into())),
            Err(denied) => Some(denied),
        },
        None => None,
    };
    Err(challenge(denied.as_ref(), settings.issuer.as_ref()).into())
}

/// The response of RFC 6750, which names no error if there was no token.
fn challenge(denied: Option<&Denied>, issuer: Option<&Issuer>) -> Response {
    let message = denied.map_or("A bearer token is needed".into(), Denied::to_string);
    let usual = issuer.map_or(&[][..], |issuer| &issuer.scopes);
    let (status, error, scopes) = match denied {
        None => (StatusCode::UNAUTHORIZED, "", usual),
        Some(Denied::Invalid) => (StatusCode::UNAUTHORIZED, "invalid_token", usual),
        Some(Denied::InsufficientScope(needed)) => {
            (StatusCode::FORBIDDEN, "insufficient_scope", &needed[..])
        }
        Some(Denied::Unavailable) => {
            return Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message).into_response();
        }
    };
    let parameters = [
        ("realm", "mcp"),
        ("error", error),
        ("scope", &scopes.join(" ")),
        ("resource_metadata", issuer.map_or("", |issuer| &issuer.url)),
    ];
    let given = parameters.iter().filter(|(_, value)| !value.is_empty());
    let quoted: Vec<_> =
        given.map(|(name, value)| format!("{name}=\"{}\"", value.escape_default())).collect();
    let mut response = Refusal::new(status, message).into_response();
    if let Ok(value) = HeaderValue::try_from(format!("Bearer {}", quoted.join(", "))) {
        response.headers_mut().insert(WWW_AUTHENTICATE, value);
    }
    response
}
