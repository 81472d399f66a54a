//! What comes from a file, standard input or the keyboard.

use std::io::{IsTerminal, Read};
use std::path::Path;

use serde_json::Value;
use toolcrib_format::{RunControl, Spec, document};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_review::read_spec;
use toolcrib_sandbox::Control;
use toolcrib_workbench::{RiskyStep, Workbench};

use crate::output::{Output, remark};

const MAX_ARGUMENTS: usize = 32 << 20;

/// Reads one byte past the limit, so that whoever parses it can refuse it.
fn bounded(source: impl Read, limit: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

pub fn standard_input() -> Result<Vec<u8>> {
    Ok(bounded(std::io::stdin(), document::MAX_BYTES)?)
}

pub fn spec(source: &Path) -> Result<Spec> {
    if source == Path::new("-") { Ok(Spec::parse(&standard_input()?, "standard input")?) } else { read_spec(source) }
}

/// JSON, `@FILE`, or `-`.
pub fn arguments(given: &str) -> Result<Value> {
    let bytes = match given.strip_prefix('@').map(Path::new) {
        Some(file) => {
            std::fs::File::open(file).and_then(|opened| bounded(opened, MAX_ARGUMENTS)).map_err(Error::at(file))?
        }
        None if given == "-" => bounded(std::io::stdin(), MAX_ARGUMENTS)?,
        None => given.into(),
    };
    let invalid = |why: String| Error::new(ErrorCode::InvalidInput, format!("--args {why}"));
    if bytes.len() > MAX_ARGUMENTS {
        return Err(invalid(format!("is over the limit of {} MB", MAX_ARGUMENTS >> 20))
            .hint("Put the data in a folder that the tool may read."));
    }
    serde_json::from_str(&document::decode(&bytes)?)
        .map_err(|error| invalid(format!("is not valid JSON: {error}")).hint(r#"Write it like '{"text": "hello"}'."#))
}

/// Hears Ctrl-C from now on, and not only while it is awaited.
#[cfg(unix)]
pub fn interrupts() -> std::io::Result<tokio::signal::unix::Signal> {
    tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())
}

#[cfg(windows)]
pub use tokio::signal::windows::ctrl_c as interrupts;

pub fn stopped_by_ctrl_c() -> Control {
    let control = Control::default();
    let stopper = control.clone();
    if let Ok(mut interrupts) = interrupts() {
        tokio::spawn(async move { interrupts.recv().await.map(|()| stopper.set(RunControl::Stop)) });
    }
    control
}

/// Asks a person at a terminal before a step that destroys something or has a real effect. Scripts are not asked.
pub fn confirm(workbench: &Workbench, step: RiskyStep, output: Output) -> Result<()> {
    if output.json || !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return Ok(());
    }
    let Some(consequences) = workbench.consequences(step)? else { return Ok(()) };
    remark(&consequences);
    if agrees("Go on?")? { Ok(()) } else { Err(Error::new(ErrorCode::Refused, "nothing was done")) }
}

/// Asks at the terminal. Anything but yes is no.
pub fn agrees(question: &str) -> Result<bool> {
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
