//! A client for other MCP servers, whose tools Toolcrib offers as its own.
//! This crate connects and passes calls on. It does not know what was approved.

mod answer;
mod connection;
mod program;
mod web;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

pub use connection::Connection;
use parking_lot::Mutex;
use toolcrib_format::{CallError, UpstreamServer, codes};
pub use web::Challenge;

const MAX_MESSAGE: usize = 32 << 20;

/// The values of a server's secrets, by name.
pub type Secrets = BTreeMap<String, String>;

type Slot = Arc<tokio::sync::Mutex<Option<(Secrets, Arc<Connection>)>>>;

/// One connection to each server, made on first need and again after it is lost.
#[derive(Default)]
pub struct Connections(Mutex<HashMap<UpstreamServer, Slot>>);

impl Connections {
    /// Each server has a lock of its own, so one that hangs holds up no other.
    /// One that is busy with a call that was given up is replaced after `timeout`.
    pub async fn to(
        &self,
        server: &UpstreamServer,
        secrets: Secrets,
        timeout: Duration,
    ) -> Result<Arc<Connection>, CallError> {
        let slot = self.0.lock().entry(server.clone()).or_default().clone();
        let mut slot = slot.lock().await;
        if let Some((used, connection)) = &*slot
            && *used == secrets
            && connection.is_usable(timeout).await
        {
            return Ok(connection.clone());
        }
        *slot = None;
        let connection = Arc::new(Connection::open(server, &secrets).await?);
        *slot = Some((secrets, connection.clone()));
        Ok(connection)
    }

    pub fn any(&self) -> bool {
        !self.0.lock().is_empty()
    }

    /// Closes the connections that are no longer wanted. One that is in use ends with its last call.
    pub async fn keep(&self, wanted: impl Fn(&UpstreamServer) -> bool) {
        let unwanted: Vec<_> = self.0.lock().extract_if(|server, _| !wanted(server)).collect();
        let idle = unwanted.into_iter().filter_map(|(_, slot)| Arc::into_inner(slot.try_lock().ok()?.take()?.1));
        idle.map(Connection::close).collect::<tokio::task::JoinSet<()>>().join_all().await;
    }
}

fn unreachable(why: impl std::fmt::Display) -> CallError {
    CallError::new(codes::BACKEND_CONNECTION_FAILED, format!("the upstream server {why}"))
}
