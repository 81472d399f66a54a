//! A job's open sockets: each a real connection, or the tool's end of one that the host reads as HTTP.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::task::JoinSet;
use toolcrib_format::{CallError, codes};

const MOST_OPEN: usize = 128;
const CHUNK: usize = 256 << 10;

pub(crate) trait Connection: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Connection for T {}

pub(crate) struct Stream {
    /// None after TLS failed on it.
    pub connection: Option<Box<dyn Connection>>,
    pub host: String,
    pub port: u16,
    pub http: Option<HttpEnd>,
    /// What was read to see whether there is anything.
    unread: Vec<u8>,
    end: Option<Result<(), CallError>>,
}

pub(crate) struct HttpEnd {
    pub shared: Arc<Mutex<HttpState>>,
    /// The task that answers its requests, which ends with this.
    pub server: JoinSet<()>,
    /// The start of what was sent.
    pub first_line: Vec<u8>,
    /// Something was sent, and the tool has not waited for an answer since.
    pub is_unawaited: bool,
}

#[derive(Default)]
pub(crate) struct HttpState {
    pub is_secure: bool,
    /// Why the last request got no answer.
    pub failure: Option<CallError>,
}

#[derive(Default)]
pub(crate) struct Streams(Mutex<Open>);

#[derive(Default)]
struct Open {
    by_id: BTreeMap<usize, Arc<tokio::sync::Mutex<Stream>>>,
    next_id: usize,
    /// The servers of closed streams whose requests may not have gone out yet.
    closing: Vec<JoinSet<()>>,
}

impl Stream {
    pub fn new(connection: impl Connection + 'static, host: String, port: u16, http: Option<HttpEnd>) -> Self {
        Self { connection: Some(Box::new(connection)), host, port, http, unread: Vec::new(), end: None }
    }

    pub fn broken(&self, why: impl std::fmt::Display) -> CallError {
        CallError::new(codes::BACKEND_CONNECTION_FAILED, format!("{}:{}: {why}", self.host, self.port))
    }

    fn failure(&self) -> Option<CallError> {
        self.http.as_ref()?.shared.lock().failure.clone()
    }

    pub async fn send(&mut self, data: &[u8]) -> Result<(), CallError> {
        let sent = match &mut self.connection {
            Some(connection) => async { connection.write_all(data).await.and(connection.flush().await) }.await,
            None => Err(io::Error::other("the connection is closed")),
        };
        sent.map_err(|error| self.failure().unwrap_or_else(|| self.broken(error)))
    }

    /// Waits until it has data, or has ended. Nothing is lost if this is dropped.
    pub async fn fill(&mut self) {
        let Some(connection) = self.connection.as_mut().filter(|_| self.unread.is_empty() && self.end.is_none()) else { return };
        self.unread.reserve(CHUNK);
        self.end = match connection.read_buf(&mut self.unread).await {
            Ok(1..) => None,
            // Many servers close without saying so in TLS, which Python takes for an end too.
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Some(Err(self.broken(error))),
            _ => Some(self.failure().map_or(Ok(()), Err)),
        };
    }

    pub fn is_ready(&self) -> bool {
        !self.unread.is_empty() || self.end.is_some() || self.connection.is_none()
    }

    /// Empty at its end.
    pub fn take(&mut self, most: usize) -> Result<Vec<u8>, CallError> {
        match &self.end {
            Some(Err(error)) if self.unread.is_empty() => Err(error.clone()),
            _ => Ok(self.unread.drain(..most.min(self.unread.len())).collect()),
        }
    }

    pub fn has_unread(&self) -> bool {
        !self.unread.is_empty()
    }

    pub async fn shut_down(&mut self) {
        if let Some(connection) = &mut self.connection {
            // The other side may have gone already.
            let _ = tokio::time::timeout(std::time::Duration::from_secs(1), connection.shutdown()).await;
        }
    }
}

impl Streams {
    pub fn check_room(&self) -> Result<(), CallError> {
        let full = || CallError::new(codes::BACKEND_CONNECTION_FAILED, format!("a call may have {MOST_OPEN} sockets open"));
        if self.0.lock().by_id.len() < MOST_OPEN { Ok(()) } else { Err(full()) }
    }

    /// Answers with its id.
    pub fn add(&self, stream: Stream) -> usize {
        let open = &mut *self.0.lock();
        open.next_id += 1;
        open.by_id.insert(open.next_id, Arc::new(stream.into()));
        open.next_id
    }

    pub fn get(&self, id: usize) -> Result<Arc<tokio::sync::Mutex<Stream>>, CallError> {
        self.0.lock().by_id.get(&id).cloned().ok_or_else(|| CallError::new(codes::BACKEND_CONNECTION_FAILED, "the socket is closed"))
    }

    pub async fn close(&self, id: usize) {
        let Some(stream) = self.0.lock().by_id.remove(&id) else { return };
        let mut stream = stream.lock().await;
        stream.shut_down().await;
        if let Some(http) = stream.http.take().filter(|http| http.is_unawaited) {
            let closing = &mut self.0.lock().closing;
            closing.retain_mut(|server| server.try_join_next().is_none());
            closing.push(http.server);
        }
    }

    /// Closes each, and waits for the requests that were sent and never waited for.
    pub async fn drain(&self) {
        let ids: Vec<usize> = self.0.lock().by_id.keys().copied().collect();
        for id in ids {
            self.close(id).await;
        }
        let closing = std::mem::take(&mut self.0.lock().closing);
        for mut server in closing {
            server.join_next().await;
        }
    }

    pub fn close_all(&self) {
        *self.0.lock() = Open::default();
    }
}
