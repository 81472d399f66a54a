//! Staying in control of approved tools.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum ControlCommand {
    /// Choose whether a tool's calls wait for a person before they change anything
    Ask {
        name: String,
        #[arg(value_parser = ["on", "off"])]
        setting: String,
        /// Only until you have allowed this many calls
        #[arg(long, value_name = "N")]
        calls: Option<u32>,
    },
    /// Show the calls that wait for a person, and what each is about to do
    Held,
    /// Let a held call go on
    Allow {
        id: i64,
        /// Also stop asking about its tool
        #[arg(long)]
        always: bool,
    },
    /// End a held call
    Deny {
        id: i64,
        /// Why, for the agent to read
        #[arg(short, long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
        message: String,
    },
    /// Put back the files that a call changed
    Revert { run: i64 },
}
