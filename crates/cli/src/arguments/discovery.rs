//! Search and gaps.

use clap::Subcommand;
use toolcrib_format::{Runtime, SafetyLevel};

use super::word;

#[derive(Subcommand)]
pub enum DiscoveryCommand {
    /// Find tools for a task, by meaning and by keyword
    Search {
        query: String,
        #[arg(long, default_value_t = 10)]
        limit: usize,
        #[arg(long)]
        tag: Option<String>,
        #[arg(long)]
        category: Option<String>,
        #[arg(long, value_parser = word::<Runtime>)]
        runtime: Option<Runtime>,
        /// The most that a tool may need: safe, cautious or dangerous
        #[arg(long, value_parser = word::<SafetyLevel>)]
        safety_level: Option<SafetyLevel>,
    },
    /// List the tools that are like one
    Similar { name: String },
    /// Fetch the search model if need be, and wait until every tool is indexed
    Index,
    /// Rate a tool from 1 to 5, which moves it in searches
    Rate {
        name: String,
        rating: u8,
        #[arg(short, long, allow_hyphen_values = true)]
        message: Option<String>,
    },
    /// Say whether a tool is missing for a request
    Gap { request: String },
    /// List the requests that no tool met
    Gaps {
        /// Take this one off the list
        #[arg(long, value_name = "ID")]
        dismiss: Option<i64>,
        /// Put this dismissed one back on the list
        #[arg(long, value_name = "ID")]
        restore: Option<i64>,
        /// List those that were dismissed instead
        #[arg(long)]
        dismissed: bool,
    },
    /// Propose a tool for a request, from a template or the configured model
    Create {
        request: String,
        /// A live tool's name asks for its next version
        #[arg(long)]
        name: Option<String>,
        /// analysis, monitoring, search or generic
        #[arg(long)]
        template: Option<String>,
        /// Even if a live tool seems to do it
        #[arg(long)]
        force: bool,
    },
}
