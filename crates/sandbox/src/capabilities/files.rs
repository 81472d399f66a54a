//! Files, for guests that have no file API of their own. The disk checks the permissions.

use std::io;

use base64::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use toolcrib_format::{CallError, codes};

use crate::disk::Refusal;
use crate::host::Host;
use crate::protocol::from_base64;

#[derive(Deserialize)]
pub(crate) struct At {
    path: String,
}

#[derive(Deserialize)]
pub(crate) struct Write {
    path: String,
    data: String,
    #[serde(default)]
    append: bool,
    mode: Option<u32>,
}

#[derive(Deserialize)]
pub(crate) struct Move {
    path: String,
    to: String,
}

#[derive(Deserialize)]
pub(crate) struct Stat {
    path: String,
    /// Describes a link itself, not what it leads to.
    #[serde(default)]
    link: bool,
}

/// The error that a tool gets for a failure at `path`.
pub(crate) fn file_error(path: &str) -> impl Fn(io::Error) -> CallError {
    move |error| match error.get_ref().and_then(|inner| inner.downcast_ref::<Refusal>()) {
        Some(refusal) => refusal.0.clone(),
        None if error.kind() == io::ErrorKind::NotFound => {
            CallError::new(codes::FILE_NOT_FOUND, format!("{path}: no such file or folder"))
        }
        None => CallError::new(codes::FILE_ERROR, format!("{path}: {error}")),
    }
}

fn resolve(host: &Host, path: &str) -> Result<String, CallError> {
    host.disk.resolve(path).map_err(file_error(path))
}

pub(crate) fn read(host: &Host, At { path }: At) -> Result<Value, CallError> {
    let bytes = host.disk.read(&resolve(host, &path)?).map_err(file_error(&path))?;
    Ok(BASE64_STANDARD.encode(bytes).into())
}

pub(crate) fn write(host: &Host, Write { path, data, append, mode }: Write) -> Result<(), CallError> {
    host.disk.write_with_mode(&resolve(host, &path)?, &from_base64(&data)?, append, mode).map_err(file_error(&path))
}

pub(crate) fn copy(host: &Host, Move { path, to }: Move) -> Result<(), CallError> {
    host.disk.copy(&resolve(host, &path)?, &resolve(host, &to)?).map_err(file_error(&path))
}

pub(crate) fn rename(host: &Host, Move { path, to }: Move) -> Result<(), CallError> {
    host.disk.move_to(&resolve(host, &path)?, &resolve(host, &to)?).map_err(file_error(&path))
}

pub(crate) fn list(host: &Host, At { path }: At) -> Result<Value, CallError> {
    let entries = host.disk.list(&resolve(host, &path)?).map_err(file_error(&path))?;
    Ok(entries.into_iter().map(|(name, _)| name).collect())
}

pub(crate) fn stat(host: &Host, Stat { path, link }: Stat) -> Result<Value, CallError> {
    let expanded = resolve(host, &path)?;
    if link && host.disk.link_target(&expanded).is_some() {
        return Ok(json!({"directory": false, "size": 0, "link": true}));
    }
    let stat = host.disk.stat(&expanded).map_err(file_error(&path))?;
    let modified = stat
        .modified
        .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok())
        .unwrap_or(crate::disk::Stat::UNDATED);
    Ok(json!({
        "directory": stat.directory,
        "size": stat.size,
        "mode": stat.mode,
        "modified": modified.as_secs_f64() * 1000.0,
    }))
}

pub(crate) fn make_folder(host: &Host, At { path }: At) -> Result<(), CallError> {
    host.disk.make_folder(&resolve(host, &path)?).map_err(file_error(&path))
}

pub(crate) fn remove(host: &Host, At { path }: At) -> Result<(), CallError> {
    host.disk.remove(&resolve(host, &path)?, None).map_err(file_error(&path))
}
