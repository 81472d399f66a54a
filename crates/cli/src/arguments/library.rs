//! Live tools.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use toolcrib_format::Version;

#[derive(Subcommand)]
pub enum LibraryCommand {
    /// Run a tool's live version
    Call {
        name: String,
        /// The same as --args
        #[arg(value_name = "JSON", conflicts_with = "args")]
        given: Option<String>,
        /// JSON, @FILE, or - for standard input
        #[arg(long, default_value = "{}", allow_hyphen_values = true)]
        args: String,
        /// Read for real, change nothing, and list what would happen
        #[arg(long)]
        dry_run: bool,
    },
    /// List the live tools and skills
    List,
    /// Show a tool
    Show {
        /// NAME, or NAME@VERSION
        name: String,
    },
    /// List a tool's versions
    History { name: String },
    /// Show how two versions differ, in their files and their answers
    Diff { name: String, from: Version, to: Version },
    /// Make an earlier version live
    Rollback { name: String, version: Version },
    /// Offer a tool to agents again
    Enable { name: String },
    /// Stop offering a tool
    Disable { name: String },
    /// Take a tool out of the library, with its grants and its state; its history stays
    Remove { name: String },
    /// Erase all that the library holds of a tool, or of one proposal, for good
    Erase {
        #[arg(required_unless_present = "proposal")]
        name: Option<String>,
        /// One that never became a version
        #[arg(long, value_name = "ID", conflicts_with = "name")]
        proposal: Option<i64>,
    },
    /// Choose whether a native tool may run with all of your rights where it cannot be confined
    Unconfined {
        name: String,
        #[arg(value_parser = ["on", "off"])]
        setting: String,
    },
    /// Give a tool a folder, a file or a host, in this library only
    Grant(Grants),
    /// Take a folder, a file or a host from a tool, in this library only
    Revoke(Grants),
    /// Choose whether a tool's arguments and results are kept; off also erases them
    Recording {
        name: String,
        #[arg(value_parser = ["on", "off"])]
        setting: String,
    },
    /// Write a tool's files to DIR/<skill>/
    Export { name: String, dir: PathBuf },

    /// Calls, success rate and latency for each tool
    Stats {
        name: Option<String>,
        /// Print the log of tools that were made for gaps, as JSON
        #[arg(long, conflicts_with = "name")]
        creation_log: bool,
    },
    /// Write the library as web pages
    Docs {
        #[arg(default_value = "toolcrib-docs")]
        dir: PathBuf,
    },
    /// List the newest runs, or show one
    Runs { id: Option<i64> },
    /// Show the example that a recorded call would become, or propose it
    Keep {
        run: i64,
        /// Propose it: the digest of the example that you read
        #[arg(long)]
        digest: Option<String>,
    },
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
pub struct Grants {
    pub name: String,
    /// Such as `net api.example.com`; the same as the options
    #[arg(num_args = 2, value_names = ["KIND", "VALUE"], group = "what")]
    pub pair: Vec<String>,
    #[arg(long, value_name = "FOLDER", group = "what")]
    pub read: Vec<String>,
    #[arg(long, value_name = "FOLDER", group = "what")]
    pub write: Vec<String>,
    /// A folder in which it may only make new files
    #[arg(long, value_name = "FOLDER", group = "what")]
    pub create: Vec<String>,
    /// A host, or a narrower rule such as 'GET api.example.com/repos/*'
    #[arg(long, value_name = "HOST", group = "what")]
    pub net: Vec<String>,
    #[arg(long, value_name = "HOST:PORT", group = "what")]
    pub tcp: Vec<String>,
}
