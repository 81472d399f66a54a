//! A reviewer's own call of unapproved code: on fixtures, or once for real with the permissions that they tick.

use std::sync::Arc;

use serde_json::{Value, json};
use toolcrib_format::{AuditAction, Digest, Permissions, ProposalId, RunKind, RunSummary};
use toolcrib_sandbox::{Control, World};

use super::{Recorder, Stage};
use crate::proposals::{check_digest, row};
use crate::views::CallOutcome;
use crate::{Error, ErrorCode, Result, Workbench};

impl Workbench {
    pub async fn try_proposal(
        &self,
        id: ProposalId,
        digest: &Digest,
        function: &str,
        args: Value,
        ticked: Option<Permissions>,
    ) -> Result<CallOutcome> {
        let proposal = self.read(|db| row(db, id))?;
        check_digest(&proposal, Some(digest))?;
        let loaded = self.load(&proposal.skill, &proposal.newest.digest)?;
        let skill = &loaded.program.skill;
        let served = || skill.functions().iter().find(|own| skill.name.served(&own.name) == function);
        let function = skill
            .function(Some(function).filter(|name| !name.is_empty()))
            .or_else(served)
            .map_or(function, |function| &function.name);
        if let Some(extra) = ticked.iter().flat_map(|ticked| ticked.beyond(&skill.permissions())).next() {
            return Err(Error::new(ErrorCode::Refused, format!("the proposal does not ask for {extra}")));
        }
        if let Some(why) = self.shared.sandbox.cannot_confine().filter(|_| skill.permissions().native) {
            return Err(Error::new(ErrorCode::Refused, format!("unapproved native code does not run here: {why}")));
        }
        let summary = RunSummary {
            function: Some(function.to_owned()),
            proposal: Some(id),
            ..self.new_run(RunKind::Trial, skill)
        };
        let recorder =
            Arc::new(Recorder::new(self, skill.name.clone(), summary, Control::default())?.keeping(Some(&args)));
        let mut stage = Stage::watched(&loaded, &recorder);
        stage.world = World::Fixtures(crate::checking::all_fixtures(skill));
        let real = ticked.is_some();
        if let Some(ticked) = ticked {
            // Audited first, so that a trial that takes the process down is on record.
            let detail = json!({"proposal": id, "digest": digest, "function": function, "permissions": ticked.entries().iter().map(ToString::to_string).collect::<Vec<_>>()});
            self.write(|tx| self.audit_in(tx, AuditAction::Trial, skill.name.as_str(), detail))?;
            (stage.permissions, stage.world) = (ticked, self.real_world(false)?);
        }
        let executed = recorder.attend(self.execute(&loaded, function, args, stage)).await;
        let result = recorder.secrets.masked(executed.result);
        let run = recorder.finish_call(&result, |tx, run| {
            recorder.audit_denials(tx, run, if real { &executed.accesses } else { &[] })
        })?;
        Ok(CallOutcome { run: Some(run), result })
    }
}
