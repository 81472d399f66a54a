//! A reviewer's own call of unapproved code: on fixtures, or once for real with the permissions that they tick.

use std::sync::Arc;

use serde_json::{Value, json};
use toolcrib_format::{Ask, AuditAction, Digest, Permissions, ProposalId, RunKind, RunSummary};
use toolcrib_library::{Authority, Error, ErrorCode, Result};
use toolcrib_runner::{CallOutcome, Gate, Listener, Recorder, RunOptions};
use toolcrib_sandbox::{Control, World};

use crate::checking::all_fixtures;
use crate::{Reviews, check_digest, row};

/// A person's word that unapproved code may run once for real.
pub struct RealTrial<'a> {
    pub authority: &'a Authority,
    /// Some of those that it asks for, or narrower ones.
    pub permissions: Permissions,
    /// Whether it waits for a person before it changes anything, as a marked tool does.
    pub asks: bool,
    pub control: Control,
    pub listener: Option<Listener>,
}

impl Reviews {
    /// Calls a proposal's code on its examples' fixtures, or `for_real` with some of the permissions that it asks for.
    pub async fn try_proposal(
        &self,
        id: ProposalId,
        digest: &Digest,
        function: &str,
        args: Value,
        for_real: Option<RealTrial<'_>>,
    ) -> Result<CallOutcome> {
        let (ticked, asks, control, listener) = match for_real {
            Some(RealTrial { permissions, asks, control, listener, .. }) => {
                (Some(permissions), asks, control, listener)
            }
            None => (None, false, Control::default(), None),
        };
        let proposal = self.library().read(|db| row(db, id))?;
        check_digest(&proposal, Some(digest))?;
        let loaded = self.runner.load(&proposal.skill, &proposal.newest.digest)?;
        let skill = &loaded.program.skill;
        let served = || skill.functions().iter().find(|own| skill.name.served(&own.name) == function);
        let function = skill
            .function(Some(function).filter(|name| !name.is_empty()))
            .or_else(served)
            .map_or(function, |function| &function.name);
        if let Some(extra) =
            ticked.iter().flat_map(Permissions::entries).find(|entry| !skill.permissions().includes(entry))
        {
            return Err(Error::new(ErrorCode::Refused, format!("the proposal does not ask for {extra}")));
        }
        if let Some(why) = self.runner.sandbox().cannot_confine().filter(|_| skill.permissions().native) {
            return Err(Error::new(ErrorCode::Refused, format!("unapproved native code does not run here: {why}")));
        }
        let summary = RunSummary {
            function: Some(function.to_owned()),
            proposal: Some(id),
            ..self.runner.new_run(RunKind::Trial, skill)
        };
        let recorder = Arc::new(
            Recorder::new(&self.runner, skill.name.clone(), summary, control)?
                .keeping(Some(&args))
                .with_listener(listener),
        );
        let mut options = RunOptions::watched(&loaded, &recorder);
        options.world = World::Fixtures(all_fixtures(skill));
        let real = ticked.is_some();
        if let Some(ticked) = ticked {
            // Audited first, so that a trial that takes the process down is on record.
            let detail = json!({
                "proposal": id,
                "digest": digest,
                "function": function,
                "permissions": ticked.entries().iter().map(ToString::to_string).collect::<Vec<_>>(),
            });
            self.library().write(|tx| self.library().audit_in(tx, AuditAction::Trial, skill.name.as_str(), detail))?;
            (options.permissions, options.world) = (ticked, self.runner.real_world(false)?);
            let ask = if asks { Ask::Always } else { Ask::Off };
            let gate = Gate::new(self.library(), &recorder, RunKind::Trial);
            options.gate = Some(gate.within(&skill.name, &skill.name.served(function), &args, ask, true));
            options.asks = asks;
        }
        let executed = recorder.supervise(self.runner.execute(&loaded, function, args, options)).await;
        let result = recorder.secrets.masked(executed.result);
        recorder.keep_effects(executed.effects, None);
        let run = recorder.finish_call(&result, |tx, run| {
            recorder.audit_denials(tx, run, if real { &executed.accesses } else { &[] })
        })?;
        self.runner.keep_old_files(&recorder, run, executed.file_changes);
        Ok(CallOutcome::new(Some(run), result))
    }
}
