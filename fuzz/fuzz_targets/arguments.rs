//! No text given as pages, a region, a cursor or a phrase may panic, or be taken for a cursor.
#![no_main]

use std::sync::LazyLock;

use mcp_pdf::{Call, Mode, Pages, Reader, Region, SearchArgs, Settings};

/// A reader whose workspace is an empty folder, so that a search needs no worker.
static READER: LazyLock<Reader> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join("mcp-pdf-fuzz-empty");
    std::fs::create_dir_all(&folder).unwrap();
    Reader::new(Settings { workspace: Some(folder), cache: None, ..Settings::default() }).unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = (text.parse::<Pages>(), serde_json::from_str::<Pages>(text));
    if let Ok(region) = text.parse::<Region>() {
        assert_eq!(region.to_string().parse(), Ok(region));
    }
    let search = |search_text: &str, cursor: Option<&str>| {
        let (search_text, cursor) = (search_text.into(), cursor.map(String::from));
        let (file_path, mode) = (".".into(), Some(Mode::Exact));
        let args = SearchArgs { file_path, search_text, cursor, mode, ..SearchArgs::default() };
        READER.search(&args, &Call::default())
    };
    _ = search(text, None);
    assert!(text.trim().is_empty() || search("a", Some(text)).is_err());
});
