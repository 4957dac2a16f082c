//! hello on rmcp, over stdio.

mod hello;

use rmcp::ServiceExt;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    hello::Hello.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
