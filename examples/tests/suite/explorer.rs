//! The explorer, in a temporary folder.

use std::fs;
use std::path::PathBuf;

use mcp_core::Revision;
use mcp_core::testing::Client;
use serde_json::json;
use tempfile::TempDir;

/// A root folder, with a file beside it that must stay out of reach.
async fn explore() -> (TempDir, PathBuf, Client) {
    let outer = TempDir::new().unwrap();
    let root = outer.path().join("root");
    fs::create_dir_all(root.join("docs")).unwrap();
    fs::write(root.join("hello.txt"), "Hello,\nworld").unwrap();
    fs::write(root.join("image.bin"), [0x89, 0, 1]).unwrap();
    fs::write(outer.path().join("outside.txt"), "Out of reach").unwrap();
    let client =
        Client::new(&mcp_examples::explorer::server(&root).unwrap()).open(Revision::LATEST).await;
    (outer, root, client)
}

#[tokio::test]
async fn it_lists_and_reads_or_says_why_not() {
    let (_outer, _, mut client) = explore().await;
    for path in [".", "docs", "hello.txt", ".."] {
        client.call("list_directory", json!({"path": path})).await;
    }
    for path in ["docs/../hello.txt", "image.bin", "docs", "missing.txt", "../outside.txt"] {
        client.call("read_file", json!({"path": path})).await;
    }
    insta::assert_snapshot!(client.close().await);
}

#[cfg(unix)]
#[tokio::test]
async fn no_path_or_link_leads_outside() {
    use std::os::unix::fs::symlink;
    let (outer, root, mut client) = explore().await;
    symlink("../outside.txt", root.join("file")).unwrap();
    symlink(outer.path(), root.join("folder")).unwrap();
    symlink("../hello.txt", root.join("docs/inside")).unwrap();
    for path in [
        "file".into(),
        "folder/outside.txt".into(),
        outer.path().join("outside.txt"),
        root.join("../outside.txt"),
    ] {
        assert!(
            client
                .call("read_file", json!({"path": path}))
                .await
                .text()
                .contains("outside the root"),
            "{path:?}"
        );
    }
    assert!(client.call("list_directory", json!({"path": "folder"})).await.is_error());
    for path in ["docs/inside".into(), root.join("hello.txt")] {
        assert_eq!(client.call("read_file", json!({"path": path})).await.text(), "Hello,\nworld");
    }
}

#[tokio::test]
async fn long_replies_come_in_parts_that_add_up() {
    let (_outer, root, mut client) = explore().await;
    let names: Vec<_> = (0..600).map(|number| format!("{number:03}")).collect();
    names.iter().for_each(|name| fs::write(root.join("docs").join(name), "").unwrap());
    let text = "€".repeat(30_000);
    fs::write(root.join("long.txt"), &text).unwrap();
    let listing = names.iter().map(|name| format!("[FILE] {name}")).collect::<Vec<_>>().join("\n");

    for (tool, path, joint, whole) in
        [("read_file", "long.txt", "", text), ("list_directory", "docs", "\n", listing)]
    {
        let (mut parts, mut offset) = (Vec::new(), Some("0".to_owned()));
        while let Some(start) = offset {
            let reply = client.call(tool, json!({"path": path, "offset": start})).await.text();
            offset = reply.split_once("offset=").map(|(_, rest)| rest.replace(".]", ""));
            parts.push(
                reply
                    .rsplit_once('\n')
                    .filter(|_| offset.is_some())
                    .map_or(&*reply, |(part, _)| part)
                    .to_owned(),
            );
        }
        assert!(parts.len() > 1 && parts.join(joint) == whole, "{tool}");
    }
}
