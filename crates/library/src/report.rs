//! Small pieces of what is reported to a person.

use serde::Serialize;
use ts_rs::TS;

use crate::{Error, Result};

/// One of several things that were tried together.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ItemOutcome {
    pub name: String,
    pub detail: String,
    pub error: Option<Error>,
}

impl ItemOutcome {
    pub fn of(name: String, done: Result<String>) -> Self {
        Self { name, detail: done.clone().unwrap_or_default(), error: done.err() }
    }
}

/// Such as `1 call` or `2 calls`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The value that this share of the sorted values does not exceed, by the nearest rank.
pub fn percentile(sorted: &[f64], share: f64) -> Option<f64> {
    sorted.get(((share * sorted.len() as f64).ceil() as usize).saturating_sub(1)).copied()
}

/// The first few of `names`, for a message.
pub fn listed(names: &[String]) -> String {
    const NAMED: usize = 10;
    let more = names.len().saturating_sub(NAMED);
    let start = names[..names.len() - more].join(", ");
    if more == 0 { start } else { format!("{start} and {more} more") }
}
