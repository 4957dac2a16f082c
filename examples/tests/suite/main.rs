//! The examples' contracts. Whatever they fetch comes from a mock on a loopback port.

mod conformance;
mod explorer;
mod hello;
mod linkcheck;
mod notes;
mod weather;

/// Serves `app` on a free port of a loopback address, and gives its URL with no closing slash.
async fn mock(address: &str, app: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind((address, 0)).await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, app).into_future());
    url
}

/// A site that hangs up on every connection.
async fn rude_mock() -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    url
}
