//! The tools for a person.

use std::fs;
use std::process::Stdio;

use crate::desk::{Desk, book, has, lacks};

#[test]
fn search_exits_and_colours_as_grep_does() {
    let desk = Desk::new();
    let status = |file, text| desk.run(&["search", file, text]).0;
    assert_eq!(
        [
            status("report.pdf", "frost"),
            status("report.pdf", "frost risk"),
            status("absent.pdf", "frost"),
            status(".", "xyzzy")
        ],
        [0, 1, 2, 2]
    );
    lacks(&desk.run(&["search", "report.pdf", "frost"]).1, "\x1b");
    let coloured = desk
        .command(&["search", "report.pdf", "frost"])
        .env("CLICOLOR_FORCE", "1")
        .env_remove("NO_COLOR")
        .output()
        .unwrap();
    has(&String::from_utf8(coloured.stdout).unwrap(), "\x1b[1;31mfrost\x1b[0m");
}

#[test]
fn read_has_no_budget_and_ends_quietly_in_a_closed_pipe() {
    let desk = Desk::new();
    desk.write("book.pdf", book(60));
    has(&desk.run(&["read", "book.pdf"]).1, "<!-- page 60 -->");
    let mut read = desk
        .command(&["read", "book.pdf"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(read.stdout.take());
    let output = read.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_folder_is_converted_past_bad_files_and_nothing_is_replaced_unasked() {
    let desk = Desk::new();
    desk.pdf("in/a.pdf", ["Apples."]);
    desk.pdf("in/a", ["Apricots."]);
    desk.pdf("in/deep/b.v2.PDF", ["Berries."]);
    desk.write("in/bad.pdf", "no");
    let read = |name| fs::read_to_string(desk.docs.join("out").join(name)).unwrap();
    let (status, _, errors) = desk.run(&["read", "in", "--out-dir", "out"]);
    assert!(
        status == 2
            && errors.contains("bad.pdf: The file is not a PDF")
            && errors.contains("Wrote 3 of 4"),
        "{errors}"
    );
    assert!(
        read("a.md").contains("Apricots")
            && read("a.pdf.md").contains("Apples")
            && read("deep/b.v2.md").contains("Berries")
    );
    desk.write("out/a.md", "mine");
    has(&desk.run(&["read", "in", "--out-dir", "out"]).2, "--force");
    assert_eq!(read("a.md"), "mine");
    desk.run(&["read", "in", "--out-dir", "out", "--force"]);
    has(&read("a.md"), "Apricots");
}

#[test]
fn view_writes_a_new_file_and_a_password_can_come_from_the_environment() {
    let desk = Desk::new();
    let view = || {
        desk.command(&["view", "locked.pdf", "--out", "a.png"])
            .env("MCP_PDF_PASSWORD", "sesame")
            .output()
            .unwrap()
    };
    assert_eq!([view().status.code(), view().status.code()], [Some(0), Some(2)]);
    assert!(fs::read(desk.docs.join("a.png")).unwrap().starts_with(b"\x89PNG"));
}
