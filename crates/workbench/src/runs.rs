//! Watching and steering runs, whichever process they are in.

use toolcrib_format::{CallName, RunControl, RunDetail, RunId, RunKind, RunSummary};
use toolcrib_library::{Error, ErrorCode, Library, Result};
use toolcrib_review::Reviews;
use toolcrib_runner::Runner;
use toolcrib_store::RunFilter;

/// Reads and steers runs.
#[derive(Clone)]
pub struct Runs {
    pub(crate) reviews: Reviews,
}

impl Runs {
    fn library(&self) -> &Library {
        self.reviews.library()
    }

    fn runner(&self) -> &Runner {
        self.reviews.runner()
    }

    /// Newest first.
    pub fn list(&self, mut filter: RunFilter) -> Result<Vec<RunSummary>> {
        self.library().expire_runs()?;
        filter.tool = filter.tool.map(|tool| CallName::parse(&tool).map_or(tool, |name| name.skill.to_string()));
        self.library().read(|db| Ok(db.runs(&filter)?))
    }

    pub fn run(&self, id: RunId) -> Result<RunDetail> {
        let gone = || {
            Error::new(ErrorCode::NotFound, format!("there is no run {}", id.0))
                .hint("Runs are deleted at the retention limit.")
        };
        self.library().read(|db| db.run(id)?.ok_or_else(gone))
    }

    pub fn control_run(&self, id: RunId, control: RunControl) -> Result<()> {
        let taken = self.library().write(|tx| Ok(tx.control_run(id, control)?))?;
        taken.then_some(()).ok_or_else(|| Error::new(ErrorCode::WrongState, format!("run {} has ended", id.0)))
    }

    /// Starts it again, and answers at once with the new run.
    pub async fn rerun(&self, id: RunId) -> Result<RunId> {
        let RunDetail { summary, args, .. } = self.run(id)?;
        let refuse = |why: &str| Err(Error::new(ErrorCode::Refused, why));
        match (summary.kind, summary.proposal, summary.function.zip(args)) {
            (RunKind::Trial, ..) => refuse("a trial is run once; start another from its proposal"),
            (RunKind::Check, Some(proposal), _) => self.reviews.start_recheck(proposal).await,
            (RunKind::Call, _, Some((function, args))) => {
                self.runner().start_call(&format!("{}::{function}", summary.tool), args)
            }
            (RunKind::DryRun, ..) => refuse("a dry run is started from its tool's call form"),
            (RunKind::Call, ..) => refuse("the arguments of that call were not kept"),
            _ => self.reviews.start_test(&summary.tool),
        }
    }
}
