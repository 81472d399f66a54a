//! Checks that someone asks for, outside any proposal: of a folder or spec, of a live tool, or of two versions.

use std::sync::Arc;

use toolcrib_format::{
    Bundle, Changes, Digest, Evidence, Flag, Headline, Lock, Origin, Permissions, RunId, RunKind, RunSummary, Skill,
    Spec,
};
use toolcrib_library::{Result, log_failure};
use toolcrib_runner::{Listener, Loaded, Recorder};
use toolcrib_sandbox::Control;
use toolcrib_store::Overrides;

use super::Checker;
use super::behaviour::without_private_calls;
use crate::checking::behaviour;
use crate::proposals::filing::pin;
use crate::proposals::with_evidence;
use crate::view::flags::flags;
use crate::{Checked, Reviews, Verdict};

/// The outcome of the checks, with what the window shows beside it.
pub struct Assessment {
    /// Its files as they would be approved: with the lock that the checks wrote.
    pub bundle: Bundle,
    pub verdict: Verdict,
    pub evidence: Evidence,
    pub permissions: Permissions,
    pub flags: Vec<Flag>,
    pub cautions: Vec<String>,
}

impl Reviews {
    /// The checks that a proposal would get, storing nothing. With `mutate`, the mutation run too.
    pub async fn check(&self, spec: Spec, mutate: bool, listener: Option<Listener>) -> Result<Checked> {
        let mut skill = Skill::read(spec.name, self.library().secret_values()?.removed_from(spec.bundle)?)?;
        let live = self.library().read(|db| pin(db, &mut skill).and_then(|()| Ok(db.live(&skill.name)?)))?;
        let is_live = live.as_ref().is_some_and(|live| live.digest == skill.bundle.digest());
        let baseline = live.map(|live| live.digest).filter(|_| !is_live);
        let mut checked = Checker::new(self, Control::default(), listener)
            .check_bundle(skill.clone(), &spec.origin, baseline.as_ref())
            .await?;
        if is_live {
            checked.evidence.changes = Changes::default();
        }
        if !self.library().is_trusted() {
            without_private_calls(&mut checked.evidence);
        }
        if mutate { self.with_mutation(skill, checked, Control::default()).await } else { Ok(checked) }
    }

    /// What a reviewer would be shown of `spec`, were the stored bundle `baseline` live. It stores nothing.
    pub async fn assess(&self, spec: Spec, baseline: Option<&Digest>) -> Result<Assessment> {
        let mut skill = Skill::read(spec.name, spec.bundle)?;
        self.library().read(|db| pin(db, &mut skill))?;
        let checker = Checker::new(self, Control::default(), None);
        let mut checked = checker.check_bundle(skill.clone(), &spec.origin, baseline).await?;
        if !self.library().is_trusted() {
            without_private_calls(&mut checked.evidence);
        }
        let headline = with_evidence(&Headline::default(), &checked.evidence);
        Ok(Assessment {
            permissions: skill.permissions(),
            flags: flags(&headline, &Overrides::default(), false, false),
            cautions: self.cautions(&skill)?,
            verdict: checked.verdict,
            evidence: checked.evidence,
            bundle: checked.bundle.unwrap_or(skill.bundle),
        })
    }

    async fn with_mutation(&self, mut skill: Skill, mut checked: Checked, control: Control) -> Result<Checked> {
        if checked.verdict == Verdict::Passed && checked.evidence.coverage.is_some() {
            checked.bundle.iter().try_for_each(|locked| Lock::of(locked)?.write_to(&mut skill.bundle))?;
            checked.evidence.mutation =
                Some(Checker::new(self, control, None).mutate(&self.runner.prepare(skill)?, &checked.evidence).await);
        }
        Ok(checked)
    }

    fn test_recorder(&self, name: &str, listener: Option<Listener>) -> Result<(Skill, Arc<Recorder>)> {
        let (skill, tool) = self.library().live(name)?;
        let skill = self.runner.load(&skill, &tool.digest)?.program.skill.clone();
        let summary = RunSummary { version: Some(tool.version), ..self.runner.new_run(RunKind::Test, &skill) };
        let recorder =
            Recorder::new(&self.runner, skill.name.clone(), summary, Control::default())?.with_listener(listener);
        Ok((skill, Arc::new(recorder)))
    }

    async fn run_test(&self, skill: Skill, recorder: Arc<Recorder>, mutate: bool) -> Result<Checked> {
        let checker = Checker::new(self, recorder.control.clone(), Some(recorder.listener()));
        let checked = recorder.supervise(checker.check_bundle(skill.clone(), &Origin::default(), None)).await?;
        recorder.finish(checked.evidence.failed())?;
        if mutate { self.with_mutation(skill, checked, recorder.control.clone()).await } else { Ok(checked) }
    }

    /// Checks the live version again, as a run that any process can watch.
    pub async fn test(&self, name: &str, listener: Option<Listener>) -> Result<Checked> {
        let (skill, recorder) = self.test_recorder(name, listener)?;
        self.run_test(skill, recorder, true).await
    }

    pub fn start_test(&self, name: &str) -> Result<RunId> {
        let ((skill, recorder), reviews) = (self.test_recorder(name, None)?, self.clone());
        let id = recorder.show()?;
        tokio::spawn(async move { log_failure("a test run", reviews.run_test(skill, recorder, false).await) });
        Ok(id)
    }

    /// How one approved version differs from another.
    pub(crate) async fn changes_between(&self, old: &Arc<Loaded>, new: &Arc<Loaded>) -> Result<Changes> {
        let mut checker = Checker::new(self, Control::default(), None);
        checker.evidence.changes = behaviour::declared_changes(Some(&old.program.skill), &new.program.skill);
        checker.evidence.tests = checker.approved_tests(new)?;
        checker.note_removed_tests(old)?;
        checker.compare_calls(old, new, None).await?;
        if !self.library().is_trusted() {
            without_private_calls(&mut checker.evidence);
        }
        Ok(self.library().secret_values()?.masked(checker.evidence.changes))
    }
}
