//! A library shared through a git remote. The remote is trusted with nothing: only a signature makes a version live.

mod kept;
mod keys;
mod proposals;
mod repository;
mod versions;

use std::path::{Path, PathBuf};

pub use keys::Member;
pub(crate) use keys::NOTE as TRUSTED_KEYS;
use serde::{Deserialize, Serialize};
use serde_json::json;
use toolcrib_format::{ChangeKind, Door, Millis, Skill};
use toolcrib_store::ProposalRow;
use ts_rs::TS;

use self::keys::Key;
use self::repository::{Approval, statements};
use crate::files::{read_bounded, replace_file};
use crate::git::{Purpose, Repository};
use crate::views::ItemOutcome;
use crate::{Actor, Error, ErrorCode, Result, Workbench};

pub(crate) const TEAM_FILE: &str = "team.json";
const FORMAT: u32 = 1;
const ATTEMPTS: u32 = 5;
const SYNCED: &str = "team-synced";
const RULE: &str = "team-rule";

#[derive(Clone, Debug, Serialize, TS)]
pub struct Team {
    pub remote: String,
    /// This library's public key.
    pub key: String,
    pub trusted: Vec<Member>,
    pub needs_second_person: bool,
    pub synced_at: Option<Millis>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TeamFile {
    format: u32,
    needs_second_person: bool,
}

/// One attempt at a sync.
struct Round<'a> {
    workbench: &'a Workbench,
    root: PathBuf,
    key: Key,
    members: Vec<Member>,
    needs_second_person: bool,
    received: &'a mut Vec<ItemOutcome>,
    /// These two count only once the push has gone through.
    sent: Vec<ItemOutcome>,
    notes: Vec<(String, serde_json::Value)>,
}

/// What is particular to one machine stays on it.
fn is_shared(door: Door) -> bool {
    !matches!(door, Door::Upstream | Door::Context)
}

impl Round<'_> {
    fn member(&self, key: &str) -> Option<&str> {
        self.members.iter().find(|member| member.key == key).map(|member| member.name.as_str())
    }

    fn note<T: serde::de::DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.workbench.read(|db| Ok(db.note(key)?))
    }

    fn set_note(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.workbench.write(|tx| Ok(tx.set_note(key, value)?))
    }

    fn report(&mut self, name: impl ToString, done: Result<Option<String>>) {
        let outcome = done.transpose().map(|done| ItemOutcome::of(name.to_string(), done));
        self.received.extend(
            outcome.filter(|new| !self.received.iter().any(|old| (&old.name, &old.detail) == (&new.name, &new.detail))),
        );
    }

    /// Anyone may make the rule stricter for all. Each member loosens it for themselves.
    fn agree_on_rule(&mut self) -> Result<()> {
        let path = self.root.join(TEAM_FILE);
        let file: Option<TeamFile> = path
            .exists()
            .then(|| read_bounded(&path, 1 << 16))
            .transpose()?
            .map(|bytes| serde_json::from_slice(&bytes))
            .transpose()
            .map_err(|error| Error::from(error).in_file(&path))?;
        let (said, was) =
            (file.as_ref().is_some_and(|file| file.needs_second_person), self.note(RULE)?.unwrap_or(false));
        if file.as_ref().is_some_and(|file| file.format > FORMAT) {
            return Err(Error::new(ErrorCode::Refused, "the team's repository was written by a newer Toolcrib")
                .hint("Update Toolcrib."));
        }
        if said && !was && !self.needs_second_person {
            self.workbench.set_setting("team_needs_second_person", true.into())?;
            self.needs_second_person = true;
        }
        if file.is_none() || self.needs_second_person != was {
            replace_file(
                &path,
                format!("{:#}\n", json!(TeamFile { format: FORMAT, needs_second_person: self.needs_second_person }))
                    .as_bytes(),
                false,
            )?;
        }
        self.notes.push((RULE.to_owned(), self.needs_second_person.into()));
        Ok(())
    }
}

impl Workbench {
    pub fn team(&self) -> Result<Team> {
        let config = self.shared.config.load()?;
        Ok(Team {
            remote: config.team_remote.clone(),
            key: self.key()?.public(),
            trusted: self.members()?,
            needs_second_person: config.team_needs_second_person,
            synced_at: self.read(|db| Ok(db.note(SYNCED)?))?,
        })
    }

    /// Takes in what the team did, and sends what was done here. Answers with what happened to each tool.
    pub async fn sync(&self, remote: Option<&str>) -> Result<Vec<ItemOutcome>> {
        let url = remote.map_or_else(|| Ok(self.shared.config.load()?.team_remote.clone()), crate::git::address)?;
        if url.is_empty() {
            return Err(Error::new(ErrorCode::InvalidInput, "this library has no team")
                .hint("Name its git remote once: toolcrib sync URL"));
        }
        let _turn = loop {
            match self.shared.home.try_lock("sync")? {
                Some(turn) => break turn,
                None => tokio::time::sleep(std::time::Duration::from_millis(50)).await,
            }
        };
        let (root, mut received, mut attempt) = (self.home().join("team"), Vec::new(), 0);
        loop {
            attempt += 1;
            let branch = Repository(&root).mirror(&url, Purpose::Publishing).await?;
            if url != self.shared.config.load()?.team_remote {
                self.set_setting("team_remote", url.clone().into())?;
            }
            let needs_second_person = self.shared.config.load()?.team_needs_second_person;
            let (key, members) = (self.key()?, self.members()?);
            let mut round = Round {
                workbench: self,
                root: root.clone(),
                key,
                members,
                needs_second_person,
                received: &mut received,
                sent: Vec::new(),
                notes: Vec::new(),
            };
            round.agree_on_rule()?;
            round.exchange_versions().await?;
            round.exchange_proposals().await?;
            let Round { sent, notes, .. } = round;
            let names: Vec<&str> = sent.iter().take(10).map(|outcome| outcome.name.as_str()).collect();
            match Repository(&root).publish(&url, &branch, &format!("Sync: {}", names.join(", "))).await {
                // Someone else pushed first.
                Err(error) if attempt < ATTEMPTS && error.message.contains("rejected") => continue,
                published => published?,
            };
            self.write(|tx| {
                notes.iter().try_for_each(|(key, value)| tx.set_note(key, value))?;
                tx.set_note(SYNCED, &toolcrib_store::now())?;
                Ok(tx.changed(ChangeKind::Settings, "team")?)
            })?;
            return Ok([received, sent].concat());
        }
    }

    /// Syncs if the settings ask for that and it is due.
    pub(crate) async fn sync_if_due(&self) -> Result<()> {
        let (config, now) = (self.shared.config.load()?, toolcrib_store::now());
        if config.team_sync_minutes == 0 || config.team_remote.is_empty() {
            return Ok(());
        }
        let is_due = |db: &toolcrib_store::Db| {
            Ok(now - db.note::<Millis>("team-tried")?.unwrap_or(0) >= i64::from(config.team_sync_minutes) * 60_000)
        };
        if self.read(is_due)? && self.write(|tx| Ok(is_due(tx)? && tx.set_note("team-tried", &now).map(|()| true)?))? {
            self.sync(None).await?;
        }
        Ok(())
    }

    /// A trusted key's last word in this repository on these very files: true if it approves them, false if it withdraws them.
    pub(crate) fn vouched_for(&self, root: &Path, skill: &Skill) -> Result<Option<bool>> {
        let members = self.members()?;
        let words = statements::<Approval>(&root.join("approvals").join(skill.name.as_str())).into_iter();
        let trusted = words
            .filter(|(word, signed)| word.skill == skill.name && members.iter().any(|member| member.key == signed.key));
        Ok(trusted
            .max_by_key(|(word, _)| word.at)
            .filter(|(word, _)| word.digest == skill.bundle.digest())
            .map(|(word, _)| word.enabled))
    }

    pub(crate) fn hold_to_second_person(&self, proposal: &ProposalRow) -> Result<()> {
        let origin = &proposal.newest.origin;
        let is_exempt = matches!(self.actor, Actor::Teammate(_))
            || origin.door == Door::Pack
            || !is_shared(origin.door)
            || proposal.skill.owner().is_some();
        if is_exempt || !self.shared.config.load()?.team_needs_second_person {
            return Ok(());
        }
        match (origin.door, &origin.author_key) {
            (Door::Team | Door::Merge, Some(author)) if *author != self.key()?.public() => Ok(()),
            _ => Err(Error::new(ErrorCode::Refused, "the team requires that the approver is not the author")
                .hint("Run `toolcrib sync`, and ask a teammate to review it.")),
        }
    }
}
