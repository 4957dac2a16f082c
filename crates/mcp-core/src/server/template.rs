//! Matches a URI against an RFC 6570 template of `{name}` and `{+name}` variables.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

struct Variable<'a> {
    name: &'a str,
    spans_segments: bool,
    /// The literal text up to the next variable.
    followed_by: &'a str,
}

/// The literal text that a template starts with, and its variables.
fn parse(template: &str) -> Option<(&str, Vec<Variable<'_>>)> {
    let mut parts = template.split('{');
    let prefix = parts.next()?;
    let variables = parts.map(|part| {
        let (expression, followed_by) = part.split_once('}')?;
        let name = expression.strip_prefix('+').unwrap_or(expression);
        let is_name =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_name.then_some(Variable { name, spans_segments: name != expression, followed_by })
    });
    Some((prefix, variables.collect::<Option<_>>()?))
}

#[track_caller]
pub(super) fn check(template: &str, schema: &Value) {
    let Some((_, variables)) = parse(template) else {
        panic!("`{template}` may hold only {{name}} and {{+name}} variables");
    };
    for (index, Variable { name, followed_by, .. }) in variables.iter().enumerate() {
        let is_field = schema["properties"].get(name).is_some()
            || schema["additionalProperties"] != Value::Null;
        assert!(is_field, "the handler of `{template}` takes no `{name}`");
        let ends = index + 1 == variables.len() || !followed_by.is_empty();
        assert!(ends, "nothing marks the end of `{name}` in `{template}`");
    }
}

/// The variables' values, if `uri` fits. Each variable but the last ends at the first occurrence
/// of the text that follows it, so matching never backtracks.
pub(super) fn capture(template: &str, uri: &str) -> Option<Map<String, Value>> {
    let (prefix, variables) = parse(template)?;
    let mut rest = uri.strip_prefix(prefix)?;
    let mut values = Map::new();
    for (index, variable) in variables.iter().enumerate() {
        let value;
        (value, rest) = if index + 1 == variables.len() {
            (rest.strip_suffix(variable.followed_by)?, "")
        } else {
            rest.split_once(variable.followed_by)?
        };
        if value.is_empty() || !variable.spans_segments && value.contains(['/', '?', '#']) {
            return None;
        }
        values.insert(variable.name.into(), percent_decode_str(value).decode_utf8().ok()?.into());
    }
    rest.is_empty().then_some(values)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_uri_fits_or_does_not() {
        for (template, uri, expected) in [
            ("n://{id}/data", "n://12/data", json!({"id": "12"})),
            ("n://{id}/data", "n://1/2/data", json!(null)),
            ("n://{id}/data", "n:///data", json!(null)),
            ("n://{id}/data", "n://12/data/more", json!(null)),
            ("n://{id}", "n://caf%C3%A9", json!({"id": "café"})),
            ("n://{id}", "n://%FF", json!(null)),
            ("n://{name}.md", "n://a.md.md", json!({"name": "a.md"})),
            ("n://{user}/{+path}", "n://ann/a/b.txt", json!({"user": "ann", "path": "a/b.txt"})),
            ("n://fixed", "n://fixed/not", json!(null)),
        ] {
            assert_eq!(json!(capture(template, uri)), expected, "{uri} in {template}");
        }
    }
}
