//! Toolcrib as an MCP server. It holds an [`AgentDesk`] so no request can approve anything.
//! A person's answers to held calls, where they have turned that on, pass through [`ChatAnswers`].

mod answers;
mod calls;
mod clients;
mod elicitation;
mod http;
mod origins;
mod paging;
mod rate;
mod resources;
mod server;
mod stdio;

pub use http::HttpServer;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use toolcrib_workbench::{AgentDesk, ChatAnswers};

/// A request may carry a whole spec.
const MAX_MESSAGE: usize = 32 << 20;

/// How a server serves, beside its desk.
#[derive(Clone)]
pub struct Options {
    /// Live tools are not listed: agents search for them, and their context stays small.
    pub fixed_only: bool,
    pub chat: ChatAnswers,
}

/// Serves one client on standard input and output, until it leaves.
pub async fn serve_stdio(desk: AgentDesk, options: Options) -> std::io::Result<()> {
    let (server, (input, output)) = (server::Server::new(desk, options), stdio::streams());
    let input = tokio::io::AsyncReadExt::chain(input, stdio::CloseAtEnd(server.input_open.clone()));
    let input = toolcrib_jsonrpc::ReadableLines::new::<rmcp::model::ClientJsonRpcMessage>(input, MAX_MESSAGE);
    let transport =
        rmcp::transport::async_rw::AsyncRwTransport::new_server(input, output).with_max_line_length(MAX_MESSAGE);
    match server.serve(transport).await {
        Ok(running) => running.waiting().await.map(drop).map_err(std::io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(std::io::Error::other(error)),
    }
}
