//! Answers as text for people.

pub mod control;
pub mod diff;
pub mod effects;
pub mod evidence;
pub mod gap;
pub mod markdown;
pub mod proposal;
pub mod tool;
pub mod tree;

use serde_json::Value;
use toolcrib_format::document::clip;
use toolcrib_format::{Millis, Permissions};
use toolcrib_library::ItemOutcome;

use crate::output::Report;

const WIDEST_CELL: usize = 90;

/// Each cell stays on its line, whatever its text holds.
pub fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>, when_empty: &str) -> String {
    let rows: Vec<[String; N]> = std::iter::once(head.map(str::to_owned))
        .chain(rows)
        .map(|row| row.map(|cell| clip(&one_line(&cell), WIDEST_CELL)))
        .collect();
    if rows.len() == 1 {
        return when_empty.to_owned();
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>().trim_end().to_owned()
            + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn one_line(text: &str) -> String {
    text.replace(['\n', '\t'], " ")
}

/// A heading and its lines; nothing if there are none. An agent's text cannot start a line of its own.
pub fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let body: String =
        lines.into_iter().map(|line| format!("  {}\n", line.trim_end().replace('\n', "\n      "))).collect();
    if body.is_empty() { body } else { format!("\n{title}\n{body}") }
}

/// A heading and its lines, to be shown as text or as Markdown.
pub struct Section {
    pub title: &'static str,
    pub lines: Vec<String>,
}

impl Section {
    pub fn new(title: &'static str, lines: impl IntoIterator<Item = String>) -> Self {
        Self { title, lines: lines.into_iter().collect() }
    }
}

pub fn sections(sections: Vec<Section>) -> String {
    sections.into_iter().map(|Section { title, lines }| section(title, lines)).collect()
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1000.0),
        ..1.0 => format!("{:.0} ms", seconds * 1000.0),
        _ => format!("{seconds:.1} s"),
    }
}

pub fn time(at: Millis) -> String {
    jiff::Timestamp::from_millisecond(at)
        .map(|at| at.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string())
        .unwrap_or_default()
}

pub fn permissions(permissions: &Permissions) -> String {
    let entries: Vec<String> = permissions.entries().iter().map(ToString::to_string).collect();
    if entries.is_empty() { "nothing".to_owned() } else { entries.join(", ") }
}

pub fn outcomes(outcomes: &[ItemOutcome]) -> Report {
    let line = |outcome: &ItemOutcome| match &outcome.error {
        Some(error) => format!("  ✗ {}: {error}\n", outcome.name),
        None => format!("  ✓ {}: {}\n", outcome.name, outcome.detail),
    };
    Report::new(outcomes, outcomes.iter().map(line).collect::<String>())
        .failed_if(outcomes.iter().any(|outcome| outcome.error.is_some()))
}

/// A view of the window's, without the parts that are only for drawing it.
pub fn without_markup(mut view: Value) -> Value {
    view.as_object_mut().map(|fields| fields.shift_remove("docs_html"));
    for file in view["files"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        file.shift_remove("lines");
    }
    view
}
