//! What a tool can ask of its host: a module for each capability, which checks the permission and notes the use.

pub mod caller;
pub mod compute;
pub mod files;
pub mod http;
mod http_fixtures;
mod http_stream;
pub mod isolated;
pub mod knowledge;
pub mod model;
pub mod state;
pub mod streams;
pub mod tools;
pub mod undo;
pub mod websocket;
