//! A server with one of everything. The fuzzer drives it too.

use std::time::Duration;

use mcp_core::{
    Content, Context, Elicited, Error, Json, Level, Message, NoArgs, Prompt, Resource, Result,
    Sampling, Server, Tool,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Text {
    /// Any text.
    pub text: String,
}

#[derive(Deserialize, JsonSchema)]
struct Wait {
    milliseconds: u16,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Fond,
    Formal,
    Terse,
}

#[derive(Deserialize, JsonSchema)]
struct Letter {
    /// Who it is for.
    to: String,
    tone: Option<Tone>,
    lines: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
struct Page {
    number: u32,
}

pub fn server() -> Server {
    let echo = Tool::new("echo", "Echoes.", async |args: Text, _| args.text);
    let letter =
        Prompt::new("letter", "Drafts a letter.", async |Letter { to, tone, lines }, _| {
            vec![
                Message::user(format!("Write to {to}: {tone:?}, {lines:?}")),
                Message::assistant(Content::link("book://cover", "cover")),
            ]
        });
    let page = Resource::template(
        "book://page/{number}",
        "page",
        "A page.",
        async |Page { number }, _| {
            if number > 9 { Err(Error::not_found()) } else { Ok(format!("Page {number}")) }
        },
    );
    Server::new("fixture", "1.0.0")
        .title("The fixture")
        .icon("https://example.com/icon.png")
        .instructions("Call echo.")
        .tool(
            echo.title("Echo")
                .read_only()
                .icon("https://example.com/echo.png")
                .meta("example.com/cost", 0),
        )
        .tool(Tool::new("wrap", "Gives an object.", async |args: Text, _| Json(args)))
        .tool(Tool::new("list", "Gives an array.", async |_: NoArgs, _| Json([true])))
        .tool(Tool::new("media", "Gives every type.", async |_: NoArgs, _| media()))
        .tool(Tool::new("parse", "Fails on letters.", async |args: Text, _| {
            Ok(args.text.parse::<u8>()?.to_string())
        }))
        .tool(Tool::new("report", "Reports.", async |_: NoArgs, cx| {
            cx.progress_with(1, 2, "Half way");
            cx.log(Level::Debug, "A detail");
            cx.log(Level::Warning, "A worry");
            "Reported"
        }))
        .tool(Tool::new("wait", "Waits.", async |Wait { milliseconds }, _| {
            tokio::time::sleep(Duration::from_millis(milliseconds.into())).await;
            "Waited"
        }))
        .tool(Tool::new("interview", "Asks twice.", interview))
        .tool(Tool::new("touch", "Changes things.", async |_: NoArgs, cx| {
            cx.server().resource_updated("book://cover");
            cx.server().add(Tool::new("extra", "Comes late.", async |_: NoArgs, _| "Extra"));
            "Touched"
        }))
        .prompt(
            letter
                .title("Letter")
                .complete("to", async |typed, _| vec![format!("{}a", typed.value)]),
        )
        .resource(
            Resource::new("book://cover", "cover", "The cover.", async |_| "A Book")
                .mime_type("text/plain"),
        )
        .resource(page.complete("number", async |_, _| {
            (0..150).map(|number: u8| number.to_string()).collect::<Vec<_>>()
        }))
}

fn media() -> Vec<Content> {
    let hints = mcp_core::Annotations {
        audience: vec![mcp_core::Role::User],
        priority: Some(0.5),
        last_modified: None,
    };
    vec![
        Content::image(b"png", "image/png").annotations(hints),
        Content::audio(b"wav", "audio/wav"),
        Content::link("book://cover", "cover"),
        Content::resource("book://seal", mcp_core::ResourceContents::blob([0, 255])),
    ]
}

/// One question, and then two at once that depend on its answer.
async fn interview(_: NoArgs, cx: Context) -> Result<String> {
    let Elicited::Accepted(Text { text }) = cx.elicit("topic", "What about?")? else {
        return Ok("Never mind".into());
    };
    let (reply, roots) =
        (cx.sample("reply", Sampling::new([Message::user(text)], 10)), cx.roots("roots"));
    Ok(format!("{} in {} roots", reply?.text(), roots?.len()))
}
