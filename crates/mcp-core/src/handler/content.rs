//! The blocks that results and messages are made of.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use crate::wire::revision::{Feature, Revision};

/// One block of a tool's result or of a message.
///
/// A client whose revision lacks a block's type gets a line of text in its place.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Content {
    #[serde(flatten)]
    block: Block,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Box<Annotations>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Block {
    Text { text: String },
    Image { data: String, mime_type: String },
    Audio { data: String, mime_type: String },
    ResourceLink { uri: String, name: String },
    Resource { resource: ResourceContents },
}

/// Hints on how a client should use a block.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    /// Who it is meant for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub audience: Vec<Role>,
    /// From 0 (optional) to 1 (essential).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<f64>,
    /// When it last changed, in ISO 8601.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_modified: Option<String>,
}

impl Content {
    fn of(block: Block) -> Self {
        Self { block, annotations: None }
    }

    /// Text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::of(Block::Text { text: text.into() })
    }

    /// An image, from the bytes of its file.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::of(Block::Image { data: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A sound, from the bytes of its file.
    pub fn audio(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::of(Block::Audio { data: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A pointer to a resource that the client may read.
    pub fn link(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self::of(Block::ResourceLink { uri: uri.into(), name: name.into() })
    }

    /// A resource, included whole.
    pub fn resource(uri: impl Into<String>, contents: ResourceContents) -> Self {
        Self::of(Block::Resource { resource: contents.uri(uri) })
    }

    /// Adds hints for the client.
    pub fn annotations(self, annotations: Annotations) -> Self {
        Self { annotations: Some(Box::new(annotations)), ..self }
    }

    /// The text, if this is a text block.
    pub fn as_text(&self) -> Option<&str> {
        match &self.block {
            Block::Text { text } => Some(text),
            _ => None,
        }
    }

    /// An old client tolerates a field that it does not know, but not a type.
    pub(crate) fn fit(&mut self, revision: Revision) {
        let text = match &self.block {
            Block::Audio { mime_type, .. } if !revision.has(Feature::Audio) => {
                format!("[Audio ({mime_type}) left out: MCP {revision} cannot carry it]")
            }
            Block::ResourceLink { uri, name } if !revision.has(Feature::ResourceLinks) => {
                format!("{name}: {uri}")
            }
            _ => return,
        };
        self.block = Block::Text { text };
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

/// What a resource holds. Its URI and MIME type default to those of the resource being read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceContents {
    pub(crate) uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mime_type: Option<String>,
    #[serde(flatten)]
    body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Body {
    Text(String),
    Blob(String),
}

impl ResourceContents {
    /// Text.
    pub fn text(text: impl Into<String>) -> Self {
        Self { uri: None, mime_type: None, body: Body::Text(text.into()) }
    }

    /// Binary data.
    pub fn blob(bytes: impl AsRef<[u8]>) -> Self {
        Self { uri: None, mime_type: None, body: Body::Blob(BASE64_STANDARD.encode(bytes)) }
    }

    /// Names the part, where one read returns several.
    pub fn uri(self, uri: impl Into<String>) -> Self {
        Self { uri: Some(uri.into()), ..self }
    }

    /// Sets the MIME type.
    pub fn mime_type(self, mime_type: impl Into<String>) -> Self {
        Self { mime_type: Some(mime_type.into()), ..self }
    }
}

/// A side of the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person.
    User,
    /// The model.
    Assistant,
}

/// One turn of a prompt or of a sampling request.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Message {
    role: Role,
    pub(crate) content: Content,
}

impl Message {
    /// Something that the person says.
    pub fn user(content: impl Into<Content>) -> Self {
        Self { role: Role::User, content: content.into() }
    }

    /// Something that the model says.
    pub fn assistant(content: impl Into<Content>) -> Self {
        Self { role: Role::Assistant, content: content.into() }
    }
}
