//! The fixtures that ask the client something. Each works in both eras.

use mcp_core::{
    Capability, Catalog, Context, Elicited, Message, NoArgs, Prompt, Result, Sampling, Tool,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
struct Name {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Sample {
    /// The prompt to send to the model.
    prompt: String,
}

#[derive(Deserialize, JsonSchema)]
struct Elicit {
    /// The message to show the person.
    message: String,
}

pub(super) fn catalog() -> Catalog {
    let tool = |name: &str, handler: fn(&Context) -> Result<String>| {
        Tool::new(name, "Asks the client.", async move |_: NoArgs, cx| handler(&cx))
    };
    Catalog::new()
        .tool(Tool::new("test_sampling", "Asks the model.", async |args: Sample, cx| {
            sample(&cx, "reply", &args.prompt)
        }))
        .tool(Tool::new("test_elicitation", "Asks the person.", async |args: Elicit, cx| {
            let text = json!({"type": "string"});
            form(&cx, "user", &args.message, json!({"username": text, "email": text}))
        }))
        .tool(tool("test_elicitation_sep1034_defaults", defaults))
        .tool(tool("test_elicitation_sep1330_enums", enums))
        .tool(tool("test_missing_capability", capital))
        .tool(tool("test_streaming_elicitation", greet))
        .tool(tool("test_input_required_result_elicitation", greet))
        .tool(tool("test_input_required_result_sampling", capital))
        .tool(tool("test_input_required_result_list_roots", roots))
        .tool(tool("test_input_required_result_request_state", confirm))
        .tool(tool("test_input_required_result_tampered_state", confirm))
        .tool(tool("test_input_required_result_multiple_inputs", |cx| {
            let answers = [greet(cx), sample(cx, "greeting", "Generate a greeting"), roots(cx)];
            Ok(answers.into_iter().collect::<Result<Vec<_>>>()?.join("\n"))
        }))
        .tool(tool("test_input_required_result_multi_round", |cx| {
            let name = form(
                cx,
                "step1",
                "Step 1: What is your name?",
                json!({"name": {"type": "string"}}),
            )?;
            let color = form(
                cx,
                "step2",
                "Step 2: What is your favorite color?",
                json!({"color": {"type": "string"}}),
            )?;
            Ok(format!("{name}\n{color}"))
        }))
        .tool(tool("test_input_required_result_capabilities", |cx| {
            if cx.can(Capability::Elicitation) { greet(cx) } else { capital(cx) }
        }))
        .prompt(Prompt::new(
            "test_input_required_result_prompt",
            "Asks for its context.",
            async |_: NoArgs, cx| {
                form(
                    &cx,
                    "user_context",
                    "What context should the prompt use?",
                    json!({"context": {"type": "string"}}),
                )
            },
        ))
}

fn greet(cx: &Context) -> Result<String> {
    Ok(match cx.elicit("user_name", "What is your name?")? {
        Elicited::Accepted(Name { name }) => format!("Hello, {name}!"),
        Elicited::Declined | Elicited::Cancelled => "Hello, stranger!".into(),
    })
}

fn sample(cx: &Context, key: &str, prompt: &str) -> Result<String> {
    let reply = cx.sample(key, Sampling::new([Message::user(prompt)], 100))?;
    Ok(format!("LLM response: {}", reply.text()))
}

fn capital(cx: &Context) -> Result<String> {
    sample(cx, "capital_question", "What is the capital of France?")
}

fn roots(cx: &Context) -> Result<String> {
    let uris: Vec<_> = cx.roots("client_roots")?.into_iter().map(|root| root.uri).collect();
    Ok(format!("Roots: {}", uris.join(", ")))
}

/// The library checks `requestState` before a handler runs, so getting an answer means it was good.
fn confirm(cx: &Context) -> Result<String> {
    Ok(format!(
        "state-ok; {}",
        form(cx, "confirm", "Please confirm", json!({"ok": {"type": "boolean"}}))?
    ))
}

/// Asks for a form in which each field without a default is required, and reports the outcome.
fn form(cx: &Context, key: &str, message: &str, fields: Value) -> Result<String> {
    let required = fields
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, field)| field.get("default").is_none());
    let required: Vec<_> = required.map(|(name, _)| name).collect();
    let schema = json!({"type": "object", "properties": fields, "required": required});
    let (action, content) = match cx.elicit_with_schema(key, message, &schema)? {
        Elicited::Accepted(content) => ("accept", content),
        Elicited::Declined => ("decline", json!({})),
        Elicited::Cancelled => ("cancel", json!({})),
    };
    Ok(format!("Elicitation completed: action={action}, content={content}"))
}

fn defaults(cx: &Context) -> Result<String> {
    let fields = json!({
        "name": {"type": "string", "default": "John Doe"},
        "age": {"type": "integer", "default": 30},
        "score": {"type": "number", "default": 95.5},
        "status": {"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
        "verified": {"type": "boolean", "default": true},
    });
    form(cx, "profile", "Please review your profile", fields)
}

fn enums(cx: &Context) -> Result<String> {
    let plain = json!({"type": "string", "enum": ["option1", "option2", "option3"]});
    let titled = json!([
        {"const": "value1", "title": "First Option"},
        {"const": "value2", "title": "Second Option"},
        {"const": "value3", "title": "Third Option"},
    ]);
    let fields = json!({
        "untitledSingle": plain,
        "titledSingle": {"type": "string", "oneOf": titled},
        "legacyEnum": {
            "type": "string",
            "enum": ["opt1", "opt2", "opt3"],
            "enumNames": ["Option One", "Option Two", "Option Three"],
        },
        "untitledMulti": {"type": "array", "items": plain},
        "titledMulti": {"type": "array", "items": {"anyOf": titled}},
    });
    form(cx, "choices", "Please choose", fields)
}
