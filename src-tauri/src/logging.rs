//! The window's log: warnings on standard error, and a rolling file that Help opens.

use std::path::PathBuf;

use tauri::{AppHandle, Manager};
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

const DAYS_KEPT: usize = 7;

/// The system's place for a program's logs.
pub fn folder(app: &AppHandle) -> tauri::Result<PathBuf> {
    app.path().app_log_dir()
}

fn open_file(app: &AppHandle) -> Result<RollingFileAppender, Box<dyn std::error::Error>> {
    let folder = folder(app)?;
    std::fs::create_dir_all(&folder)?;
    let builder = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    Ok(builder.filename_prefix("toolcrib").filename_suffix("log").build(folder)?)
}

pub fn start(app: &AppHandle) {
    let asked = EnvFilter::try_from_env("TOOLCRIB_LOG").unwrap_or_else(|_| EnvFilter::new("error,toolcrib=warn"));
    let console = fmt::layer().with_writer(std::io::stderr).with_filter(asked);
    let (file, failure) = match open_file(app) {
        Ok(file) => (Some(file), None),
        Err(error) => (None, Some(error)),
    };
    // Only Toolcrib's own events, whatever TOOLCRIB_LOG says: a library's may hold what was sent.
    let own_events = Targets::new().with_target("toolcrib", Level::INFO);
    let file = file.map(|file| fmt::layer().with_ansi(false).with_writer(file).with_filter(own_events));
    tracing_subscriber::registry().with(console).with(file).init();
    if let Some(error) = failure {
        tracing::warn!("no log file is kept: {error}");
    }
}
