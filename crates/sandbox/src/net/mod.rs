//! The network itself: connections, addresses, and secrets on the wire. What a tool may reach is decided above.

pub mod address;
mod clients;
pub mod secrets;
mod sockets;
pub mod streams;
pub mod tls;

pub(crate) use clients::{Clients, Route, proxy_for};
pub(crate) use sockets::Sockets;
pub(crate) use streams::Streams;

pub(crate) const MAX_BODY: usize = 32 << 20;

#[derive(Clone, Default)]
pub(crate) struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    pub timeout_s: Option<f64>,
    pub follow_redirects: bool,
}

pub(crate) struct Response {
    pub status: u16,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

pub(crate) fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}
