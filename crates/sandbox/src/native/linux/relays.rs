//! Carries the connections of native code from its listeners to the real servers.
//!
//! The kernel completes a connection to a listener before the host has tried the server. A process that only sends, or
//! that only tests the port, never learns of a failure. So a connection that failed also fails the call.

use std::io;
use std::sync::{Arc, OnceLock};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use toolcrib_format::{CallError, codes};

use crate::capabilities::streams::{self, LINGER_S};
use crate::failed;
use crate::host::Host;

const MOST_CONNECTIONS: usize = 128;

/// Dropping this cuts every connection.
#[derive(Default)]
pub(in crate::native) struct Relays {
    tasks: JoinSet<()>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    process_ended: CancellationToken,
    first_failure: OnceLock<CallError>,
}

impl Relays {
    pub(super) fn start(
        &mut self,
        host: &Arc<Host>,
        listener: std::net::TcpListener,
        name: String,
        port: u16,
    ) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        let relay = Arc::new(Relay { host: host.clone(), shared: self.shared.clone(), name, port });
        self.tasks.spawn(async move {
            if let Err(error) = relay.serve(listener).await {
                relay.fail(failed(format!("a connection to {}:{port} could not be relayed: {error}", relay.name)));
            }
        });
        Ok(())
    }

    /// Delivers what the process sent before it was ended. Fails if one of its connections did.
    pub async fn finish(self, host: &Host) -> Result<(), CallError> {
        if self.tasks.is_empty() {
            return Ok(());
        }
        self.shared.process_ended.cancel();
        let control = &host.job.control;
        let delivered = control.until_stopped(control.timeout(Some(LINGER_S), self.tasks.join_all())).await?;
        if let Some(failure) = self.shared.first_failure.get() {
            return Err(failure.clone());
        }
        let late = || format!("{LINGER_S} s after the tool returned, a server had not taken what it sent over `tcp`");
        delivered.map(drop).ok_or_else(|| CallError::new(codes::TIMEOUT, late()))
    }
}

/// The way to one granted address.
struct Relay {
    host: Arc<Host>,
    shared: Arc<Shared>,
    name: String,
    port: u16,
}

impl Relay {
    /// The warning gives the cause when the tool fails with an error of its own.
    fn fail(&self, error: CallError) {
        self.host.journal.warn(&error.message);
        self.shared.first_failure.get_or_init(|| error);
    }

    async fn serve(self: &Arc<Self>, listener: TcpListener) -> io::Result<()> {
        let mut connections = JoinSet::new();
        while let Some(accepted) = self.shared.process_ended.run_until_cancelled(listener.accept()).await {
            self.admit(accepted?.0, &mut connections).await;
        }
        // The runtime may not have heard of the last ones yet, so the kernel is asked.
        for waiting in listener.into_std()?.incoming() {
            let inside = match waiting {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                other => other?,
            };
            inside.set_nonblocking(true)?;
            self.admit(TcpStream::from_std(inside)?, &mut connections).await;
        }
        connections.join_all().await;
        Ok(())
    }

    /// Waits for room first.
    async fn admit(self: &Arc<Self>, mut inside: TcpStream, connections: &mut JoinSet<()>) {
        if connections.len() >= MOST_CONNECTIONS {
            connections.join_next().await;
        }
        let relay = self.clone();
        connections.spawn(async move {
            match streams::connect(&relay.host, &relay.name, relay.port).await {
                Ok(outside) => {
                    if relay.carry(&mut inside, outside).await.is_err() {
                        reset(inside);
                    }
                }
                Err(error) => {
                    relay.fail(error);
                    reset(inside);
                }
            }
        });
    }

    /// Copies both ways. Fails if the server's side broke, whereas what a process sent before it left still goes out.
    async fn carry(&self, inside: &mut TcpStream, mut outside: TcpStream) -> io::Result<()> {
        let _ = inside.set_nodelay(true);
        let ((mut from_process, mut to_process), (mut from_server, mut to_server)) = (inside.split(), outside.split());
        let sending = async {
            let _ = tokio::io::copy(&mut from_process, &mut to_server).await;
            let _ = to_server.shutdown().await;
            Ok(())
        };
        let receiving = async {
            let mut buffer = vec![0; 32 << 10];
            while let count @ 1.. = from_server.read(&mut buffer).await?
                && to_process.write_all(&buffer[..count]).await.is_ok()
            {}
            let _ = to_process.shutdown().await;
            io::Result::Ok(())
        };
        let receiving = async { self.shared.process_ended.run_until_cancelled(receiving).await.unwrap_or(Ok(())) };
        tokio::try_join!(sending, receiving).map(drop)
    }
}

/// A plain close would read as the proper end of the server's answer.
fn reset(inside: TcpStream) {
    let _ = inside.set_zero_linger();
}
