//! Checks that someone asks for, outside any proposal: of a folder or spec, of a live tool, or of two versions.

use std::path::Path;
use std::sync::Arc;

use toolcrib_format::{Changes, Lock, Origin, ProposalState, RunId, RunKind, RunSummary, Skill, Spec};
use toolcrib_sandbox::Control;

use super::{Checked, Examiner, behaviour};
use crate::calls::{Listener, Loaded, Recorder};
use crate::proposals::{pin, read_submission};
use crate::{Result, Workbench};

impl Workbench {
    pub fn read_spec(path: &Path) -> Result<Spec> {
        read_submission(path)
    }

    /// The checks that a proposal would get, storing nothing. With `mutate`, the mutation run too.
    pub async fn check(&self, spec: Spec, mutate: bool, listener: Option<Listener>) -> Result<Checked> {
        let mut skill = Skill::read(spec.name, self.secret_values()?.removed_from(spec.bundle)?)?;
        let live = self.read(|db| pin(db, &mut skill).and_then(|()| Ok(db.live(&skill.name)?)))?;
        let baseline = live.map(|live| live.digest).filter(|digest| *digest != skill.bundle.digest());
        let mut checked = Examiner::new(self, Control::default(), listener)
            .examine(skill.clone(), &spec.origin, baseline.as_ref())
            .await?;
        if !self.has_authority {
            super::without_private_calls(&mut checked.evidence);
        }
        if mutate { self.with_mutation(skill, checked, Control::default()).await } else { Ok(checked) }
    }

    async fn with_mutation(&self, mut skill: Skill, mut checked: Checked, control: Control) -> Result<Checked> {
        if checked.state == ProposalState::Pending && checked.evidence.coverage.is_some() {
            checked.bundle.iter().try_for_each(|locked| Lock::of(locked)?.write_to(&mut skill.bundle))?;
            checked.evidence.mutation =
                Some(Examiner::new(self, control, None).mutate(&self.prepare(skill)?, &checked.evidence).await);
        }
        Ok(checked)
    }

    fn test_recorder(&self, name: &str, listener: Option<Listener>) -> Result<(Skill, Arc<Recorder>)> {
        let (skill, tool) = self.live(name)?;
        let skill = self.load(&skill, &tool.digest)?.program.skill.clone();
        let summary = RunSummary { version: Some(tool.version), ..self.new_run(RunKind::Test, &skill) };
        let recorder = Recorder::new(self, skill.name.clone(), summary, Control::default())?.heard_by(listener);
        Ok((skill, Arc::new(recorder)))
    }

    async fn run_test(&self, skill: Skill, recorder: Arc<Recorder>, mutate: bool) -> Result<Checked> {
        let examiner = Examiner::new(self, recorder.control.clone(), Some(recorder.listener()));
        let checked = recorder.attend(examiner.examine(skill.clone(), &Origin::default(), None)).await?;
        recorder.finish(checked.evidence.failed())?;
        if mutate { self.with_mutation(skill, checked, recorder.control.clone()).await } else { Ok(checked) }
    }

    /// Checks the live version again, as a run that any process can watch.
    pub async fn test(&self, name: &str, listener: Option<Listener>) -> Result<Checked> {
        let (skill, recorder) = self.test_recorder(name, listener)?;
        self.run_test(skill, recorder, true).await
    }

    pub fn start_test(&self, name: &str) -> Result<RunId> {
        let ((skill, recorder), workbench) = (self.test_recorder(name, None)?, self.clone());
        let id = recorder.show()?;
        tokio::spawn(async move {
            crate::background::note_failure("a test run", workbench.run_test(skill, recorder, false).await)
        });
        Ok(id)
    }

    /// How one approved version differs from another.
    pub(crate) async fn changes_between(&self, old: &Arc<Loaded>, new: &Arc<Loaded>) -> Result<Changes> {
        let mut examiner = Examiner::new(self, Control::default(), None);
        examiner.evidence.changes = behaviour::declared_changes(Some(&old.program.skill), &new.program.skill);
        examiner.evidence.tests = examiner.approved_tests(new)?;
        examiner.note_removed_tests(old)?;
        examiner.compare_calls(old, new, None).await?;
        if !self.has_authority {
            super::without_private_calls(&mut examiner.evidence);
        }
        Ok(self.secret_values()?.masked(examiner.evidence.changes))
    }
}
