//! The messages that both servers are sent.

#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    Legacy,
    Modern,
}

pub const INITIALIZED: &str = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n";
const META: &str = r#""_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"}}"#;

impl Era {
    pub fn revision(self) -> &'static str {
        match self {
            Self::Legacy => "2025-11-25",
            Self::Modern => "2026-07-28",
        }
    }

    /// The first request, as a line.
    pub fn opening(self) -> String {
        let (method, params) = match self {
            Self::Legacy => (
                "initialize",
                r#""protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}"#,
            ),
            Self::Modern => ("server/discover", META),
        };
        request(0, method, params)
    }

    /// A call of `echo`, as a line. `text` is already escaped.
    pub fn echo(self, id: usize, text: &str) -> String {
        let meta = if self == Self::Modern { format!(",{META}") } else { String::new() };
        request(
            id,
            "tools/call",
            &format!(r#""name":"echo","arguments":{{"text":"{text}"}}{meta}"#),
        )
    }
}

fn request(id: usize, method: &str, params: &str) -> String {
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"{method}\",\"params\":{{{params}}}}}\n")
}

/// About `bytes` of prose as JSON writes it, with an escaped line break after each 80 characters.
pub fn prose(bytes: usize) -> String {
    let line =
        "Every reply is checked, and so a server that answered with errors could not win. \\n";
    line.repeat(bytes / line.len()) + &line[..(bytes % line.len()).min(80)]
}

pub fn check(reply: &str, text: &str) {
    let echoed = reply.split_once(r#""text":""#).is_some_and(|(_, rest)| rest.starts_with(text));
    assert!(echoed, "not an echo: {reply:.300}");
}
