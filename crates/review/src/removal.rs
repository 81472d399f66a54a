//! Taking a tool out of the library, and erasing a tool's or a proposal's content for good.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use toolcrib_format::{AuditAction, CallName, ProposalId, SkillName};
use toolcrib_library::{Authority, Error, ErrorCode, Result};
use ts_rs::TS;

use crate::{Reviews, row};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Erased {
    pub proposals: usize,
    pub runs: usize,
    /// By which the database shrank.
    pub freed_bytes: u64,
    /// Copies in the home that may still hold it: older databases, and the clone of the team's repository.
    pub copies: Vec<PathBuf>,
}

fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() { std::fs::remove_dir_all(folder).map_err(Error::at(folder)) } else { Ok(()) }
}

fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    all.filter(|entry| is_wanted(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

impl Reviews {
    /// The live tools that call or import this skill, and the profiles that run it as a hook.
    pub fn users_of(&self, skill: &SkillName) -> Result<Vec<String>> {
        let profiles = self.library().hooked_by(skill).into_iter().map(|profile| format!("the profile {profile}"));
        Ok(self.library().dependents(skill)?.into_iter().chain(profiles).collect())
    }

    /// Takes a tool out, with its grants and its state. Its history stays, and so does a folder of the user's own.
    pub async fn remove_tool(&self, person: &Authority, name: &str) -> Result<()> {
        let (skill, _) = self.library().live(name)?;
        let mut open = None;
        self.write_with_checkout(|tx| {
            let Some(live) = tx.live(&skill)? else { return Ok(None) };
            tx.remove_tool(&skill)?;
            self.library().audit_in(
                tx,
                AuditAction::Remove,
                skill.as_str(),
                json!({"version": live.version, "digest": live.digest}),
            )?;
            open = tx.open_proposal(&skill)?;
            if let Some(id) = open {
                self.merge_if_stale(tx, id)?;
            }
            let is_in_home = self.library().folder_of(tx, &skill)?.starts_with(self.library().home().path());
            Ok(is_in_home.then(|| (skill.clone(), Some(live.digest))))
        })?;
        self.library().mirror_or_log(&skill);
        self.library().sign_out_of(person, &skill)?;
        match open {
            Some(id) => self.settle(id).await,
            None => Ok(()),
        }
    }

    /// The skill that `name` names, live or not, and the number of its proposals.
    pub fn erasable(&self, name: &str) -> Result<(SkillName, usize)> {
        let skill = CallName::parse(name)?.skill;
        match self.library().read(|db| Ok(db.proposals_of(&skill)?))?.len() {
            0 => Err(Error::new(ErrorCode::NotFound, format!("the library holds nothing of {name}"))),
            proposals => Ok((skill, proposals)),
        }
    }

    /// Deletes all that the library holds of a tool. The audit keeps who did what, and when.
    pub fn erase_tool(&self, _: &Authority, name: &str) -> Result<Erased> {
        let (skill, proposals) = self.erasable(name)?;
        let size = self.database_size()?;
        let lock = self.lock_folders()?;
        let (runs, folder) = self.library().write(|tx| {
            let pinned: Vec<String> = tx.pinned_by(&skill)?.iter().map(ToString::to_string).collect();
            if !pinned.is_empty() {
                return Err(Error::new(ErrorCode::Refused, format!("{name} is a library of: {}", pinned.join(", ")))
                    .hint("Erase those first."));
            }
            let folder = self.library().folder_of(tx, &skill)?;
            if !folder.starts_with(self.library().home().path()) {
                return Err(Error::new(
                    ErrorCode::Refused,
                    "is a folder of your own, from which the tool would come back",
                )
                .in_file(&folder)
                .hint("Move or delete it first."));
            }
            tx.forget_folder(&self.library().folder_key(&folder))?;
            for id in tx.proposals_of(&skill)? {
                tx.folders_holding(id)?.iter().try_for_each(|key| tx.forget_folder(key))?;
            }
            let (runs, redacted) = tx.erase_skill(&skill)?;
            self.library().audit_in(
                tx,
                AuditAction::Erase,
                skill.as_str(),
                json!({"proposals": proposals, "redacted": redacted}),
            )?;
            Ok((runs, folder))
        })?;
        remove_folder(&folder)?;
        let is_own_edit = |entry: &str| entry.rsplit_once('-').is_some_and(|(owner, _)| owner == skill.as_str());
        entries(&self.library().home().path().join("displaced"), is_own_edit)
            .iter()
            .try_for_each(|edit| remove_folder(edit))?;
        drop(lock);
        self.library().mirror_or_log(&skill);
        self.reclaim(proposals, runs, size)
    }

    /// Deletes a proposal that never became a version, with its files, evidence, feedback and runs.
    pub fn erase_proposal(&self, _: &Authority, id: ProposalId) -> Result<Erased> {
        let size = self.database_size()?;
        let runs = self.library().write(|tx| {
            let proposal = row(tx, id)?;
            let revisions = tx.revisions(id)?;
            let became = tx.versions(&proposal.skill)?.into_iter().find(|version| {
                version.proposal == id
                    || revisions.iter().any(|revision| revision.digest == version.digest)
                        && proposal.state == toolcrib_format::ProposalState::Approved
            });
            if let Some(version) = became {
                return Err(Error::new(
                    ErrorCode::Refused,
                    format!("proposal {id} became version {} of {}", version.version, proposal.tool),
                )
                .hint(format!("To erase the whole tool: toolcrib erase {}", proposal.tool)));
            }
            let live = tx.live(&proposal.skill)?.map(|live| live.digest);
            for key in tx.folders_holding(id)? {
                let folder = self.library().home().skills().join(&key);
                if tx.folder(&key)?.map(|known| known.digest) == live {
                    continue;
                }
                if folder.exists() {
                    return Err(Error::new(
                        ErrorCode::Refused,
                        "still holds these files, and would propose them again",
                    )
                    .in_file(&folder)
                    .hint("Take the edit back there, or delete the folder, first."));
                }
                tx.forget_folder(&key)?;
            }
            let (runs, redacted) = tx.erase_proposal(id, &proposal.skill)?;
            self.library().audit_in(
                tx,
                AuditAction::Erase,
                proposal.skill.as_str(),
                json!({"proposal": id, "redacted": redacted}),
            )?;
            Ok(runs)
        })?;
        self.reclaim(1, runs, size)
    }

    /// With its write-ahead log.
    fn database_size(&self) -> Result<u64> {
        let files = entries(self.library().home().path(), |name| name == "library.db" || name == "library.db-wal");
        files.iter().map(|file| Ok(file.metadata()?.len())).sum()
    }

    /// Gives the space back, and leaves nothing of what was erased in the database's files.
    fn reclaim(&self, proposals: usize, runs: usize, size_before: u64) -> Result<Erased> {
        self.library().sweep_kept_changes()?;
        self.library().store().compact()?;
        let mut copies = entries(self.library().home().path(), |name| {
            name.ends_with(".backup") || name.starts_with("before-restore-") || name == "team"
        });
        if !self.library().store().scrub()? {
            copies.push(self.library().home().path().join("library.db-wal"));
        }
        copies.sort();
        Ok(Erased { proposals, runs, freed_bytes: size_before.saturating_sub(self.database_size()?), copies })
    }
}
