//! Whole conversations with the binary over stdio.

use insta::assert_snapshot;
use mcp_core::Revision;
use serde_json::json;

use crate::desk::{Desk, has};

/// Snapshots a conversation in `fixtures/transcripts`.
fn snapshot(name: &str, desk: &Desk, transcript: &str) {
    insta::with_settings!({snapshot_path => "../../../../fixtures/transcripts", prepend_module_to_snapshot => false, omit_expression => true}, {
        assert_snapshot!(name, desk.anywhere(transcript));
    });
}

#[tokio::test]
async fn an_agent_looks_searches_reads_and_views() {
    let desk = Desk::new();
    let mut client = desk.client(Revision::LATEST).await;
    let tools = client.request("tools/list", json!({})).await;
    assert!(tools.message().to_string().len() < 5000);
    client.call("get_pdf_info", json!({"file_path": "report.pdf"})).await;
    client
        .call("search_in_pdf", json!({"file_path": "report.pdf", "search_text": "revenue"}))
        .await;
    client
        .call("search_in_pdf", json!({"file_path": ".", "search_text": "what are the risks?"}))
        .await;
    client.call("read_pdf", json!({"file_path": "report.pdf"})).await;
    client
        .call("read_pdf", json!({"file_path": "report.pdf", "pages": "label:2", "format": "text"}))
        .await;
    client.call("get_pdf_info", json!({"file_path": "."})).await;
    snapshot("pdf-report", &desk, &client.close().await);
}

#[tokio::test]
async fn everything_on_a_page_is_in_the_normal_read() {
    let desk = Desk::new();
    let mut client = desk.client(Revision::LATEST).await;
    for file in [
        "form.pdf",
        "marked.pdf",
        "xfa.pdf",
        "parcel.pdf#attachment=inner.pdf",
        "parcel.pdf#attachment=invoice.xml",
    ] {
        client.call("read_pdf", json!({"file_path": file})).await;
    }
    client.call("search_in_pdf", json!({"file_path": "marked.pdf", "search_text": "white"})).await;
    client.call("get_pdf_info", json!({"file_path": "parcel.pdf"})).await;
    snapshot("pdf-extras", &desk, &client.close().await);
}

#[tokio::test]
async fn each_failure_says_what_to_do() {
    let desk = Desk::new();
    desk.write("empty.pdf", "");
    desk.write("page.pdf", "<!DOCTYPE html><html><body>Sign in</body></html>");
    desk.write("cut.pdf", &std::fs::read(desk.docs.join("report.pdf")).unwrap()[..60]);
    let mut client = desk.client(Revision::LATEST).await;
    for file in [
        "reprot.pdf",
        "empty.pdf",
        "page.pdf",
        "cut.pdf",
        "locked.pdf",
        ".",
        "https://example.org/a.pdf",
        "parcel.pdf#attachment=x",
    ] {
        assert!(client.call("read_pdf", json!({"file_path": file})).await.is_error());
    }
    for (name, value) in [
        ("pages", "9"),
        ("pages", "xii"),
        ("pages", "label:xii"),
        ("section", "Weather"),
        ("cursor", "abc"),
        ("page", "1"),
    ] {
        assert!(
            client
                .call("read_pdf", json!({"file_path": "report.pdf", name: value}))
                .await
                .is_error()
        );
    }
    client.call("read_pdf", json!({"file_path": "locked.pdf", "password": "Sesame"})).await;
    client
        .call(
            "search_in_pdf",
            json!({"file_path": "report.pdf", "search_text": "(a", "mode": "regex"}),
        )
        .await;
    client
        .call(
            "view_pdf_page",
            json!({"file_path": "report.pdf", "page": 1, "region": [0, 0, 612, 792]}),
        )
        .await;
    snapshot("pdf-errors", &desk, &client.close().await);
}

#[tokio::test]
async fn prompts_are_offered_and_their_paths_completed() {
    let desk = Desk::new();
    let mut client = desk.client(Revision::LATEST).await;
    client.request("prompts/list", json!({})).await;
    let argument = json!({"name": "file_path", "value": "Re"});
    client
        .request(
            "completion/complete",
            json!({"ref": {"type": "ref/prompt", "name": "ask_pdf"}, "argument": argument}),
        )
        .await;
    let arguments = json!({"file_path": "report.pdf", "question": "What was the revenue?"});
    client.request("prompts/get", json!({"name": "ask_pdf", "arguments": arguments})).await;
    snapshot("pdf-prompts", &desk, &client.close().await);
}

#[tokio::test]
async fn every_revision_gets_text_pictures_and_progress() {
    let desk = Desk::new();
    for revision in Revision::ALL {
        let mut client = desk.client(revision).await;
        client.request("tools/list", json!({})).await;
        let arguments = json!({"file_path": "report.pdf", "pages": [2, 3], "max_tokens": "500", "cursor": null});
        let call =
            json!({"name": "read_pdf", "arguments": arguments, "_meta": {"progressToken": 1}});
        has(&client.request("tools/call", call).await.text(), "<!-- page 3 (printed 2) -->");
        let view =
            client.call("view_pdf_page", json!({"file_path": "report.pdf", "page": 2})).await;
        assert_eq!(view.result()["content"][1]["mimeType"], "image/png");
        has(&client.close().await, "notifications/progress");
    }
}
