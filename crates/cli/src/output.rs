//! What a command answers, as JSON for scripts or as text for people.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Value, json};
use toolcrib_format::invisible::revealed;
use toolcrib_library::Error;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

#[derive(Default)]
pub struct Report {
    /// None for a command that has written all that it has to say.
    pub json: Option<Value>,
    pub text: String,
    /// For standard error, when the answer is text.
    pub remarks: String,
    pub failed: bool,
}

impl Report {
    pub fn new(json: impl Serialize, text: impl Into<String>) -> Self {
        Self { json: Some(json!(json)), text: text.into(), ..Self::default() }
    }

    pub fn path(path: PathBuf) -> Self {
        Self::new(json!({"path": path.to_string_lossy()}), path.to_string_lossy())
    }

    pub fn removed(name: &str) -> Self {
        Self::new(json!({"removed": name}), format!("{name} is removed."))
    }

    pub fn failed_if(self, failed: bool) -> Self {
        Self { failed, ..self }
    }
}

impl From<Error> for Report {
    fn from(error: Error) -> Self {
        Self { remarks: format!("error: {error}"), ..Self::new(json!({"error": error}), "").failed_if(true) }
    }
}

/// A reader that has gone, such as `head`, is no error.
pub fn print(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// Agents wrote much of the text, so nothing in it may drive the terminal or hide.
pub fn remark(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", revealed(text.trim_end()));
}

/// Colours the marks that lines start with.
fn coloured(text: String) -> String {
    if !std::io::stdout().is_terminal() || std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        return text;
    }
    [("  ✓ ", 32), ("  ! ", 33), ("  ✗ ", 31)].iter().fold(text, |text, (mark, colour)| {
        text.replace(&format!("\n{mark}"), &format!("\n\x1b[{colour}m{mark}\x1b[0m"))
    })
}

impl Output {
    pub fn show(self, report: &Report) {
        if self.json {
            return report.json.iter().for_each(|json| print(&json.to_string()));
        }
        if !report.remarks.is_empty() {
            remark(&report.remarks);
        }
        if !report.text.is_empty() {
            print(&coloured(revealed(report.text.trim_end_matches('\n'))));
        }
    }

    pub fn finish(self, report: Report) -> ExitCode {
        self.show(&report);
        ExitCode::from(u8::from(report.failed))
    }
}
