//! Writing a tool.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use toolcrib_format::Runtime;
use toolcrib_workbench::Concern;

use super::word;

#[derive(Subcommand)]
pub enum AuthorCommand {
    /// Write a small working tool to start from
    New {
        name: String,
        /// python, javascript, typescript, bash, hybrid, native-python or workflow
        #[arg(long, default_value = "python", value_parser = word::<Runtime>)]
        runtime: Runtime,
        /// The folder to make its folder in
        #[arg(long, default_value = ".")]
        dir: PathBuf,
    },
    /// Run a proposal's checks on a spec, a skill or a tree of skills, storing nothing
    Check(Checking),
    /// Run the checks and the mutation run on a live tool or a folder
    Test {
        /// A tool's name, or a path
        target: String,
    },
    /// Check and test a folder on each save; with --json, one line for each
    Dev { folder: PathBuf },
    /// Time a live tool
    Bench {
        name: String,
        /// Make real calls with these [default: its first example, on fixtures]
        #[arg(long, allow_hyphen_values = true)]
        args: Option<String>,
        #[arg(long, short = 'n', default_value_t = 100)]
        runs: u32,
    },
}

#[derive(Args)]
pub struct Checking {
    /// A spec in JSON or YAML, a skill's folder, a folder of skills, or - for standard input
    pub source: PathBuf,
    /// Compare with this git revision instead of the live version, and use no library
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Also exit with 1 on any of these, with commas between: behaviour, effects, permissions, findings
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = word::<Concern>)]
    pub fail_on: Vec<Concern>,
    /// Write the evidence as Markdown for a pull request, to FILE or to standard output, and use no library
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub markdown: Option<PathBuf>,
    /// Write the findings as SARIF, to FILE or to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub sarif: Option<PathBuf>,
}
