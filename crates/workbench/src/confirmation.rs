//! Steps that destroy something or have a real effect, and what a person is asked before each.

use serde_json::Value;
use toolcrib_format::{ProposalId, ProposalState, RunId};
use toolcrib_library::{Error, ErrorCode, Result, count, effective_permissions, listed};
use toolcrib_review::row;
use toolcrib_runner::BENCH_WARM_UP;
use toolcrib_store::Retention;

use crate::Workbench;

#[derive(Clone, Copy)]
pub enum RiskyStep<'a> {
    SetRecording {
        tool: &'a str,
        recording: bool,
    },
    SetUnconfined {
        tool: &'a str,
        allowed: bool,
    },
    SetSetting {
        key: &'a str,
        value: &'a Value,
    },
    SetSecret {
        name: &'a str,
    },
    RemoveSecret {
        name: &'a str,
    },
    SignIn {
        target: &'a crate::SignInTarget,
    },
    Trust {
        name: &'a str,
        key: Option<&'a str>,
    },
    /// `real` if it is given arguments.
    Bench {
        tool: &'a str,
        real: bool,
        runs: u32,
    },
    Revert {
        run: RunId,
    },
    Undo {
        id: ProposalId,
    },
    RemoveTool {
        tool: &'a str,
    },
    RemoveProfile {
        name: &'a str,
    },
    RemoveToken {
        name: &'a str,
    },
    /// With no `entry`, the whole collection.
    DeleteKnowledge {
        collection: &'a str,
        entry: Option<&'a str>,
    },
    EraseTool {
        tool: &'a str,
    },
    EraseProposal {
        id: ProposalId,
    },
}

fn used_by(users: &[String]) -> String {
    if users.is_empty() { "Nothing uses it.".to_owned() } else { format!("It is used by: {}.", users.join(", ")) }
}

impl Workbench {
    /// Fails with `NEEDS_CONFIRMATION` if the step has consequences, unless the person has `confirmed` them.
    pub fn confirm(&self, step: RiskyStep, confirmed: Option<bool>) -> Result<()> {
        if confirmed == Some(true) {
            return Ok(());
        }
        self.consequences(step)?.map_or(Ok(()), |said| Err(Error::new(ErrorCode::NeedsConfirmation, said)))
    }

    /// What the step would destroy or really do, in whole sentences. None if there is nothing to ask about.
    pub fn consequences(&self, step: RiskyStep) -> Result<Option<String>> {
        Ok(match step {
            RiskyStep::SetRecording { recording: true, .. } | RiskyStep::SetUnconfined { allowed: false, .. } => None,
            RiskyStep::SetRecording { tool, .. } => {
                let (skill, _) = self.library().live(tool)?;
                let calls = self.library().read(|db| Ok(db.count_recorded_calls(&skill)?))?;
                let calls = (calls > 0).then(|| count(calls as usize, "recorded call"));
                calls.map(|calls| format!("This erases the arguments and results of {calls} of {tool}, for good."))
            }
            RiskyStep::SetUnconfined { tool, .. } => Some(format!(
                "Where it cannot be confined, {tool} will run with all of your rights, whatever its permissions say. \
                 So will its later versions."
            )),
            RiskyStep::SetSetting { key, value } => {
                self.expiring_runs(key, value)?.or(self.displaced_provider(key, value)?)
            }
            RiskyStep::SetSecret { name } => self.secret_users(name)?.map(|users| {
                format!("This replaces the value of {name}, which cannot be brought back. {}", used_by(&users))
            }),
            RiskyStep::RemoveSecret { name } => self
                .secret_users(name)?
                .map(|users| format!("This deletes {name}, whose value cannot be brought back. {}", used_by(&users))),
            RiskyStep::SignIn { target: crate::SignInTarget::Secret(name) }
                if self.library().secret_values()?.sign_in(name)?.is_none() =>
            {
                self.secret_users(name)?.map(|users| {
                    format!(
                        "Signing in replaces the value of {name}, which cannot be brought back. {}",
                        used_by(&users)
                    )
                })
            }
            RiskyStep::SignIn { .. } => None,
            RiskyStep::Trust { name, key } => self.displaced_key(name.trim(), key)?,
            RiskyStep::Bench { real: false, .. } => None,
            RiskyStep::Bench { tool, runs, .. } => self.bench_effects(tool, runs)?,
            RiskyStep::Revert { run } => {
                let revert = self.library().preview_revert(self.authority()?, run)?;
                let files = format!("{} to the state before run {}", count(revert.files.len(), "file"), run.0);
                revert.changed_since.is_empty().then(|| format!("This puts back {files}: {}.", listed(&revert.files)))
            }
            RiskyStep::Undo { id } => self.undone_tool(id)?,
            RiskyStep::RemoveTool { tool } => {
                let (skill, _) = self.library().live(tool)?;
                Some(format!(
                    "This takes {tool} out of the library, and deletes its stored state and its grants. Its history \
                     is kept. {}",
                    used_by(&self.reviews().users_of(&skill)?)
                ))
            }
            RiskyStep::RemoveProfile { name } => {
                Some(format!("This deletes the profile {name}. Whatever has it can then call nothing."))
            }
            RiskyStep::RemoveToken { name } => {
                Some(format!("A client that uses the token {name} is refused from now on."))
            }
            RiskyStep::DeleteKnowledge { collection, entry: Some(entry) } => {
                Some(format!("This deletes the entry {entry} of {collection}, for good."))
            }
            RiskyStep::DeleteKnowledge { collection, entry: None } => {
                Some(format!("This deletes all of {collection}, for good. Tools that search it will fail."))
            }
            RiskyStep::EraseTool { tool } => {
                let (skill, proposals) = self.reviews().erasable(tool)?;
                Some(format!(
                    "This erases {tool} for good: the files, evidence and feedback of {}, its versions, its runs and \
                     its state. {}",
                    count(proposals, "proposal"),
                    used_by(&self.reviews().users_of(&skill)?)
                ))
            }
            RiskyStep::EraseProposal { id } => {
                let proposal = self.library().read(|db| row(db, id))?;
                let revisions = count(proposal.newest.number as usize, "revision");
                Some(format!(
                    "This erases proposal {id}, for {}, for good: the files and evidence of {revisions}, its \
                     feedback and its runs.",
                    proposal.tool
                ))
            }
        })
    }

    /// What undoing a first version's approval does. None for any other decision.
    fn undone_tool(&self, id: ProposalId) -> Result<Option<String>> {
        let (proposal, live) = self.library().read(|db| {
            let proposal = row(db, id)?;
            let live = db.live(&proposal.skill)?;
            Ok((proposal, live))
        })?;
        let is_live = live.is_some_and(|live| live.digest == proposal.newest.digest);
        if proposal.state != ProposalState::Approved || !is_live || proposal.newest.base.is_some() {
            return Ok(None);
        }
        let users = used_by(&self.reviews().users_of(&proposal.skill)?);
        Ok(Some(format!("This takes {} out of the library, until it is approved again. {users}", proposal.tool)))
    }

    fn expiring_runs(&self, key: &str, value: &Value) -> Result<Option<String>> {
        let number = value.as_u64().and_then(|number| u32::try_from(number).ok());
        let runs = self.library().read(|db| {
            let wanted = match (key, number, self.library().retention(db)?) {
                ("retention_days", Some(days), Some(now)) if days < now.days => Retention { days, ..now },
                ("retention_runs", Some(runs), Some(now)) if runs < now.runs => Retention { runs: runs.max(1), ..now },
                _ => return Ok(0),
            };
            Ok(db.count_expiring_runs(wanted.expiry(), wanted.runs)?)
        })?;
        Ok((runs > 0).then(|| format!("This erases {} now, for good.", count(runs as usize, "run"))))
    }

    /// What becomes of a stored key when its provider or its address changes.
    fn displaced_provider(&self, key: &str, value: &Value) -> Result<Option<String>> {
        let cleared = self.library().settings_left_behind(key, value)?;
        if !cleared.is_empty() {
            let cleared = cleared.join(" and ");
            return Ok(Some(format!(
                "This clears what was chosen for the last provider: {cleared}. No secret is deleted."
            )));
        }
        let (Some(service), Some(address)) = (key.strip_suffix("_url"), value.as_str()) else { return Ok(None) };
        let is_new = self.library().setting(Some(key))? != *value;
        let secret = self.library().setting(Some(&format!("{service}_secret")))?;
        let secret = secret.as_str().unwrap_or_default();
        // Only a language model has an address to fall back on.
        if !is_new || secret.is_empty() || address.is_empty() && service != "model" {
            return Ok(None);
        }
        let address = if address.is_empty() { "the provider's own address" } else { address };
        Ok(Some(format!("From now on, the secret {secret} is sent to {address}.")))
    }

    /// The tools and settings that use a secret. None if it is not set.
    fn secret_users(&self, name: &str) -> Result<Option<Vec<String>>> {
        let stored =
            self.library().secrets()?.into_iter().find(|secret| secret.name == name && secret.kept_in.is_some());
        Ok(stored.map(|secret| secret.used_by))
    }

    fn displaced_key(&self, name: &str, key: Option<&str>) -> Result<Option<String>> {
        let known = self.library().members()?.into_iter().find(|member| member.name == name);
        let displaced = known.filter(|member| key.is_none_or(|key| !key.trim().eq_ignore_ascii_case(&member.key)));
        Ok(displaced.map(|member| {
            let verb = if key.is_some() { "replaces" } else { "removes" };
            format!(
                "This {verb} the key {}… that is trusted as {name}. Its approvals will no longer go live here.",
                &member.key[..12]
            )
        }))
    }

    fn bench_effects(&self, tool: &str, runs: u32) -> Result<Option<String>> {
        let resolved = self.runner().resolve(tool)?;
        let permissions = effective_permissions(&resolved.loaded.program.skill.permissions(), &resolved.tool.overrides);
        let calls = count(runs.saturating_add(BENCH_WARM_UP) as usize, "call");
        Ok(permissions
            .model
            .then(|| format!("This makes {calls} of {tool}, each of which may ask the model, at your cost.")))
    }
}
