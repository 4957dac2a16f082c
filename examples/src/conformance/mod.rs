//! The fixtures that the official conformance suite calls, and so a tour of the whole API.

mod asking;

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use mcp_core::{
    Catalog, Content, Context, Error, Json, Level, Message, NoArgs, Prompt, Resource,
    ResourceContents, Server, Tool,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

/// One red pixel.
const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
/// No samples, at 8 kHz.
const WAV: &[u8] =
    b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";
const PAUSE: Duration = Duration::from_millis(50);

/// The conformance server.
pub fn server() -> Server {
    Server::new("conformance", "0.1.0")
        .mount(results())
        .mount(notifications())
        .mount(resources())
        .mount(prompts())
        .mount(asking::catalog())
}

fn png() -> Vec<u8> {
    BASE64_STANDARD.decode(PNG).expect("the constant is base64")
}

/// A tool that always returns the same blocks.
fn constant(name: &str, content: Vec<Content>) -> Tool {
    Tool::new(name, "Returns fixed content.", async move |_: NoArgs, _| content)
}

#[derive(Deserialize, JsonSchema)]
struct Routed {
    /// Repeated in a header, for a gateway to route by.
    #[schemars(extend("x-mcp-header" = "Region"))]
    region: String,
}

fn results() -> Catalog {
    let image = Content::image(png(), "image/png");
    let text =
        ResourceContents::text("This is an embedded resource content.").mime_type("text/plain");
    let data =
        ResourceContents::text(r#"{"test":"data","value":123}"#).mime_type("application/json");
    let mixed = vec![
        "Multiple content types test:".into(),
        image.clone(),
        Content::resource("test://mixed-content-resource", data),
    ];
    Catalog::new()
        .tool(constant(
            "test_simple_text",
            vec!["This is a simple text response for testing.".into()],
        ))
        .tool(constant("test_image_content", vec![image]))
        .tool(constant("test_audio_content", vec![Content::audio(WAV, "audio/wav")]))
        .tool(constant(
            "test_embedded_resource",
            vec![Content::resource("test://embedded-resource", text)],
        ))
        .tool(constant("test_multiple_content_types", mixed))
        .tool(Tool::new("test_error_handling", "Always fails.", async |_: NoArgs, _| {
            Err::<String, _>(Error::new("This tool intentionally returns an error for testing"))
        }))
        .tool(Tool::new("test_custom_header", "Returns its region.", async |args: Routed, _| {
            args.region
        }))
        .tool(
            Tool::new(
                "json_schema_2020_12_tool",
                "Has a schema written by hand.",
                async |contact: Value, _| contact.to_string(),
            )
            .input_schema(contact_schema()),
        )
}

fn contact_schema() -> Value {
    let text = json!({"type": "string"});
    let address = json!({"$anchor": "addressDef", "type": "object", "properties": {"city": text}});
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$defs": {"address": address},
        "type": "object",
        "properties": {
            "address": {"$ref": "#/$defs/address"},
            "contactMethod": {"type": "string", "enum": ["phone", "email"]},
            "phone": text,
            "email": text,
        },
        "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
        "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
        "then": {"required": ["phone"]},
        "else": {"required": ["email"]},
        "additionalProperties": false,
    })
}

fn notifications() -> Catalog {
    Catalog::new()
        .tool(Tool::new("test_tool_with_progress", "Reports progress.", progress))
        .tool(Tool::new("test_tool_with_logging", "Logs three messages.", logging))
        .tool(Tool::new("test_logging_tool", "Logs three messages.", logging))
        .tool(Tool::new("test_trigger_tool_change", "Adds a tool.", async |_: NoArgs, cx| {
            cx.server().add(constant("test_added_tool", vec!["Added at run time.".into()]));
            "The tools changed."
        }))
        .tool(Tool::new("test_trigger_prompt_change", "Adds a prompt.", async |_: NoArgs, cx| {
            cx.server().add(Prompt::new(
                "test_added_prompt",
                "Added at run time.",
                async |_: NoArgs, _| "Hello.",
            ));
            "The prompts changed."
        }))
}

async fn progress(_: NoArgs, cx: Context) -> &'static str {
    for done in [0, 50, 100] {
        cx.progress(done, 100);
        tokio::time::sleep(PAUSE).await;
    }
    "Progress was reported."
}

async fn logging(_: NoArgs, cx: Context) -> &'static str {
    for message in ["Tool execution started", "Tool processing data", "Tool execution completed"] {
        cx.log(Level::Info, message);
        tokio::time::sleep(PAUSE).await;
    }
    "Three messages were logged."
}

#[derive(Deserialize, JsonSchema)]
struct ById {
    id: String,
}

fn resources() -> Catalog {
    let text = Resource::new(
        "test://static-text",
        "text",
        "Fixed text.",
        async |_| "This is the content of the static text resource.",
    );
    let binary = Resource::new("test://static-binary", "binary", "An image.", async |_| {
        ResourceContents::blob(png())
    });
    let watched = Resource::new(
        "test://watched-resource",
        "watched",
        "For subscribing to.",
        async |_| "Watched.",
    );
    let template = Resource::template(
        "test://template/{id}/data",
        "data",
        "Data by id.",
        async |ById { id }, _| {
            Json(json!({"id": id, "templateTest": true, "data": format!("Data for ID: {id}")}))
        },
    );
    Catalog::new()
        .resource(text.mime_type("text/plain"))
        .resource(binary.mime_type("image/png"))
        .resource(watched)
        .resource(template)
}

#[derive(Deserialize, JsonSchema)]
struct Pair {
    /// First test argument
    arg1: String,
    /// Second test argument
    arg2: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Embed {
    /// URI of the resource to embed
    resource_uri: String,
}

fn prompts() -> Catalog {
    let pair = Prompt::new(
        "test_prompt_with_arguments",
        "Repeats two arguments.",
        async |Pair { arg1, arg2 }, _| {
            format!("Prompt with arguments: arg1='{arg1}', arg2='{arg2}'")
        },
    );
    Catalog::new()
        .prompt(Prompt::new(
            "test_simple_prompt",
            "Fixed text.",
            async |_: NoArgs, _| "This is a simple prompt for testing.",
        ))
        .prompt(pair.complete("arg1", async |typed, _| {
            let words = ["paris", "park", "party"]
                .into_iter()
                .filter(|word| word.starts_with(&typed.value));
            words.map(String::from).collect::<Vec<_>>()
        }))
        .prompt(Prompt::new(
            "test_prompt_with_embedded_resource",
            "Embeds a resource.",
            async |args: Embed, _| {
                let contents = ResourceContents::text("Embedded resource content for testing.")
                    .mime_type("text/plain");
                vec![
                    Message::user(Content::resource(args.resource_uri, contents)),
                    Message::user("Please process the embedded resource above."),
                ]
            },
        ))
        .prompt(Prompt::new("test_prompt_with_image", "Shows an image.", async |_: NoArgs, _| {
            vec![
                Message::user(Content::image(png(), "image/png")),
                Message::user("Please analyze the image above."),
            ]
        }))
}
