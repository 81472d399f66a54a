//! Who may call what.

use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Args)]
pub struct Serving {
    /// Serve streamable HTTP at /mcp. A port alone is on loopback. The first start makes a token
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "7412")]
    pub http: Option<String>,
    /// Let any program on this machine call it with no token; on loopback only
    #[arg(long, requires = "http")]
    pub no_token: bool,
    /// Let web pages of this origin call it, such as https://app.example.com
    #[arg(long, value_name = "ORIGIN", requires = "http")]
    pub allow_origin: Vec<String>,
    /// Propose this context.yaml, and each later change to it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// List only Toolcrib's own tools, and let agents search for the rest
    #[arg(long)]
    pub fixed_only: bool,
}

#[derive(Subcommand)]
pub enum AccessCommand {
    /// What an agent may call
    #[command(subcommand)]
    Profile(ProfileCommand),
    /// Bearer tokens for serve --http
    #[command(subcommand)]
    Token(TokenCommand),
}

#[derive(Subcommand)]
pub enum ProfileCommand {
    /// List the profiles, and the tools that their own hide
    List,
    /// Make a profile, or replace the parts of one that are given
    #[command(visible_alias = "add")]
    Set {
        name: String,
        #[arg(long)]
        description: Option<String>,
        /// Names of tools or skills, where * is any text
        #[arg(long, value_name = "NAMES", value_delimiter = ',', num_args = 0..)]
        allow: Option<Vec<String>>,
        /// Wins over --allow
        #[arg(long, value_name = "NAMES", value_delimiter = ',', num_args = 0..)]
        deny: Option<Vec<String>>,
        /// Hooks that may change a call's arguments, or block it
        #[arg(long, value_name = "TOOLS", value_delimiter = ',', num_args = 0..)]
        before: Option<Vec<String>>,
        /// Hooks that may change its result
        #[arg(long, value_name = "TOOLS", value_delimiter = ',', num_args = 0..)]
        after: Option<Vec<String>>,
        /// Hooks that may change what enters the agent's history
        #[arg(long, value_name = "TOOLS", value_delimiter = ',', num_args = 0..)]
        history: Option<Vec<String>>,
        /// Built-in tools of the agent loop to serve over MCP too
        #[arg(long, value_name = "NAMES", value_delimiter = ',', num_args = 0..)]
        serve: Option<Vec<String>>,
        /// Whether code_execution_tool may open a terminal on the host
        #[arg(long, value_name = "BOOL")]
        native: Option<bool>,
    },
    /// Delete a profile
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Make a token for --profile, and print it this once
    Add {
        name: String,
        /// Requests per minute
        #[arg(long, default_value_t = toolcrib_library::DEFAULT_RATE)]
        rate: u32,
        /// Take its value from standard input, to give replicas the same one
        #[arg(long)]
        stdin: bool,
    },
    /// List the tokens, never their values
    List,
    /// Stop a token from working, at once
    Remove { name: String },
}
