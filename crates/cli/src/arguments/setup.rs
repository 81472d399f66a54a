//! Setting up and looking after a library.

use super::sign_in::SignInArguments;
use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Subcommand)]
pub enum SetupCommand {
    /// Add Toolcrib to a client's MCP settings
    Connect(Clients),
    /// Take Toolcrib out of a client's MCP settings
    Disconnect(Clients),
    /// Read and change the settings
    #[command(subcommand)]
    Config(ConfigCommand),
    /// Secrets that tools may send to their hosts
    #[command(subcommand)]
    Secret(SecretCommand),
    /// List the audit's newest entries
    Audit {
        /// Check the whole chain, and name the first broken entry
        #[arg(long)]
        verify: bool,
        /// Only entries that hold this text
        #[arg(long)]
        text: Option<String>,
        /// How many [default: 50, or all with --json]
        #[arg(long)]
        limit: Option<u32>,
    },
    /// Write the whole library but its secrets and its team key to one file, also while it is in use
    Backup {
        /// A new file, or a folder to make one in
        #[arg(default_value = ".")]
        target: PathBuf,
    },
    /// Try each part of this installation
    Doctor,
}

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub struct Clients {
    /// claude-code, claude-desktop, cursor, vscode, gemini, codex, opencode, antigravity or zed
    #[arg(required = true)]
    pub clients: Vec<String>,
    /// Whose settings to change
    #[arg(long, value_parser = ["user", "project"], default_value = "user")]
    pub scope: String,
    /// Show the change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Subcommand)]
pub enum ConfigCommand {
    /// Print one setting, or all
    Get { key: Option<String> },
    /// Change a setting
    Set {
        key: String,
        /// JSON, or plain text
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
}

#[derive(Subcommand)]
pub enum SecretCommand {
    /// Store the value that is on standard input
    Set { name: String },
    /// Fill a secret with an OAuth token, which is then kept fresh; with no options, as the last time
    Login {
        name: String,
        /// The provider, whose metadata gives its addresses
        #[arg(long, value_name = "URL", conflicts_with_all = ["authorize_url", "token_url"])]
        issuer: Option<String>,
        /// With --token-url, for a provider that has no metadata
        #[arg(long, value_name = "URL", requires = "token_url")]
        authorize_url: Option<String>,
        /// Where that provider gives tokens
        #[arg(long, value_name = "URL")]
        token_url: Option<String>,
        #[command(flatten)]
        how: Box<SignInArguments>,
    },
    /// List the names, never the values
    List,
    /// Delete a secret
    Remove { name: String },
}
