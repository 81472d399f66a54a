//! Proposals from filing through the checks to a decision, and the folders that hold their working copies.

mod checking;
mod decisions;
mod folders;
mod lifecycle;
mod proposals;
mod removal;
mod trial;
mod versions;
mod view;

use std::sync::Arc;

use toolcrib_format::{Origin, ProposalId, Skill, SkillName};
use toolcrib_library::{Actor, Library, Result};
use toolcrib_runner::Runner;
use toolcrib_store::{ProposalRow, Tx};

pub use crate::checking::Checked;
pub use crate::checking::requests::Assessment;
pub use crate::decisions::decide::Decision;
pub use crate::decisions::keep_example::ExamplePreview;
pub use crate::folders::FolderWatcher;
pub use crate::folders::watch::FolderSaves;
pub use crate::lifecycle::{Event, QUEUE_STATES, Verdict, check_event, next_state, waits_for_reviewer};
pub use crate::proposals::filing::Submission;
pub use crate::proposals::scaffold::python_signature;
pub use crate::proposals::sources::{read_skill, read_spec};
pub use crate::proposals::{check_digest, open_row, row};
pub use crate::removal::Erased;
pub use crate::trial::RealTrial;
pub use crate::versions::Comparison;
pub use crate::view::diff::{DiffLine, FileDiff, FileStatus, file_diffs};
pub use crate::view::docs::render_docs;
pub use crate::view::{Review, RevisionSummary, SimilarTool};

/// Files, checks and decides proposals, for one actor. It is cheap to clone.
#[derive(Clone)]
pub struct Reviews {
    runner: Runner,
    discovery: Arc<dyn Discovery>,
}

/// What review needs of search and gaps, which lie above it.
pub trait Discovery: Send + Sync {
    /// Other live tools that are like this skill, nearest first.
    fn similar(&self, runner: &Runner, skill: &Skill) -> Result<Vec<SimilarTool>>;

    /// Hears of a revision, in the transaction that files it.
    fn filed(&self, tx: &Tx, id: ProposalId, name: &SkillName, origin: &Origin) -> Result<()>;

    /// Hears that a proposal went live.
    fn approved(&self, runner: &Runner, id: ProposalId) -> Result<()>;

    /// Hears that a proposal's approval is taken back, in the transaction that does it.
    fn approval_undone(&self, tx: &Tx, proposal: &ProposalRow) -> Result<()>;
}

impl Reviews {
    pub fn new(runner: Runner, discovery: Arc<dyn Discovery>) -> Self {
        Self { runner, discovery }
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    pub fn library(&self) -> &Library {
        self.runner.library()
    }

    pub fn acting_as(&self, actor: Actor) -> Self {
        Self { runner: self.runner.acting_as(actor), discovery: self.discovery.clone() }
    }
}
