//! Libraries that are shared.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum SharingCommand {
    /// Take in what the team did, and send what was done here
    Sync {
        /// A git URL or path, which is remembered
        remote: Option<String>,
    },
    /// Whose approvals go live here
    #[command(subcommand)]
    Team(TeamCommand),
    /// Catalogues of skills: the bundled ones, and any team's repository
    #[command(subcommand)]
    Pack(PackCommand),
}

#[derive(Subcommand)]
pub enum TeamCommand {
    /// Show the remote and the trusted keys
    Show,
    /// Print this library's public key, for teammates to trust
    Key,
    /// Let this key's approvals go live here
    Trust { name: String, key: String },
    /// Stop trusting a key
    Untrust { name: String },
    /// For the job that runs on a merge: check the skills on the remote's main branch, and sign them with this library's key
    Sign {
        /// A git URL or path
        remote: String,
    },
}

#[derive(Subcommand)]
pub enum PackCommand {
    /// List the packs and their skills
    List,
    /// Check a pack's skills. A bundled pack's go live; another's wait for review unless a trusted key approved them
    Install {
        name: String,
        /// Only these
        skills: Vec<String>,
        /// Approve all that does not fail its checks
        #[arg(long)]
        approve: bool,
    },
    /// Add a git repository as a pack, installing nothing
    Add {
        url: String,
        /// [default: the repository's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Fetch the added packs, and bring what was installed from any pack up to date
    Update,
    /// Forget an added pack; what was installed stays
    Remove { name: String },
}
