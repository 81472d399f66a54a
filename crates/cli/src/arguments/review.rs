//! Proposals and decisions.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use toolcrib_format::ProposalState;

use super::word;

#[derive(Subcommand)]
pub enum ReviewCommand {
    /// File a spec or a skill's folder, and wait for its checks
    Propose {
        /// A spec in JSON or YAML, a folder, or - for standard input
        source: PathBuf,
    },
    /// List the queue
    Proposals {
        /// checking, needs_code, failed, pending, changes_requested, approved, rejected or all
        #[arg(long, value_delimiter = ',', value_parser = state)]
        state: Vec<Option<ProposalState>>,
    },
    /// Show one proposal with its evidence
    Review {
        id: i64,
        /// Also print the code, or how it differs from the live version
        #[arg(long)]
        code: bool,
    },
    /// Make a proposal live
    Approve {
        id: i64,
        /// Refuse unless this is the newest revision's digest (12 digits or more). Without it, refuse a revision that you have not seen
        #[arg(long)]
        digest: Option<String>,
        /// Have its calls wait for a person before they change anything
        #[arg(long)]
        ask: bool,
        /// Only until you have allowed this many calls
        #[arg(long, value_name = "N", requires = "ask")]
        calls: Option<u32>,
    },
    /// Tell the author of an idea with no code that it is wanted
    Accept {
        id: i64,
        #[arg(short, long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
        message: String,
    },
    /// Have the configured model write a proposal that has no code, or has failed
    Generate { id: i64 },
    /// Turn a proposal down
    Reject(Decision),
    /// Send a proposal back to its author
    RequestChanges(Decision),
    /// Put a rejected proposal, or one that was sent back, in the queue again
    Reopen { id: i64 },
    /// Take back the last decision on a proposal
    Undo { id: i64 },
    /// Set aside a rule's findings, for that code only
    Waive {
        #[command(flatten)]
        decision: Decision,
        rule: String,
    },
    /// Call a proposal's code, on its examples' fixtures or once for real
    Try {
        id: i64,
        /// JSON, @FILE, or - for standard input
        #[arg(long, default_value = "{}", allow_hyphen_values = true)]
        args: String,
        /// Which function, if it has several
        #[arg(long, default_value = "", hide_default_value = true)]
        function: String,
        /// Run it for real, with the permissions that it asks for. It waits for you before it changes anything
        #[arg(long)]
        real: bool,
        /// Do not wait
        #[arg(long, requires = "real")]
        no_ask: bool,
        #[command(flatten)]
        only: TrialGrants,
    },
}

/// If any is given, a real trial has no other folders and hosts.
#[derive(Args)]
pub struct TrialGrants {
    /// Give it only the folders and hosts that are named with this and the next three
    #[arg(long, value_name = "FOLDER", requires = "real")]
    pub read: Vec<String>,
    #[arg(long, value_name = "FOLDER", requires = "real")]
    pub write: Vec<String>,
    #[arg(long, value_name = "FOLDER", requires = "real")]
    pub create: Vec<String>,
    #[arg(long, value_name = "HOST", requires = "real")]
    pub net: Vec<String>,
}

#[derive(Args)]
pub struct Decision {
    pub id: i64,
    /// Why
    #[arg(short, long, allow_hyphen_values = true)]
    pub message: String,
}

/// None for all of them.
fn state(text: &str) -> Result<Option<ProposalState>, String> {
    (text != "all").then(|| word(&text.replace('-', "_"))).transpose()
}
