//! The five revisions of MCP, and everything that differs between them.

use std::fmt;

use serde_json::{Map, Value};

/// A revision of the protocol. Later ones compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Revision {
    /// The first.
    V2024_11_05,
    /// Adds tool annotations and audio, and is the only one with batches.
    V2025_03_26,
    /// Adds titles, structured output, resource links and elicitation.
    V2025_06_18,
    /// Adds icons and URL elicitation, and is the last with a handshake.
    V2025_11_25,
    /// Stateless: every request says who is asking.
    V2026_07_28,
}

use Revision::{V2024_11_05, V2025_03_26, V2025_06_18, V2025_11_25, V2026_07_28};

/// Keys that the protocol reserves in `_meta`.
pub(crate) mod meta {
    pub const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
    pub const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
    pub const LOG_LEVEL: &str = "io.modelcontextprotocol/logLevel";
    pub const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";
    pub const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";
}

/// Something that not every revision has.
#[derive(Clone, Copy)]
pub(crate) enum Feature {
    Batches,
    Audio,
    ProgressMessages,
    ResourceLinks,
    StructuredObjects,
    Elicitation,
    UrlElicitation,
    SamplingTools,
    StructuredValues,
}

impl Revision {
    /// Every revision, oldest first.
    pub const ALL: [Self; 5] = [V2024_11_05, V2025_03_26, V2025_06_18, V2025_11_25, V2026_07_28];
    /// The newest revision.
    pub const LATEST: Self = V2026_07_28;

    /// The revision's name on the wire, such as `2026-07-28`.
    pub fn as_str(self) -> &'static str {
        ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"][self as usize]
    }

    /// Whether requests stand alone, with no `initialize` before them.
    pub fn is_modern(self) -> bool {
        self >= V2026_07_28
    }

    pub(crate) fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|revision| revision.as_str() == name)
    }

    /// What `initialize` answers: the revision asked for, or else the newest with a handshake.
    pub(crate) fn negotiate(asked: &str) -> Self {
        Self::parse(asked).filter(|revision| !revision.is_modern()).unwrap_or(V2025_11_25)
    }

    pub(crate) fn has(self, feature: Feature) -> bool {
        use Feature::*;
        match feature {
            Batches => self == V2025_03_26,
            Audio | ProgressMessages => self >= V2025_03_26,
            ResourceLinks | StructuredObjects | Elicitation => self >= V2025_06_18,
            UrlElicitation | SamplingTools => self >= V2025_11_25,
            StructuredValues => self >= V2026_07_28,
        }
    }

    /// Whether structured output may be sent, given whether it is an object.
    pub(crate) fn has_structured(self, object: bool) -> bool {
        self.has(if object { Feature::StructuredObjects } else { Feature::StructuredValues })
    }

    /// False for a method that belongs to the other era.
    pub(crate) fn has_method(self, method: &str) -> bool {
        match method {
            "initialize"
            | "ping"
            | "logging/setLevel"
            | "resources/subscribe"
            | "resources/unsubscribe" => !self.is_modern(),
            "server/discover" | "subscriptions/listen" => self.is_modern(),
            _ => true,
        }
    }

    /// Copies the description of a server, its capabilities, a tool, a prompt or a resource,
    /// without the fields that this revision lacks.
    pub(crate) fn describe(self, fields: &Map<String, Value>) -> Value {
        let mut fields = fields.clone();
        let is_tool = fields.contains_key("inputSchema");
        fields.retain(|name, value| match name.as_str() {
            "annotations" if is_tool => self >= V2025_03_26,
            "completions" => self >= V2025_03_26,
            "title" | "_meta" => self >= V2025_06_18,
            "outputSchema" => self.has_structured(value["type"] == "object"),
            "icons" | "websiteUrl" => self >= V2025_11_25,
            _ => true,
        });
        fields.into()
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
