//! The mutation run: small faults, seeded one at a time, and which of them no example or test notices.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use toolcrib_checks::Subject;
use toolcrib_format::{Evidence, Mutation, ProposalId, TestKind, TestStatus};
use toolcrib_library::Result;
use toolcrib_runner::Loaded;
use toolcrib_sandbox::{Control, Task};

use super::authored::{disagreement, reported};
use super::{Checker, all_fixtures, in_parallel};
use crate::{Reviews, row};

const BUDGET: Duration = Duration::from_secs(3);
const MOST: usize = 200;

impl Checker {
    /// `evidence` is that of the unchanged tool.
    pub(super) async fn mutate(&self, loaded: &Arc<Loaded>, evidence: &Evidence) -> Mutation {
        let skill = &loaded.program.skill;
        let mutants = Subject::new(skill).mutants();
        let seconds =
            |kind| evidence.tests.iter().filter(|test| test.kind == kind).map(|test| test.seconds).collect::<Vec<_>>();
        // A fault that makes it this much slower has been noticed.
        let example_limit = 0.3 + 5.0 * seconds(TestKind::Example).into_iter().fold(0.0, f64::max);
        let tests_limit = 2.0 + 5.0 * seconds(TestKind::SelfReported).iter().sum::<f64>();
        let files = || evidence.coverage.iter().flat_map(|coverage| &coverage.files);
        let trial = |mutant: &toolcrib_checks::Mutant| {
            let (file, line) = mutant.place();
            let is_run = files().any(|covered| covered.file == file && !covered.missed.contains(&line));
            let faulty = mutant.apply(&skill.bundle).filter(|_| is_run).map(|bundle| loaded.with_bundle(bundle));
            let plan = faulty.map(|faulty| {
                (self.example_probes(&faulty), self.options(&faulty, all_fixtures(skill)).within(tests_limit), faulty)
            });
            let runner = self.reviews.runner.clone();
            async move {
                let Some(((examples, probes), options, faulty)) = plan else { return false };
                for (example, mut probe) in examples.iter().zip(probes) {
                    probe.options = probe.options.within(example_limit);
                    if disagreement(example, &probe.run(runner.clone()).await).is_some() {
                        return true;
                    }
                }
                !faulty.program.skill.test_files().is_empty()
                    && reported(&runner.perform(&faulty, Task::Tests { fail_fast: true }, options).await)
                        .iter()
                        .any(|test| test.status == TestStatus::Failed)
            }
        };
        let trials: Vec<_> = mutants.iter().take(MOST).map(trial).collect();
        let noticed: Vec<bool> = in_parallel(trials, BUDGET).collect().await;
        let mut survivors: Vec<_> = mutants
            .iter()
            .zip(&noticed)
            .filter(|(_, noticed)| !**noticed)
            .map(|(mutant, _)| mutant.survived(&skill.bundle))
            .collect();
        survivors.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Mutation { possible: mutants.len() as u32, tried: noticed.len() as u32, survivors }
    }
}

impl Reviews {
    /// Does a proposal's mutation run if that is still due. If another process is at it, waits for that one or not.
    pub async fn finish_mutation(&self, id: ProposalId, wait: bool) -> Result<()> {
        let _lease = loop {
            match self.lease("mutation", id)? {
                Some(lease) => break lease,
                None if wait => tokio::time::sleep(Duration::from_millis(50)).await,
                None => return Ok(()),
            }
        };
        let proposal = self.library().read(|db| row(db, id))?;
        if !proposal.newest.unfinished || !proposal.state.is_open() {
            return Ok(());
        }
        let loaded = self.runner.load(&proposal.skill, &proposal.newest.digest)?;
        let mutation = Checker::new(self, Control::default(), None).mutate(&loaded, &proposal.newest.evidence).await;
        self.library().write_unsynced(|tx| {
            let mut newest = row(tx, id)?.newest;
            if newest.digest == proposal.newest.digest {
                (newest.evidence.mutation, newest.unfinished) = (Some(mutation), false);
                tx.update_revision(id, &newest)?;
            }
            Ok(())
        })
    }
}
