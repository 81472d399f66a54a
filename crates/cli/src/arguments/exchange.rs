//! Tools into and out of the library.

use super::sign_in::SignInArguments;
use std::path::PathBuf;

use clap::Subcommand;
use toolcrib_format::Dialect;

use super::word;

#[derive(Subcommand)]
pub enum ExchangeCommand {
    /// Propose skills, specs, function definitions or a context.yaml
    Import {
        /// A file, a folder, a zip or a git URL
        source: String,
        /// Approve all that does not fail its checks
        #[arg(long)]
        approve: bool,
    },
    /// Propose one of a live skill's scripts as a tool, or list them
    Script {
        skill: String,
        /// Such as scripts/convert.py
        path: Option<String>,
        #[arg(long, value_name = "FOLDER")]
        read: Vec<String>,
        #[arg(long, value_name = "FOLDER")]
        write: Vec<String>,
        #[arg(long, value_name = "HOST")]
        net: Vec<String>,
        /// Run it as a confined process on the host
        #[arg(long)]
        native: bool,
        /// A package that it needs
        #[arg(long, value_name = "REQUIREMENT")]
        dependency: Vec<String>,
    },
    /// Print the live tools' definitions for a provider
    Definitions {
        /// openai, anthropic, gemini, mcp or prompt
        #[arg(long, default_value = "mcp", value_parser = word::<Dialect>)]
        format: Dialect,
    },
    /// Keep the approved skills in a client's skills folder
    #[command(subcommand)]
    Mirror(MirrorCommand),
    /// Offer another MCP server's tools, each approved and pinned
    #[command(subcommand)]
    Upstream(UpstreamCommand),
}

#[derive(Subcommand)]
pub enum MirrorCommand {
    /// Keep them in this folder, such as ~/.claude/skills
    Add { folder: PathBuf },
    /// List the folders
    List,
    /// Take them out of this folder
    Remove { folder: PathBuf },
}

#[derive(Subcommand)]
pub enum UpstreamCommand {
    /// Start or call the server, and propose its tools
    Add {
        name: String,
        /// A server on streamable HTTP
        #[arg(long, required_unless_present = "command", conflicts_with = "command")]
        url: Option<String>,
        /// A header for the URL; ${NAME} in its value stands for a secret
        #[arg(long, value_name = "NAME=VALUE", value_parser = variable, conflicts_with = "command")]
        header: Vec<(String, String)>,
        /// A variable for the program
        #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
        env: Vec<(String, String)>,
        /// A secret's name: a variable for a program, the bearer token for a URL
        #[arg(long, value_name = "NAME")]
        secret: Vec<String>,
        /// Seconds that a call may take
        #[arg(long, value_name = "SECONDS")]
        timeout: Option<f64>,
        /// After --, the program and its arguments
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// Sign in to a server with OAuth, and propose its tools if it is new
    Login {
        name: String,
        /// Its address, if it is new
        #[arg(long)]
        url: Option<String>,
        /// A header for the URL, as for `add`
        #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
        header: Vec<(String, String)>,
        /// Seconds that a call may take
        #[arg(long, value_name = "SECONDS")]
        timeout: Option<f64>,
        #[command(flatten)]
        how: Box<SignInArguments>,
    },
    /// List the servers and their tools
    List,
    /// Ask each server for its tools, and propose what changed
    Refresh,
}

pub(super) fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("it has no =")
}
