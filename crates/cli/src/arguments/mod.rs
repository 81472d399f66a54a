//! The command line's grammar. Its doc comments are the help, and `docs/commands.md`.

mod access;
mod agent;
mod author;
mod control;
mod discovery;
mod exchange;
mod harmless;
mod knowledge;
mod library;
mod overview;
mod review;
mod setup;
mod sign_in;
mod team;

use std::path::PathBuf;

pub use access::*;
pub use agent::*;
pub use author::*;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
pub use control::*;
pub use discovery::*;
pub use exchange::*;
pub use knowledge::*;
pub use library::*;
pub use review::*;
use serde::de::DeserializeOwned;
pub use setup::*;
pub use team::*;

/// Review, test and approve the tools that AI agents write.
#[derive(Parser)]
#[command(name = "toolcrib", version)]
pub struct Arguments {
    /// The library's folder [default: TOOLCRIB_HOME, else the platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// The folder that $PROJECT stands for in permissions [default: the working folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Act within this profile: its lists, its own tools and its hooks
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
    /// Print one JSON value and nothing else, failures too
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the whole loop on sample proposals, in a scratch library
    Demo {
        /// Put the sample proposals in your own library's queue instead
        #[arg(long)]
        keep: bool,
    },
    #[command(flatten)]
    Review(ReviewCommand),
    #[command(flatten)]
    Library(LibraryCommand),
    #[command(flatten)]
    Control(ControlCommand),
    #[command(flatten)]
    Discovery(DiscoveryCommand),
    /// Collections of text that tools can search
    #[command(subcommand)]
    Knowledge(KnowledgeCommand),
    #[command(flatten)]
    Author(AuthorCommand),
    #[command(flatten)]
    Setup(SetupCommand),
    #[command(flatten)]
    Exchange(ExchangeCommand),
    #[command(flatten)]
    Team(SharingCommand),
    #[command(flatten)]
    Agent(AgentCommand),
    #[command(flatten)]
    Access(AccessCommand),
    /// Serve the library to MCP clients, on standard input and output unless --http
    Serve(Serving),
    /// Put a backup in the library's place, keeping what was there
    Restore { file: PathBuf },
    /// Serve the window's pages to a browser on this machine
    Ui {
        /// 0 takes any free port
        #[arg(long, default_value_t = 7411)]
        port: u16,
    },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Man { dir: PathBuf },
}

impl Arguments {
    /// Reads this process's arguments.
    pub fn read() -> Result<Self, clap::Error> {
        Self::from_arg_matches(&overview::with_grouped_help(Self::command()).try_get_matches()?)
    }
}

pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(text.into()).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    fn describe(command: &clap::Command, path: &str, page: &mut String) {
        for inner in command.get_subcommands().filter(|inner| inner.get_name() != "help") {
            let path = format!("{path} {}", inner.get_name());
            if inner.has_subcommands() {
                describe(inner, &path, page);
                continue;
            }
            let own =
                || inner.get_arguments().filter(|argument| !argument.is_global_set() && argument.get_id() != "help");
            let usage: String = own()
                .map(|argument| {
                    if argument.is_required_set() || argument.is_positional() {
                        format!(" {argument}")
                    } else {
                        format!(" [{argument}]")
                    }
                })
                .collect();
            *page += &format!("\n`{}{usage}`\\\n{}.\n", path.trim(), inner.get_about().unwrap());
            let notes: String =
                own().filter_map(|argument| Some(format!("- `{argument}`: {}\n", argument.get_help()?))).collect();
            *page += &if notes.is_empty() { notes } else { format!("\n{notes}") };
        }
    }

    #[test]
    fn the_reference_is_current() {
        let mut command = super::Arguments::command();
        command.build();
        let mut page = "# Commands\n\n<!-- Generated from the command's help. `UPDATE_GENERATED=1 ./scripts/test` \
            rewrites it. -->\n\nExit status: 0 done; 1 understood, and failed; 2 wrong usage. These options \
            go before or after any command:\n\n"
            .to_owned();
        page.extend(
            command
                .get_arguments()
                .filter(|argument| argument.is_global_set())
                .map(|argument| format!("- `{argument}`: {}\n", argument.get_help().unwrap())),
        );
        describe(&command, "", &mut page);
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/commands.md");
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap(), page);
    }
}
