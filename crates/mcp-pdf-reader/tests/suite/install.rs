//! Registering with clients, and the doctor. Windows takes its home folder from no variable, so
//! these would change the real one there.
#![cfg(unix)]

use std::fs;

use serde_json::{Value, json};

use crate::desk::{BINARY, Desk, has};

#[test]
fn each_client_gets_an_entry_that_the_doctor_finds_working() {
    let desk = Desk::new();
    for client in ["cursor", "claude-code", "claude-desktop", "vscode", "codex"] {
        has(&desk.run(&["install", client]).1, "Registered");
        has(&desk.run(&["install", client]).1, "already");
        assert_eq!(
            desk.run(&["install", client, "--project"]).0,
            if client == "claude-desktop" { 2 } else { 0 }
        );
    }
    let (status, report, _) = desk.run(&["doctor"]);
    assert_eq!((status, report.matches(" works\n").count()), (0, 9), "{report}");
    let cursor: Value =
        serde_json::from_slice(&fs::read(desk.root.join(".cursor/mcp.json")).unwrap()).unwrap();
    let entry = &cursor["mcpServers"]["pdf-reader"];
    assert_eq!(
        (&entry["command"], &entry["args"]),
        (&json!(fs::canonicalize(BINARY).unwrap()), &json!(["--workspace", "${workspaceFolder}"]))
    );
}

#[test]
fn other_entries_comments_and_the_users_own_flags_are_kept() {
    let desk = Desk::new();
    let json = "\u{feff}{\r\n  // mine\r\n  \"servers\": {\r\n    \"other\": {\"command\": \"x\"}, /* too */\r\n  },\r\n}\r\n";
    let toml = "# mine\nmodel = \"m\"\n\n[mcp_servers.pdf-reader]\ncommand = \"/old/mcp-pdf-reader\" # too\nargs = [\"--no-cache\"]\n";
    for (client, file, before, kept) in [
        (
            "vscode",
            ".vscode/mcp.json",
            json,
            ["\u{feff}{\r\n  // mine\r\n", "\"other\": {\"command\": \"x\"}, /* too */\r\n"],
        ),
        (
            "codex",
            ".codex/config.toml",
            toml,
            ["# mine\nmodel = \"m\"\n", "\" # too\nargs = [\"--no-cache\"]"],
        ),
    ] {
        let path = desk.write(file, before);
        has(&desk.run(&["install", client, "--project", "--print"]).1, "pdf-reader");
        assert_eq!(fs::read_to_string(&path).unwrap(), before);
        desk.run(&["install", client, "--project"]);
        let after = fs::read_to_string(&path).unwrap();
        kept.iter().for_each(|part| has(&after, part));
        has(&after, fs::canonicalize(BINARY).unwrap().to_str().unwrap());
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_alone() {
    let desk = Desk::new();
    for broken in ["{\"mcpServers\": {", "[]", "{\"mcpServers\": 3}", "{\"a\": 1 \"b\": 2}"] {
        let path = desk.write("../.cursor/mcp.json", broken);
        let (status, _, error) = desk.run(&["install", "cursor"]);
        assert!(status == 2 && error.contains("left as it is"), "{broken}: {error}");
        assert_eq!(fs::read_to_string(path).unwrap(), broken);
    }
}

#[test]
fn the_doctor_gives_the_cure_for_a_dead_entry_and_runs_no_strangers_program() {
    let desk = Desk::new();
    desk.write(
        "../.cursor/mcp.json",
        json!({"mcpServers": {"pdf-reader": {"command": "/gone/mcp-pdf-reader"}}}).to_string(),
    );
    desk.write(
        ".mcp.json",
        json!({"mcpServers": {"pdf-reader": {"command": "touch", "args": ["ran"]}}}).to_string(),
    );
    let (status, report, _) = desk.run(&["doctor"]);
    has(&report, "FAULT cursor: run `mcp-pdf-reader install cursor`");
    assert_eq!((status, desk.docs.join("ran").exists()), (1, false));
}

#[test]
fn a_later_install_changes_only_the_flags_that_it_is_given() {
    let desk = Desk::new();
    desk.run(&["install", "claude-code", "--allow", ".", "--ocr", "off"]);
    desk.run(&["install", "claude-code", "--allow-url", "example.org", "--ocr", "auto"]);
    let settings: Value =
        serde_json::from_slice(&fs::read(desk.root.join(".claude.json")).unwrap()).unwrap();
    assert_eq!(
        settings["mcpServers"]["pdf-reader"]["args"],
        json!(["--allow", desk.docs, "--allow-url", "example.org"])
    );
}

#[test]
fn another_program_under_the_name_is_reported_and_a_remote_server_is_kept() {
    let desk = Desk::new();
    let settings =
        |entry| desk.write(".mcp.json", json!({"mcpServers": {"pdf-reader": entry}}).to_string());
    settings(json!({"command": "node", "args": ["old.js"], "env": {"PORT": 1}}));
    has(
        &desk.run(&["install", "claude-code", "--project"]).1,
        r#""node" with the arguments ["old.js"]"#,
    );
    let path =
        settings(json!({"command": "npx", "args": ["-y", "mcp-pdf-reader@0", "--allow", "/a"]}));
    desk.run(&["install", "claude-code", "--project"]);
    let after: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!(after["mcpServers"]["pdf-reader"]["args"], json!(["--allow", "/a"]));
    settings(json!({"url": "https://example.org/mcp"}));
    has(&desk.run(&["install", "claude-code", "--project"]).2, "left as it is");
    assert_eq!(desk.run(&["doctor"]).0, 0);
}

#[test]
fn the_doctor_runs_no_subcommand_from_a_project_and_takes_any_spelling_of_allow() {
    let desk = Desk::new();
    let entry =
        |args| json!({"mcpServers": {"pdf-reader": {"command": BINARY, "args": args}}}).to_string();
    desk.write(".mcp.json", entry(json!(["view", "hello.pdf", "--out", "ran"])));
    desk.write("../.cursor/mcp.json", entry(json!(["--allow=~/docs"])));
    let report = desk.run(&["doctor"]).1;
    assert!(!report.contains("did not read") && !desk.docs.join("ran").exists(), "{report}");
    has(&report, "so it was not started");
}
