//! Finding files, and keeping to the allowed folders.

use mcp_pdf::{Reader, Settings};
use serde_json::json;

use crate::desk::{Desk, Tools, has, lacks};

#[test]
fn a_name_is_found_however_it_was_pasted() {
    let desk = Desk::new();
    let path = desk.pdf("my café #1.dat", ["Found."]);
    let uri = url::Url::from_file_path(&path).unwrap();
    let reader = desk.reader();
    for typed in
        ["my café #1.dat", "'./my cafe\u{301} #1.dat' ", uri.as_str(), path.to_str().unwrap()]
    {
        has(&reader.text("read", json!({"file_path": typed})), "Found.");
    }
}

#[tokio::test]
async fn started_in_the_home_folder_it_does_not_guess_at_a_relative_path() {
    let desk = Desk::new();
    let mut command = desk.command(&["--workspace", "${workspaceFolder}"]);
    command.current_dir(&desk.root);
    let mut client =
        mcp_core::testing::Client::spawn(command).open(mcp_core::Revision::LATEST).await;
    has(
        &client.call("read_pdf", json!({"file_path": "docs/hello.pdf"})).await.text(),
        "--workspace",
    );
    has(&client.call("read_pdf", json!({"file_path": "~/docs/hello.pdf"})).await.text(), "Hello");
    assert_eq!(
        desk.command(&["read", "docs/hello.pdf"])
            .current_dir(&desk.root)
            .output()
            .unwrap()
            .status
            .code(),
        Some(0)
    );
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_allowed_folders_shows_not_even_whether_it_exists() {
    let desk = Desk::new();
    let outside = desk.pdf("../secret/there.pdf", ["Classified."]);
    desk.pdf("../docs-too/there.pdf", ["Classified."]);
    for (link, target) in [
        ("file.pdf", "../secret/there.pdf"),
        ("dangling.pdf", "../secret/absent.pdf"),
        ("folder", "../secret"),
    ] {
        std::os::unix::fs::symlink(target, desk.docs.join(link)).unwrap();
    }
    let reader =
        Reader::new(Settings { allow: vec![desk.docs.clone()], ..desk.settings() }).unwrap();
    let refusal = reader.error("read", json!({"file_path": outside}));
    has(&refusal, "--allow");
    for path in [
        "../secret/absent.pdf",
        "../absent/x.pdf",
        "../docs-too/there.pdf",
        "file.pdf",
        "dangling.pdf",
        "folder/there.pdf",
        "folder/absent.pdf",
        "folder",
        "..",
    ] {
        assert_eq!(reader.error("info", json!({"file_path": path})), refusal, "{path}");
    }
    let by_way_of = |folder: &str| {
        reader.text("read", json!({"file_path": format!("../{folder}/../docs/hello.pdf")}))
    };
    assert_eq!(by_way_of("secret"), by_way_of("absent"));
    lacks(
        &reader.text("search", json!({"file_path": ".", "search_text": "classified"})),
        "Classified",
    );
    assert!(reader.complete("../secret/").is_empty() && reader.complete("fo") == ["form.pdf"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_being_opened() {
    let desk = Desk::new();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(desk.docs.join("pipe.pdf"))
            .status()
            .unwrap()
            .success()
    );
    has(&desk.reader().error("read", json!({"file_path": "pipe.pdf"})), "not a regular file");
    lacks(&desk.reader().text("info", json!({"file_path": "."})), "pipe.pdf");
}

#[test]
fn a_program_that_forgot_its_worker_call_or_has_another_version_is_told() {
    let desk = Desk::new();
    let error = |worker: &[&str]| {
        let settings =
            Settings { worker: worker.iter().map(Into::into).collect(), ..desk.settings() };
        Reader::new(settings).unwrap().error("read", json!({"file_path": "hello.pdf"}))
    };
    has(&error(&[]), "mcp_pdf::worker_main()");
    #[cfg(unix)]
    has(&error(&["echo", "mcp-pdf worker 0000000000000000"]), "Restart the server");
}
