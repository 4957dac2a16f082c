//! The cache may cost time, and never a result or a secret.

use std::fs;

use mcp_pdf::{Reader, Settings};
use serde_json::json;

use crate::desk::{Desk, Tools, book, has};

/// A reader that can only answer from the cache.
fn without_workers(desk: &Desk) -> Reader {
    Reader::new(Settings { worker: vec!["no-such-program".into()], ..desk.settings() }).unwrap()
}

#[test]
fn after_a_restart_pages_come_from_the_disk_until_it_is_cleared() {
    let desk = Desk::new();
    let search = json!({"file_path": "report.pdf", "search_text": "revenue"});
    assert_eq!(
        desk.reader().text("search", search.clone()),
        without_workers(&desk).text("search", search.clone())
    );
    #[cfg(unix)]
    for path in [desk.cache.clone(), desk.cache.join("pages.sqlite")] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
    }
    assert_eq!(desk.run(&["cache", "clear"]).0, 0);
    has(&without_workers(&desk).error("search", search), "could not be started");
    assert_eq!(desk.run(&["--no-cache", "read", "report.pdf"]).0, 0);
    assert!(!desk.cache_holds("third quarter"));
}

#[cfg(unix)]
#[test]
fn a_file_changed_in_place_with_its_size_and_time_kept_is_read_again() {
    let desk = Desk::new();
    let (reader, read) = (desk.reader(), json!({"file_path": "a.pdf"}));
    let time = desk.pdf("a.pdf", ["Version 0."]).metadata().unwrap().modified().unwrap();
    for version in 1..6 {
        let path = desk.pdf("a.pdf", [format!("Version {version}.")]);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        has(&reader.text("read", read.clone()), &format!("Version {version}."));
    }
}

#[test]
fn a_protected_file_needs_its_password_every_time_and_stays_off_the_disk() {
    let desk = Desk::new();
    let reader = desk.reader();
    let search = |password: &str| json!({"file_path": "locked.pdf", "search_text": "vault", "password": password});
    has(&reader.text("search", search("sesame")), "marmalade");
    has(&reader.error("search", search("")), "needs a password");
    has(&reader.error("search", search("wrong")), "password is wrong");
    has(&reader.text("read", json!({"file_path": "hello.pdf", "password": "sesame"})), "Hello");
    assert!(
        desk.cache_holds("Hello from")
            && !desk.cache_holds("marmalade")
            && !desk.cache_holds("sesame")
    );
}

#[test]
fn the_text_of_changed_and_deleted_files_is_purged() {
    let desk = Desk::new();
    let (reader, search) = (desk.reader(), json!({"file_path": ".", "search_text": "x"}));
    let gone = desk.pdf("gone.pdf", ["bergamot"]);
    desk.pdf("changed.pdf", ["kumquat"]);
    reader.text("search", search.clone());
    assert!(desk.cache_holds("bergamot") && desk.cache_holds("kumquat"));
    fs::remove_file(gone).unwrap();
    desk.pdf("changed.pdf", ["loquat"]);
    reader.text("search", search);
    assert!(!desk.cache_holds("bergamot") && !desk.cache_holds("kumquat"));
}

#[test]
fn a_damaged_or_unusable_cache_changes_no_result() {
    let desk = Desk::new();
    let read =
        |settings| Reader::new(settings).unwrap().text("read", json!({"file_path": "report.pdf"}));
    let (right, file) = (read(desk.settings()), desk.cache.join("pages.sqlite"));
    let mut bytes = fs::read(&file).unwrap();
    let at = bytes.windows(6).position(|window| window == b"18,870").unwrap();
    bytes[at] = b'7';
    for damaged in [&bytes[..], &bytes[..bytes.len() / 2], b"not a database"] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(read(desk.settings()), right);
    }
    assert_eq!(read(Settings { cache: Some(file.join("under-a-file")), ..desk.settings() }), right);
    assert!(desk.cache_holds("18,870"));
}

#[test]
fn the_least_recently_used_documents_leave_a_full_cache() {
    let desk = Desk::new();
    let mut settings = desk.settings();
    settings.limits.cache_disk = 420_000;
    let search = |name: &str| json!({"file_path": name, "search_text": "frost"});
    for name in ["a", "b", "c", "d", "e", "f"] {
        desk.write(name, book(24));
        let reader = Reader::new(settings.clone()).unwrap();
        [name, "a"].iter().for_each(|name| drop(reader.text("search", search(name))));
    }
    assert!(
        desk.cache.join("pages.sqlite").metadata().unwrap().len() <= settings.limits.cache_disk
    );
    let is_cached =
        |name| without_workers(&desk).reply("search", search(name), &Default::default()).is_ok();
    assert_eq!(["a", "b", "f"].map(is_cached), [true, false, true]);
}

#[test]
fn several_servers_share_one_cache() {
    let desk = Desk::new();
    desk.write("book.pdf", book(70));
    let search = || desk.run(&["search", "book.pdf", "w69x3y3"]);
    std::thread::scope(|scope| {
        for server in [(); 4].map(|()| scope.spawn(search)) {
            has(&server.join().unwrap().1, "- p. 70: ");
        }
    });
}
